"""FrameNet's sentences, and their form in the cache."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semframe.annotation import Element, Frame, Sentence

_Row = list[Any]


@dataclass(frozen=True)
class Annotations:
    """Sentences, and how many labels of each kind were skipped in reading them."""

    sentences: list[Sentence]
    skipped: dict[str, int]


def save(annotations: Annotations, path: Path) -> None:
    """As bare rows of what FrameNet has, which load several times faster than JSON Lines."""
    rows = [
        [own.text, own.frames and list(map(_row, own.frames)), own.id, own.document, own.partial]
        for own in annotations.sentences
    ]
    path.write_text(json.dumps([rows, annotations.skipped], check_circular=False), "ascii")


def load(path: Path) -> Annotations:
    rows, skipped = json.loads(path.read_bytes())
    sentences = [
        Sentence(text, frames and tuple([_frame(row, text) for row in frames]), *rest)
        for text, frames, *rest in rows
    ]
    return Annotations(sentences, skipped)


def _row(frame: Frame) -> _Row:
    elements = frame.elements and [(own.name, *own.span) for own in frame.elements]
    return [frame.name, frame.target, frame.lemma, elements]


def _frame(row: _Row, text: str) -> Frame:
    name, target, lemma, elements = row
    if elements is not None:
        elements = tuple([Element(own, (at, end), text[at:end]) for own, at, end in elements])
    return Frame(name, tuple(map(tuple, target)), lemma, elements)
