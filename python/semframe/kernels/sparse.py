"""SciPy's sparse matrices on their way to and from Rust. SciPy is imported only when needed."""

from __future__ import annotations

import sys
from copy import copy
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from semframe.errors import InputError
from semframe.kernels import checks

if TYPE_CHECKING:
    from scipy.sparse import csr_array, sparray, spmatrix

    Csr: TypeAlias = csr_array[Any, tuple[int, int]]
    Table: TypeAlias = Csr | checks.Floats
    Matrix: TypeAlias = sparray[Any] | spmatrix[Any] | ArrayLike

Rows = TypeVar("Rows", bound="Table")
# data, indices and indptr
Parts = tuple[NDArray[Any], NDArray[np.int32], NDArray[np.int64]]
# The same, and the number of columns
Borrowed = tuple[NDArray[Any], NDArray[np.int32], NDArray[np.int64], int]


def is_sparse(matrix: object) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(matrix)


def as_csr(name: str, matrix: Any, columns: int | None = None) -> Csr:
    """`matrix` with sorted columns and no repeated cells. The caller's copy is left as it is."""
    from scipy.sparse import csr_array

    if not is_sparse(matrix):
        return csr_array(checks.array(name, matrix, (None, columns)).astype(np.float64))
    checks.check_shape(name, matrix.shape, (None, columns))
    if matrix.shape[1] > checks.LARGEST:
        raise InputError(f"{name} has more than {checks.LARGEST} columns")
    checks.array(name, np.empty(0, matrix.dtype), (0,))
    _check_structure(name, matrix)
    if matrix.format == "csr" and matrix.has_canonical_format:
        return matrix if isinstance(matrix, csr_array) else csr_array(matrix)
    tidy: Csr = csr_array(matrix, copy=True)
    tidy.sum_duplicates()
    return tidy


def _check_structure(name: str, matrix: Any) -> None:
    """SciPy's own routines trust the indices, and would read and write out of bounds."""
    try:
        if matrix.format == "csr" and matrix.indices.dtype == np.int32:
            # This spares a pass over the columns, which Rust checks before it uses them.
            starts, stored = matrix.indptr, min(len(matrix.indices), len(matrix.data))
            fits = starts.shape == (matrix.shape[0] + 1,) and starts[0] == 0
            if not (fits and starts[-1] <= stored and (starts[:-1] <= starts[1:]).all()):
                raise ValueError("its row starts do not fit")
        elif matrix.format in ("csr", "csc", "bsr"):
            copy(matrix).check_format()
        elif matrix.format == "coo":
            type(matrix)((matrix.data, matrix.coords), matrix.shape)
    except ValueError as error:
        raise InputError(f"{name} is a damaged sparse matrix: {error}") from None


def to_rust(matrix: Csr, dtype: DTypeLike) -> Borrowed:
    return (
        checks.packed(matrix.data[: matrix.nnz], dtype),
        checks.packed(matrix.indices[: matrix.nnz], np.int32),
        checks.packed(matrix.indptr, np.int64),
        matrix.shape[1],
    )


def from_parts(parts: Parts, columns: int) -> Csr:
    from scipy.sparse import csr_array

    data, indices, starts = parts
    # With 64-bit row starts SciPy would copy the indices to widen them too.
    narrow = starts.astype(np.int32) if len(data) <= checks.LARGEST else starts
    return csr_array((data, indices, narrow), shape=(len(starts) - 1, columns))


def take_rows(matrix: Rows, rows: NDArray[np.int64]) -> Rows:
    """Those rows of a dense or sparse matrix, with zeros for the row -1."""
    is_found = rows >= 0
    if isinstance(matrix, np.ndarray):
        taken = matrix[rows]
        taken[~is_found] = 0
        return cast("Rows", taken)
    found = matrix[rows[is_found]]
    starts = found.indptr[np.concatenate([[0], np.cumsum(is_found)])].astype(np.int64)
    return cast("Rows", from_parts((found.data, found.indices, starts), matrix.shape[1]))
