"""Turning what callers pass into what the kernels take, or into an error that says why not."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from semframe.errors import InputError

Floats = NDArray[np.float32]
LARGEST = 2**31 - 1
# With more numbers than this, one pass of a kernel is long enough for a user to press Ctrl-C.
MANY = 5_000_000


def whole(name: str, value: int, least: int = 1, most: int = LARGEST) -> int:
    if not isinstance(value, numbers.Integral) or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def real(name: str, value: float, least: float = 0, most: float = 1e6) -> float:
    if not isinstance(value, numbers.Real) or math.isnan(value) or not least <= value <= most:
        raise InputError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)


def rates(rate: float, last_rate: float | None) -> tuple[float, float]:
    return real("rate", rate), real("last_rate", rate if last_rate is None else last_rate)


def array(name: str, values: ArrayLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
    """`values` as real numbers of that shape, where None allows any length."""
    try:
        found = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths") from None
    if found.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {found.dtype}")
    check_shape(name, found.shape, shape)
    return found


def check_shape(name: str, found: tuple[int, ...], shape: tuple[int | None, ...]) -> None:
    fits = all(wanted in (None, size) for size, wanted in zip(found, shape, strict=False))
    if len(found) != len(shape) or not fits:
        wanted = str(shape).replace("None", "any")
        raise InputError(f"{name} has shape {found}, but must have shape {wanted}")


def room_for(numbers: int) -> None:
    """Raises MemoryError for more float32s than can be had. Rust would end the process."""
    np.empty(numbers, np.float32)


def packed(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """The layout that Rust reads in place. It copies only if it must."""
    return np.require(values, dtype, ["C", "A", "E"])


def floats(name: str, values: ArrayLike, shape: tuple[int | None, ...]) -> Floats:
    """As `array`, but finite, in float32 and laid out for Rust."""
    with np.errstate(over="ignore"):
        found: Floats = packed(array(name, values, shape), np.float32)
    if not np.isfinite(found).all():
        raise InputError(f"{name} holds NaN or infinity")
    return found
