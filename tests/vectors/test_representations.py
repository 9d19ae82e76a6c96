import numpy as np
import pytest

from semframe import count_vectors
from semframe.vectors.background import Background
from semframe.vectors.representations import Representations

CORPUS = "the cat saw the dog\nthe dog saw a cat\na bird saw the cat\n"
SENTENCES = [["the", "cat", "saw", "a", "yak"], ["the", "dog"]]
WORDS = ["the", "cat", "saw", "a", "yak", "dog"]


@pytest.fixture
def tables(write):
    return Representations(Background(SENTENCES, WORDS, list, corpus=write("corpus.txt", CORPUS)))


@pytest.mark.parametrize("name", ["ppmi", "log", "linear"])
def test_tables_are_those_of_the_corpus_with_the_sentences_added(tables, write, name):
    joined = write("joined.txt", CORPUS + "\n".join(map(" ".join, SENTENCES)))
    counts = count_vectors(joined, contexts=count_vectors("corpus.txt").contexts)
    weights = counts.weighted(name).toarray()
    expected = weights[[counts.words.index(word) for word in WORDS]] / weights.max()
    np.testing.assert_allclose(tables.table(name).toarray(), expected, rtol=1e-6)


def test_shuffled_tables_have_the_same_rows_in_a_seeded_order(tables):
    plain = tables.table("ppmi").toarray().tolist()
    first, same, other = (tables.table("rnd-ppmi", seed).toarray().tolist() for seed in (0, 0, 1))
    assert sorted(first) == sorted(plain)
    assert plain != first == same != other


def test_combined_tables_stand_side_by_side(tables):
    expected = np.hstack([np.eye(len(WORDS)), tables.table("ppmi").toarray()])
    assert np.array_equal(tables.table("1hot+ppmi").toarray(), expected)
