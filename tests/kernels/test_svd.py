import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from threadpoolctl import threadpool_info

from semframe import InputError
from semframe.kernels import svd_rows


@pytest.mark.parametrize(("shape", "dim"), [((1500, 200), 5), ((7, 3), 3), ((40, 90), 35)])
@pytest.mark.parametrize("power", [1, 0.5])
def test_rows_equal_numpy_s_up_to_sign(simd_level, shape, dim, power):
    random = np.random.default_rng(0)
    matrix = random.random(shape) * (random.random(shape) < 0.5) * 0.95 ** np.arange(shape[1])
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    expected = left[:, :dim] * values[:dim] ** power
    found = svd_rows(scipy.sparse.csr_array(matrix), dim, power=power)
    np.testing.assert_allclose(
        found * np.sign(np.sum(found * expected, axis=0)), expected, atol=2e-3
    )


def test_directions_past_the_rank_are_zero():
    assert not svd_rows(np.ones((5, 4)), 3)[:, 1:].any()


def test_more_dimensions_than_columns_are_refused():
    with pytest.raises(InputError, match="dim must be a whole number from 1 to 4"):
        svd_rows(np.ones((5, 4)), 5)


def test_blas_keeps_to_one_thread_and_gets_its_others_back(monkeypatch):
    def blas_threads():
        return {own["num_threads"] for own in threadpool_info() if own["user_api"] == "blas"}

    def watched(*arguments, **options):
        during.update(blas_threads())
        return qr(*arguments, **options)

    qr, before, during = scipy.linalg.qr, blas_threads(), set()
    monkeypatch.setattr(scipy.linalg, "qr", watched)
    svd_rows(np.eye(4), 2)
    assert (during, blas_threads()) == ({1} if before else set(), before)
