"""Rows of a table, as programs and spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from semframe.files import StrPath
from semframe.formats.text import line_error, numbered_lines

Row = tuple[int, list[str]]

_SAMPLE_LINES = 200
_LONGEST_FIELD = 1 << 24


def read_rows(path: StrPath, encoding: str | None = None) -> Iterator[Row]:
    """Each row that is not empty, with the number of its first line.

    The separator is a tab, semicolon or comma. Where none of them fits, a line is one field.
    """
    return split_rows(path, (line for _, line in numbered_lines(path, encoding)))


def split_rows(path: StrPath, lines: Iterator[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_FIELD))
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and sample[0].lower() in ("sep=\t", "sep=;", "sep=,"):
        separator, sample[0] = sample[0][-1], ""
    else:
        separator = max("\t;,", key=lambda candidate: _evenness(sample, candidate))
    if separator == "\t":
        rows = _tab_rows(chain(sample, lines), is_quoted=_is_quoted(sample))
    else:
        rows = _csv_rows(chain(sample, lines), separator)
    number = 1
    try:
        for last_line, fields in rows:
            if any(field.strip() for field in fields):
                yield number, fields
            number = last_line + 1
    except csv.Error as error:
        raise line_error(path, number, f"the quotes in this row do not pair up ({error})") from None


def _csv_rows(lines: Iterable[str], separator: str, strict: bool = True) -> Iterator[Row]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)
    return ((reader.line_num, fields) for fields in reader)


def _tab_rows(lines: Iterable[str], is_quoted: bool) -> Iterator[Row]:
    if is_quoted:
        return _csv_rows(lines, "\t")
    return ((number, line.split("\t")) for number, line in enumerate(lines, 1))


def _is_quoted(sample: list[str]) -> bool:
    """Spreadsheets quote the fields of a tab-separated file. In other programs' a quote is text."""
    try:
        rows = [fields for _, fields in _csv_rows(sample, "\t")]
    except csv.Error as error:
        return "end of data" in str(error) and len(sample) == _SAMPLE_LINES
    plain = [field for line in sample for field in line.split("\t")]
    has_bare_quote = any('"' in field and not field.startswith('"') for field in plain)
    return plain != list(chain(*rows)) and (len(rows) < len(sample) or not has_bare_quote)


def _evenness(sample: list[str], separator: str) -> int:
    """How many lines have the commonest number of fields, if that is several."""
    rows = _tab_rows(sample, False) if separator == "\t" else _csv_rows(sample, separator, False)
    widths = Counter(len(fields) for _, fields in rows if len(fields) > 1)
    return max(widths.values(), default=0)
