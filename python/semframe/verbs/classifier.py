"""One verb's network: the paper's, or `best`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semframe.kernels import FNN
from semframe.kernels.checks import Floats
from semframe.vectors.word_vectors import unit_rows
from semframe.verbs import features
from semframe.verbs.contexts import Contexts
from semframe.verbs.encoding import VerbEncoder
from semframe.verbs.settings import Settings

# Beside the other inputs, which together have a length of 2.4. Saved models depend on it.
_ENCODED_LENGTH = 2


@dataclass(frozen=True)
class Classifier:
    """`centre` is the mean of the encoder's vectors in training, or empty."""

    patterns: list[str]
    network: FNN
    centre: Floats

    def probabilities(self, x: Floats) -> Floats:
        return self.network.probabilities(_centred(x, self.centre))

    def predict(self, x: Floats) -> list[str]:
        return [self.patterns[number] for number in self.network.predict(_centred(x, self.centre))]


def _centred(x: Floats, centre: Floats) -> Floats:
    if not len(centre):
        return x
    rest, encoded = np.split(x, [-len(centre)], axis=1)
    return np.hstack([rest, _ENCODED_LENGTH * unit_rows(encoded - centre)])


def inputs(
    contexts: Contexts, windows: tuple[int, int] | None, encoder: VerbEncoder | None
) -> Floats:
    """For the paper's network with its left and right `windows`, and without them for `best`."""
    if windows:
        return features.windows(contexts, *windows)
    return np.hstack([features.rich(contexts), *([encoder(contexts)] if encoder else [])])


def train(
    x: Floats,
    patterns: Sequence[str],
    settings: Settings | None,
    seed: int,
    encoder: VerbEncoder | None,
) -> Classifier:
    """`x` is from `inputs`. Without `settings`, it trains `best`."""
    encoded = encoder.engine.width if encoder and settings is None else 0
    centre = x[:, x.shape[1] - encoded :].mean(axis=0)
    x = _centred(x, centre)
    names, y = np.unique(patterns, return_inverse=True)
    if settings is None:
        # Trained to convergence. The penalty is a prior, so it counts for less with more lines.
        network = FNN(x.shape[1], len(names), seed=seed)
        network.weights[:] = 0
        rate = 1.0 if encoded else 2.0  # Longer inputs need smaller steps.
        schedule = {"rate": rate, "last_rate": rate / 50, "l2": 0.02 / len(x)}
        network.fit(x, y, max_epochs=15, stop_when_fitted=False, batch_size=5, **schedule)
    else:
        network = FNN(x.shape[1], len(names), settings.hidden, mix=settings.mix, seed=seed)
        network.fit(
            x,
            y,
            max_epochs=settings.max_epochs,
            stop_when_fitted=settings.stop_when_fitted,
            batch_size=settings.batch_size,
            rate=settings.rate,
            l2=settings.l2,
        )
    return Classifier(names.tolist(), network, centre)
