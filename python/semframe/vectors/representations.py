"""The word representations that Tóth compares, as tables with a row for each word."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse

from semframe.files import StrPath
from semframe.kernels.word2vec import MODELS
from semframe.vectors.background import Background
from semframe.vectors.weighting import weigh

if TYPE_CHECKING:
    from semframe.kernels.sparse import Table

PAPER_NAMES = (
    *("1hot", "log", "ppmi", "rnd-ppmi", "cbow", "skipgram", "rnd-skipgram"),
    *("1hot+ppmi", "1hot+skipgram"),
)
NAMES = (*PAPER_NAMES, "linear")


def is_shuffled(name: str) -> bool:
    return name in NAMES and name.startswith("rnd-")


@dataclass
class Representations:
    """Builds tables for `background.words`. `smoothing` and `shift` are pPMI's."""

    background: Background
    smoothing: float = 1.0
    shift: float = 1.0

    def __post_init__(self) -> None:
        self._built: dict[str, Table] = {}

    def table(self, name: str, seed: int = 0) -> Table:
        """`seed` matters only to the shuffled representations."""
        if is_shuffled(name):
            table = self.table(name.removeprefix("rnd-"))
            return table[np.random.default_rng(seed).permutation(table.shape[0])]
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def add_file(self, path: StrPath) -> str:
        """Adds a user's vectors as a representation, and returns its name."""
        name = f"./{path}" if str(path) in NAMES else str(path)
        self._built[name] = self.background.load(path).table(self.background.words)
        return name

    def _build(self, name: str) -> Table:
        words = len(self.background.words)
        if name == "1hot":
            return scipy.sparse.eye_array(words, dtype=np.float32, format="csr")
        if name in MODELS:
            return self.background.predicted(name)
        if "+" in name:
            parts = [scipy.sparse.csr_array(self.table(part)) for part in name.split("+")]
            return scipy.sparse.hstack(parts, format="csr")
        counts = self.background.counts
        weights = weigh(
            counts.matrix,
            name,
            smoothing=self.smoothing,
            shift=self.shift,
            context_totals=counts.context_totals,
        )
        # One scale for all rows: giving each its own loses three points on frame elements.
        weights.data /= weights.data.max(initial=0) or 1
        return weights[:words]
