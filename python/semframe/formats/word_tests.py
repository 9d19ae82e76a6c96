"""Files that test word vectors: pairs with a similarity, or analogy questions."""

import re
from dataclasses import dataclass

from semframe.errors import InputError
from semframe.files import StrPath, name_of
from semframe.formats.table import read_rows
from semframe.formats.text import line_error, unchecked_lines

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class WordTest:
    """Two words for each of `similarities`, or if that is None, four for each analogy."""

    items: list[list[str]]
    similarities: list[float] | None


def read_word_test(path: StrPath, encoding: str | None = None) -> WordTest:
    """Lines that start with # or : are comments and section names."""
    rows = []
    for number, cells in read_rows(path, unchecked_lines(path, encoding)):
        fields = [cell.strip() for cell in cells if cell.strip()]
        if not fields[0].startswith(("#", ":")):
            rows.append((number, fields[0].split() if len(fields) == 1 else fields))
    if not rows:
        raise InputError(f"{name_of(path)} is empty: it holds no word pairs or analogies")

    scores = [next(filter(_NUMBER.fullmatch, fields[2:]), None) for _, fields in rows]
    if 2 * scores.count(None) > len(rows) or not any(scores):
        for number, fields in rows:
            if len(fields) != 4:
                raise line_error(path, number, "expected two words and a number, or four words")
        return WordTest([fields for _, fields in rows], None)

    first = next(index for index, score in enumerate(scores) if score)  # Titles come before it.
    similarities = []
    for (number, _), score in zip(rows[first:], scores[first:], strict=True):
        if score is None:
            raise line_error(path, number, "expected two words and a number")
        similarities.append(float(score.replace(",", ".")))
    return WordTest([fields[:2] for _, fields in rows[first:]], similarities)
