"""Sentences as JSON records. A key that is absent means that nobody knows."""

from typing import Any

from semframe.annotation import Element, Frame, Sentence

Record = dict[str, Any]


def to_record(sentence: Sentence) -> Record:
    frames = sentence.frames
    return _known(
        id=sentence.id,
        document=sentence.document,
        text=sentence.text,
        partial=sentence.partial or None,
        frames=None if frames is None else [_frame_record(frame) for frame in frames],
    )


def _frame_record(frame: Frame) -> Record:
    elements = [
        _known(name=element.name, span=list(element.span), text=element.text, score=element.score)
        for element in frame.elements or ()
    ]
    return _known(
        name=frame.name,
        lemma=frame.lemma,
        target=[list(span) for span in frame.target],
        score=frame.score,
        elements=None if frame.elements is None else elements,
    )


def _known(**fields: Any) -> Record:
    return {key: value for key, value in fields.items() if value is not None}


def from_record(record: Record) -> Sentence:
    text, frames = record["text"], record.get("frames")
    return Sentence(
        text,
        None if frames is None else tuple(_frame(frame, text) for frame in frames),
        record.get("id"),
        record.get("document"),
        record.get("partial", False),
    )


def _frame(record: Record, text: str) -> Frame:
    elements = None
    if "elements" in record:
        elements = tuple(_element(element, text) for element in record["elements"])
    target = tuple((start, end) for start, end in record["target"])
    return Frame(record["name"], target, record.get("lemma"), elements, record.get("score"))


def _element(record: Record, text: str) -> Element:
    start, end = record["span"]
    return Element(record["name"], (start, end), text[start:end], record.get("score"))
