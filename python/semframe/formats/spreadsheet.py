"""CSV that a spreadsheet opens without running or garbling any of it."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from semframe.annotation import Sentence
from semframe.formats.table import column_name

_FORMULA_STARTS = ("=", "+", "-", "@")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def row_writer(file: TextIO) -> Callable[[Iterable[object]], object]:
    """`file` must be open with `newline=""`."""
    writer = csv.writer(file)
    return lambda cells: writer.writerow(map(_as_text, cells))


def _as_text(cell: object) -> object:
    if not isinstance(cell, str) or not cell.lstrip().startswith(_FORMULA_STARTS):
        return cell
    return cell if _NEGATIVE_NUMBER.fullmatch(cell) else "'" + cell


def original(cell: str) -> str:
    """The text of a cell that `row_writer` may have guarded."""
    return cell[1:] if cell.startswith("'") and _as_text(cell[1:]) == cell else cell


def meta_names(sentences: Iterable[Sentence]) -> list[str]:
    return list(dict.fromkeys(name for own in sentences for name in own.meta or ()))


def header(own: list[str], names: Sequence[str]) -> list[str]:
    """Our columns and then the input's, of which none may pass for ours when it is read again."""
    taken = re.compile("|".join(["(pattern|sense)( .*)?", *map(column_name, own)]))
    return own + [f"input_{name}" if taken.fullmatch(column_name(name)) else name for name in names]


def meta_cells(sentence: Sentence, names: Sequence[str]) -> list[object]:
    return [
        json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
        for value in map((sentence.meta or {}).get, names)
    ]


_COLUMNS = [
    *("id", "frame", "lemma", "target", "target_start", "target_end", "frame_score"),
    *("element", "element_text", "element_start", "element_end", "element_score", "text"),
]


def write_elements(sentences: Iterable[Sentence], file: TextIO, meta: Sequence[str]) -> None:
    """A row for each element. A frame without any, or a record without frames, gets one too."""
    write_row = row_writer(file)
    write_row(header(_COLUMNS, meta))
    for number, sentence in enumerate(sentences, 1):
        id, text = number if sentence.id is None else sentence.id, sentence.text
        others = meta_cells(sentence, meta)
        for frame in sentence.frames or ():
            words = " ".join(text[start:end] for start, end in frame.target)
            own = [
                id,
                frame.name,
                frame.lemma,
                words,
                frame.target[0][0],
                frame.target[-1][1],
                frame.score,
            ]
            elements = [
                [part.name, part.text, *part.span, part.score] for part in frame.elements or ()
            ]
            for element in elements or [[None] * 5]:
                write_row([*own, *element, text, *others])
        if not sentence.frames:
            write_row([id, *[None] * (len(_COLUMNS) - 2), text, *others])
