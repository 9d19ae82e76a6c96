"""The data model. Offsets count characters of a sentence's text, as Python slices do."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

Span = tuple[int, int]


def overlapping(tokens: Sequence[Span], span: Span) -> range:
    """Which of `tokens`, which are in order, overlap `span`."""
    first = bisect_right(tokens, span[0], key=itemgetter(1))
    return range(first, bisect_left(tokens, span[1], key=itemgetter(0)))


@dataclass(frozen=True, slots=True)
class Element:
    """A frame element. One that lies in several spans is several elements of the same name."""

    name: str
    span: Span
    text: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    """One occurrence of a frame, or of a verb's pattern. What is None is unknown.

    Attributes:
        alternatives: Other names that count as right too.
        dependents: The target's arguments according to a syntactic parser, named by relation.
    """

    name: str | None
    target: tuple[Span, ...]
    lemma: str | None = None
    elements: tuple[Element, ...] | None = None
    score: float | None = None
    alternatives: tuple[str, ...] = ()
    dependents: tuple[Element, ...] | None = None

    @property
    def extent(self) -> Span:
        """From the start of the target's or an element's first span to the end of the last."""
        spans = [*self.target, *(element.span for element in self.elements or ())]
        return min(start for start, _ in spans), max(end for _, end in spans)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A text and its frames.

    `frames` is None where nobody annotated the text, and empty where no frame occurs in it.
    With `partial`, other words than the listed targets may evoke frames too.
    `meta` holds the input's other columns or keys, which are only passed on.
    """

    text: str
    frames: tuple[Frame, ...] | None = None
    id: str | int | None = None
    document: str | None = None
    partial: bool = False
    meta: dict[str, Any] | None = field(default=None, hash=False)

    def _repr_html_(self) -> str:
        """Jupyter calls this to draw the sentence."""
        from semframe.display.page import fragment

        return fragment(self)
