"""Records to label: lines of text, JSON Lines, or the rows of a table.

A faulty record goes to `on_error` with its line number, and reading carries on.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from semframe.annotation import Sentence
from semframe.errors import InputError
from semframe.files import name_of
from semframe.formats import jsonl
from semframe.formats.table import (
    TITLE_ROWS,
    column_name,
    id_column,
    other_cells,
    read_rows,
    repeats,
)
from semframe.formats.text import (
    Line,
    check_text,
    checked,
    format_suffix,
    line_error,
    raise_error,
    unchecked_lines,
)

_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "csv"}
_TEXT_COLUMNS = ("text", "sentence")


def open_records(
    path: Path, format: str | None, encoding: str | None
) -> tuple[str, Iterator[Line]]:
    """The format, "text", "jsonl" or "csv", by the extension or the first line, and the lines."""
    lines = unchecked_lines(path, encoding)
    head = list(islice(lines, 1))
    if head and "\0" in head[0][1]:  # Binary data is one fault, and not one for each line.
        list(checked(path, head))
    format = format or _BY_SUFFIX.get(format_suffix(path))
    if format is None and head and head[0][1].lstrip().startswith("{"):
        format = "jsonl" if _is_json(head[0][1]) else None
    if format is None and head and _is_table_header(head[0][1]):
        format = "csv"
    return format or "text", chain(head, lines)


def _is_table_header(line: str) -> bool:
    """Prose has a space after its commas."""
    cells = re.split(r"[,;\t]", line.replace('"', "").lower())
    are_names = all(re.fullmatch(r"(\w[\w .-]{0,30})?", cell) for cell in cells)
    return len(cells) > 1 and are_names and not set(cells).isdisjoint(_TEXT_COLUMNS)


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


@dataclass(frozen=True)
class RecordReader:
    """A line or row without an id of its own gets `id_prefix` and its line number.

    Attributes:
        column: The column or key that holds the text. By default "text" or "sentence".
        given: What JSON Lines must have and keep: "targets", "frames" or nothing.
    """

    column: str | None = None
    id_column: str | None = None
    given: str | None = None
    id_prefix: str = ""
    on_error: Callable[[InputError], None] = raise_error

    def read(self, path: Path, format: str, lines: Iterable[Line]) -> Iterator[Sentence]:
        if format == "jsonl":
            return jsonl.read(path, lines, self.on_error, self._from_json)
        if self.given:
            raise InputError(f"--given needs JSON Lines, and {name_of(path)} is {format}")
        if format == "csv":
            return self._rows(path, lines)
        if self.column or self.id_column:
            raise InputError(
                f"{name_of(path)} is plain text, without columns; or pass --input-format csv"
            )
        return self._lines(path, lines)

    def _lines(self, path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
        for number, line in lines:
            try:
                check_text(line)
            except InputError as error:
                self.on_error(line_error(path, number, str(error)))
            else:
                yield Sentence(line, id=f"{self.id_prefix}{number}")

    def _from_json(self, record: Any) -> Sentence:
        key = self.column or "text"
        if isinstance(record, dict) and key not in record:
            at = self._text_column(list(record))
            key = key if at is None else list(record)[at]
        text = jsonl.field(record, key, str, required=True)
        at = None if self.id_column or "id" in record else id_column(list(record))
        id_key = self.id_column or ("id" if at is None else list(record)[at])
        id = jsonl.field(record, id_key, str | int, required=bool(self.id_column))
        meta = jsonl.meta_of(record, (key, id_key))
        if not self.given:
            document = record.get("document")
            document = document if isinstance(document, str) else None
            return Sentence(text, id=id, document=document, meta=meta)
        sentence = jsonl.from_record({**record, "text": text, "id": id})
        if self.given == "frames" and any(frame.name is None for frame in sentence.frames or ()):
            raise InputError('with --given frames, each frame needs a "name"')
        return replace(sentence, meta=meta)

    def _text_column(self, fields: list[str]) -> int | None:
        return _find(fields, [self.column] if self.column else _TEXT_COLUMNS)

    def _rows(self, path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
        rows = read_rows(path, lines, self.on_error, lambda own: self._text_column(own) is not None)
        above = []
        for _, header in islice(rows, TITLE_ROWS):
            if (text := self._text_column(header)) is not None:
                break
            above.append(header)
        else:
            if not above:
                return
            raise _no_column(path, self.column or "text", max(above, key=len), "--column")
        id = _find(header, [self.id_column]) if self.id_column else id_column(header)
        if id is None and self.id_column:
            raise _no_column(path, self.id_column, header, "--id-column")
        # In "id, text" the space goes with the comma.
        padding = " " if all(name.startswith(" ") for name in header[1:] or [""]) else ""
        least, width, meta = max(text, id or 0) + 1, len(header), other_cells(header, [text, id])
        for number, fields in rows:
            if len(fields) < least or (len(fields) > width and "".join(fields[width:]).strip()):
                self.on_error(
                    line_error(path, number, f"expected {width} fields, not {len(fields)}")
                )
            elif not repeats(header, fields):
                own_id = f"{self.id_prefix}{number}" if id is None else fields[id].strip()
                yield Sentence(fields[text].lstrip(padding), id=own_id, meta=meta(fields))


def _find(header: list[str], wanted: Iterable[str]) -> int | None:
    names = list(map(column_name, header))
    for name in wanted:
        if name in header:
            return header.index(name)
        if column_name(name) in names:
            return names.index(column_name(name))
    return None


def _no_column(path: Path, name: str, header: list[str], option: str) -> InputError:
    columns = ", ".join(field[:30] for field in header[:20])
    return InputError(
        f"{name_of(path)} has no column {name!r}; choose with {option} from: {columns}"
    )
