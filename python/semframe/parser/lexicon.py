"""The frames that a parser knows, their elements, and the words that evoke them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from semframe.encoder.subwords import Indices
from semframe.parser.words import form_of

# A target's other words are at most this many after its first.
REACH = 7
# FrameNet's parts of speech, after "" for any other.
PARTS_OF_SPEECH = ("", "v", "n", "a", "adv", "prep", "num", "art", "c", "scon", "intj", "pron")
# A word's hint has a bit each for: listed as a verb, a noun, an adjective, anything else; starts
# a listed phrase with a gap; starts one without; is a later word of one without.
HINTS = 128
_GAPPED, _STARTS, _INSIDE = 16, 32, 64

_PART_NUMBERS = {name: number for number, name in enumerate(PARTS_OF_SPEECH)}


class Phrase(NamedTuple):
    """A listed form of several words, and how far each later one is from the first."""

    form: str
    offsets: tuple[int, ...]


class Matches(NamedTuple):
    """For each word, its form and its hint, and for some the phrases that start there."""

    forms: list[str]
    hints: Indices
    phrases: dict[int, list[Phrase]]


@dataclass
class Lexicon:
    """Frames, roles (the elements of all frames, in one row) and units are known by number.

    Attributes:
        frames: For each frame, the names of its elements.
        lemmas: Each lexical unit's lemma, such as "buy.v".
        unit_frames: Each lexical unit's frame.
        forms: For each form, such as "gave up", the units that it may be.
    """

    frames: dict[str, list[str]]
    lemmas: list[str]
    unit_frames: list[int]
    forms: dict[str, list[int]]

    def __post_init__(self) -> None:
        self.names = list(self.frames)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.role_starts = np.array([0, *accumulate(map(len, self.frames.values()))], np.int64)
        self.unit_parts = [_PART_NUMBERS.get(own.rpartition(".")[2], 0) for own in self.lemmas]
        self._following: dict[str, set[str]] = {}
        for form in self.forms:
            while " " in form:
                form, _, last = form.rpartition(" ")
                self._following.setdefault(form, set()).add(last)

    @cached_property
    def units_of_lemma(self) -> dict[str, list[int]]:
        units = defaultdict(list)
        for unit, lemma in enumerate(self.lemmas):
            units[lemma].append(unit)
        return dict(units)

    def candidates(self, words: list[str], lemma: str | None = None) -> Sequence[int]:
        """The units that a target may be. There are none for a word outside the lexicon."""
        if lemma and (units := self.units_of_lemma.get(lemma)):
            return units
        forms = [*([lemma.lower()] if lemma else []), form_of(words), *map(str.lower, words)]
        return next(filter(None, map(self.forms.get, forms)), ())

    def match(self, words: list[str], starts: Indices) -> Matches:
        forms = [word.lower() for word in words]
        hints, phrases = [0] * len(forms), {}
        for first, end in pairwise(starts.tolist()):
            for word in range(first, end):
                form = forms[word]
                for unit in self.forms.get(form, ()):
                    part = self.unit_parts[unit]
                    hints[word] |= 1 << (part - 1 if 1 <= part <= 3 else 3)
                if form not in self._following:
                    continue
                ahead = forms[word : min(word + REACH + 1, end)]
                if found := list(self._phrases(Phrase(form, ()), ahead)):
                    phrases[word] = found
                for _, offsets in found:
                    last = offsets[-1]
                    is_whole = last - ahead[1:last].count("-") == len(offsets)
                    hints[word] |= _STARTS if is_whole else _GAPPED
                    for offset in offsets if is_whole else ():
                        hints[word + offset] |= _INSIDE
        return Matches(forms, np.array(hints, np.int64), phrases)

    def _phrases(self, begun: Phrase, ahead: list[str]) -> Iterator[Phrase]:
        following = self._following[begun.form]
        for offset in range(begun.offsets[-1] + 1 if begun.offsets else 1, len(ahead)):
            if ahead[offset] in following:
                longer = Phrase(f"{begun.form} {ahead[offset]}", (*begun.offsets, offset))
                if longer.form in self.forms:
                    yield longer
                if longer.form in self._following:
                    yield from self._phrases(longer, ahead)
