"""The unlabelled text behind an experiment's word vectors.

As in Tóth's paper, the experiment's own sentences are added to it, so that each word has a vector.
"""

from __future__ import annotations

import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from semframe import cache, files
from semframe.defaults import COUNTS_PATH, predicted_path
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import npz
from semframe.kernels import Corpus, Tokenizer, Word2vec, ppmi
from semframe.kernels.checks import Floats
from semframe.vectors import fit
from semframe.vectors.counting import count_corpus
from semframe.vectors.counts import Counts, load_counts
from semframe.vectors.word_vectors import Vectors, load_vectors, unit_rows

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr

logger = logging.getLogger(__name__)

# FrameNet's text is already split into tokens.
PRESPLIT = Tokenizer("whitespace")
OWN_TEXT = "FrameNet's own text, exemplars included"
# Part of the cache key of trained vectors: raise it when training gives another result.
_TRAINING_VERSION = 1
_REDUCED_WORDS = 100_000
# About the length of GloVe's vectors, which Feng et al.'s learning rate suits.
_REDUCED_LENGTH = 5


@dataclass(frozen=True)
class WordCounts:
    """Rows for the experiment's words and then the other context words."""

    matrix: Csr
    context_totals: NDArray[np.float64]


@dataclass(frozen=True)
class _Text:
    """A corpus that is read when first needed, and only once."""

    paths: list[Path]
    encoding: str | None
    tokenizer: Tokenizer
    threads: int | None

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(
            self.paths, tokenizer=self.tokenizer, encoding=self.encoding, threads=self.threads
        )

    @property
    def name(self) -> str:
        return ", ".join(map(files.name_of, self.paths))

    @property
    def fingerprint(self) -> str | None:
        return files.fingerprint(file for path in self.paths for file in files.files_in(path))


class Background:
    """Vectors from `corpus`, else `counts`, else those saved in `vectors/`, else `fallback`.

    Nothing is read until vectors are asked for.

    Args:
        sentences: The experiment's tokens.
        fallback: Gives more text, with its tokens apart.
        name: What to call `sentences`.

    Attributes:
        words: The distinct words of `sentences`, in the order met. Tables have these rows.
        used: What was read so far, in words for the user.
    """

    def __init__(
        self,
        sentences: Iterable[Sequence[str]],
        fallback: Callable[[], Iterable[str]],
        *,
        name: str = "FrameNet's text",
        corpus: StrPath | Iterable[StrPath] = (),
        counts: StrPath | None = None,
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        paths = files.as_paths(corpus)
        if paths and counts:
            raise InputError("give either a corpus or counts, not both")
        for path in (*paths, *files.as_paths(counts or ())):
            files.files_in(path)  # A missing file is an error even if no row needs it.
        self._name, self._lines, self._frequencies = name, list[str](), Counter[str]()
        for sentence in sentences:
            self._lines.append(" ".join(sentence))
            self._frequencies.update(sentence)
        self._fallback = fallback
        self._given = _Text(paths, encoding, Tokenizer(), threads) if paths else None
        self._uses_saved = not paths and not counts
        self._counts_path = COUNTS_PATH if self._uses_saved and COUNTS_PATH.exists() else counts
        self._threads = threads
        self.words = list(self._frequencies)
        self.used: list[str] = []

    def _announce(self, what: str) -> None:
        self.used.append(what)
        logger.info(f"Using {what}.")

    def _read(self, lines: Iterable[str]) -> Corpus:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "text")
            path.write_text("\n".join(lines), "utf-8")
            return Corpus(path, tokenizer=PRESPLIT, threads=self._threads)

    @cached_property
    def _added(self) -> Corpus:
        return self._read(self._lines)

    @cached_property
    def _own_lines(self) -> list[str]:
        logger.info("For better vectors, give a large corpus to count-vectors or to --corpus.")
        more = (" ".join(line.lower().split()) for line in self._fallback())
        return list(dict.fromkeys([*self._lines, *more]))

    @cached_property
    def _saved_counts(self) -> Counts | None:
        if not self._counts_path:
            return None
        counts = load_counts(self._counts_path)
        fit.check_counts(counts, str(self._counts_path), self._frequencies)
        return counts

    def _checked(self, text: _Text) -> Corpus:
        fit.check_corpus(text.corpus, text.name, self._frequencies)
        return text.corpus

    @cached_property
    def _counted(self) -> list[Counts]:
        """The corpus's counts, and then the experiment's own if they are apart."""
        if self._given:
            name, base = self._given.name, count_corpus(self._checked(self._given))
        elif self._saved_counts:
            name, base = str(self._counts_path), self._saved_counts
        else:
            text = self._read(self._own_lines)
            fit.check_corpus(text, "FrameNet, the default for --vectors,", self._frequencies)
            own = count_corpus(text)
            self._announce(f"counts from {OWN_TEXT} ({_sizes(own)})")
            return [own]
        self._announce(f"counts from {name} ({_sizes(base)}) and {self._name}")
        return [base, count_corpus(self._added, window=base.window, contexts=base.contexts)]

    @property
    def counts(self) -> WordCounts:
        return self._counts_for(list(dict.fromkeys([*self.words, *self._counted[0].contexts])))

    def reduced(self) -> Vectors:
        """Dense vectors for the words and the corpus's most frequent ones: pPMI, reduced by SVD."""
        words = list(dict.fromkeys([*self._counted[0].words[:_REDUCED_WORDS], *self.words]))
        counts = self._counts_for(words)
        weights = ppmi(counts.matrix, smoothing=0.75, context_totals=counts.context_totals)
        matrix = Vectors(words, weights).as_dense(self._threads).dense(slice(None))
        self._announce(f"those counts' pPMI, reduced by SVD to {matrix.shape[1]} numbers a word")
        return Vectors(words, _REDUCED_LENGTH * unit_rows(matrix))

    def _counts_for(self, rows: list[str]) -> WordCounts:
        parts = self._counted
        matrix = parts[0].rows(rows)
        for part in parts[1:]:
            matrix = matrix + part.rows(rows)
        return WordCounts(matrix, np.sum([part.context_totals() for part in parts], axis=0))

    def predicted(self, model: str) -> Floats:
        """word2vec's vectors for the words. Those that are trained here are cached."""
        if self._uses_saved and predicted_path(model).exists():
            return self._saved_vectors(model)
        text, trainer = self._given or self._counted_text, Word2vec(model)

        def train() -> Vectors:
            logger.info(f"Training {model} vectors, which will be cached.")
            corpora = [self._checked(text), self._added] if text else [self._read(self._own_lines)]
            return Vectors(
                self.words, Vectors(*trainer.train(corpora, self.words)).table(self.words)
            )

        if text and text.fingerprint is None:
            vectors = train()  # A pipe's text cannot be recognised again.
        else:
            source: object = (
                self._own_lines
                if text is None
                else (
                    [path.resolve() for path in text.paths],
                    text.fingerprint,
                    text.encoding,
                    text.tokenizer,
                )
            )
            key = _TRAINING_VERSION, trainer, self._lines, self.words, source
            vectors = cache.remember(f"{model}.npz", key, train, Vectors.save, load_vectors)
        name = f"{text.name} and {self._name}" if text else OWN_TEXT
        self._announce(f"{model} vectors from {name}")
        return vectors.dense(slice(None))

    @cached_property
    def _counted_text(self) -> _Text | None:
        if not self._saved_counts:
            return None
        origin = self._saved_counts.origin
        text = _Text(files.as_paths(origin.paths), origin.encoding, origin.tokenizer, self._threads)
        if not all(map(Path.exists, text.paths)) or files.portable(
            text.fingerprint
        ) != files.portable(origin.fingerprint):
            cause = f"{text.name} has moved or changed" if text.paths else "that came from a pipe"
            raise InputError(
                f"predicted vectors need the text behind {self._counts_path}, but "
                f"{cause}; name it with --corpus, or run predict-vectors first"
            )
        return text

    def _saved_vectors(self, model: str) -> Floats:
        path = predicted_path(model)
        vectors = load_vectors(path)
        fit.check_predicted(vectors, model, str(path), self._frequencies)
        self._announce(f"{model} vectors from {path}, {vectors.coverage(self._frequencies)}")
        # The other words keep word2vec's start values, so that each still has its own vector.
        rows = vectors.lookup.rows(self.words)
        start = np.random.default_rng(0).uniform(-1, 1, (len(rows), vectors.dim)) / vectors.dim
        return np.where(rows[:, None] >= 0, vectors.dense(rows), start.astype(np.float32))

    def load(self, given: Vectors | StrPath) -> Vectors:
        """A user's own vectors, if they cover enough of the words."""
        if isinstance(given, Vectors):
            name, vectors = "the caller", given
        else:
            name, vectors = str(given), load_vectors(given, threads=self._threads)
        fit.check_coverage(vectors, name, self._frequencies)
        self._announce(f"vectors from {name}, {vectors.coverage(self._frequencies)}")
        return vectors

    def dense(self, given: Vectors | StrPath | None) -> Vectors:
        """The given vectors, or else `reduced` ones. Given counts are reduced too."""
        if given is not None and self._given:
            raise InputError("give either vectors or a corpus to make them from, not both")
        if isinstance(given, Vectors):
            return self.load(given.as_dense())
        if given is not None and npz.kind_of(given) != "counts":
            return self.load(given)
        self._counts_path = given or self._counts_path
        return self.reduced()


def _sizes(counts: Counts) -> str:
    window = f"window {counts.window}+{counts.window}"
    return f"{counts.origin.tokens:,} tokens, {window}, {len(counts.contexts):,} contexts"
