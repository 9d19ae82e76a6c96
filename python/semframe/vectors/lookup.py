"""Finding a word's row although its case, accents or quotes are written another way."""

import unicodedata
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_QUOTES = str.maketrans("’‘“”", "''\"\"")


def fold(word: str) -> str:
    if word in ("``", "''"):
        return '"'
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word.casefold()).translate(_QUOTES)


class Lookup:
    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._exact = _first_rows(words)

    @cached_property
    def folded(self) -> dict[str, int]:
        """The first row of each folded word. Vector files put the most frequent first."""
        return _first_rows(list(map(fold, self._words)))

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        """Each word's row, or that of another spelling of it, or -1."""
        exact = self._exact
        found = (
            exact[word] if word in exact else self.folded.get(fold(word), -1) for word in words
        )
        return np.fromiter(found, np.int64)


def _first_rows(words: list[str]) -> dict[str, int]:
    return dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
