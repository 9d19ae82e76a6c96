"""A network's weights live in one array, which is how Rust takes and returns them."""

import math

from semframe.errors import InputError
from semframe.kernels.checks import Floats

Shapes = dict[str, tuple[int, int]]

MOST_UNITS = 10_000
MOST_WEIGHTS = 1_000_000_000


def size_of(shapes: Shapes) -> int:
    size = sum(map(math.prod, shapes.values()))
    if size > MOST_WEIGHTS:
        raise InputError(
            f"the network would have {size:,} weights, and the limit is {MOST_WEIGHTS:,}"
        )
    return size


def views(weights: Floats, shapes: Shapes) -> dict[str, Floats]:
    layers, start = {}, 0
    for name, (rows, columns) in shapes.items():
        layers[name] = weights[start : start + rows * columns].reshape(rows, columns)
        start += rows * columns
    return layers
