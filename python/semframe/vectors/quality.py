"""Scoring vectors on word similarities and analogies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semframe import progress
from semframe.defaults import SCORED_WORDS
from semframe.files import StrPath
from semframe.formats.word_tests import read_word_test
from semframe.vectors.lookup import fold
from semframe.vectors.word_vectors import Vectors, unit_rows

_COSINES_AT_ONCE = 100_000_000


@dataclass(frozen=True)
class Quality:
    """`score` is Spearman's correlation or accuracy, over the `covered` items that have vectors.

    It is None where too few are covered.
    """

    measure: str
    score: float | None
    covered: int
    items: int


def score_vectors(
    vectors: Vectors, path: StrPath, *, limit: int = SCORED_WORDS, encoding: str | None = None
) -> Quality:
    """Scores the first `limit` words on a file of word pairs or analogies, ignoring case."""
    test, vectors = read_word_test(path, encoding), vectors.first(limit)
    folded = vectors.lookup.folded
    rows = np.array([[folded.get(fold(word), -1) for word in item] for item in test.items])
    is_covered = (rows >= 0).all(axis=1)
    rows = rows[is_covered]
    if test.similarities is None:
        accuracy = float(_solve(vectors, rows).mean()) if len(rows) else None
        return Quality("accuracy", accuracy, len(rows), len(test.items))
    cosines = np.sum(
        unit_rows(vectors.dense(rows[:, 0])) * unit_rows(vectors.dense(rows[:, 1])), axis=1
    )
    correlation = _spearman(cosines, np.array(test.similarities)[is_covered])
    return Quality("spearman", correlation, len(rows), len(test.items))


def _spearman(first: NDArray[np.floating], second: NDArray[np.floating]) -> float | None:
    """Importing scipy.stats for this would take longer than loading and scoring the vectors."""
    varies = len(set(first)) > 1 and len(set(second)) > 1
    return float(np.corrcoef(_ranks(first), _ranks(second))[1, 0]) if varies else None


def _ranks(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """From 1. Equal values share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]


def _solve(vectors: Vectors, questions: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each "a is to b as c is to d", whether d is the nearest other word to b - a + c.

    Questions reuse a few words, so each word's cosines are found once and then added up.
    """
    folded = vectors.lookup.folded
    spelling = np.array([folded[fold(word)] for word in vectors.words])
    most_words = max(3, _COSINES_AT_ONCE // len(vectors.words))
    is_right: list[bool] = []
    with progress.task("Solving analogies", len(questions)) as report:
        while len(is_right) < len(questions):
            batch, places = [], dict[int, int]()
            for question in questions[len(is_right) :].tolist():
                if len(places) + 3 > most_words:
                    break
                batch.append(question)
                places.update(dict.fromkeys(question[:3], 0))
            cosines = dict(
                zip(
                    places,
                    vectors.cosines(unit_rows(vectors.dense(np.array(list(places))))),
                    strict=True,
                )
            )
            for a, b, c, d in batch:
                scores = cosines[b] - cosines[a]
                scores += cosines[c]
                scores[[a, b, c]] = -np.inf
                # Other cases of the three words are no answer either.
                while spelling[best := scores.argmax()] in (a, b, c) and scores[best] > -np.inf:
                    scores[best] = -np.inf
                is_right.append(bool(spelling[best] == d and scores[best] > -np.inf))
                report(len(is_right))
    return np.array(is_right)
