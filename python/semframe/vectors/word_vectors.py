"""A vector for each word, dense or sparse, whatever made it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from semframe.errors import InputError, unknown
from semframe.files import StrPath
from semframe.formats import npz, word2vec
from semframe.kernels import checks, sparse, svd_rows
from semframe.kernels.checks import Floats
from semframe.vectors.counts import load_counts
from semframe.vectors.lookup import Lookup, fold
from semframe.vectors.origin import Origin
from semframe.vectors.weighting import WEIGHTINGS

if TYPE_CHECKING:
    from semframe.kernels.sparse import Table

FORMAT_VERSION = 1
# Sparse vectors are saved with their zeros, so more numbers than this is surely a mistake.
MOST_SPARSE_CELLS = 500_000_000


def unit_rows(matrix: Floats) -> Floats:
    """Each row at length one. A row of zeros stays so."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1), np.float32)


def _descending(values: Floats) -> Iterator[int]:
    """The values' positions, ties in order. All but the highest are sorted only if asked for."""
    is_high = values >= np.partition(values, cut := max(0, len(values) - 100))[cut]
    for part in map(np.flatnonzero, (is_high, ~is_high)):
        yield from part[np.argsort(-values[part], kind="stable")].tolist()


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """Words and their vectors. Look-ups fall back on other cases of a word.

    Attributes:
        matrix: A row for each word, in float32: an array, or for weighted counts a CSR array.
        origin: The corpus, if semframe made the vectors.
        settings: How it made them.
    """

    words: list[str]
    matrix: Table
    origin: Origin | None = None
    settings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        checks.check_shape("matrix", np.shape(self.matrix), (len(self.words), None))
        if not sparse.is_sparse(self.matrix):
            object.__setattr__(self, "matrix", checks.floats("matrix", self.matrix, (None, None)))  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __repr__(self) -> str:
        return f"<Vectors of {len(self.words):,} words by {self.dim:,}>"

    def __contains__(self, word: str) -> bool:
        return bool(self.lookup.rows([word])[0] >= 0)

    def __getitem__(self, word: str) -> Floats:
        vector: Floats = self.dense(self._known([word]))[0]
        return vector

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self.words)

    @cached_property
    def _inverse_lengths(self) -> Floats:
        if isinstance(self.matrix, np.ndarray):
            squares = np.einsum("ij,ij->i", self.matrix, self.matrix)
        else:
            squares = self.matrix.power(2).sum(axis=1)
        return np.asarray(1 / np.sqrt(np.where(squares > 0, squares, np.inf)), np.float32)

    @cached_property
    def _mean_direction(self) -> Floats:
        """The mean of the 20,000 first vectors, each at length one."""
        return np.asarray(unit_rows(self.dense(slice(20_000))).mean(axis=0))

    def dense(self, rows: slice | NDArray[np.int64]) -> Floats:
        return (
            self.matrix[rows]
            if isinstance(self.matrix, np.ndarray)
            else self.matrix[rows].toarray()
        )

    def cosines(self, directions: Floats) -> Floats:
        """For each of `directions`, which have length one, its cosine with every word."""
        cosines: Floats = np.multiply(directions @ self.matrix.T, self._inverse_lengths, order="C")
        return cosines

    def table(self, words: list[str]) -> Table:
        """A row for each of `words`, of zeros where there is no vector."""
        return sparse.take_rows(self.matrix, self.lookup.rows(words))

    def dense_table(self, words: list[str]) -> Floats:
        table = self.table(words)
        return table if isinstance(table, np.ndarray) else table.toarray()

    def centred(self, words: list[str]) -> Floats:
        """As `dense_table`, at length one and less the direction that all words share."""
        table = unit_rows(self.dense_table(words))
        return unit_rows((table - self._mean_direction) * table.any(axis=1, keepdims=True))

    def coverage(self, frequencies: Counter[str]) -> str:
        """How much of a text with these word frequencies has vectors, in words for the user."""
        is_found = self.lookup.rows(frequencies) >= 0
        share = np.dot(is_found, list(frequencies.values())) / max(frequencies.total(), 1)
        return (
            f"covering {share:.1%} of the tokens and {is_found.sum():,} of {len(is_found):,} words"
        )

    def _known(self, words: list[str]) -> NDArray[np.int64]:
        if not all(isinstance(word, str) for word in words):
            raise InputError("vectors are looked up by word; for several at once, use `table`")
        rows = self.lookup.rows(words)
        for word, row in zip(words, rows, strict=True):
            if row < 0:
                raise unknown("word", word, self.words[:50_000])
        return rows

    def similar(
        self, words: str | Iterable[str], *, minus: str | Iterable[str] = (), top: int = 10
    ) -> list[tuple[str, float]]:
        """The words nearest by cosine to the sum of `words` less `minus`, each at length one.

        `similar(["king", "woman"], minus="man")` solves an analogy.
        """
        added, taken = ([part] if isinstance(part, str) else list(part) for part in (words, minus))
        signs = np.array([1] * len(added) + [-1] * len(taken), np.float32)
        direction = signs @ unit_rows(self.dense(self._known(added + taken)))
        if not direction.any():
            raise InputError(
                f"the vector for {' '.join(added + taken)!r} is zero, and has no neighbours"
            )
        cosines = self.cosines(direction[None] / np.linalg.norm(direction))[0]
        asked = set(map(fold, added + taken))
        found: list[tuple[str, float]] = []
        for row in _descending(cosines):
            if len(found) == checks.whole("top", top):
                break
            if self._inverse_lengths[row] and fold(self.words[row]) not in asked:
                found.append((self.words[row], float(cosines[row])))
        return found

    def first(self, count: int) -> Vectors:
        """The first words alone, which are usually the most frequent."""
        if checks.whole("limit", count) >= len(self.words):
            return self
        return replace(self, words=self.words[:count], matrix=self.matrix[:count])

    def trimmed(self, count: int, keep: list[str]) -> Vectors:
        """The first `count` words, and those of `keep` that come later."""
        later = np.unique(self.lookup.rows(keep))
        rows = np.concatenate([np.arange(min(count, len(self.words))), later[later >= count]])
        return Vectors([self.words[row] for row in rows], self.dense(rows))

    def reduced(self, dim: int = 300, *, power: float = 0.5, threads: int | None = None) -> Vectors:
        """Dense vectors of `dim` numbers, from `kernels.svd_rows`."""
        matrix = svd_rows(self.matrix, dim, power=power, threads=threads)
        return replace(self, matrix=matrix, settings={**self.settings, "svd": dim, "power": power})

    def as_dense(self, threads: int | None = None) -> Vectors:
        """These vectors, reduced to at most 300 numbers if they are sparse."""
        if not sparse.is_sparse(self.matrix):
            return self
        return self.reduced(min(300, *self.matrix.shape), threads=threads)

    def save(self, path: StrPath) -> None:
        """Writes semframe's own format for `.npz`, word2vec's binary for `.bin`, or else its text.

        The word2vec formats are compressed if `.gz`, `.bz2` or `.xz` follows.
        """
        if sparse.is_sparse(self.matrix) and len(self.words) * self.dim > MOST_SPARSE_CELLS:
            raise InputError(
                f"{len(self.words):,} vectors of {self.dim:,} numbers are too many to save with "
                "their zeros; reduce them with --dim, or keep fewer words with --limit"
            )
        if Path(path).suffix.lower() != ".npz":
            word2vec.write(Path(path), self.words, self.dim, self.dense)
            return
        header = {"origin": self.origin and self.origin.to_json(path), "settings": self.settings}
        arrays: dict[str, Any] = {
            "words": npz.pack_words(self.words),
            "matrix": self.dense(slice(None)),
        }
        npz.write(path, "vectors", FORMAT_VERSION, header, arrays, {"matrix": np.float32})


def load_vectors(
    path: StrPath,
    *,
    limit: int | None = None,
    weighting: str = "ppmi",
    encoding: str | None = None,
    threads: int | None = None,
) -> Vectors:
    """Opens GloVe text, word2vec text or binary, fastText `.vec`, or semframe's vectors or counts.

    Args:
        path: Plain, compressed or zipped. `archive.zip/name` picks one file of several.
        limit: Read only this many words.
        weighting: How counts become vectors: "ppmi", "log" or "linear".
    """
    limit = checks.LARGEST if limit is None else checks.whole("limit", limit)
    if weighting not in WEIGHTINGS:
        raise unknown("weighting", weighting, WEIGHTINGS)
    kind = npz.kind_of(path)
    if kind is None:
        return Vectors(*word2vec.read(Path(path), limit, encoding, threads))
    if kind == "counts":
        counts = load_counts(path)
        settings = {"weighting": weighting, "window": counts.window}
        return Vectors(counts.words, counts.weighted(weighting), counts.origin, settings).first(
            limit
        )
    with npz.reading(path, "vectors", FORMAT_VERSION) as (header, arrays):
        origin = header["origin"] and Origin.from_json(header["origin"], path)
        words = npz.unpack_words(arrays["words"])
        return Vectors(words, arrays["matrix"], origin, header["settings"]).first(limit)
