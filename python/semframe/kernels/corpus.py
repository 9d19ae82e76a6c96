import logging
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semframe import _native, files, progress
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.kernels import checks
from semframe.kernels.sparse import Parts
from semframe.kernels.tokens import Tokenizer
from semframe.parallel import thread_count

logger = logging.getLogger(__name__)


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

    Attributes:
        frequencies: How often each of `words()` occurs.
        fingerprint: Tells whether the files have changed since. A pipe has none.
    """

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        tokenizer: Tokenizer | None = None,
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        self.paths = files.as_paths(paths)
        if not self.paths:
            raise InputError("no corpus was given")
        self.tokenizer = tokenizer or Tokenizer()
        self.encoding = encoding
        self.threads = thread_count(threads)
        groups = [files.files_in(path) for path in self.paths]
        sources = [file for group in groups for file in group]
        for file in sources:
            if {".jsonl", ".json"} & set(file.suffixes):
                raise InputError(f"{file} is JSON; a corpus is plain text, so extract that first")
        if sources.count(files.STDIN) > 1:
            raise InputError("standard input can be read only once")
        self.fingerprint = files.fingerprint(sources)
        spool = Path(tempfile.gettempdir())
        with progress.task("Reading", files.total_size(sources)) as report:
            self.native = _native.Corpus(
                sources, encoding, self.tokenizer, spool, self.threads, report
            )
        self.frequencies = self.native.frequencies()
        self._review([len(group) for group in groups])

    def _review(self, files_per_path: list[int]) -> None:
        reports = iter(self.native.reports())
        for path, count in zip(self.paths, files_per_path, strict=True):
            own = list(islice(reports, count))
            if not any(has_words for has_words, _ in own):
                raise InputError(f"{files.name_of(path)} is empty: it holds no words")
            if invalid := sum(invalid for _, invalid in own):
                logger.warning(
                    f"{files.name_of(path)}: {invalid:,} invalid UTF-8 byte(s) were read as "
                    "U+FFFD. If the text is in another encoding, pass --encoding."
                )

    def words(self, count: int = checks.LARGEST) -> list[str]:
        """The `count` most frequent words, ties in code point order."""
        return self.native.words(count).decode().split("\n")[:-1]

    @property
    def tokens(self) -> int:
        return int(self.frequencies.sum())

    def count(self, words: NDArray[np.int64], shape: tuple[int, int], window: int) -> Parts:
        """How often words occur within `window` tokens of each other on a line.

        Args:
            words: Distinct `positions` in the vocabulary. The rows are the first `shape[0]` of
                them and the columns the first `shape[1]`.

        Returns:
            The data, indices and indptr of a CSR matrix.
        """
        checks.whole("window", window)
        words = checks.packed(words, np.int64)
        with progress.task("Counting", self.tokens) as report:
            return self.native.count(words, shape, window, self.threads, report)
