"""Files that test word vectors: pairs with a similarity, or analogy questions."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from semframe.errors import InputError
from semframe.files import StrPath, name_of
from semframe.formats.spelling import cell_label
from semframe.formats.table import Row, column_name, read_rows, without_total
from semframe.formats.text import line_error, unchecked_lines

# A header may have a digit, as in SimLex999, but it is not like these.
_FAULTY_NUMBER = re.compile(r"([-?]|na|none|null|-?inf|)$|\d|.*\d[.,]\d", re.IGNORECASE)
_CUT_AT_DECIMAL_COMMA = re.compile(r"\S+ +\S+ +-?\d+,\d+")
_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")


@dataclass(frozen=True)
class WordTest:
    """Two words for each of `similarities`, or if that is None, four for each analogy."""

    items: list[list[str]]
    similarities: list[float] | None


def read_word_test(path: StrPath, encoding: str | None = None) -> WordTest:
    """Lines that start with # or : are comments and section names."""
    rows = []
    for number, cells in read_rows(path, unchecked_lines(path, encoding)):
        fields = [cell.strip() for cell in cells]
        filled = list(filter(None, fields))
        if _CUT_AT_DECIMAL_COMMA.fullmatch(whole := ",".join(filled)):
            filled = [whole]
        if not filled[0].startswith(("#", ":")):
            rows.append((number, filled[0].split() if len(filled) == 1 else fields))
    if not (rows := without_total(rows)):
        raise InputError(f"{name_of(path)} is empty: it holds no word pairs or analogies")

    words, scores = _columns(rows)
    if not scores:
        for number, fields in rows:
            if (
                len(words) != 4
                or not all(_cell(fields, column) for column in words)
                or any(fields[words[-1] + 1 :])
            ):
                raise line_error(path, number, "expected two words and a number, or four words")
        return WordTest([[fields[column] for column in words] for _, fields in rows], None)

    score = next((column for column in scores if words and column > words[0]), scores[0])
    width = Counter(len(fields) for _, fields in rows).most_common(1)[0][0]
    pairs, similarities = list[list[str]](), []
    for number, fields in rows:
        pair, value = (
            [_cell(fields, column) for column in words[:2]],
            cell_label(_cell(fields, score)),
        )
        is_shaped = len(fields) == width and len(pair) == 2 and all(pair)
        if is_shaped and _NUMBER.fullmatch(value):
            pairs.append(pair)
            similarities.append(float(value.replace(",", ".")))
        # Titles and a header come before the first pair.
        elif pairs or (is_shaped and _FAULTY_NUMBER.match(value)) or number == rows[-1][0]:
            raise line_error(path, number, "expected two words and a number")
    return WordTest(pairs, similarities)


def _cell(fields: list[str], column: int) -> str:
    return fields[column] if column < len(fields) else ""


def _columns(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The columns of words, and those of numbers that do not just number the rows."""
    words, scores = [], []
    for column in range(median_high(len(fields) for _, fields in rows)):
        cells = list(filter(None, (_cell(fields, column) for _, fields in rows)))
        numbers = [cell for cell in cells if _NUMBER.fullmatch(cell_label(cell))]
        if 2 * len(cells) < len(rows):
            continue
        if 2 * len(numbers) < len(cells):
            words.append(column)
        elif column_name(cells[0]) not in ("id", "index") and (
            words or not numbers[-1].isdecimal()
        ):
            scores.append(column)
    return words, scores
