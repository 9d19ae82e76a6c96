"""The unlabelled text behind an experiment's word vectors.

As in Tóth's paper, the experiment's own sentences are added to it, so that each word has a vector.
"""

from __future__ import annotations

import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from semframe.defaults import COUNTS_PATH
from semframe.files import StrPath, as_paths, name_of
from semframe.kernels import Corpus, Tokenizer
from semframe.vectors.counting import count_corpus, count_vectors
from semframe.vectors.counts import Counts, load_counts
from semframe.vectors.fit import check_fit

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr

logger = logging.getLogger(__name__)

# FrameNet's text is already split into tokens.
PRESPLIT = Tokenizer("whitespace")


@dataclass(frozen=True)
class WordCounts:
    """Rows for the experiment's words and then the other context words."""

    matrix: Csr
    context_totals: NDArray[np.float64]


class Background:
    """Whichever comes first of `corpus`, `counts`, `vectors/counts.npz` and `fallback`.

    Nothing is read until vectors are asked for.

    Args:
        sentences: The experiment's text, with its tokens apart.
        words: Its distinct words, in the order in which they get rows.
        fallback: Gives more such text.

    Attributes:
        used: What was read so far, in words for the user.
    """

    def __init__(
        self,
        sentences: Sequence[Sequence[str]],
        words: list[str],
        fallback: Callable[[], Iterable[str]],
        *,
        corpus: StrPath | Iterable[StrPath] = (),
        counts: StrPath | None = None,
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._sentences = sentences
        self._fallback = fallback
        self._corpus = as_paths(corpus)
        self._counts_path = counts or (COUNTS_PATH if COUNTS_PATH.exists() else None)
        self._encoding = encoding
        self._threads = threads
        self._frequencies = Counter(word for sentence in sentences for word in sentence)
        self.words = words
        self.used: list[str] = []

    def _announce(self, what: str) -> None:
        self.used.append(what)
        logger.info(f"Using {what}.")

    @cached_property
    def counts(self) -> WordCounts:
        if self._corpus:
            name = ", ".join(map(name_of, self._corpus))
            base = count_vectors(self._corpus, encoding=self._encoding, threads=self._threads)
        elif self._counts_path:
            name, base = str(self._counts_path), load_counts(self._counts_path)
        else:
            with self._reading(self._own_text()) as text:
                own = count_corpus(text)
            self._announce(f"counts from FrameNet's own text, exemplars included ({_sizes(own)})")
            logger.info("For better vectors, run count-vectors on a large corpus first.")
            return self._add([own])

        check_fit(base, name, self._frequencies)
        self._announce(f"counts from {name} ({_sizes(base)}) and FrameNet's full text")
        with self._reading(map(" ".join, self._sentences)) as text:
            added = count_corpus(text, window=base.window, contexts=base.contexts)
        return self._add([base, added])

    def _own_text(self) -> Iterable[str]:
        lines = [*map(" ".join, self._sentences), *self._fallback()]
        return {" ".join(line.lower().split()): line for line in reversed(lines)}.values()

    @contextmanager
    def _reading(self, lines: Iterable[str]) -> Iterator[Corpus]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "FrameNet's text")
            path.write_text("\n".join(line.replace("\n", " ") for line in lines), "utf-8")
            yield Corpus(path, tokenizer=PRESPLIT, threads=self._threads)

    def _add(self, parts: list[Counts]) -> WordCounts:
        rows = list(dict.fromkeys([*self.words, *parts[0].contexts]))
        matrix = parts[0].rows(rows)
        for part in parts[1:]:
            matrix = matrix + part.rows(rows)
        return WordCounts(matrix, np.sum([part.context_totals() for part in parts], axis=0))


def _sizes(counts: Counts) -> str:
    window = f"window {counts.window}+{counts.window}"
    return f"{counts.origin.tokens:,} tokens, {window}, {len(counts.contexts):,} contexts"
