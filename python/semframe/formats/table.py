"""Rows of a table, as programs and spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.text import LONGEST_LINE, Line, check_text, line_error, raise_error

Row = tuple[int, list[str]]

# A header may come this far down, below a title and notes.
TITLE_ROWS = 10
_SAMPLE_LINES = 200
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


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
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = (line for _, line in numbered)
    sample = list(islice(lines, 1))
    # A pipe may be slow, so there a header with a separator must do.
    headers = (own for mark in "\t;," for _, own in _csv_rows(sample, mark) if own and len(own) > 1)
    if Path(path).is_file() or not (is_header and any(map(is_header, headers))):
        sample += islice(lines, _SAMPLE_LINES)
    if sample and sample[0].lower() in ("sep=\t", "sep=;", "sep=,"):
        separator, sample[0] = sample[0][-1], ""
    else:
        separator = max(
            "\t;,",
            key=lambda own: (_header_fit(sample, own, is_header), _commonest_width(sample, own)[1]),
        )
    if separator == "\t" and any("\t" in line for line in sample):
        rows = _tab_rows(chain(sample, lines), _commonest_width(sample, "\t")[0])
    else:
        rows = _csv_rows(chain(sample, lines), separator)
    number = 1
    for last_line, fields in rows:
        try:
            if fields is None:
                raise InputError("the quotes in this row do not pair up")
            if (joined := "".join(fields)).strip():
                check_text(joined)
                yield number, fields
        except InputError as error:
            on_error(line_error(path, number, str(error)))
        number = last_line + 1


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", cell).strip().lower()


def id_column(names: list[str]) -> int | None:
    """That named "id", or else the first with a name like "doc_id"."""
    words = [column_name(name).split() for name in names]
    found = (at for at, own in enumerate(words) if own[-1:] == ["id"])
    return min(found, key=lambda at: len(words[at]) > 1, default=None)


# The number of a row's last line, and its fields if they can be told apart.
_Rows = Iterator[tuple[int, list[str] | None]]


def _csv_rows(lines: Iterable[str], separator: str) -> _Rows:
    """An open quote swallows the lines after it, so after a fault those are read again."""
    source, again, taken, number = iter(lines), deque[str](), list[str](), 0

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line + "\n"

    reader = csv.reader(feed(), delimiter=separator, strict=True)
    while True:
        fields: list[str] | None
        try:
            fields = next(reader)
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            fields, reader = None, csv.reader(feed(), delimiter=separator, strict=True)
        number += len(taken)
        taken.clear()
        yield number, fields


def _tab_rows(lines: Iterable[str], width: int) -> _Rows:
    """Spreadsheets quote a cell with tabs or line breaks, but to other programs a quote is text.

    So quotes join fields or lines only where that mends a row to the table's `width`.
    """
    source, ahead, number = iter(lines), deque[str](), 0
    while (line := ahead.popleft() if ahead else next(source, None)) is not None:
        fields, number = line.split("\t"), number + 1
        if any(own.startswith('"') and not _QUOTED.fullmatch(own) for own in fields):
            ahead.extend(islice(source, _SAMPLE_LINES - len(ahead)))
            nearby = [line, *ahead]
            length, joined = next(_csv_rows(nearby, "\t"))
            is_broken = any(own.count("\t") + 1 != width for own in nearby[:length])
            if joined and len(joined) == width and is_broken:
                ahead, number = deque(nearby[length:]), number + length - 1
                yield number, joined
                continue
        yield number, list(map(_unquoted, fields)) if '"' in line else fields


def _unquoted(field: str) -> str:
    match = _QUOTED.fullmatch(field)
    return match[1].replace('""', '"') if match else field


def _header_fit(
    sample: list[str], separator: str, is_header: Callable[[list[str]], bool] | None
) -> int:
    """How many rows are as wide as the header, if there is one."""
    rows = [fields for _, fields in _csv_rows(sample, separator) if fields]
    header = next(filter(is_header, rows[:TITLE_ROWS]), None) if is_header else None
    return sum(len(fields) == len(header) for fields in rows) if header else 0


def _commonest_width(sample: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of fields above one, and how many rows have it."""
    rows = (fields for _, fields in _csv_rows(sample, separator) if fields)
    widths = Counter(len(fields) for fields in rows if "".join(fields).strip())
    if separator == "\t":
        # Here quotes may be text, so each width counts as often as either reading gives it.
        widths = Counter(line.count("\t") + 1 for line in sample if line.strip()) | widths
    return next((own for own in widths.most_common() if own[0] > 1), (1, 0))
