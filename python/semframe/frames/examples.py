"""From annotated sentences to a network's inputs and targets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semframe.annotation import Frame, Sentence, Span
from semframe.frames.paper import FrameFigures
from semframe.kernels import Tokenizer
from semframe.kernels.checks import Floats

# A network's outputs: the lexical unit, the switch that is on for any element, then each element.
UNIT, SWITCH, FIRST_ELEMENT = range(3)
SHORTEST, LONGEST = 2, 40

Words = NDArray[np.int64]


@dataclass(frozen=True)
class Examples:
    """One frame's sentences, and the annotated sentences in which it does not occur."""

    frame: str
    elements: list[str]
    sentences: list[Words]
    targets: list[Floats]
    counterexamples: list[Words]
    figures: FrameFigures

    @property
    def outputs(self) -> int:
        return FIRST_ELEMENT + len(self.elements)


class AnnotatedText:
    """The distinct annotated sentences of 2 to 40 tokens.

    Attributes:
        tokens: Every sentence's tokens, those left out too.
        words: The distinct tokens. Examples refer to them by position.
        instances: How often each frame occurs, in those left out too.
    """

    def __init__(self, sentences: Sequence[Sentence], tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._frames = [frame for sentence in sentences for frame in sentence.frames or ()]
        self.instances = Counter(frame.name for frame in self._frames)
        self.tokens = [tokenizer.words(sentence.text) for sentence in sentences]
        self.words = list(dict.fromkeys(word for words in self.tokens for word in words))
        # A repeated sentence would otherwise reach both the training and the test half.
        copies: dict[tuple[str, ...], list[Sentence]] = {}
        for sentence, words in zip(sentences, self.tokens, strict=True):
            if sentence.frames is not None and SHORTEST <= len(words) <= LONGEST:
                copies.setdefault(tuple(words), []).append(sentence)
        rows = {word: row for row, word in enumerate(self.words)}
        self._distinct = [
            (np.array([rows[word] for word in words]), _first_with_each_frame(same))
            for words, same in copies.items()
        ]

    def examples(self, frame: str) -> Examples:
        occurrences = (own for own in self._frames if own.name == frame)
        elements = sorted({element.name for own in occurrences for element in own.elements or ()})
        count = self.instances[frame]
        rank = 1 + sum(other > count for other in self.instances.values())
        found = [(words, frames[frame]) for words, frames in self._distinct if frame in frames]
        return Examples(
            frame,
            elements,
            [words for words, _ in found],
            [self._targets(sentence, frame, elements) for _, sentence in found],
            [words for words, frames in self._distinct if frame not in frames],
            # The paper's count of element types is one more than the names that occur.
            FrameFigures(rank, count, len(elements) + 1),
        )

    def _targets(self, sentence: Sentence, frame: str, elements: list[str]) -> Floats:
        starts, ends = np.array(self._tokenizer.words_and_spans(sentence.text)[1]).T

        def covered(span: Span) -> NDArray[np.bool_]:
            overlaps: NDArray[np.bool_] = (starts < span[1]) & (ends > span[0])
            return overlaps

        targets = np.zeros((len(starts), FIRST_ELEMENT + len(elements)), np.float32)
        for own in _named(sentence, frame):
            for span in own.target:
                targets[covered(span), UNIT] = 1
            for element in own.elements or ():
                # Where two elements cover a token, the first counts.
                free = covered(element.span) & (targets[:, SWITCH] == 0)
                targets[free, SWITCH] = 1
                targets[free, FIRST_ELEMENT + elements.index(element.name)] = 1
        return targets


def _named(sentence: Sentence, name: str) -> Iterable[Frame]:
    return (frame for frame in sentence.frames or () if frame.name == name)


def _first_with_each_frame(copies: list[Sentence]) -> dict[str, Sentence]:
    return {frame.name: copy for copy in reversed(copies) for frame in copy.frames or ()}
