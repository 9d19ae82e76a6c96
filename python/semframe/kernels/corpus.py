from __future__ import annotations

import logging
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semframe import _native, files, progress
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.kernels import checks
from semframe.kernels.on_disk import Flat, OnDisk
from semframe.kernels.resources import Resources, Size
from semframe.kernels.tokens import Tokenizer

logger = logging.getLogger(__name__)

# A file's bytes once unpacked, how many of them are not UTF-8, and whether it holds a word.
Report = tuple[int, int, bool]


@dataclass(frozen=True)
class Part:
    """A file, or the bytes in `span` of one in plain UTF-8.

    A lead is the text just before the next part, which is read only as that part's context.
    """

    path: Path
    span: tuple[int, int] | None = None
    is_lead: bool = False


class Shape(NamedTuple):
    """The first `targets` of some words are rows, and the first `contexts` columns.

    With `picked`, only those of the rows are kept, in that order.
    """

    targets: int
    contexts: int
    picked: NDArray[np.uint32] | None = None


def positions(words: list[str], vocabulary: list[str]) -> NDArray[np.int64]:
    """Where each of `words` stands in `vocabulary`, or -1."""
    found = dict.fromkeys(words, -1)
    found.update((word, place) for place, word in enumerate(vocabulary) if word in found)
    return np.array([found[word] for word in words], np.int64)


class Corpus:
    """Text that was read once and now waits in a temporary file, under three bytes a token.

    Args:
        paths: Files, folders, or "-" for standard input. Files may be compressed with gzip,
            bzip2, xz or zstd, or be zip archives.
        encoding: For text that is not UTF-8 and has no byte-order mark.
        memory: Reading and counting keep the process within this size, such as "500M". By default
            it is half of the machine's memory.

    Attributes:
        fingerprint: Tells whether the files have changed since. A pipe has none.
    """

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        tokenizer: Tokenizer | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        memory: Size | None = None,
    ) -> None:
        self.paths = files.as_paths(paths)
        if not self.paths:
            raise InputError("no corpus was given")
        self.tokenizer = tokenizer or Tokenizer()
        self.encoding = encoding
        self.resources = Resources.within(memory, threads)
        groups = [files.files_in(path) for path in self.paths]
        sources = [file for group in groups for file in group]
        for file in sources:
            if {".jsonl", ".json"} & set(file.suffixes):
                raise InputError(f"{file} is JSON; a corpus is plain text, so extract that first")
        if sources.count(files.STDIN) > 1:
            raise InputError("standard input can be read only once")
        self.fingerprint = files.fingerprint(sources)
        self._stamps = {file: _stamp(file) for file in sources}
        self.native, reports = self._read(sources)
        self._check_unchanged()
        remaining = iter(reports)
        for path, group in zip(self.paths, groups, strict=True):
            self._review(path, [(file, next(remaining)) for file in group])
        self.stored_frequencies = OnDisk(self.native.frequencies())

    def _read(self, sources: list[Path]) -> tuple[_native.Corpus, list[Report]]:
        parts = [Part(file) for file in sources]
        with progress.task("Reading", files.total_size(sources)) as report:
            native = _native.Corpus(parts, self.encoding, self.tokenizer, self.resources, report)
        return native, native.reports()

    def _check_unchanged(self) -> None:
        for file, stamp in self._stamps.items():
            if _stamp(file) != stamp:
                raise InputError(
                    f"{file} changed while it was being read; try again once it is whole"
                )

    def _review(self, path: Path, reports: list[tuple[Path, Report]]) -> None:
        for file, (size, invalid, _) in reports:
            # These are too many to be strays, and the words would be counted as rubbish.
            if self.encoding is None and invalid > min(max(100, size // 200), max(8, size // 4)):
                raise InputError(
                    f"{files.name_of(file)}: {invalid} of its {size} bytes are not UTF-8; "
                    "if it is text, name its encoding, as in --encoding latin-1"
                )
        if not any(has_words for _, (_, _, has_words) in reports):
            raise InputError(f"{files.name_of(path)} is empty: it holds no words")
        if invalid := sum(invalid for _, (_, invalid, _) in reports):
            logger.warning(
                f"{files.name_of(path)}: {invalid:,} invalid UTF-8 byte(s) were read as "
                "U+FFFD. If the text is in another encoding, pass --encoding."
            )

    def words(self, count: int = checks.LARGEST) -> list[str]:
        """The `count` most frequent words, ties in code point order."""
        return self.stored_words(count)[:].tobytes().decode().split("\n")[:-1]

    def stored_words(self, count: int) -> OnDisk:
        """As `words`, in UTF-8 with a line feed after each."""
        return OnDisk(self.native.words(checks.whole("count", count, least=0)))

    @cached_property
    def frequencies(self) -> NDArray[np.int64]:
        """How often each of `words()` occurs."""
        return self.stored_frequencies[:]

    def frequent(self, min_count: int) -> int:
        """How many words occur at least that often."""
        stored = self.stored_frequencies
        return bisect_right(range(len(stored)), -min_count, key=lambda at: -stored[at : at + 1][0])

    @property
    def tokens(self) -> int:
        return self.native.tokens()

    @property
    def threads(self) -> int:
        return self.resources.threads

    def positions(self, words: Flat) -> NDArray[np.int64]:
        """Where distinct words, in the form of `stored_words`, stand in `words()`, or -1."""
        return self.native.positions(words[:].tobytes(), self.resources)

    def count(self, shape: Shape, window: int, words: Flat | None = None) -> tuple[Flat, ...]:
        """How often words occur within `window` tokens of each other on a line.

        Args:
            words: Those that `shape` speaks of, in the form of `stored_words`. By default they
                are the most frequent ones.

        Returns:
            The data, indices and indptr of a CSR matrix, on disk if it does not fit in memory.
        """
        checks.whole("window", window)
        places = None if words is None else self.positions(words)
        with progress.task("Counting", self.tokens) as report:
            parts = self.native.count(shape, places, window, self.resources, report)
        return tuple(part if isinstance(part, np.ndarray) else OnDisk(part) for part in parts)


def _stamp(file: Path) -> str | None:
    return files.portable(files.fingerprint([file]))
