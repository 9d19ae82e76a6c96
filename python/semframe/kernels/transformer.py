"""A transformer in eight bits, for inference. Each call uses one core.

Weights come in a dict, under names such as "finder.layers.0.mix.bias". Sentences lie end to end,
with no padding, and a sentence's result does not depend on the others.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semframe import _native
from semframe.errors import InputError
from semframe.kernels import checks
from semframe.kernels.checks import Floats

Weights = dict[str, NDArray[Any]]

# What eight weights may sum to in either direction, so that 255 times that fits 16 bits.
_MOST_IN_EIGHT = 128


def quantise(weights: Weights, name: str) -> None:
    """Turns the linear layer `name` into what `Linear` and `Stack` take, in place.

    If `weights` has the `centre` and the `spread` of the layer's inputs, these are evened out,
    which keeps a few large ones from drowning the rest.
    """
    matrix = checks.floats(f"{name}.weight", weights[f"{name}.weight"], (None, None))
    outputs, inputs = matrix.shape
    if inputs % 16 or not matrix.size:
        raise InputError(f"a layer's widths must be multiples of 16, not {inputs}")
    centre = weights.pop(f"{name}.centre", np.zeros(inputs, np.float32))
    gains = np.ones(inputs, np.float32)
    if (spread := weights.pop(f"{name}.spread", None)) is not None:
        # The square root shares the unevenness between the inputs and the weights.
        sizes = np.sqrt(np.square(matrix).mean(axis=0))
        gains = np.sqrt((sizes + 0.1 * sizes.mean() + 1e-9) / (spread + 0.1 * spread.mean() + 1e-9))
    even = matrix / gains
    scales = np.maximum(_largest_sums(even), 1e-20) / (_MOST_IN_EIGHT - 1)
    whole, rows = np.empty(matrix.shape, np.int8), np.arange(outputs)
    while len(rows):
        whole[rows] = rounded = np.rint(even[rows] / scales[rows, None])
        rows = rows[_largest_sums(rounded) > _MOST_IN_EIGHT]
        scales[rows] *= 1.01
    bias = weights[f"{name}.bias"] + (matrix * centre).sum(axis=1)
    parts = {"scales": scales, "bias": bias, "gains": gains, "shifts": -centre * gains}
    weights |= {f"{name}.{part}": own.astype(np.float32) for part, own in parts.items()}
    weights[f"{name}.weight"] = whole


def _largest_sums(matrix: Floats) -> Floats:
    """In each row, over the eights that the kernel adds up in 16 bits."""

    def eights(values: Floats) -> Floats:
        pairs = (values[:, ::2] + values[:, 1::2]).reshape(len(matrix), -1, 4, 2)
        total: Floats = pairs[:, :, 0] + pairs[:, :, 1] + pairs[:, :, 2] + pairs[:, :, 3]
        return total

    largest: Floats = (eights(np.abs(matrix)) + np.abs(eights(matrix))).max(axis=(1, 2)) / 2
    return largest


def _rows(rows: ArrayLike, width: int) -> Floats:
    return checks.packed(checks.array("rows", rows, (None, width)), np.float32)


class Linear:
    def __init__(self, weights: Weights, name: str) -> None:
        self._outputs, self._inputs = weights[f"{name}.weight"].shape
        self._native = _native.Linear(weights, name)

    def __call__(self, rows: ArrayLike) -> Floats:
        return self._native.apply(_rows(rows, self._inputs)).reshape(-1, self._outputs)


class Stack:
    """A norm and then layers, as in BERT."""

    def __init__(self, weights: Weights, name: str, *, layers: int, heads: int, epsilon: float):
        self._width = len(weights[f"{name}.norm.weight"])
        self._native = _native.Stack(weights, name, layers, heads, epsilon)

    def __call__(self, rows: ArrayLike, starts: NDArray[np.int64], last: int = 1) -> Floats:
        """The sum of the `last` layers' outputs. `starts` ends with the number of rows."""
        own = self._native.run(_rows(rows, self._width), starts.tolist(), last)
        return own.reshape(-1, self._width)


def likely_spans(
    words: ArrayLike,
    starts: NDArray[np.int64],
    queries: ArrayLike,
    roles: NDArray[np.int64],
    *,
    pair: int,
    inside: float,
    opening: float,
    least: float,
) -> list[tuple[int, int, int, int, float]]:
    """The (target, role, first word, last word, probability) of each span likelier than `least`.

    The model is the CRF that `rust/transformer/src/spans.rs` describes.

    Args:
        words: For each target in turn, a row for each word of its sentence.
        roles: For each target, the first and the end of its rows in `queries`.
    """
    own = checks.packed(checks.array("queries", queries, (None, None)), np.float32)
    rows, scoring = _rows(words, 3 * own.shape[1] + 2 * pair), (own.shape[1], pair, inside, opening)
    return _native.likely_spans(rows, starts.tolist(), own, roles.tolist(), scoring, least)
