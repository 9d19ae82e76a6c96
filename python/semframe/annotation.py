"""The data model. Offsets count characters of a sentence's text, as Python slices do."""

from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Element:
    """A frame element. One that lies in several spans is several elements of the same name."""

    name: str
    span: Span
    text: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    """One occurrence of a frame. `elements` is None where they were not annotated."""

    name: str
    target: tuple[Span, ...]
    lemma: str | None = None
    elements: tuple[Element, ...] | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """A text and its frames.

    `frames` is None where nobody annotated the text, and empty where no frame occurs in it.
    With `partial`, other words than the listed targets may evoke frames too.
    """

    text: str
    frames: tuple[Frame, ...] | None = None
    id: str | None = None
    document: str | None = None
    partial: bool = False
