"""Raw co-occurrence counts, and their file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semframe.files import StrPath
from semframe.formats import npz
from semframe.kernels import checks, sparse
from semframe.kernels.corpus import positions
from semframe.kernels.weighting import column_totals
from semframe.vectors.origin import Origin
from semframe.vectors.weighting import weigh

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """How often each target word has each context word within `window` tokens on its line.

    Attributes:
        words: The rows' names.
        contexts: The columns' names.
        frequencies: How often each of `words` occurs in the corpus.
        context_frequencies: The same for `contexts`.
    """

    parts: sparse.Parts
    words: list[str]
    contexts: list[str]
    frequencies: NDArray[np.int64]
    context_frequencies: NDArray[np.int64]
    window: int
    origin: Origin

    @cached_property
    def matrix(self) -> Csr:
        """The counts as an int64 CSR array."""
        return sparse.from_parts(self.parts, len(self.contexts))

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
        return f"<Counts of {len(self.words):,} words by {len(self.contexts):,} contexts>"

    def save(self, path: StrPath) -> None:
        """Writes a file that both `load_counts` and `scipy.sparse.load_npz` open."""
        data, indices, starts = self.parts
        fits = max(data.max(initial=0), len(data)) <= checks.LARGEST
        narrow = np.int32 if fits else np.int64
        arrays: dict[str, ArrayLike] = {
            "format": b"csr",
            "_is_array": True,
            "shape": (len(self.words), len(self.contexts)),
            "data": data,
            "indices": indices,
            "indptr": starts,
            "words": npz.pack_words(self.words),
            "contexts": npz.pack_words(self.contexts),
            "frequencies": self.frequencies,
            "context_frequencies": self.context_frequencies,
        }
        header = {"window": self.window, "origin": self.origin.to_json(path)}
        npz.write(
            path, "counts", FORMAT_VERSION, header, arrays, {"data": narrow, "indptr": narrow}
        )


def load_counts(path: StrPath) -> Counts:
    """Opens a file that `Counts.save` or `semframe count-vectors` wrote."""
    with npz.reading(path, "counts", FORMAT_VERSION) as (header, arrays):
        counts = Counts(
            (arrays["data"].astype(np.int64), arrays["indices"], arrays["indptr"].astype(np.int64)),
            npz.unpack_words(arrays["words"]),
            npz.unpack_words(arrays["contexts"]),
            arrays["frequencies"],
            arrays["context_frequencies"],
            header["window"],
            Origin.from_json(header["origin"], path),
        )
        counts.matrix.check_format()
        if not counts.matrix.shape[0] == len(counts.words) == len(counts.frequencies):
            raise ValueError("its words do not match its rows")
        return counts
