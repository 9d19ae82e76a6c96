"""One verb's network: the paper's, or `best`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semframe.kernels import FNN
from semframe.kernels.checks import Floats
from semframe.verbs import features
from semframe.verbs.contexts import Contexts
from semframe.verbs.settings import Settings


@dataclass(frozen=True)
class Classifier:
    patterns: list[str]
    network: FNN

    def predict(self, x: Floats) -> list[str]:
        return [self.patterns[number] for number in self.network.predict(x)]


def inputs(contexts: Contexts, windows: tuple[int, int] | None) -> Floats:
    """For the paper's network with its left and right `windows`, and without them for `best`."""
    return features.windows(contexts, *windows) if windows else features.rich(contexts)


def train(x: Floats, patterns: Sequence[str], settings: Settings | None, seed: int) -> Classifier:
    names, y = np.unique(patterns, return_inverse=True)
    if settings is None:
        # Trained to convergence. The penalty is a prior, so it counts for less with more lines.
        network = FNN(x.shape[1], len(names), seed=seed)
        network.weights[:] = 0
        schedule = {"rate": 2.0, "last_rate": 0.04, "l2": 0.02 / len(x)}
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
    return Classifier(names.tolist(), network)
