"""Rows of a table, as programs and spreadsheets save them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.quoting import csv_rows, tab_rows
from semframe.formats.text import (
    Line,
    check_text,
    line_error,
    raise_error,
    sample_of,
)

Row = tuple[int, list[str]]

# A header may come this far down, below a title and notes.
TITLE_ROWS = 10
MOST_COLUMNS = 20_000
_SEPARATORS = "\t;,"
_NO_SEPARATOR = "\x1f"
_TOTAL = re.compile(r"((grand |sub ?)?totals?|sum|count|mean|average)( \d+)?")


def read_rows(
    path: StrPath,
    numbered: Iterable[Line],
    on_error: Callable[[InputError], None] = raise_error,
    is_header: Callable[[list[str]], bool] | None = None,
) -> Iterator[Row]:
    """Each row that is not empty, with the number of its first line.

    The separator is a tab, semicolon or comma. Where none of them fits, a line is one field.
    `is_header` helps to find the separator of a table that may have a single column.
    """
    lines = iter(numbered)
    sample = list(islice(lines, 1))
    # A pipe may be slow, so there a header with a separator must do.
    headers = (_header(_filled_rows(sample, own), is_header) for own in _SEPARATORS)
    if Path(path).is_file() or max(map(len, headers)) < 2:
        sample += sample_of(lines)
    if sample and sample[0][1].lower() in ("sep=\t", "sep=;", "sep=,"):
        separator = sample.pop(0)[1][-1]
    else:
        separator = _separator(sample, is_header)
    if separator == "\t" and any("\t" in line for _, line in sample):
        rows = tab_rows(chain(sample, lines), _commonest_width(sample, "\t")[0])
    else:
        rows = csv_rows(chain(sample, lines), separator)
    for number, _, fields in rows:
        try:
            if fields is None:
                raise InputError("the quotes in this row do not pair up")
            if len(fields) > MOST_COLUMNS:
                raise InputError(f"the limit for a row is {MOST_COLUMNS:,} columns")
            if (joined := "".join(fields)).strip():
                check_text(joined)
                yield number, fields
        except InputError as error:
            on_error(line_error(path, number, str(error)))


def without_total(rows: list[Row]) -> list[Row]:
    """Leaves out a last row that has a word such as "Total" and otherwise only numbers."""
    words = [cell for _, fields in rows[-1:] for cell in fields if any(map(str.isalpha, cell))]
    return rows[:-1] if len(words) == 1 and _TOTAL.fullmatch(column_name(words[0])) else rows


def repeats(header: list[str], fields: list[str]) -> bool:
    """Whether a row is the header again, as where files were joined."""
    return (
        len(header) > 1
        and fields[-1] == header[-1]
        and list(map(column_name, fields)) == list(map(column_name, header))
    )


def other_cells(
    header: list[str], taken: Iterable[int | None]
) -> Callable[[list[str]], dict[str, str] | None]:
    """Makes a row's `meta`. A column without a name of its own is known by its number."""
    places: dict[str, int] = {}
    for at in sorted(set(range(len(header))).difference(taken)):
        name = header[at].strip()
        places[name if name and name not in places else f"{name or 'column'} {at + 1}"] = at

    def meta(fields: list[str]) -> dict[str, str] | None:
        cells = ((name, at, fields[at].strip()) for name, at in places.items() if at < len(fields))
        return {name: cell for name, at, cell in cells if cell or header[at].strip()} or None

    return meta if places else lambda fields: None


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", cell).strip().lower()


def id_column(names: list[str]) -> int | None:
    """That named "id", or else the first with a name like "doc_id"."""
    words = [column_name(name).split() for name in names]
    found = (at for at, own in enumerate(words) if own[-1:] == ["id"])
    return min(found, key=lambda at: len(words[at]) > 1, default=None)


def _separator(sample: list[Line], is_header: Callable[[list[str]], bool] | None) -> str:
    """That which gives the most rows the header's width, or else the same width."""
    rows = {own: _filled_rows(sample, own) for own in _SEPARATORS}
    widths = {own: len(_header(rows[own], is_header)) for own in _SEPARATORS}
    if max(widths.values()) == 1:
        return _NO_SEPARATOR

    def fit(separator: str) -> tuple[int, int]:
        as_header = sum(len(fields) == widths[separator] > 1 for fields in rows[separator])
        return as_header, _commonest_width(sample, separator)[1]

    return max(_SEPARATORS, key=fit)


def _filled_rows(sample: list[Line], separator: str) -> list[list[str]]:
    rows = (fields for _, _, fields in csv_rows(sample, separator) if fields)
    return [fields for fields in rows if "".join(fields).strip()]


def _header(rows: list[list[str]], is_header: Callable[[list[str]], bool] | None) -> list[str]:
    narrow = (fields for fields in rows[:TITLE_ROWS] if len(fields) <= MOST_COLUMNS)
    return next(filter(is_header, narrow), []) if is_header else []


def _commonest_width(sample: list[Line], separator: str) -> tuple[int, int]:
    """The commonest number of fields above one, and how many rows have it."""
    widths = Counter(map(len, _filled_rows(sample, separator)))
    if separator == "\t":
        # Here quotes may be text, so each width counts as often as either reading gives it.
        widths = Counter(line.count("\t") + 1 for _, line in sample if line.strip()) | widths
    return next((own for own in widths.most_common() if own[0] > 1), (1, 0))
