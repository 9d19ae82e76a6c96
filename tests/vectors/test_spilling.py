"""With a few kilobytes for the kernels, a small corpus takes every path to the disk."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semframe import count_vectors, load_counts
from semframe.kernels import Corpus, Word2vec
from semframe.kernels.on_disk import OnDisk
from semframe.kernels.resources import Resources
from tests.small_corpus import assert_same, zipf_text
from tests.vectors.test_counting import SIZES, WORDS, text_of


def within(memory, threads, call, *arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Resources, "within", lambda *_: Resources(threads, memory, Path.cwd()))
        return call(*arguments, **options)


@given(
    lines=st.lists(st.lists(WORDS, max_size=12), max_size=6),
    window=st.integers(1, 15),
    targets=SIZES | st.lists(WORDS, min_size=1, unique=True),
    contexts=SIZES | st.lists(WORDS, min_size=1, unique=True),
    memory=st.sampled_from([0, 500, 5000]),
)
def test_any_choice_of_words_survives_the_disk(write, lines, memory, window, targets, contexts):
    path = write("corpus.txt", text_of([*lines, ["a", "a"]]))
    options = {"window": window, "targets": targets, "contexts": contexts}
    assert_same(within(memory, 2, count_vectors, path, **options), count_vectors(path, **options))


@pytest.mark.parametrize(
    ("memory", "threads", "line_length", "options"),
    [
        (20_000, 1, 30, {"contexts": None, "window": 1}),
        (300_000, 3, 10**9, {"contexts": None}),
        (1_000_000, 2, 200, {"contexts": 500, "window": 20}),
        (1_000_000, 2, 30, {"targets": 100, "contexts": None, "min_count": 2}),
        (1_000_000, 2, 30, {"targets": ["w9", "absent", "w1"]}),
    ],
)
def test_the_saved_file_is_the_same_for_any_memory(write, memory, threads, line_length, options):
    path = write("corpus.txt", zipf_text(120_000, line_length))
    spilled = within(memory, threads, count_vectors, path, **options)
    assert isinstance(spilled.arrays.data, OnDisk)
    spilled.save("spilled.npz")
    count_vectors(path, **options).save("ample.npz")
    assert Path("spilled.npz").read_bytes() == Path("ample.npz").read_bytes()
    assert_same(pickle.loads(pickle.dumps(spilled)), load_counts("ample.npz"))
    assert {file.name for file in Path().iterdir()} == {"corpus.txt", "spilled.npz", "ample.npz"}


def test_word2vec_reads_a_corpus_whose_vocabulary_was_spilled(write):
    path, model = write("corpus.txt", zipf_text(60_000)), Word2vec(dim=4, epochs=1)
    np.testing.assert_equal(
        model.train([within(20_000, 1, Corpus, path)]), model.train([Corpus(path, threads=1)])
    )
