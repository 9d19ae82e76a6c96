"""CSV that a spreadsheet opens without running or garbling any of it."""

import csv
from collections.abc import Callable, Iterable
from typing import TextIO

from semframe.annotation import Sentence

_FORMULA_STARTS = ("=", "+", "-", "@")


def row_writer(file: TextIO) -> Callable[[Iterable[object]], object]:
    """`file` must be open with `newline=""`."""
    writer = csv.writer(file)
    return lambda cells: writer.writerow(map(_as_text, cells))


def _as_text(cell: object) -> object:
    if not isinstance(cell, str) or not cell.lstrip().startswith(_FORMULA_STARTS):
        return cell
    return "'" + cell


def original(cell: str) -> str:
    """The text of a cell that `row_writer` may have guarded."""
    return cell[1:] if cell.startswith("'") and _as_text(cell[1:]) == cell else cell


_COLUMNS = [
    *("id", "frame", "lemma", "target", "target_start", "target_end", "frame_score"),
    *("element", "element_text", "element_start", "element_end", "element_score", "text"),
]


def write_elements(sentences: Iterable[Sentence], file: TextIO) -> None:
    """A row for each element. A frame without any, or a record without frames, gets one too."""
    write_row = row_writer(file)
    write_row(_COLUMNS)
    for number, sentence in enumerate(sentences, 1):
        id, text = number if sentence.id is None else sentence.id, sentence.text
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
                write_row([*own, *element, text])
        if not sentence.frames:
            write_row([id, *[None] * (len(_COLUMNS) - 2), text])
