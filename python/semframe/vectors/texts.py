"""The texts that an experiment's vectors are made from. None is read before it is needed."""

import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from semframe import files
from semframe.kernels import Corpus, Tokenizer
from semframe.vectors import fit

logger = logging.getLogger(__name__)

# FrameNet's text is already split into tokens.
PRESPLIT = Tokenizer("whitespace")


class OwnText:
    """An experiment's sentences.

    Attributes:
        words: The distinct tokens, in the order met.
    """

    def __init__(self, sentences: Iterable[Sequence[str]], name: str, threads: int | None) -> None:
        self.name, self.threads = name, threads
        self.lines, self.frequencies = list[str](), Counter[str]()
        for sentence in sentences:
            self.lines.append(" ".join(sentence))
            self.frequencies.update(sentence)
        self.words = list(self.frequencies)

    @cached_property
    def corpus(self) -> Corpus:
        return _corpus_of(self.lines, self.threads)


@dataclass(frozen=True)
class FileText:
    """A user's corpus, to which `own` is added."""

    own: OwnText
    paths: list[Path]
    encoding: str | None
    tokenizer: Tokenizer

    @property
    def name(self) -> str:
        return ", ".join(map(files.name_of, self.paths))

    @cached_property
    def fingerprint(self) -> str | None:
        return files.fingerprint(file for path in self.paths for file in files.files_in(path))

    @cached_property
    def corpus(self) -> Corpus:
        # Taken any later, it might vouch for files that have changed since they were read.
        _ = self.fingerprint
        corpus = Corpus(
            self.paths, tokenizer=self.tokenizer, encoding=self.encoding, threads=self.own.threads
        )
        fit.check_corpus(corpus, self.name, self.own.frequencies)
        return corpus

    @property
    def key(self) -> object:
        """For the cache. None for a pipe, whose text cannot be recognised again."""
        places = [path.resolve() for path in self.paths]
        rest = self.encoding, self.tokenizer, self.own.lines, self.own.words
        return self.fingerprint and (places, self.fingerprint, *rest)

    def corpora(self) -> list[Corpus]:
        return [self.corpus, self.own.corpus]

    def __str__(self) -> str:
        return f"{self.name} and {self.own.name}"


@dataclass(frozen=True)
class FallbackText:
    """`own` and the `more` text that stands in for a corpus.

    Attributes:
        version: Changes when `more` does, and is quicker to get.
    """

    own: OwnText
    more: Callable[[], Iterable[str]]
    version: Callable[[], object]

    def __post_init__(self) -> None:
        logger.info("For better vectors, give a large corpus to count-vectors or to --corpus.")

    @cached_property
    def corpus(self) -> Corpus:
        more = (" ".join(line.lower().split()) for line in self.more())
        return _corpus_of(dict.fromkeys([*self.own.lines, *more]), self.own.threads)

    @cached_property
    def key(self) -> object:
        return self.version(), self.own.lines, self.own.words

    def corpora(self) -> list[Corpus]:
        return [self.corpus]

    def __str__(self) -> str:
        return "FrameNet's own text, exemplars included"


def _corpus_of(lines: Iterable[str], threads: int | None) -> Corpus:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text")
        path.write_text("\n".join(lines), "utf-8")
        return Corpus(path, tokenizer=PRESPLIT, threads=threads)
