"""Raw co-occurrence counts, and their file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semframe.files import StrPath
from semframe.formats import npz
from semframe.kernels import checks, sparse
from semframe.kernels.corpus import positions
from semframe.kernels.on_disk import Flat
from semframe.kernels.weighting import column_totals
from semframe.vectors.origin import Origin
from semframe.vectors.weighting import weigh

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr

FORMAT_VERSION = 1


class Arrays(NamedTuple):
    """Under their names in the file. The first three are a CSR matrix, and words are packed."""

    data: Flat
    indices: Flat
    indptr: Flat
    words: Flat
    frequencies: Flat
    contexts: Flat
    context_frequencies: Flat


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """How often each target word has each context word within `window` tokens on its line.

    Large `arrays` may be in a temporary file. `save` copies them from there, and the other
    attributes load what they need when they are first used.
    """

    arrays: Arrays
    window: int
    origin: Origin

    @cached_property
    def matrix(self) -> Csr:
        """The counts as an int64 CSR array."""
        data, indices, starts = self.arrays[:3]
        parts = np.asarray(data, np.int64), np.asarray(indices), np.asarray(starts, np.int64)
        return sparse.from_parts(parts, self.shape[1])

    @cached_property
    def words(self) -> list[str]:
        """The rows' names."""
        return npz.unpack_words(self.arrays.words[:])

    @cached_property
    def contexts(self) -> list[str]:
        """The columns' names."""
        return npz.unpack_words(self.arrays.contexts[:])

    @cached_property
    def frequencies(self) -> NDArray[np.int64]:
        """How often each of `words` occurs in the corpus."""
        return self.arrays.frequencies[:]

    @cached_property
    def context_frequencies(self) -> NDArray[np.int64]:
        return self.arrays.context_frequencies[:]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.arrays.frequencies), len(self.arrays.context_frequencies)

    @property
    def has_every_word(self) -> bool:
        return int(self.frequencies.sum()) == self.origin.tokens

    def weighted(self, weighting: str = "ppmi", *, smoothing: float = 1, shift: float = 1) -> Csr:
        """The matrix under "ppmi" (see `kernels.ppmi`), "log" (`ln(1 + count)`) or "linear".

        If only some words have rows, pPMI takes `P(context)` from the contexts' frequencies, so
        that it is still the whole corpus's.
        """
        totals = None if self.has_every_word else self.context_frequencies
        return weigh(
            self.matrix, weighting, smoothing=smoothing, shift=shift, context_totals=totals
        )

    def rows(self, words: list[str]) -> Csr:
        """A row for each of `words`, empty where a word was not counted."""
        return sparse.take_rows(self.matrix, positions(words, self.words))

    def context_totals(self) -> NDArray[np.float64]:
        return column_totals(self.matrix)

    def __repr__(self) -> str:
        return f"<Counts of {self.shape[0]:,} words by {self.shape[1]:,} contexts>"

    def save(self, path: StrPath) -> None:
        """Writes a file that both `load_counts` and `scipy.sparse.load_npz` open."""
        data = self.arrays.data
        # A kernel stores counts on disk in 32 bits if they fit.
        is_small = data.max(initial=0) <= checks.LARGEST if isinstance(data, np.ndarray) else False
        fits = (is_small or data.dtype == np.int32) and len(data) <= checks.LARGEST
        narrow = np.int32 if fits else np.int64
        arrays = {"format": b"csr", "_is_array": True, "shape": self.shape, **self.arrays._asdict()}
        header = {"window": self.window, "origin": self.origin.to_json(path)}
        npz.write(
            path, "counts", FORMAT_VERSION, header, arrays, {"data": narrow, "indptr": narrow}
        )


def load_counts(path: StrPath) -> Counts:
    """Opens a file that `Counts.save` or `semframe count-vectors` wrote."""
    with npz.reading(path, "counts", FORMAT_VERSION) as (header, stored):
        arrays = Arrays(
            stored["data"].astype(np.int64), *(stored[name] for name in Arrays._fields[1:])
        )
        counts = Counts(arrays, header["window"], Origin.from_json(header["origin"], path))
        counts.matrix.check_format()
        if not counts.matrix.shape == counts.shape == (len(counts.words), len(counts.contexts)):
            raise ValueError("its words do not match its rows and columns")
        return counts
