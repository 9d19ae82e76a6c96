"""Laying a frame's target and elements over its text, for the terminal and for HTML alike."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from semframe.annotation import Frame, Sentence, Span

# This many characters of the text around a frame are shown with it.
_CONTEXT = 24
_DEEPEST = 20


@dataclass(slots=True)
class Mark:
    """A stretch of text: an element with its name, or a target, which has none."""

    span: Span
    name: str | None = None
    score: float | None = None
    inner: list["Mark"] = field(default_factory=list)

    def parts(self, text: str) -> Iterator["str | Mark"]:
        """Its text, in order, with the marks inside it."""
        position, end = self.span
        for mark in self.inner:
            yield text[position : mark.span[0]]
            yield mark
            position = mark.span[1]
        yield text[position:end]

    def take(self, mark: "Mark", depth: int = 0) -> bool:
        """Adds a mark that starts no earlier than those before it, unless it crosses one."""
        if mark.span[1] > self.span[1] or depth == _DEEPEST:
            return False
        if self.inner and mark.span[0] < self.inner[-1].span[1]:
            return self.inner[-1].take(mark, depth + 1)
        self.inner.append(mark)
        return True


def colour_number(name: str, colours: int) -> int:
    return zlib.crc32(name.encode()) % colours


def lines_of(frame: Frame, text: str) -> list[Mark]:
    """The frame with a little context. Marks nest, and those that cross go on a further line."""
    start, end = frame.extent
    before = text.find(" ", start - _CONTEXT, start) + 1 if start > _CONTEXT else 0
    after = text.rfind(" ", end, end + _CONTEXT) if end + _CONTEXT < len(text) else len(text)
    window = before or (start if start > _CONTEXT else 0), max(after, end)
    marks = [Mark(own.span, own.name, own.score) for own in frame.elements or ()]
    return _nested(window, marks + [Mark(span) for span in frame.target])


def whole_text(sentence: Sentence) -> Mark:
    """The text with its targets marked, as far as they do not cross."""
    spans = {span for frame in sentence.frames or () for span in frame.target}
    return _nested((0, len(sentence.text)), [Mark(span) for span in spans])[0]


def _nested(window: Span, marks: list[Mark]) -> list[Mark]:
    lines = [Mark(window)]
    for mark in sorted(marks, key=lambda own: (own.span[0], -own.span[1])):
        if not (lines[0].take(mark) or any(line.take(mark) for line in lines[1:])):
            lines.append(Mark(window, inner=[mark]))
    return lines


def title(frame: Frame) -> str:
    """A verb's pattern is often a bare number, which means nothing without the verb."""
    if frame.name and not frame.name[0].isdigit() and len(frame.name) > 1:
        return frame.name
    return f"{frame.lemma or ''} {frame.name or '?'}".strip()
