"""Which column of a concordance holds what."""

import re
from collections import Counter
from dataclasses import dataclass

from semframe.files import StrPath
from semframe.formats.table import TITLE_ROWS, Row, column_name, id_column
from semframe.formats.text import line_error

PREPARED = {"pattern": 0, "left": 1, "form": 2, "right": 3}
EXPORTED = {"left": 0, "form": 1, "pattern": 2, "right": 3}
UNTAGGED = {"left": 0, "form": 1, "right": 2}
PDEV_TAG = re.compile(r"(\d+)(\.[A-Za-z]+)*|[xuXU]")

# Where several columns fit a role, the earliest name here wins: "tag" may be a part of speech.
_NAMES = {
    "left": ("left ?(context|side)?", "context (left|before)", "before", "pre"),
    "right": ("right ?(context|side)?", "context (right|after)", "after", "post"),
    "form": ("kwic", "node", "key ?word", "query item", "hit", "match", "form", "target", "word"),
    "verb": ("verb",),
    "lemma": ("lemma", "headword"),
    "pattern": (
        "(pattern|sense)( no| nr| number| id)?",
        "frame",
        "meaning",
        "label",
        "class",
        "tag",
    ),
    "text": ("text", "sentence", "context", "line"),
}


@dataclass(frozen=True)
class Layout:
    """`rows` are those below the header, and `width` is how many columns there are."""

    columns: dict[str, int]
    width: int
    rows: list[Row]


def named_columns(header: list[str]) -> dict[str, int]:
    names, columns = list(map(column_name, header)), {}
    for role, patterns in _NAMES.items():
        found = [at for own in patterns for at, name in enumerate(names) if re.fullmatch(own, name)]
        if found:
            columns[role] = found[0]
    if "verb" in columns:
        columns.setdefault("lemma" if "form" in columns else "form", columns.pop("verb"))
    if (id := id_column(header)) is not None and id not in columns.values():
        columns["id"] = id
    if "left" in columns and "right" in columns:
        columns.pop("text", None)
    return dict(sorted(columns.items(), key=lambda own: own[1]))


def marks_the_verb(columns: dict[str, int]) -> bool:
    has_sides = {"left", "form", "right"} <= columns.keys()
    return has_sides or ("text" in columns and bool({"form", "lemma"} & columns.keys()))


def commonest_width(rows: list[Row]) -> int:
    return Counter(len(fields) for _, fields in rows).most_common(1)[0][0]


def find_layout(path: StrPath, rows: list[Row]) -> Layout:
    """By the header's names, or else by PDEV's orders."""
    for index, (number, fields) in enumerate(rows[:TITLE_ROWS]):
        columns, below = named_columns(fields), rows[index + 1 :]
        if marks_the_verb(columns):
            return Layout(columns, len(fields), below)
        if len(columns) > 2 or _is_unknown_header(fields, below):
            layout = _by_position(below) if below and commonest_width(below) in (3, 4) else None
            if layout is None or not columns.items() <= layout.columns.items():
                raise line_error(
                    path,
                    number,
                    "name the columns left, verb, right and pattern, or text, verb and pattern",
                )
            return layout
    # Titles fill a single cell.
    titles = next((at for at, (_, fields) in enumerate(rows) if len(fields) > 1), 0)
    return _by_position(
        rows[titles:] if titles < TITLE_ROWS and commonest_width(rows) > 1 else rows
    )


def _is_unknown_header(fields: list[str], below: list[Row]) -> bool:
    """A line of text may hold a column's name, but "verb" is no verb, and seldom is each cell one
    capitalised word that no other row has."""
    if {"verb", "kwic"} & set(map(column_name, fields)):
        return True
    if len(fields) < 3 or not all(re.fullmatch(r"\w+", cell) and cell.istitle() for cell in fields):
        return False
    cells = {cell.strip().lower() for _, row in below for cell in row}
    return bool(below) and cells.isdisjoint(map(str.lower, fields))


def _by_position(rows: list[Row]) -> Layout:
    if commonest_width(rows) == 3:
        return Layout(UNTAGGED, 3, rows)

    def has_tags(column: int) -> bool:
        cells = [fields[column].strip() for _, fields in rows if len(fields) > column]
        return 2 * sum(not cell or bool(PDEV_TAG.fullmatch(cell)) for cell in cells) > len(cells)

    return Layout(EXPORTED if has_tags(2) else PREPARED, 4, rows)
