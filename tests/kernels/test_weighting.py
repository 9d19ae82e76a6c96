import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from semframe import InputError
from semframe.kernels import ppmi


@given(
    counts=arrays(
        np.int64,
        array_shapes(min_dims=2, max_dims=2, max_side=9),
        elements=st.integers(0, 2**40) | st.just(0),
    ),
    smoothing=st.sampled_from([1.0, 0.75, 0.0]),
    shift=st.sampled_from([1.0, 5.0, 0.5]),
    layout=st.sampled_from([np.asarray, scipy.sparse.csr_array, scipy.sparse.coo_matrix]),
)
def test_ppmi_equals_its_formula(simd_level, counts, smoothing, shift, layout):
    contexts = counts.sum(axis=0) ** smoothing * counts.any(axis=0)
    with np.errstate(all="ignore"):
        ratio = counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
        expected = np.where(counts > 0, np.maximum(np.log(ratio / shift), 0), 0)
    found = ppmi(layout(counts), smoothing=smoothing, shift=shift)
    assert found.format == "csr"
    assert (found.data > 0).all()
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-6, rtol=1e-6)


def test_some_rows_weigh_as_in_the_whole_matrix():
    counts = np.random.default_rng(0).poisson(1, (1000, 30))
    some = ppmi(counts[:5], context_totals=counts.sum(axis=0))
    np.testing.assert_allclose(some.toarray(), ppmi(counts).toarray()[:5])


def test_repeated_cells_add_up_and_the_input_is_left_alone():
    counts = scipy.sparse.csr_array(([1, 2, 3, 4], [1, 0, 1, 0], [0, 3, 4]), shape=(2, 2))
    np.testing.assert_allclose(ppmi(counts).toarray(), ppmi([[2, 4], [4, 0]]).toarray())
    assert counts.indices.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([[1, np.nan]], "NaN"),
        ([[1, -1]], "negative"),
        ([1, 2], "shape"),
        ([[1], [1, 2]], "lengths"),
    ],
)
def test_bad_counts_are_named(counts, message):
    with pytest.raises(InputError, match=message):
        ppmi(counts)


def test_a_column_outside_the_shape_is_refused():
    counts = scipy.sparse.csr_array(np.eye(2))
    counts.indices[1] = 7
    with pytest.raises(InputError, match="damaged"):
        ppmi(counts)
