from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from semframe import _native, progress
from semframe.kernels import checks, sparse
from semframe.kernels.checks import Floats
from semframe.parallel import aside, thread_count

if TYPE_CHECKING:
    from semframe.kernels.sparse import Matrix

# Spare directions and rounds of subspace iteration (Halko, Martinsson and Tropp 2011).
_SPARE, _ROUNDS = 50, 7


def svd_rows(matrix: Matrix, dim: int, *, power: float = 0.5, threads: int | None = None) -> Floats:
    """`U Σ^power` of the truncated singular value decomposition `U Σ Vᵀ`, by a randomised method.

    `power=1` best keeps the rows' inner products. 0.5 gives better word similarities.
    """
    # NumPy's QR holds the GIL, for seconds if the matrix is tall.
    from scipy.linalg import qr
    from threadpoolctl import threadpool_limits

    rows = sparse.as_csr("matrix", matrix)
    checks.whole("dim", dim, most=min(rows.shape))
    checks.real("power", power, most=1)
    borrowed = sparse.to_rust(rows, np.float32)
    checks.floats("matrix", borrowed[0], (None,))

    def multiply(dense: Floats, is_gram: bool) -> Floats:
        dense = checks.packed(dense, np.float32)
        checks.room_for(rows.shape[is_gram] * dense.shape[1])
        product = _native.sparse_product(borrowed, dense, is_gram, thread_count(threads))
        return product.reshape(-1, dense.shape[1])

    def orthonormal(columns: Floats) -> Floats:
        wide = columns.astype(np.float64, order="F")
        return qr(wide, overwrite_a=True, mode="economic", check_finite=False)[0].astype(np.float32)

    shape = rows.shape[1], min(rows.shape[1], dim + _SPARE)
    image = np.random.default_rng(0).standard_normal(shape, np.float32)
    is_long = image.size * shape[1] > 100 * checks.MANY
    # BLAS's threads spin while they wait for each other, which on a busy machine takes minutes.
    with threadpool_limits(1, "blas"), progress.task("Reducing", _ROUNDS + 1) as report:
        for done in range(_ROUNDS):
            basis = aside(partial(orthonormal, image), is_long=is_long)
            image = multiply(basis, is_gram=True)
            report(done + 1)
        squares, turn = aside(
            lambda: np.linalg.eigh(basis.T.astype(float) @ image), is_long=is_long
        )
        squares, turn = squares[::-1][:dim], turn[:, ::-1][:, :dim]
        # Directions past the matrix's rank hold only rounding errors, which must not be blown up.
        is_real = squares > 1e-7 * squares[0]
        scales = np.where(is_real, squares, 1) ** ((power - 1) / 2) * is_real
        return multiply(basis @ turn * scales, is_gram=False)
