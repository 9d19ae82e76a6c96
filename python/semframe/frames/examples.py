"""From annotated sentences to a network's inputs and targets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from semframe.annotation import Frame, Sentence, overlapping
from semframe.frames.paper import FrameFigures
from semframe.kernels import Tokenizer
from semframe.kernels.checks import Floats

# A network's outputs: the lexical unit, the switch that is on for any element, then each element.
UNIT, SWITCH, FIRST_ELEMENT = range(3)

Words = NDArray[np.int64]


@dataclass(frozen=True)
class Examples:
    """One frame's sentences, and the fully annotated sentences in which it does not occur.

    Attributes:
        words: The vocabulary, of which sentences hold positions, their `rows`.
        targets: Where the annotation does not say, these are 0 and `unknown` is true.
        lemmas: For the words of each target, with spaces between, its lemma if that is known.
    """

    frame: str
    words: list[str]
    rows: dict[str, int]
    elements: list[str]
    sentences: list[Words]
    targets: list[Floats]
    unknown: list[NDArray[np.bool_]]
    counterexamples: list[Words]
    lemmas: dict[str, str | None]
    figures: FrameFigures

    @property
    def outputs(self) -> int:
        return FIRST_ELEMENT + len(self.elements)

    def folds(self, parts: int, random: np.random.Generator) -> list[tuple[Self, Self]]:
        """For each of `parts` random parts, all the others and that part."""
        own, others = (
            random.permutation(len(side)) for side in (self.sentences, self.counterexamples)
        )
        own_parts, other_parts = np.array_split(own, parts), np.array_split(others, parts)
        return [
            (
                self._only(own[~np.isin(own, part)], others[~np.isin(others, other)]),
                self._only(part, other),
            )
            for part, other in zip(own_parts, other_parts, strict=True)
        ]

    def _only(self, rows: Iterable[int], others: Iterable[int]) -> Self:
        rows = list(rows)
        return replace(
            self,
            sentences=[self.sentences[row] for row in rows],
            targets=[self.targets[row] for row in rows],
            unknown=[self.unknown[row] for row in rows],
            counterexamples=[self.counterexamples[row] for row in others],
        )


class AnnotatedText:
    """The distinct annotated sentences with a number of tokens in `lengths`.

    Attributes:
        tokens: Every sentence's tokens, those left out too.
        words: The distinct tokens, in the order met. Examples refer to them by position.
        instances: How often each frame occurs, in those left out too.
    """

    def __init__(self, sentences: Sequence[Sentence], tokenizer: Tokenizer, lengths: range) -> None:
        self._tokenizer = tokenizer
        self._frames = [frame for sentence in sentences for frame in sentence.frames or ()]
        self.instances = Counter(frame.name for frame in self._frames if frame.name)
        self.tokens = [tokenizer.words(sentence.text) for sentence in sentences]
        self.words = list(dict.fromkeys(word for words in self.tokens for word in words))
        # A repeated sentence would otherwise reach both the training and the test half.
        copies: dict[tuple[str, ...], list[Sentence]] = {}
        for sentence, words in zip(sentences, self.tokens, strict=True):
            if sentence.frames is not None and len(words) in lengths:
                copies.setdefault(tuple(words), []).append(sentence)
        rows = self._rows = {word: row for row, word in enumerate(self.words)}
        self._distinct = [
            (
                np.array([rows[word] for word in words]),
                _first_with_each_frame(same),
                any(map(is_complete, same)),
            )
            for words, same in copies.items()
        ]

    def examples(self, frame: str) -> Examples:
        occurrences = (own for own in self._frames if own.name == frame)
        elements = sorted({element.name for own in occurrences for element in own.elements or ()})
        count = self.instances[frame]
        rank = 1 + sum(other > count for other in self.instances.values())
        found = [(words, frames[frame]) for words, frames, _ in self._distinct if frame in frames]
        lemmas: dict[str, str | None] = {}
        labels = [self._label(sentence, frame, elements, lemmas) for _, sentence in found]
        return Examples(
            frame,
            self.words,
            self._rows,
            elements,
            [words for words, _ in found],
            [targets for targets, _ in labels],
            [unknown for _, unknown in labels],
            [
                words
                for words, frames, complete in self._distinct
                if complete and frame not in frames
            ],
            lemmas,
            # The paper's count of element types is one more than the names that occur.
            FrameFigures(rank, count, len(elements) + 1),
        )

    def _label(
        self, sentence: Sentence, frame: str, elements: list[str], lemmas: dict[str, str | None]
    ) -> tuple[Floats, NDArray[np.bool_]]:
        words, spans = self._tokenizer.words_and_spans(sentence.text)
        targets = np.zeros((len(words), FIRST_ELEMENT + len(elements)), np.float32)
        unknown = np.zeros(targets.shape, bool)
        for own in _named(sentence, frame):
            for span in own.target:
                tokens = overlapping(spans, span)
                targets[tokens, UNIT] = 1
                lemmas.setdefault(" ".join(words[token] for token in tokens), own.lemma)
            for element in own.elements or ():
                # Where two elements cover a token, the first counts.
                free = [
                    token
                    for token in overlapping(spans, element.span)
                    if not targets[token, SWITCH]
                ]
                targets[free, SWITCH] = 1
                targets[free, FIRST_ELEMENT + elements.index(element.name)] = 1
        if not is_complete(sentence):
            unknown[:, UNIT] = targets[:, UNIT] == 0
        if any(own.elements is None for own in _named(sentence, frame)):
            unknown[targets[:, SWITCH] == 0, SWITCH:] = True
        return targets, unknown


def is_complete(sentence: Sentence) -> bool:
    """Whether a word that is no target here is known to evoke no frame."""
    frames = sentence.frames
    return frames is not None and not sentence.partial and all(frame.name for frame in frames)


def _named(sentence: Sentence, name: str) -> Iterable[Frame]:
    return (frame for frame in sentence.frames or () if frame.name == name)


def _first_with_each_frame(copies: list[Sentence]) -> dict[str | None, Sentence]:
    return {frame.name: copy for copy in reversed(copies) for frame in copy.frames or ()}
