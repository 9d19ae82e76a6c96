"""Which column of a concordance holds what, where no header says."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from semframe.files import StrPath, name_of
from semframe.formats.spelling import cell_label
from semframe.formats.table import TITLE_ROWS, Row, column_name
from semframe.formats.text import line_error

logger = logging.getLogger(__name__)

Columns = dict[str, int]

PREPARED = {"pattern": 0, "left": 1, "form": 2, "right": 3}
EXPORTED = {"left": 0, "form": 1, "pattern": 2, "right": 3}
UNTAGGED = {"left": 0, "form": 1, "right": 2}
PDEV_TAG = re.compile(r"(\d+)(\.[A-Za-z]+)*+|[xuXU]")
ADVICE = (
    "name the columns left, verb, right and pattern, or text, verb and pattern, "
    "in a header or with --columns"
)

# What concordancers put beside a line: story.txt or doc#12.
_SOURCE = re.compile(r"\.(txt|xml|html?|sgml?|docx?|pdf|csv|tsv|vrt|conllu)\b|#\d+$", re.IGNORECASE)
_JUDGED_ROWS = 1000


def commonest_width(rows: list[Row]) -> int:
    return Counter(len(fields) for _, fields in rows[:_JUDGED_ROWS]).most_common(1)[0][0]


def _cells(rows: list[Row], column: int) -> list[str]:
    return [fields[column] if column < len(fields) else "" for _, fields in rows]


def _mostly(test: Callable[[str], object], rows: list[Row], column: int) -> bool:
    cells = _cells(rows[:_JUDGED_ROWS], column)
    votes = [0, 0]
    for cell in cells:
        votes[bool(test(cell_label(cell)))] += 1
        if 2 * max(votes) > len(cells):
            break
    return votes[True] > votes[False]


def has_words(rows: list[Row], column: int) -> bool:
    return _mostly(str.isalpha, rows, column)


def without_titles(rows: list[Row]) -> list[Row]:
    """A title fills the first cell, and a note such as "Corpus:, BNC" the second too."""
    for index, (_, fields) in enumerate(rows[: min(TITLE_ROWS, len(rows) - 1)]):
        first, second = (cell.strip() for cell in [*fields, ""][:2])
        is_note = first.endswith(":") or len(fields) < 3 <= commonest_width(rows)
        is_data = second and (not is_note or fields[1] in _cells(rows[index + 1 :], 1))
        if is_data or PDEV_TAG.fullmatch(first) or "".join(fields[2:]).strip():
            return rows[index:]
    return rows[min(TITLE_ROWS, len(rows) - 1) :]


def starts_with_header(rows: list[Row]) -> bool:
    """One of unknown names. A line of text may hold a column's name, but "verb" is no verb, and
    seldom is each cell a word that no other row has, capitalised or above numbers."""
    fields, below = rows[0][1], rows[1:]
    if {"verb", "kwic"} & set(map(column_name, fields)):
        return True
    names = [cell.strip() for cell in fields if cell.strip()]
    if len(names) < 3 or not all(re.fullmatch(r"[^\W\d]\w*( \w+)?", name) for name in names):
        return False
    cells = {cell.strip().lower() for _, row in below for cell in row}
    has_numbers = any(_mostly(str.isdecimal, below, at) for at in range(min(len(fields), 4)))
    are_titles = all(name.istitle() or name.isupper() for name in names)
    # Its verb may be in another form than any below.
    starts = {cell[:5] for cell in cells if cell.isalpha()}
    is_like_text = any(
        PDEV_TAG.fullmatch(name) or name.lower() in cells or name.lower()[:5] in starts
        for name in names
    )
    return bool(below) and (are_titles or has_numbers) and not is_like_text


def order_of(rows: list[Row]) -> Columns | None:
    """One of PDEV's orders, or untagged lines, with or without tags after them."""
    if not rows or commonest_width(rows) < 3 or _mostly(bool, rows, 4):
        return None
    has_tags = partial(_mostly, PDEV_TAG.fullmatch, rows)
    first = has_tags(0)
    has_fourth = any(map(str.strip, _cells(rows, 3)))
    if commonest_width(rows) == 3:
        return None if first or has_tags(2) else UNTAGGED
    if _mostly(lambda cell: not cell or PDEV_TAG.fullmatch(cell), rows, 2):
        return None if first else EXPORTED
    if first or not has_words(rows, 1) or (has_words(rows, 2) and has_fourth):
        return PREPARED
    if has_tags(3) or not has_fourth:
        return UNTAGGED | {"pattern": 3}
    return None


def checked(path: StrPath, columns: Columns, rows: list[Row]) -> Columns:
    """Patterns repeat. Where their place is taken by something else, the lines are untagged."""
    if (at := columns.get("pattern")) is None or columns == EXPORTED:
        return columns
    cells = list(filter(None, map(cell_label, _cells(rows, at))))
    distinct, others = len(set(cells)), {role: own for role, own in columns.items() if own != at}
    if _mostly(_SOURCE.search, rows, at):
        held, columns = "the names of sources", others
    elif distinct == len(rows) > 3:
        held, columns = "row numbers or ids", others | {"id": at}
    elif 2 * distinct > len(cells) >= 30:
        cause = f"column {at + 1} has too many values to be the patterns; {ADVICE}"
        raise line_error(path, rows[0][0], cause)
    else:
        return columns
    logger.warning(
        f"{name_of(path)}: column {at + 1} seems to hold {held}, so the lines are untagged. "
        "If it holds patterns, add a header or pass --columns."
    )
    return columns
