import numpy as np
import pytest

from semframe import InputError, count_vectors, predict_vectors
from semframe.vectors.background import Background
from semframe.vectors.representations import Representations

CORPUS = "the cat saw the dog\nthe dog saw a cat\na bird saw the cat\n"
SENTENCES = [["the", "cat", "saw", "a", "yak"], ["the", "dog"]]
WORDS = ["the", "cat", "saw", "a", "yak", "dog"]


@pytest.fixture
def tables(write):
    return Representations(Background(SENTENCES, list, corpus=write("corpus.txt", CORPUS)))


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


def predicted(**options):
    background = Background(SENTENCES, list, **options)
    return background.predicted("cbow"), background.used[0]


def test_predicted_vectors_are_trained_once_for_a_corpus_and_cover_every_word(write, caplog):
    caplog.set_level("INFO")
    first, _ = predicted(corpus=write("corpus.txt", CORPUS))
    assert len(np.unique(first, axis=0)) == len(WORDS)
    count_vectors("corpus.txt").save("vectors/counts.npz")
    chained, source = predicted()
    assert np.array_equal(first, chained)
    assert "corpus.txt" in source
    assert caplog.text.count("Training cbow") == 1

    predicted(corpus=write("corpus.txt", CORPUS * 2))
    assert caplog.text.count("Training cbow") == 2
    with pytest.raises(InputError, match=r"corpus\.txt has moved or changed"):
        predicted()


def test_saved_predicted_vectors_are_used_and_filled_up(write):
    saved = predict_vectors(write("corpus.txt", CORPUS), model="cbow", dim=4, min_count=1)
    saved.save("vectors/cbow.npz")
    table, source = predicted()
    assert "cbow.npz, covering 85.7% of the tokens" in source
    assert np.array_equal(table[0], saved["the"])
    assert table[WORDS.index("yak")].any()


def test_vectors_for_other_words_are_refused(tables, write):
    with pytest.raises(InputError, match="cover only 0% of the text's words"):
        tables.add_file(write("german.txt", "katze 1 2\nhund 3 4"))


def test_another_language_does_not_get_the_fallback_s_vectors():
    fallback = [" ".join(f"w{number}" for number in range(6000)) + end for end in (" a", " b")]
    with pytest.raises(InputError, match=r"--vectors.*language"):
        Background([["sie", "kaufte", "ein", "rad"]], lambda: fallback).dense(None)


def test_the_fallback_is_counted_once_for_each_version_and_each_experiment():
    read = []

    def matrix(text, version, sentences=SENTENCES):
        def fallback():
            read.append(version)
            return text.splitlines()

        background = Background(sentences, fallback, fallback_version=lambda: version)
        return background.counts.matrix.toarray().tolist()

    assert matrix(CORPUS, 1) == matrix(CORPUS, 1) != matrix(CORPUS + "the yak", 2)
    matrix(CORPUS, 1, SENTENCES[:1])
    assert read == [1, 2, 1]
