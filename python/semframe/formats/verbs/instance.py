import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from semframe.annotation import Frame, Sentence, Span
from semframe.files import StrPath
from semframe.formats.spelling import label

# For each verb, for each instance's id, the patterns that count as right.
Answers = dict[str, dict[str, list[str]]]

_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())


class Instance(NamedTuple):
    """One occurrence of a verb: `frame` is one of those of `sentence`."""

    sentence: Sentence
    frame: Frame

    @property
    def verb(self) -> str:
        return verb_name(self.frame.lemma or self.parts[1])

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the verb, the verb as written, and the text after it."""
        text, (start, end) = self.sentence.text, self.frame.target[0]
        return text[:start], text[start:end], text[end:]

    @property
    def letters(self) -> tuple[str, ...]:
        """`parts` without case, spacing or punctuation, by which repeated lines are known."""
        return tuple(map(_letters, self.parts))

    @property
    def id(self) -> str | None:
        if self.sentence.id is None or len(self.sentence.frames or ()) == 1:
            return None if self.sentence.id is None else str(self.sentence.id)
        return f"{self.sentence.id}:{self.frame.target[0][0]}"

    @property
    def answers(self) -> list[str]:
        return [] if self.frame.name is None else [self.frame.name, *self.frame.alternatives]

    def tagged(self, pattern: str, score: float) -> "Instance":
        frame = replace(self.frame, name=pattern, alternatives=(), score=round(score, 4))
        return Instance(self.sentence, frame)

    def alone(self) -> Sentence:
        """The sentence with this instance for its only frame."""
        return replace(self.sentence, id=self.id, frames=(self.frame,), partial=True)


def _letters(text: str) -> str:
    if text.isascii():
        return text.encode().lower().translate(None, _ASCII_NOT_LETTERS).decode()
    return _NOT_LETTERS.sub("", _folded(text))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


@lru_cache(4096)
def verb_name(lemma: str) -> str:
    return _folded(label(lemma)).removesuffix(".v")


def verb_of_file(path: StrPath) -> str:
    """`answer`, `answer.v.pos` and `answer.tsv.gz` are all named after the same verb."""
    return verb_name(Path(path).name.partition(".")[0])


def concordance_line(
    parts: Iterable[str], id: str | None, lemma: str, answers: Sequence[str]
) -> Sentence:
    """`parts` are the text before the verb, the verb, and the text after it."""
    left, form, right = [" ".join(part.split()) for part in parts]
    start = len(left) + bool(left)
    name, target = answers[0] if answers else None, (start, start + len(form))
    frame = Frame(name, (target,), lemma, alternatives=tuple(answers[1:]))
    return Sentence(f"{left} {form} {right}".strip(), (frame,), id, partial=True)


def joined(tokens: list[str]) -> tuple[str, list[Span]]:
    """The tokens with spaces between, and where each stands."""
    spans, end = [], -1
    for token in tokens:
        spans.append((end + 1, end := end + 1 + len(token)))
    return " ".join(tokens), spans
