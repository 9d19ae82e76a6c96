"""Choosing the unlabelled text, counts or vectors behind an experiment's word vectors.

As in Tóth's paper, the experiment's own sentences are added to it, so that each word has a vector.
"""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from semframe import files
from semframe.defaults import COUNTS_PATH, predicted_path
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import npz
from semframe.kernels import Tokenizer
from semframe.kernels.checks import Floats
from semframe.vectors import fit, predicted
from semframe.vectors.counted import WordCounts
from semframe.vectors.counting import count_corpus
from semframe.vectors.counts import Counts, load_counts
from semframe.vectors.texts import FallbackText, FileText, OwnText
from semframe.vectors.word_vectors import Vectors, load_vectors

logger = logging.getLogger(__name__)


class Background:
    """Vectors from `corpus`, else `counts`, else those saved in `vectors/`, else `fallback`.

    Nothing is read until vectors are asked for.

    Args:
        sentences: The experiment's tokens.
        fallback: Gives more text, with its tokens apart.
        fallback_version: Changes when that text does. By default it is the text itself.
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
        fallback_version: Callable[[], object] | None = None,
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
        self._own = OwnText(sentences, name, threads)
        self._more = fallback, fallback_version or (lambda: list(fallback()))
        self._given = FileText(self._own, paths, encoding, Tokenizer()) if paths else None
        self._uses_saved = not paths and not counts
        self._counts_path = COUNTS_PATH if self._uses_saved and COUNTS_PATH.exists() else counts
        self.words = self._own.words
        self.used: list[str] = []

    def _announce(self, what: str) -> None:
        self.used.append(what)
        logger.info(f"Using {what}.")

    @cached_property
    def _fallback(self) -> FallbackText:
        return FallbackText(self._own, *self._more)

    @cached_property
    def _saved_counts(self) -> Counts | None:
        if not self._counts_path:
            return None
        counts = load_counts(self._counts_path)
        fit.check_counts(counts, str(self._counts_path), self._own.frequencies)
        return counts

    @cached_property
    def counts(self) -> WordCounts:
        if self._given:
            name, base = self._given.name, count_corpus(self._given.corpus)
        elif self._saved_counts:
            name, base = str(self._counts_path), self._saved_counts
        else:
            counts = WordCounts.of_fallback(self._fallback)
            self._announce(f"counts from {self._fallback} ({counts.sizes})")
            return counts
        counts = WordCounts.of_corpus(self._own, base)
        self._announce(f"counts from {name} ({counts.sizes}) and {self._own.name}")
        return counts

    def predicted(self, model: str) -> Floats:
        """word2vec's vectors for the words."""
        path = predicted_path(model)
        if self._uses_saved and path.exists():
            vectors, frequencies = load_vectors(path), self._own.frequencies
            fit.check_predicted(vectors, model, str(path), frequencies)
            self._announce(f"{model} vectors from {path}, {vectors.coverage(frequencies)}")
            return predicted.filled_up(vectors, self.words)
        text = self._given or self._counted_text or self._fallback
        table = predicted.trained(model, text)
        self._announce(f"{model} vectors from {text}")
        return table

    @cached_property
    def _counted_text(self) -> FileText | None:
        if not self._saved_counts:
            return None
        origin = self._saved_counts.origin
        text = FileText(self._own, files.as_paths(origin.paths), origin.encoding, origin.tokenizer)
        fingerprint = text.fingerprint if all(map(Path.exists, text.paths)) else None
        if not fingerprint or files.portable(fingerprint) != files.portable(origin.fingerprint):
            cause = f"{text.name} has moved or changed" if text.paths else "that came from a pipe"
            raise InputError(
                f"predicted vectors need the text behind {self._counts_path}, but "
                f"{cause}; name it with --corpus, or run predict-vectors first"
            )
        return text

    def load(self, given: Vectors | StrPath) -> Vectors:
        """A user's own vectors, if they cover enough of the words."""
        if isinstance(given, Vectors):
            name, vectors = "the caller", given
        else:
            name, vectors = str(given), load_vectors(given, threads=self._own.threads)
        fit.check_coverage(vectors, name, self._own.frequencies)
        self._announce(f"vectors from {name}, {vectors.coverage(self._own.frequencies)}")
        return vectors

    def dense(self, given: Vectors | StrPath | None) -> Vectors:
        """The given vectors, or else the counts reduced by SVD. Given counts are reduced too."""
        if given is not None and self._given:
            raise InputError("give either vectors or a corpus to make them from, not both")
        if isinstance(given, Vectors):
            return self.load(given.as_dense())
        if given is not None and npz.kind_of(given) != "counts":
            return self.load(given)
        self._counts_path = given or self._counts_path
        vectors = self.counts.reduced()
        self._announce(f"those counts' pPMI, reduced by SVD to {vectors.dim} numbers a word")
        return vectors
