"""Whether two rows differ by more than seeds and splits would make them.

F is a weighted sum of mean precision and mean recall, with its own slopes as the weights. So each
network has a share in it, and a frame's networks (two folds for each seed) are repeats of each
other. Their variance gives a standard error even with one seed. All rows use the same splits, so
differences are taken network by network.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """`margin` is half the width of the 95% confidence interval."""

    value: float
    margin: float

    @property
    def is_beyond_noise(self) -> bool:
        return abs(self.value) > self.margin


def shares_of_f(networks: NDArray[np.float64]) -> NDArray[np.float64]:
    """From precision and recall by seed, frame and fold, to values whose mean is F."""
    precision, recall = networks.mean(axis=(0, 1, 2))
    slopes = 2 * np.array([recall, precision]) ** 2 / ((precision + recall) ** 2 or 1)
    shares: NDArray[np.float64] = networks @ slopes
    return shares


def estimate(shares: NDArray[np.float64]) -> Estimate:
    """The mean of values by seed, frame and fold, for these frames."""
    from scipy.special import stdtrit

    seeds, frames, folds = shares.shape
    variances = shares.var(axis=(0, 2), ddof=1)
    error = np.sqrt(variances.sum() / (seeds * folds)) / frames
    quantile = stdtrit(frames * (seeds * folds - 1), (1 + CONFIDENCE) / 2)
    return Estimate(float(shares.mean()), float(quantile * error))
