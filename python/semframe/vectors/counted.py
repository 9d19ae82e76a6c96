"""An experiment's counts: those of a corpus and of its own sentences, added up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from semframe import cache
from semframe.kernels import ppmi
from semframe.vectors import fit
from semframe.vectors.counting import count_corpus
from semframe.vectors.counts import Counts, load_counts
from semframe.vectors.texts import FallbackText, OwnText
from semframe.vectors.word_vectors import Vectors, unit_rows

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr

# Part of the cache key: raise it when counting gives another result.
_COUNTING_VERSION = 1
_REDUCED_WORDS = 100_000
# About the length of GloVe's vectors, which Feng et al.'s learning rate suits.
_REDUCED_LENGTH = 5


@dataclass(frozen=True)
class WordCounts:
    """`added` holds the counts of the experiment's sentences, unless `base` includes them."""

    own: OwnText
    base: Counts
    added: tuple[Counts, ...] = ()

    @classmethod
    def of_corpus(cls, own: OwnText, base: Counts) -> WordCounts:
        added = count_corpus(own.corpus, window=base.window, contexts=base.contexts)
        return cls(own, base, (added,))

    @classmethod
    def of_fallback(cls, text: FallbackText) -> WordCounts:
        def count() -> Counts:
            name = "FrameNet, the default for --vectors,"
            fit.check_corpus(text.corpus, name, text.own.frequencies)
            return count_corpus(text.corpus)

        key = _COUNTING_VERSION, text.key
        return cls(text.own, cache.remember("counts.npz", key, count, Counts.save, load_counts))

    @cached_property
    def matrix(self) -> Csr:
        """Rows for the experiment's words and then the other context words."""
        return self._rows(list(dict.fromkeys([*self.own.words, *self.base.contexts])))

    @cached_property
    def context_totals(self) -> NDArray[np.float64]:
        return sum((part.context_totals() for part in self.added), self.base.context_totals())

    @property
    def sizes(self) -> str:
        tokens, window, contexts = self.base.origin.tokens, self.base.window, self.base.contexts
        return f"{tokens:,} tokens, window {window}+{window}, {len(contexts):,} contexts"

    def reduced(self) -> Vectors:
        """Dense vectors for the words and the corpus's most frequent ones: pPMI, reduced by SVD."""
        words = list(dict.fromkeys([*self.base.words[:_REDUCED_WORDS], *self.own.words]))
        weights = ppmi(self._rows(words), smoothing=0.75, context_totals=self.context_totals)
        matrix = Vectors(words, weights).as_dense(self.own.threads).dense(slice(None))
        return Vectors(words, _REDUCED_LENGTH * unit_rows(matrix))

    def _rows(self, words: list[str]) -> Csr:
        return sum((part.rows(words) for part in self.added), self.base.rows(words))
