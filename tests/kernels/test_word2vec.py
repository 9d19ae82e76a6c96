import numpy as np
import pytest

from semframe import InputError, predict_vectors
from semframe.kernels import Corpus, Word2vec

TOPICS = [[f"{topic}{number}" for number in range(8)] for topic in "abcde"]


@pytest.fixture
def corpus(write):
    """Each line keeps to the words of one topic."""
    random = np.random.default_rng(0)
    lines = (" ".join(random.choice(TOPICS[line % 5], 6)) for line in range(1500))
    return write("corpus.txt", "\n".join([*lines, "rare a0"]))


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize(
    "settings", [{"threads": 1}, {"threads": 2, "window": 9, "negative": 13}, {"negative": 1}]
)
def test_words_of_a_topic_end_up_together(simd_level, corpus, model, settings):
    vectors = predict_vectors(corpus, model=model, dim=21, subsample=0, **settings)
    assert vectors.matrix.shape == (40, 21)
    for topic in TOPICS:
        assert {word for word, _ in vectors.similar(topic[0], top=7)} == set(topic[1:])


def test_several_threads_learn_from_several_blocks(corpus):
    vectors = predict_vectors([corpus] * 9, dim=21, epochs=2, subsample=0, min_count=10, threads=3)
    for topic in TOPICS:
        assert {word for word, _ in vectors.similar(topic[0], top=7)} == set(topic[1:])


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_one_thread_and_a_seed_fix_the_result(corpus, model):
    first, same, other = (
        predict_vectors(corpus, model=model, dim=8, threads=1, seed=seed).matrix
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


def test_a_window_does_not_cross_a_line(write):
    path = write("corpus.txt", "a\nb\n" * 500)
    trained, untrained = (predict_vectors(path, dim=8, subsample=0, rate=rate) for rate in (0.1, 0))
    assert np.array_equal(trained.matrix, untrained.matrix)


def test_corpora_share_a_vocabulary_in_which_rare_words_can_be_kept(write):
    corpora = [Corpus(write("1.txt", "x x y once z")), Corpus(write("2.txt", "y y kept"))]
    words, matrix = Word2vec(dim=4, min_count=2).train(corpora, keep=["kept", "absent"])
    assert (words, matrix.shape) == (["y", "x", "kept"], (3, 4))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "glove"}, "'skipgram' or 'cbow'"),
        ({"dim": 0}, "dim must be"),
        ({"negative": 0}, "negative must be"),
        ({"rate": float("nan")}, "rate must be"),
        ({"rate": 10, "subsample": 0}, "lower rate"),
        ({"min_count": 9999}, "no word occurs"),
    ],
)
def test_bad_settings_are_named(corpus, settings, message):
    with pytest.raises(InputError, match=message):
        predict_vectors(corpus, **settings)
