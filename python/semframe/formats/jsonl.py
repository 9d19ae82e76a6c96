"""Sentences as JSON Lines. A key that is absent means that nobody knows."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from semframe.annotation import Element, Frame, Sentence, Span
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.spelling import label, places
from semframe.formats.text import Line, check_text, line_error, raise_error

Record = dict[str, Any]

_ANNOTATION = ("document", "partial", "frames")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# Python writes a missing number as NaN.
_decode = json.JSONDecoder(parse_constant=lambda _: None).decode


def to_line(sentence: Sentence) -> str:
    line = _encode(to_record(sentence))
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
        meta=sentence.meta,
    )


def _frame_record(frame: Frame) -> Record:
    # Key by key, which is quicker than `_known`.
    record: Record = {} if frame.name is None else {"name": frame.name}
    if frame.alternatives:
        record["alternatives"] = list(frame.alternatives)
    if frame.lemma is not None:
        record["lemma"] = frame.lemma
    record["target"] = list(map(list, frame.target))
    if frame.score is not None:
        record["score"] = frame.score
    if frame.elements is not None:
        record["elements"] = list(map(_element_record, frame.elements))
    if frame.dependents is not None:
        record["dependents"] = list(map(_element_record, frame.dependents))
    return record


def _element_record(element: Element) -> Record:
    record: Record = {"name": element.name, "span": list(element.span), "text": element.text}
    if element.score is not None:
        record["score"] = element.score
    return record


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
        if number == 1 and (line.lstrip().startswith("[") or line.strip() == "{"):
            shape = "a JSON array" if "[" in line else "JSON over several lines"
            raise line_error(path, number, f"this is {shape}; JSON Lines has one object a line")
        try:
            check_text(line)
            # Files that were joined keep their byte-order marks.
            yield (convert or from_record)(_decode(line.removeprefix("\ufeff")))
        except json.JSONDecodeError as error:
            on_error(
                line_error(path, number, f"this is not JSON ({error.msg}, column {error.colno})")
            )
        except RecursionError:
            on_error(line_error(path, number, "the record is nested too deeply"))
        except ValueError as error:
            on_error(line_error(path, number, str(error)))


_ID, _NUMBER = str | int, float | int
_USUAL = {str: _ID, int: _ID, float: _NUMBER}
_KINDS: dict[Any, str] = {
    str: "a string",
    list: "a list",
    bool: "true or false",
    _ID: "a string or a whole number",
    _NUMBER: "a number",
}


def field(record: Any, key: str, kind: Any, *, required: bool = False) -> Any:
    """The value under `key`, or None. A null counts as absent."""
    if not isinstance(record, dict):
        raise InputError(f"expected a JSON object, not {json.dumps(record)[:40]}")
    value: Any = record.get(key)
    if value is None and not required:
        return None
    found = type(value)
    if (found is kind or kind is _USUAL.get(found)) and (found is not str or value.isascii()):
        return value
    if value is None and key in record:
        raise InputError(f'"{key}" is null')
    if value is None:
        raise InputError(
            f'"{key}" is missing; the keys are {", ".join(list(record)[:12]) or "none"}'
        )
    if kind == _ID and isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, kind) or isinstance(value, bool):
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
        None if frames is None else tuple([_frame(frame, text) for frame in frames]),
        field(record, "id", _ID),
        field(record, "document", str),
        bool(field(record, "partial", bool)),
        meta_of(record),
    )


def meta_of(record: Record, taken: tuple[str, ...] = ("text", "id")) -> Record | None:
    """What stands under "meta", and the keys that the data model lacks."""
    meta = {key: own for key, own in record.items() if key not in taken and key not in _ANNOTATION}
    if isinstance(meta.get("meta"), dict):
        meta = meta.pop("meta") | meta
    # An infinite number or half of a surrogate pair could not be written again.
    return _decode(_encode(meta).encode(errors="replace").decode()) if meta else None


def _frame(record: Any, text: str) -> Frame:
    name = field(record, "name", _ID)
    target = record.get("target")
    if isinstance(target, str) or (
        isinstance(target, list) and target and isinstance(target[0], _NUMBER)
    ):
        target = [target]
    if not (target and isinstance(target, list)):
        raise InputError('a frame needs a "target", such as [[4, 10]]')
    return Frame(
        None if name is None else label(str(name)),
        tuple(sorted([_span(span, text) for span in target])),
        field(record, "lemma", str),
        _elements(field(record, "elements", list), text),
        _score(record),
        tuple(map(_alternative, field(record, "alternatives", list) or ())),
        _elements(field(record, "dependents", list), text),
    )


def _alternative(name: Any) -> str:
    return label(str(field({"alternative": name}, "alternative", _ID, required=True)))


def _elements(records: list[Any] | None, text: str) -> tuple[Element, ...] | None:
    return None if records is None else tuple([_element(record, text) for record in records])


def _element(record: Any, text: str) -> Element:
    name, words = field(record, "name", str, required=True), field(record, "text", str)
    start, end = _span(record.get("span") or words, text)
    own = text[start:end]
    if words is not None and words != own and places(words, own) != [(0, len(own))]:
        raise InputError(f"{name}'s span {[start, end]} holds {own!r:.200}, not {words!r:.200}")
    return Element(label(name), (start, end), own, _score(record))


def _score(record: Record) -> float | None:
    score: float | None = field(record, "score", _NUMBER)
    if score is not None and abs(score) > sys.float_info.max:
        raise InputError('"score" is too large for a number')
    return score


def _span(span: Any, text: str) -> Span:
    """From offsets, or from words that stand in the text once."""
    if isinstance(span, list) and len(span) == 2:
        start, end = span
        if type(start) is float and type(end) is float and start.is_integer() and end.is_integer():
            start, end = int(start), int(end)
        if type(start) is int and type(end) is int and 0 <= start < end <= len(text):
            return start, end
    if isinstance(span, str) and span.strip():
        found = places(span, text)
        if len(found) != 1:
            raise InputError(
                f"{span!r:.200} stands {len(found)} times in the text; give its offsets"
            )
        return found[0]
    raise InputError(
        f"a span is [start, end] within {len(text)} characters, not {json.dumps(span)[:40]}"
    )
