from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semframe import _native, progress
from semframe.errors import InputError
from semframe.kernels import checks
from semframe.kernels.checks import Floats
from semframe.kernels.weights import MOST_UNITS, Shapes, size_of, views


class FNN:
    """The classifier of Feng, Xu and Yu: `softmax(λ (U tanh(W x + d) + b) + (1 - λ) V x)`.

    Args:
        mix: λ. At 0 there is no hidden layer and at 1 no direct connection, in time or memory.
        seed: Fixes the start weights, uniform within ±1/√(a unit's inputs), and the shuffling.

    Attributes:
        weights: All weights in one array, of which `layers` gives the parts.
        epochs: How many epochs the last `fit` took.
    """

    def __init__(
        self, inputs: int, classes: int, hidden: int = 30, *, mix: float = 0.0, seed: int = 0
    ) -> None:
        self.inputs = checks.whole("inputs", inputs)
        self.classes = checks.whole("classes", classes, most=MOST_UNITS)
        self.hidden = checks.whole("hidden", hidden, most=MOST_UNITS)
        self.mix = float(np.float32(checks.real("mix", mix, most=1)))
        self.epochs = 0
        self._random = np.random.default_rng(checks.whole("seed", seed, 0, 2**64 - 1))
        self.weights: Floats = self._random.random(size_of(self._shapes()), np.float32) * 2 - 1
        for name, layer in self.layers.items():
            layer *= 0 if name in "db" else max(layer.shape[1], 1) ** -0.5

    def _shapes(self) -> Shapes:
        direct = self.classes * (self.mix < 1)
        hidden, outputs = (self.hidden, self.classes) if self.mix > 0 else (0, 0)
        return {
            "V": (direct, self.inputs),
            "W": (hidden, self.inputs),
            "d": (1, hidden),
            "U": (outputs, hidden),
            "b": (1, outputs),
        }

    @property
    def layers(self) -> dict[str, Floats]:
        """Views of `weights`, under the paper's letters. Those that λ leaves unused are empty."""
        return views(self.weights, self._shapes())

    def fit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        max_epochs: int = 100,
        stop_when_fitted: bool = True,
        batch_size: int = 5,
        rate: float = 0.1,
        last_rate: float | None = None,
        l2: float = 1e-4,
    ) -> Self:
        """Trains on from the present weights, in shuffled minibatches.

        The loss is the batch's mean negative log likelihood plus `l2 (|U|² + |V|² + |W|²)`.

        Args:
            y: A class number for each row of `x`.
            stop_when_fitted: Stop after the first epoch that leaves no training error.
            last_rate: If given, the rate moves evenly to this by `max_epochs`.
        """
        schedule = (
            checks.whole("max_epochs", max_epochs, 0),
            checks.whole("batch_size", batch_size),
            checks.rates(rate, last_rate),
            checks.real("l2", l2),
            bool(stop_when_fitted),
            int(self._random.integers(checks.LARGEST)),
        )
        with progress.task("Training", max_epochs) as report:
            weights, epochs = _native.fnn_fit(self, *self._examples(x, y), schedule, report)
        if not np.isfinite(weights).all():
            raise InputError("training overflowed; scale the input down or lower the rate")
        self.weights, self.epochs = weights, epochs
        return self

    def probabilities(self, x: ArrayLike) -> Floats:
        """A row of class probabilities for each row of `x`."""
        rows = self._rows(x)
        checks.room_for(len(rows) * self.classes)
        return _native.fnn_probabilities(self, rows).reshape(-1, self.classes)

    def predict(self, x: ArrayLike) -> NDArray[np.intp]:
        """The likeliest class for each row of `x`."""
        classes: NDArray[np.intp] = self.probabilities(x).argmax(axis=1)
        return classes

    def gradient(self, x: ArrayLike, y: ArrayLike, *, l2: float = 1e-4) -> Floats:
        """The derivative of one batch's loss by each of `weights`: minus a step at rate 1."""
        schedule = 1, checks.LARGEST, (1.0, 1.0), checks.real("l2", l2), False, 0
        stepped, _ = _native.fnn_fit(self, *self._examples(x, y), schedule, None)
        return self.weights - stepped

    def _rows(self, x: ArrayLike) -> Floats:
        """Also lays out `weights` for Rust, since a caller may have set them."""
        self.weights = checks.packed(checks.array("weights", self.weights, (None,)), np.float32)
        return checks.floats("x", x, (None, self.inputs))

    def _examples(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[np.uint32]]:
        rows = self._rows(x)
        classes = checks.array("y", y, (len(rows),))
        if len(rows) == 0:
            raise InputError("there are no examples to train on")
        wrong = classes[~np.isin(classes, np.arange(self.classes))]
        if wrong.size:
            raise InputError(
                f"y must hold class numbers from 0 to {self.classes - 1}, not {wrong[0]}"
            )
        return rows, classes.astype(np.uint32)
