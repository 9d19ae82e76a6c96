from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from semframe.kernels import FNN, Tokenizer, Word2vec
from semframe.kernels.corpus import Part
from semframe.kernels.resources import Resources

_Report: TypeAlias = Callable[[int], None] | None
_Floats: TypeAlias = NDArray[np.float32]
# data, indices, indptr and the number of columns
_Sparse: TypeAlias = tuple[NDArray[np.number], NDArray[np.int32], NDArray[np.int64], int]

class _ElmanJob(Protocol):
    weights: _Floats
    hidden: int
    outputs: int
    recurrent: bool
    both_ways: bool
    table: _Floats | _Sparse
    words: NDArray[np.uint32]
    starts: NDArray[np.uintp]

class _Stored(Protocol):
    @property
    def dtype(self) -> str: ...
    @property
    def size(self) -> int: ...
    def read(self, start: int, output: NDArray[np.uint8]) -> None: ...

# targets, contexts and the picked rows
_Shape: TypeAlias = tuple[int, int, NDArray[np.uint32] | None]
_OnDisk: TypeAlias = tuple[_Stored, _Stored, _Stored]

@final
class Corpus:
    def __new__(
        cls,
        parts: Sequence[Part],
        encoding: str | None,
        rules: Tokenizer,
        resources: Resources,
        report: _Report,
    ) -> Corpus: ...
    @staticmethod
    def join(
        vocabularies: Iterable[tuple[str, NDArray[np.int64]]], resources: Resources
    ) -> Corpus: ...
    def words(self, count: int) -> _Stored: ...
    def frequencies(self) -> _Stored: ...
    def positions(self, lines: bytes, resources: Resources) -> NDArray[np.int64]: ...
    def tokens(self) -> int: ...
    def length(self) -> int: ...
    def reports(self) -> list[tuple[int, int, bool]]: ...
    def count(
        self,
        shape: _Shape,
        words: NDArray[np.int64] | None,
        window: int,
        resources: Resources,
        report: _Report,
    ) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int64]] | _OnDisk: ...
    def count_part(
        self, shape: _Shape, words: NDArray[np.int64], window: int, resources: Resources
    ) -> _Stored: ...
    @staticmethod
    def add_up(
        parts: Iterable[NDArray[np.uint32]], shape: _Shape, resources: Resources
    ) -> _OnDisk: ...

@final
class TextReader:
    def __new__(cls, path: Path, encoding: str | None) -> TextReader: ...
    def read(self, size: int) -> bytes: ...

def words(text: str, rules: Tokenizer) -> list[str]: ...
def tokenize(text: str, rules: Tokenizer) -> tuple[list[str], list[tuple[int, int]]]: ...
def column_totals(counts: _Sparse) -> NDArray[np.float64]: ...
def ppmi(
    counts: _Sparse, baseline: NDArray[np.float64], threads: int
) -> tuple[_Floats, NDArray[np.int32], NDArray[np.int64]]: ...
def elman_fit(
    job: _ElmanJob,
    targets: _Floats,
    order: NDArray[np.uintp],
    step: tuple[tuple[float, float], float],
    noise: _Floats,
    report: _Report,
) -> _Floats: ...
def elman_gradient(job: _ElmanJob, targets: _Floats) -> _Floats: ...
def elman_predict(job: _ElmanJob) -> _Floats: ...
def train_word2vec(
    corpora: Sequence[tuple[Corpus, NDArray[np.uint32]]],
    frequencies: NDArray[np.float64],
    settings: Word2vec,
    threads: int,
    report: _Report,
) -> _Floats: ...
def read_vectors(
    path: Path, member: str | None, encoding: str | None, limit: int, threads: int, report: _Report
) -> tuple[list[str], _Floats, int]: ...
def text_rows(words: Sequence[str], values: _Floats, threads: int) -> bytes: ...
def sparse_product(sparse: _Sparse, dense: _Floats, is_gram: bool, threads: int) -> _Floats: ...
def fnn_fit(
    net: FNN,
    x: _Floats,
    y: NDArray[np.uint32],
    schedule: tuple[int, int, tuple[float, float], float, bool, int],
    report: _Report,
) -> tuple[_Floats, int]: ...
def fnn_probabilities(net: FNN, x: _Floats) -> _Floats: ...
def bcubed(gold: NDArray[np.int64], predicted: NDArray[np.int64]) -> tuple[float, float]: ...
def bcubed_overlapping(gold: _Sparse, predicted: _Sparse) -> tuple[float, float]: ...
def simd_levels() -> list[str]: ...
def choose_simd_level(name: str) -> None: ...

@final
class Linear:
    def __new__(cls, weights: Mapping[str, NDArray[Any]], name: str) -> Self: ...
    def apply(self, rows: _Floats) -> _Floats: ...

@final
class Stack:
    def __new__(
        cls, weights: Mapping[str, NDArray[Any]], name: str, layers: int, heads: int, epsilon: float
    ) -> Self: ...
    def run(self, rows: _Floats, starts: Sequence[int], last: int) -> _Floats: ...

def likely_spans(
    words: _Floats,
    starts: Sequence[int],
    queries: _Floats,
    roles: Sequence[Sequence[int]],
    scoring: tuple[int, int, float, float],
    least: float,
) -> list[tuple[int, int, int, int, float]]: ...
