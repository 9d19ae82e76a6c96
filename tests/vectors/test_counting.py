from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semframe import InputError, count_vectors


def ranked(lines, limit=None, min_count=1):
    frequencies = Counter(word for line in lines for word in line)
    words = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    return [word for word in words if frequencies[word] >= min_count][:limit]


def naive(lines, window, targets, contexts):
    targets, contexts = set(targets), set(contexts)
    return Counter(
        (word, other)
        for line in lines
        for place, word in enumerate(line)
        if word in targets
        for other in line[max(0, place - window) : place] + line[place + 1 : place + 1 + window]
        if other in contexts
    )


def cells(counts):
    found = counts.matrix.tocoo()
    assert counts.matrix.has_canonical_format
    places = zip(found.row.tolist(), found.col.tolist(), found.data.tolist(), strict=True)
    return {(counts.words[row], counts.contexts[column]): count for row, column, count in places}


def text_of(lines):
    return "\n".join(map(" ".join, lines))


WORDS = st.sampled_from(["a", "b", "c", "d", "é", "w" * 16, "w" * 17, "w" * 16 + "a", "日本"])
SIZES = st.none() | st.integers(1, 10)


@given(
    lines=st.lists(st.lists(WORDS, max_size=12), max_size=6),
    window=st.integers(1, 15),
    targets=SIZES | st.lists(WORDS, min_size=1, unique=True),
    contexts=SIZES | st.lists(WORDS, min_size=1, unique=True),
    min_count=st.integers(1, 2),
)
def test_counts_equal_a_naive_count(simd_level, write, lines, window, targets, contexts, min_count):
    lines = [*lines, ["a", "a"]]
    options = {"window": window, "targets": targets, "contexts": contexts, "min_count": min_count}
    counts = count_vectors(write("corpus.txt", text_of(lines)), **options)
    rows, columns = (
        choice if isinstance(choice, list) else ranked(lines, choice, min_count)
        for choice in (targets, contexts)
    )
    assert (counts.words, counts.contexts) == (rows, columns)
    assert cells(counts) == naive(lines, window, rows, columns)
    assert counts.frequencies.tolist() == [sum(line.count(word) for line in lines) for word in rows]


@pytest.fixture(scope="module")
def many_words():
    """Enough for several chunks and tiles, and for a tile to be merged more than once."""
    random = np.random.default_rng(0)
    common, middling = random.zipf(1.2, 150_000) % 30_000, random.integers(2600, size=100_000)
    return [f"w{number}" for number in random.permutation([*common, *middling])]


@pytest.mark.parametrize(
    ("line_length", "targets", "contexts"),
    [(50, None, 5000), (10**9, None, None), (999, 3000, 9000)],
)
def test_large_counts_are_exact_on_any_number_of_threads(
    write, many_words, line_length, targets, contexts
):
    lines = [
        many_words[start : start + line_length] for start in range(0, len(many_words), line_length)
    ]
    path = write("corpus.txt", text_of(lines))
    first, *others = (
        count_vectors(path, targets=targets, contexts=contexts, threads=threads)
        for threads in (1, 2, 5)
    )
    assert cells(first) == naive(lines, 3, ranked(lines, targets), ranked(lines, contexts))
    for other in others:
        assert other.words == first.words
        assert (other.matrix != first.matrix).nnz == 0


def test_a_window_reaches_over_several_chunks_but_not_over_a_line_or_file(write):
    gap = " " * 600_000
    paths = [write("a.txt", f"x\na{gap}b{gap}c{gap}d"), write("b.txt", "e")]
    lines = [["x"], list("abcd"), ["e"]]
    assert cells(count_vectors(paths, window=10**9)) == naive(lines, 9, "xabcde", "xabcde")


def test_case_can_be_kept_and_punctuation_left_on(write):
    counts = count_vectors(write("a.txt", "It is, it is"), tokenizer="whitespace", lowercase=False)
    assert counts.words == ["It", "is", "is,", "it"]


def test_listed_words_are_spelled_as_the_corpus_is(write, caplog):
    counts = count_vectors(
        write("a.txt", "Café o’clock"), targets=["CAFE\u0301", "o’clock", "café", "tea"]
    )
    assert counts.words == ["café", "o'clock", "tea"]
    assert counts.matrix.sum(axis=1).tolist() == [1, 1, 0]
    assert "'tea'" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 0}, "window must be"),
        ({"contexts": 0}, "contexts must be"),
        ({"targets": "cat"}, "not the string"),
        ({"targets": ["new york"]}, "not one word"),
        ({"min_count": 9}, "no word occurs 9 times"),
        ({"tokenizer": "letters"}, "'words' or 'whitespace'"),
        ({"threads": 0}, "threads must be"),
        ({"encoding": "klingon"}, "unknown encoding"),
    ],
)
def test_bad_options_are_named(write, options, message):
    with pytest.raises(InputError, match=message):
        count_vectors(write("a.txt", "a b"), **options)
