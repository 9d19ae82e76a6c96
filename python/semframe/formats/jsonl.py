"""Sentences as JSON Lines. A key that is absent means that nobody knows."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from semframe.annotation import Element, Frame, Sentence, Span
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.text import Line, check_text, line_error, raise_error

Record = dict[str, Any]


def to_line(sentence: Sentence) -> str:
    line = json.dumps(to_record(sentence), ensure_ascii=False)
    # Legal in JSON, but programs that split at any Unicode line break would cut the record.
    return (
        line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
        + "\n"
    )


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
    return _known(
        name=frame.name,
        alternatives=list(frame.alternatives) or None,
        lemma=frame.lemma,
        target=[list(span) for span in frame.target],
        score=frame.score,
        elements=_element_records(frame.elements),
        dependents=_element_records(frame.dependents),
    )


def _element_records(elements: tuple[Element, ...] | None) -> list[Record] | None:
    if elements is None:
        return None
    return [
        _known(name=own.name, span=list(own.span), text=own.text, score=own.score)
        for own in elements
    ]


def _known(**fields: Any) -> Record:
    return {key: value for key, value in fields.items() if value is not None}


def read(
    path: StrPath,
    lines: Iterable[Line],
    on_error: Callable[[InputError], None] = raise_error,
    convert: Callable[[Any], Sentence] | None = None,
) -> Iterator[Sentence]:
    """A sentence for each line that is not empty. A faulty line goes to `on_error`."""
    for number, line in lines:
        if not line.strip():
            continue
        if number == 1 and line.lstrip().startswith("["):
            raise line_error(path, 1, "this is a JSON array; JSON Lines has one object a line")
        try:
            check_text(line)
            yield (convert or from_record)(json.loads(line))
        except json.JSONDecodeError as error:
            on_error(
                line_error(path, number, f"this is not JSON ({error.msg}, column {error.colno})")
            )
        except (ValueError, RecursionError) as error:
            on_error(line_error(path, number, str(error)))


_KINDS: dict[Any, str] = {
    str: "a string",
    list: "a list",
    bool: "true or false",
    str | int: "a string or a whole number",
    float | int: "a number",
}


def field(record: Any, key: str, kind: Any, *, required: bool = False) -> Any:
    """The value under `key`, or None. A null counts as absent."""
    if not isinstance(record, dict):
        raise InputError(f"expected a JSON object, not {json.dumps(record)[:40]}")
    value = record.get(key)
    if value is None and required and key in record:
        raise InputError(f'"{key}" is null')
    if value is None and required:
        raise InputError(
            f'"{key}" is missing; the keys are {", ".join(list(record)[:12]) or "none"}'
        )
    if kind == str | int and isinstance(value, float) and value.is_integer():
        return int(value)
    if not (value is None or isinstance(value, kind)):
        raise InputError(f'"{key}" must be {_KINDS[kind]}, not {json.dumps(value)[:40]}')
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise InputError(f'"{key}" holds half of a surrogate pair') from None
    return value


def from_record(record: Any) -> Sentence:
    text, frames = field(record, "text", str, required=True), field(record, "frames", list)
    return Sentence(
        text,
        None if frames is None else tuple(_frame(frame, text) for frame in frames),
        field(record, "id", str | int),
        field(record, "document", str),
        bool(field(record, "partial", bool)),
    )


def _frame(record: Any, text: str) -> Frame:
    name = field(record, "name", str | int)
    target = record.get("target")
    if isinstance(target, str) or (isinstance(target, list) and target and type(target[0]) is int):
        target = [target]
    if not (target and isinstance(target, list)):
        raise InputError('a frame needs a "target", such as [[4, 10]]')
    return Frame(
        None if name is None else str(name),
        tuple(sorted(_span(span, text) for span in target)),
        field(record, "lemma", str),
        _elements(field(record, "elements", list), text),
        field(record, "score", float | int),
        tuple(map(str, field(record, "alternatives", list) or ())),
        _elements(field(record, "dependents", list), text),
    )


def _elements(records: list[Any] | None, text: str) -> tuple[Element, ...] | None:
    return None if records is None else tuple(_element(record, text) for record in records)


def _element(record: Any, text: str) -> Element:
    name, words = field(record, "name", str, required=True), field(record, "text", str)
    start, end = _span(record.get("span") or words, text)
    if words is not None and words != text[start:end]:
        raise InputError(f"{name}'s span {[start, end]} holds {text[start:end]!r}, not {words!r}")
    return Element(name, (start, end), text[start:end], field(record, "score", float | int))


def _span(span: Any, text: str) -> Span:
    """From offsets, or from words that stand in the text once."""
    match span:
        case [int(start), int(end)] if 0 <= start < end <= len(text):
            return start, end
        case str(words) if words.strip():
            places = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text))
            places = places or list(re.finditer(re.escape(words), text))
            if len(places) != 1:
                raise InputError(
                    f"{words!r} stands {len(places)} times in the text; give its offsets"
                )
            return places[0].span()
    raise InputError(
        f"a span is [start, end] within {len(text)} characters, not {json.dumps(span)[:40]}"
    )
