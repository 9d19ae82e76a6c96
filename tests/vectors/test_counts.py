from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

from semframe import InputError, count_vectors, load_counts
from semframe.kernels import ppmi
from semframe.vectors import counts as counts_module

STORED = Path(__file__).parent.parent / "stored"


@pytest.fixture
def counts(write):
    return count_vectors(write("corpus.txt", "the cat saw the café\nthe end"), window=2, contexts=3)


def test_saved_counts_open_whole_here_and_in_scipy(counts):
    counts.save("new/folder/counts.npz")
    loaded = load_counts("new/folder/counts.npz")
    for name in ("words", "contexts", "window", "origin"):
        assert getattr(loaded, name) == getattr(counts, name)
    assert loaded.frequencies.tolist() == counts.frequencies.tolist()
    assert loaded.matrix.dtype == np.int64
    for matrix in (loaded.matrix, scipy.sparse.load_npz("new/folder/counts.npz")):
        assert (matrix != counts.matrix).nnz == 0
    assert str(Path.cwd()).encode() not in Path("new/folder/counts.npz").read_bytes()


def test_format_1_still_opens():
    counts = load_counts(STORED / "counts-1.npz")
    assert (counts.words, counts.contexts) == (["the", "café", "opens"], ["the", "café"])
    assert counts.matrix.toarray().tolist() == [[0, 2], [2, 0], [2, 1]]
    assert (counts.window, counts.origin.tokens, counts.frequencies.tolist()) == (2, 4, [2, 1, 1])


def test_counts_past_32_bits_are_saved_exactly(counts):
    data = counts.arrays.data
    replace(counts, arrays=counts.arrays._replace(data=data + 2**40)).save("large.npz")
    assert load_counts("large.npz").matrix.data.tolist() == (data + 2**40).tolist()


def test_weightings_stay_sparse(counts):
    dense = counts.matrix.toarray()
    expected = {"linear": dense, "log": np.log1p(dense), "ppmi": ppmi(dense).toarray()}
    for name, values in expected.items():
        np.testing.assert_allclose(counts.weighted(name).toarray(), values, rtol=1e-6)


def test_a_few_listed_words_weigh_nearly_as_in_the_whole_corpus(write):
    path = write(
        "a.txt", " ".join(f"w{own}" for own in np.random.default_rng(0).zipf(1.5, 9999) % 50)
    )
    whole, listed = count_vectors(path), count_vectors(path, targets=["w9"])
    expected = whole.weighted()[[whole.words.index("w9")]].toarray()
    np.testing.assert_allclose(listed.weighted().toarray(), expected, atol=0.02)


def test_rows_are_empty_for_unknown_words(counts):
    rows = counts.rows(["dog", "the", "dog"]).toarray().tolist()
    assert rows == [[0, 0, 0], counts.matrix.toarray()[0].tolist(), [0, 0, 0]]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-99], lambda data: b"", lambda data: data.replace(b"cat", b"cot")]
)
def test_a_damaged_file_is_named(counts, write, damage):
    counts.save("counts.npz")
    with pytest.raises(InputError, match=r"counts\.npz is damaged"):
        load_counts(write("counts.npz", damage(Path("counts.npz").read_bytes())))


def test_a_newer_file_is_named(counts, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(counts_module, "FORMAT_VERSION", 99)
        counts.save("counts.npz")
    with pytest.raises(InputError, match="newer semframe"):
        load_counts("counts.npz")
