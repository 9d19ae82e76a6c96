"""From words to the pieces that an encoder reads."""

from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semframe.errors import InputError

Indices = NDArray[np.int64]

# With this many for each word, the longest sentence fits an encoder's 512 positions.
MOST_PIECES = 4

_QUOTES = {"``": '"', "''": '"', "`": "'"}
_UNSPACED = {*",.;:!?)%", "'s", "'re", "'ve", "'ll", "'d", "'m"}


class Pieces(NamedTuple):
    """
    Attributes:
        ids: All sentences' pieces, each sentence between the encoder's two marks.
        starts: Where each sentence begins in `ids`, and then their number.
        firsts: Where each word begins in `ids`.
    """

    ids: Indices
    starts: Indices
    firsts: Indices


class Subwords:
    """Cuts each word on its own, so that the spacing of a text changes nothing."""

    def __init__(self, definition: str) -> None:
        from tokenizers import Tokenizer

        try:
            self._tokenizer = Tokenizer.from_str(definition)
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._opening, self._closing = self._tokenizer.encode("").ids
        except Exception as error:  # The library raises nothing narrower.
            raise InputError(f"the encoder's tokenizer.json cannot be used ({error})") from error
        masks = map(self._tokenizer.token_to_id, ("[MASK]", "<mask>"))
        self.mask: int = next((id for id in masks if id is not None), self._closing)
        self._cut = lru_cache(maxsize=200_000)(self._cut_anew)

    def __reduce__(self) -> tuple[object, ...]:
        return Subwords, (self._tokenizer.to_str(),)

    def _cut_anew(self, word: str) -> tuple[int, ...]:
        spaced = word if word in _UNSPACED else " " + _QUOTES.get(word, word[:100])
        ids = self._tokenizer.encode(spaced, add_special_tokens=False).ids or [self.mask]
        # The last piece of a long word has its inflection.
        return (*ids[:-1][: MOST_PIECES - 1], ids[-1])

    def count(self, words: list[str]) -> int:
        """The pieces in a sentence, with its two marks."""
        return 2 + sum(map(len, map(self._cut, words)))

    def cut(self, words: list[str], starts: Indices) -> Pieces:
        """`starts` has each sentence's first word, and then the number of words."""
        own, ids, piece_starts = list(map(self._cut, words)), list[int](), [0]
        for first, end in pairwise(starts.tolist()):
            ids += (self._opening, *chain.from_iterable(own[first:end]), self._closing)
            piece_starts.append(len(ids))
        sizes = np.fromiter(map(len, own), np.int64, len(own))
        marks_before = np.repeat(2 * np.arange(len(starts) - 1) + 1, np.diff(starts))
        firsts = np.cumsum(sizes) - sizes + marks_before
        return Pieces(np.array(ids, np.int64), np.array(piece_starts, np.int64), firsts)
