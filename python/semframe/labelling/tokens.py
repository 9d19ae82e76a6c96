"""The tokens and sentences of a batch of texts, as arrays."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, pairwise

import numpy as np

from semframe.annotation import Span, overlapping
from semframe.kernels import Tokenizer
from semframe.labelling.sentences import sentence_starts

# A longer sentence is labelled in even pieces of at most this many tokens.
LONGEST_SENTENCE = 120


def first_tokens(text: str, spans: list[Span], language: str) -> list[int]:
    """Which of a text's tokens, at `spans`, start a sentence or a piece of a long one."""
    cuts = {bisect_left(spans, (start,)) for start in sentence_starts(text, language)}
    firsts: list[int] = []
    for first, end in pairwise(sorted({0, *cuts, len(spans)})):
        length = math.ceil((end - first) / math.ceil((end - first) / LONGEST_SENTENCE))
        firsts += range(first, end, length)
    return firsts


class Tokens:
    """Tokens are numbered through the whole batch.

    Attributes:
        words: The distinct tokens.
        rows: The position of each among them.
        ids: Each token's position in `words`.
        spans: Each token's place in its own text.
        records: Each token's text, by number.
        sentences: Each token's sentence, by number.
        starts: Each sentence's first token, and then the number of tokens.
    """

    def __init__(self, texts: list[str], tokenizer: Tokenizer, language: str) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        self._texts, self._firsts, self._ids = texts, [0], list[int]()
        self.spans: list[Span] = []
        self.records: list[int] = []
        starts: list[int] = []
        for record, text in enumerate(texts):
            words, spans = tokenizer.words_and_spans(text)
            starts += [len(self.spans) + own for own in first_tokens(text, spans, language)]
            self._ids += map(numbers.__getitem__, words)
            self.spans += spans
            self.records += [record] * len(words)
            self._firsts.append(len(self.spans))
        self.words, self.rows = list(numbers), dict(numbers)
        self.ids = np.array(self._ids, np.int64)
        self.starts = np.array([*starts, len(self.spans)], np.int64)
        self.sentences = np.repeat(np.arange(len(starts)), np.diff(self.starts))

    def phrase(self, first: int, end: int) -> str:
        """The tokens as they are spelled, with spaces between."""
        return " ".join(self.spelled(first, end))

    def spelled(self, first: int, end: int) -> list[str]:
        return [self.words[id] for id in self._ids[first:end]]

    def span_and_text(self, first: int, end: int) -> tuple[Span, str]:
        start, stop = self.spans[first][0], self.spans[end - 1][1]
        return (start, stop), self._texts[self.records[first]][start:stop]

    def covering(self, record: int, span: Span) -> tuple[int, int]:
        """The first and the end of the tokens that overlap a span of one text."""
        offset = self._firsts[record]
        own = overlapping(self.spans[offset : self._firsts[record + 1]], span)
        return offset + own.start, offset + own.stop

    def of_target(self, record: int, spans: Iterable[Span]) -> list[int]:
        """The tokens in `spans` that share a sentence with the first, without hyphens between."""
        found = sorted({own for span in spans for own in range(*self.covering(record, span))})
        return found[:1] + [
            own
            for own in found[1:]
            if self.sentences[own] == self.sentences[found[0]] and self.phrase(own, own + 1) != "-"
        ]
