"""Which column of a concordance holds what, by the names in its header or the user's choice."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass

from semframe.errors import InputError, unknown
from semframe.files import StrPath, name_of
from semframe.formats.table import TITLE_ROWS, Row, column_name, id_column, repeats
from semframe.formats.text import line_error
from semframe.formats.verbs import headerless
from semframe.formats.verbs.headerless import ADVICE, Columns

logger = logging.getLogger(__name__)

# For each of these roles, a column's name or its number from 1.
Choice = Mapping[str, str | int]
ROLES = ("left", "verb", "right", "text", "pattern", "lemma", "id")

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
    """`rows` are those below the header. A table without one has empty names."""

    columns: Columns
    header: list[str]
    rows: list[Row]


def named_columns(header: list[str]) -> Columns:
    names, columns = list(map(column_name, header)), {}
    for role, patterns in _NAMES.items():
        found = [at for own in patterns for at, name in enumerate(names) if re.fullmatch(own, name)]
        if found:
            columns[role] = found[0]
    if "verb" in columns:
        columns.setdefault("lemma" if "form" in columns else "form", columns.pop("verb"))
    if (id := id_column(header)) is not None and id not in columns.values():
        columns["id"] = id
    return _in_order(columns)


def _in_order(columns: Columns) -> Columns:
    if "left" in columns and "right" in columns:
        columns.pop("text", None)
    return dict(sorted(columns.items(), key=lambda own: own[1]))


def marks_the_verb(columns: Columns) -> bool:
    has_sides = {"left", "form", "right"} <= columns.keys()
    return has_sides or ("text" in columns and bool({"form", "lemma"} & columns.keys()))


def find_layout(path: StrPath, rows: list[Row], choice: Choice | None = None) -> Layout:
    """By `choice` and the header's names, or else by what the columns hold."""
    for role in (choice or {}).keys() - set(ROLES):
        raise unknown("role for a column", role, ROLES)
    for index, (_, fields) in enumerate(rows[:TITLE_ROWS]):
        named, chosen = named_columns(fields), _chosen(choice or {}, fields)
        is_named = marks_the_verb(named) or not all(map(_is_number, (choice or {}).values()))
        if is_named and chosen is not None:
            kept = {role: at for role, at in named.items() if at not in chosen.values()}
            if marks_the_verb(columns := _in_order(kept | chosen)):
                below = [row for row in rows[index + 1 :] if not repeats(fields, row[1])]
                return Layout(columns, fields, below)

    rows = headerless.without_titles(rows)
    number, first = rows[0]
    named = named_columns(first)
    has_header = len(named) > 2 or headerless.starts_with_header(rows)
    if has_header and not named:
        logger.warning(f"{name_of(path)}: line {number} is taken for a header.")
    below = rows[has_header:]
    width = headerless.commonest_width(below or rows)
    header = ([*first] * has_header + [""] * width)[:width]
    if choice:
        chosen = _chosen(choice, [""] * width)
        if chosen is None or not marks_the_verb(chosen):
            raise InputError(
                f"{name_of(path)}: --columns needs left, verb and right, or text and verb, "
                f"from among: {', '.join(cell[:30] for cell in first[:20])}"
            )
        return Layout(_in_order(chosen), header, below)
    columns = headerless.order_of(below) or {}
    if not columns or (has_header and not named.items() <= columns.items()):
        raise line_error(path, number, ADVICE)
    return Layout(headerless.checked(path, columns, below), [*header, ""][: len(columns)], below)


def _is_number(column: str | int) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,5}", str(column)))


def _chosen(choice: Choice, header: list[str]) -> Columns | None:
    """None if the header lacks one of them."""
    names, columns = list(map(column_name, header)), {}
    for role, column in choice.items():
        if _is_number(column) and 1 <= int(column) <= len(header):
            at = int(column) - 1
        elif column and column_name(str(column)) in names:
            at = names.index(column_name(str(column)))
        else:
            return None
        columns["form" if role == "verb" else role] = at
    return columns
