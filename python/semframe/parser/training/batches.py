"""Which sentences each training step sees, and their arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from semframe.annotation import Frame, Sentence
from semframe.encoder.subwords import Indices, Subwords
from semframe.labelling.tokens import Tokens
from semframe.parser.decoding import joins_of
from semframe.parser.lexicon import Lexicon
from semframe.parser.recipe import ParserRecipe
from semframe.parser.scores import Targets
from semframe.parser.training.inventory import lemma_of
from semframe.parser.training.network import Padded
from semframe.parser.training.plan import Step
from semframe.parser.words import ParserTokenizer

# Without hints now and then, a word outside the lexicon could never be a target.
_HINTS_HIDDEN = 0.1
_LOWER_CASED = 0.04


class Examples(NamedTuple):
    """
    Attributes:
        is_exemplar: For each word.
        is_target: For each word, or -1 where nobody knows.
        units: For each target its candidates, the right one first, and then -1s.
        has_elements: For each target, whether they were annotated.
        elements: Rows of target, element, first word and last word.
    """

    padded: Padded
    is_exemplar: Any
    is_target: Any
    targets: Targets
    units: Any
    has_elements: Any
    elements: Any


class Lesson(NamedTuple):
    """The same words for pupil and teacher, and each word's candidates and then -1s."""

    padded: Padded
    teachers: Padded
    units: Any


@dataclass(eq=False)
class Batches:
    """For each of `steps`, its `Examples` or `Lesson`, or None if it has nothing to learn from."""

    steps: list[Step]
    sentences: Sequence[Sentence]
    texts: Sequence[str]
    lexicon: Lexicon
    language: str
    subwords: Subwords
    teachers: Subwords | None
    recipe: ParserRecipe

    def __post_init__(self) -> None:
        pairs = zip(self.lexicon.lemmas, self.lexicon.unit_frames, strict=True)
        self._units = {pair: unit for unit, pair in enumerate(pairs)}
        self._has_running_text = not all(own.partial for own in self.sentences)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, step: int) -> Examples | Lesson | None:
        is_lesson, numbers = self.steps[step]
        records = [] if is_lesson else [self.sentences[number] for number in numbers]
        texts = [self.texts[own] for own in numbers] if is_lesson else [own.text for own in records]
        tokens = Tokens(texts, ParserTokenizer(), self.language)
        words, random = (
            tokens.spelled(0, len(tokens.ids)),
            np.random.default_rng([self.recipe.seed, step]),
        )
        if not words:
            return None
        matches, starts = self.lexicon.match(words, tokens.starts), tokens.starts
        if is_lesson and self.teachers:
            pupils, teachers = (
                Padded.of(own.cut(words, starts), matches.hints, starts)
                for own in (self.subwords, self.teachers)
            )
            return Lesson(
                pupils, teachers, _rows([self.lexicon.forms.get(own, ()) for own in matches.forms])
            )

        for first, end in pairwise(starts.tolist()):
            if random.random() < _LOWER_CASED:
                words[first:end] = matches.forms[first:end]
        pieces = self.subwords.cut(words, starts)
        is_masked = random.random(len(pieces.ids)) < self.recipe.masking
        is_masked[pieces.starts[:-1]] = is_masked[pieces.starts[1:] - 1] = False
        pieces.ids[is_masked] = self.subwords.mask
        hints = matches.hints * (random.random(len(words)) > _HINTS_HIDDEN)
        return self._examples(records, tokens, Padded.of(pieces, hints, starts))

    def _examples(self, records: list[Sentence], tokens: Tokens, padded: Padded) -> Examples:
        is_partial = np.array([own.partial for own in records])[tokens.records]
        is_target = -is_partial.astype(np.float32)
        targets, units, has_elements = list[list[int]](), list[list[int]](), list[bool]()
        elements = list[tuple[int, ...]]()
        for number, record in enumerate(records):
            for frame in record.frames or ():
                words = tokens.of_target(number, frame.target)
                if words and not record.partial:
                    is_target[words[0]] = 1
                if not words or frame.name is None:
                    continue
                unit = self._units[lemma_of(frame, record.text), self.lexicon.numbers[frame.name]]
                candidates = self.lexicon.candidates([tokens.phrase(own, own + 1) for own in words])
                spans = self._elements(tokens, number, frame, words[0])
                elements += ((len(targets), *own) for own in spans)
                targets.append(words)
                units.append([unit, *(own for own in candidates if own != unit)])
                has_elements.append(frame.elements is not None)
        return Examples(
            padded,
            (is_partial & self._has_running_text).astype(np.float32),
            is_target,
            Targets(
                np.array([own[0] for own in targets], np.int64),
                joins_of(targets),
                np.array([self.lexicon.unit_frames[own[0]] for own in units], np.int64),
            ),
            _rows(units),
            np.array(has_elements, np.float32),
            np.array(elements, np.int64).reshape(-1, 4),
        )

    def _elements(
        self, tokens: Tokens, record: int, frame: Frame, word: int
    ) -> list[tuple[int, ...]]:
        """Those in the target's sentence. Of two that overlap, the first counts."""
        start, stop = tokens.starts[tokens.sentences[word] :][:2].tolist()
        names, found = self.lexicon.frames[frame.name or ""], list[tuple[int, ...]]()
        for element in frame.elements or ():
            first, end = tokens.covering(record, element.span)
            first, last = max(first, start) - start, min(end, stop) - start - 1
            if first <= last and not any(own[1] <= last and first <= own[2] for own in found):
                found.append((names.index(element.name), first, last))
        return found


def _rows(units: Sequence[Sequence[int]]) -> Indices:
    lengths = np.array(list(map(len, units)), np.int64)
    rows = np.full((len(units), lengths.max(initial=1)), -1)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = [unit for own in units for unit in own]
    return rows
