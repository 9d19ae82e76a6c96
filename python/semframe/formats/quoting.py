"""Splitting lines into rows of cells, where quotes may join cells or lines, or be mere text."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from semframe.formats.text import LONGEST_LINE, MOST_RECORD_LINES, SAMPLE_LINES, Line

# The numbers of a row's first and last lines, and its fields if they can be told apart.
_Rows = Iterator[tuple[int, int, list[str] | None]]


def csv_rows(lines: Iterable[Line], separator: str) -> _Rows:
    """An open quote swallows the lines after it, so after a fault those are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    source, again = iter(lines), deque[Line]()

    def continued(taken: list[Line]) -> Iterator[str]:
        size = len(taken[0][1])
        yield taken[0][1] + "\n"
        # A quote left open among lines that are being read again would meet the same fault.
        for line in () if again else islice(source, MOST_RECORD_LINES - 1):
            taken.append(line)
            if (size := size + len(line[1])) > LONGEST_LINE:
                return
            yield line[1] + "\n"

    while first := again.popleft() if again else next(source, None):
        number, line = first
        if '"' not in line:
            yield number, number, line.split(separator)
            continue
        taken = [first]
        reader = csv.reader(
            continued(taken), delimiter=separator, strict=True, skipinitialspace=' "' in line
        )
        try:
            fields = next(reader)
        except csv.Error:
            again += taken[1:]
            yield number, number, _typed_fields(line, separator)
        else:
            yield number, taken[-1][0], fields


def _typed_fields(line: str, separator: str) -> list[str] | None:
    """By hand, people put a space after a quoted cell, or start a cell with a quotation."""
    fields = []
    cells = rf' *((?:"[^"]*")*+[^{separator}]*){separator}'
    for cell in re.findall(cells, line + separator):
        quoted = cell.rstrip()
        is_whole = _unquoted(quoted) != quoted
        if cell.startswith('"') and not is_whole and (cell.count('"') % 2 or quoted.endswith('"')):
            return None
        fields.append(_unquoted(quoted) if is_whole else cell)
    return fields


def tab_rows(lines: Iterable[Line], width: int) -> _Rows:
    """Spreadsheets quote a cell with tabs or line breaks, but to other programs a quote is text.

    So quotes join fields or lines only where that mends a row to the table's `width`.
    """
    source, ahead = iter(lines), deque[Line]()

    def following() -> Iterator[Line]:
        for at in range(SAMPLE_LINES):
            ahead.extend(islice(source, at == len(ahead)))
            yield from islice(ahead, at, at + 1)

    while first := ahead.popleft() if ahead else next(source, None):
        number, line = first
        if '"' not in line:
            yield number, number, line.split("\t")
            continue
        fields = line.split("\t")
        if any(own.startswith('"') and _unquoted(own) == own for own in fields):
            _, last, joined = next(csv_rows(chain([first], following()), "\t"))
            taken = [first, *islice(ahead, last - number)]
            is_broken = any(own.count("\t") + 1 != width for _, own in taken)
            if joined and len(joined) == width and is_broken:
                ahead = deque(islice(ahead, last - number, None))
                yield number, last, joined
                continue
        yield number, number, list(map(_unquoted, fields))


def _unquoted(field: str) -> str:
    is_quoted = len(field) > 1 and field[0] == field[-1] == '"'
    if is_quoted and '"' not in field[1:-1].replace('""', ""):
        return field[1:-1].replace('""', '"')
    return field
