"""Arrays that a kernel left in a temporary file, since they might not fit in memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from semframe._native import _Stored

_PIECE = 1 << 20


class OnDisk:
    """A flat array that is read by slicing it, or whole by `np.asarray`. It can be pickled."""

    def __init__(self, stored: _Stored, length: int | None = None) -> None:
        self._stored = stored
        self.dtype = np.dtype(stored.dtype)
        self.shape = (stored.size // self.dtype.itemsize if length is None else length,)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, span: slice) -> NDArray[Any]:
        start, end, _ = span.indices(len(self))
        return self._read(start, max(start, end), self.dtype)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self._read(0, len(self), dtype or self.dtype)

    def __reduce__(self) -> tuple[object, ...]:
        return np.asarray, (self[:],)

    def _read(self, start: int, end: int, dtype: DTypeLike) -> NDArray[Any]:
        values, buffer = (
            np.empty(end - start, dtype),
            np.empty(min(end - start, _PIECE), self.dtype),
        )
        for done in range(0, len(values), _PIECE):
            piece = buffer[: len(values) - done]
            self._stored.read((start + done) * self.dtype.itemsize, piece.view(np.uint8))
            values[done : done + _PIECE] = piece
        return values

    def first(self, count: int) -> OnDisk:
        return OnDisk(self._stored, min(count, len(self)))

    def take(self, positions: NDArray[np.int64]) -> NDArray[Any]:
        """The values at `positions`, and zero for -1."""
        values, pieces = np.zeros(len(positions), self.dtype), positions // _PIECE
        for piece in np.unique(pieces[pieces >= 0]).tolist():
            own = pieces == piece
            values[own] = self[piece * _PIECE : (piece + 1) * _PIECE][positions[own] % _PIECE]
        return values


Flat: TypeAlias = NDArray[Any] | OnDisk
