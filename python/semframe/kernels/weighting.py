from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semframe import _native
from semframe.errors import InputError
from semframe.kernels import checks, sparse
from semframe.parallel import aside, thread_count

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr, Matrix


def ppmi(
    counts: Matrix,
    *,
    smoothing: float = 1.0,
    shift: float = 1.0,
    context_totals: ArrayLike | None = None,
    threads: int | None = None,
) -> Csr:
    """Positive pointwise mutual information, `max(0, ln(P(c|t) / P(c)) - ln(shift))`.

    Args:
        counts: Targets by contexts, dense or sparse.
        smoothing: Context totals are raised to this power to give `P(c)`. 0.75 is usual.
        shift: As many negative samples as skip-gram would draw.
        context_totals: The column sums to use, where `counts` is some rows of a larger matrix.

    Returns:
        A float32 CSR array that stores only the positive cells, not rescaled.
    """
    checks.real("smoothing", smoothing, most=1)
    checks.real("shift", shift, least=1e-6)
    matrix = sparse.as_csr("counts", counts)
    _check_counts("counts", matrix.data)
    parts = _to_rust(matrix)
    if context_totals is None:
        totals = _native.column_totals(parts)
    else:
        totals = checks.array("context_totals", context_totals, (matrix.shape[1],)).astype(float)
        _check_counts("context_totals", totals)
    shares = np.where(totals > 0, totals**smoothing, 0)
    # A context that never occurs says nothing about a word: its cells come out as zero.
    baseline = np.where(shares > 0, shift * shares / (shares.sum() or 1), np.inf)
    weigh = partial(_native.ppmi, parts, baseline, thread_count(threads))
    return sparse.from_parts(aside(weigh, is_long=matrix.nnz > checks.MANY), matrix.shape[1])


def column_totals(counts: Csr) -> NDArray[np.float64]:
    return _native.column_totals(_to_rust(counts))


def _to_rust(counts: Csr) -> sparse.Borrowed:
    return sparse.to_rust(counts, np.int64 if counts.dtype == np.int64 else np.float64)


def _check_counts(name: str, counts: NDArray[np.number]) -> None:
    if counts.dtype.kind == "f" and not np.isfinite(counts).all():
        raise InputError(f"{name} holds NaN or infinity")
    if counts.min(initial=0) < 0:
        raise InputError(f"{name} holds a negative number, {counts.min()}")
