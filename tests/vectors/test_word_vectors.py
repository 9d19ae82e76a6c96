from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import scipy.stats

from semframe import InputError, Vectors, count_vectors, load_vectors, score_vectors
from semframe.vectors import quality

WORDS = ["King", "king", "queen", "man", "woman", "Café", '"', "nothing"]
MATRIX = np.array(
    [[9, 1, 9], [1, 0, 1], [0, 1, 1], [1, 0, 0], [0, 1, 0], [3, 1, 0], [-1, 0, 0], [0, 0, 0]],
    np.float32,
)


@pytest.fixture(params=[np.asarray, scipy.sparse.csr_array])
def vectors(request):
    return Vectors(WORDS, request.param(MATRIX))


def test_neighbours_come_by_cosine_without_the_word_s_own_spellings(vectors):
    (first, cosine), (second, _) = vectors.similar("king", top=2)
    assert (first, second) == ("man", "Café")
    assert cosine == pytest.approx(0.5**0.5)
    assert vectors.similar(["king", "woman"], minus="man")[0][0] == "queen"


def test_words_are_found_in_any_case_and_the_exact_one_first(vectors):
    table = vectors.table(["king", "KING", "cafe\u0301", "``", "dog"])
    assert scipy.sparse.csr_array(table).toarray().tolist() == [
        *MATRIX[[1, 0, 5, 6]].tolist(),
        [0, 0, 0],
    ]
    assert "75.0% of the tokens and 1 of 2 words" in vectors.coverage(Counter(MAN=3, dog=1))


def test_unknown_and_zero_words_are_named(vectors):
    with pytest.raises(InputError, match="unknown word 'quen'; the nearest are queen"):
        vectors.similar("quen")
    with pytest.raises(InputError, match="zero"):
        vectors.similar("nothing")


def test_counts_load_as_sparse_vectors_that_reduce_and_export(write):
    counts = count_vectors(write("corpus.txt", "a cat sat\na dog sat\nthe sun set"))
    counts.save("counts.npz")
    vectors = load_vectors("counts.npz")
    assert (vectors.matrix != counts.weighted()).nnz == 0
    vectors.reduced(7).save("svd.bin")
    for own in (vectors, load_vectors("svd.bin"), load_vectors("counts.npz", weighting="log")):
        assert own.similar("cat")[0] == ("dog", pytest.approx(1))


def test_format_1_still_opens():
    vectors = load_vectors(Path(__file__).parent.parent / "stored/vectors-1.npz")
    assert (vectors.words, vectors.matrix.shape) == (["the", "café", "opens"], (3, 2))
    assert (vectors.settings["model"], vectors.origin.tokens) == ("cbow", 4)
    assert vectors.matrix.any(axis=1).all()


PAIRS = "man\twoman\t2.5\nQueen\tking\t8\nman\tdog\t1\ncafé\tman\t7\nqueen\twoman\t7\n"


@pytest.mark.parametrize(
    "content",
    [
        "# A comment, of course\n" + PAIRS,
        PAIRS.replace("\t", " "),
        "My pairs,,\nWord 1,Word 2,Human (mean)\n,,\n" + PAIRS.replace("\t", ","),
        PAIRS.replace("\t", ";").replace(".", ",").replace(";king", ';"king"'),
        "word1\tword2\tPOS\tSim\tconc\n"
        + "".join("{}\t{}\tN\t{}\t4\n".format(*row.split()) for row in PAIRS.splitlines()),
        ",a,b,Human\n"
        + "".join(
            f"{index},{','.join(row.split())}\n" for index, row in enumerate(PAIRS.splitlines())
        ),
        "Word 1 Word 2 Human\n" + PAIRS.replace("\t", " "),
        PAIRS.replace("\t", " ").replace(".", ","),
        PAIRS + "Mean\t\t6.1\n",
    ],
    ids=range(9),
)
def test_similarities_score_as_spearman_s_correlation(vectors, write, content):
    found = score_vectors(vectors, write("pairs.txt", content))
    expected = scipy.stats.spearmanr([0, 0.55, 0.95, 0.71], [2.5, 8, 7, 7]).statistic
    assert (found.score, found.covered, found.items) == (pytest.approx(expected), 4, 5)


@pytest.mark.parametrize("cosines_at_once", [10**8, 200])
def test_analogies_score_as_in_gensim(write, monkeypatch, cosines_at_once):
    from gensim.models import KeyedVectors

    monkeypatch.setattr(quality, "_COSINES_AT_ONCE", cosines_at_once)
    random, words = np.random.default_rng(0), [f"w{number}" for number in range(12)]
    vectors = Vectors(words, random.normal(size=(12, 5)).astype(np.float32))
    lines = (" ".join(random.choice([*words, "unknown"], 4, replace=False)) for _ in range(300))
    path = write("questions.txt", ": a-section\n" + "\n".join(lines))
    theirs = KeyedVectors(5)
    theirs.add_vectors(words, vectors.matrix)
    assert 0 < score_vectors(vectors, path).score == theirs.evaluate_word_analogies(path)[0]


def test_a_faulty_line_is_named_and_no_coverage_is_no_score(vectors, write):
    with pytest.raises(InputError, match="line 6: expected two words and a number"):
        score_vectors(vectors, write("pairs.txt", PAIRS + "man\twoman\n"))
    for value in ("NA", "#DIV/0!", "inf", "about 7.5", "7?"):
        with pytest.raises(InputError, match="line 1: expected two words and a number"):
            score_vectors(vectors, write("pairs.txt", f"man\twoman\t{value}\n" + PAIRS))
    for content in ("cat dog 1\n", "a b c d\n"):
        assert score_vectors(vectors, write("other.txt", content)).score is None


def test_many_neighbours_come_in_order_with_ties_by_row():
    angles = np.random.default_rng(0).integers(1, 30, size=300) / 10
    angles[0] = 0
    matrix = np.column_stack([np.cos(angles), np.sin(angles)])
    found = Vectors([f"w{row}" for row in range(300)], matrix).similar("w0", top=250)
    assert [int(word[1:]) for word, _ in found] == np.argsort(angles, kind="stable")[1:251].tolist()
