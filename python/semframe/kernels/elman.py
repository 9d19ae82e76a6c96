from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semframe import _native, progress
from semframe.errors import InputError
from semframe.kernels import checks, sparse
from semframe.kernels.checks import Floats
from semframe.kernels.weights import MOST_UNITS, Shapes, size_of, views

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr, Matrix

# Noise is drawn once, and each input vector gets a random stretch of it.
_NOISE_POOL = 50_000
MOST_STEPS = 100_000_000


@dataclass
class _Job:
    weights: Floats
    hidden: int
    outputs: int
    recurrent: bool
    both_ways: bool
    table: Floats | sparse.Borrowed
    words: NDArray[np.uint32]
    starts: NDArray[np.uintp]


class Elman:
    """An Elman network with logistic units, which gives outputs for each word of a sentence.

    Its methods take a `table` of words by inputs, dense or sparse, and `sentences` that are
    arrays of its row numbers. Targets and predictions are a tokens by outputs array for each
    sentence.

    Args:
        start_range: Weights start uniform between minus and plus this.
        recurrent: False leaves out the context layer, so that each word is judged alone.
        both_ways: Adds as many hidden units again, which read each sentence from its end.
        seed: Fixes the start weights and the order of training.

    Attributes:
        weights: All weights in one array, of which `layers` gives the parts.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        hidden: int = 25,
        *,
        start_range: float = 1.0,
        recurrent: bool = True,
        both_ways: bool = False,
        seed: int = 0,
    ) -> None:
        self.inputs = checks.whole("inputs", inputs)
        self.outputs = checks.whole("outputs", outputs, most=MOST_UNITS)
        self.hidden = checks.whole("hidden", hidden, most=MOST_UNITS)
        self.recurrent, self.both_ways = bool(recurrent), bool(both_ways)
        self._random = np.random.default_rng(checks.whole("seed", seed, 0, 2**64 - 1))
        size = size_of(self._shapes())
        self.weights: Floats = self._random.random(size, np.float32) * 2 - 1
        self.weights *= checks.real("start_range", start_range)
        if both_ways:
            between = self.layers["recurrent"]
            between[:hidden, hidden:] = between[hidden:, :hidden] = 0

    @property
    def _units(self) -> int:
        return self.hidden * (1 + self.both_ways)

    def _shapes(self) -> Shapes:
        return {
            "input": (self.inputs, self._units),
            "recurrent": (self._units * self.recurrent, self._units),
            "hidden_bias": (1, self._units),
            "output": (self._units, self.outputs),
            "output_bias": (1, self.outputs),
        }

    @property
    def layers(self) -> dict[str, Floats]:
        """Views of `weights`, each with a row for a source unit and a column for a destination."""
        return views(self.weights, self._shapes())

    def fit(
        self,
        table: Matrix,
        sentences: Sequence[ArrayLike],
        targets: Sequence[ArrayLike],
        *,
        steps: int = 1200,
        rate: float = 0.1,
        last_rate: float | None = None,
        momentum: float = 0.9,
        noise: float = 0.0,
    ) -> Self:
        """Trains on from the present weights, one sentence a step, in shuffled rounds.

        The loss is cross-entropy summed over the sentence. With `g` its gradient, a step is
        `momentum * previous step - rate * g / max(1, |g|)`. Targets that are masked, in a
        `numpy.ma` array, are unknown and add nothing to the loss.

        Args:
            last_rate: If given, the rate moves evenly to this.
            noise: The standard deviation of Gaussian noise on a dense table's inputs.
        """
        checks.whole("steps", steps, 0, MOST_STEPS)
        rates = checks.rates(rate, last_rate)
        checks.real("momentum", momentum, most=1)
        if len(sentences) == 0:
            raise InputError("there are no sentences to train on")
        job, checked = self._job(table, *_join(sentences))
        flat_targets = self._targets(targets, job.starts)
        rounds = np.tile(
            np.arange(len(sentences), dtype=np.uintp), (steps // len(sentences) + 1, 1)
        )
        order = self._random.permuted(rounds, axis=1).ravel()[:steps]

        pool = np.empty(0, np.float32)
        if checks.real("noise", noise):
            pool = float(noise) * self._random.standard_normal(
                self.inputs + _NOISE_POOL, np.float32
            )

        trained: slice | NDArray[np.bool_] = slice(None)
        if not isinstance(checked, np.ndarray):
            trained = self._drop_unused_inputs(job, checked)
        with progress.task("Training", steps) as report:
            weights = _native.elman_fit(job, flat_targets, order, (rates, momentum), pool, report)
        if not np.isfinite(weights).all():
            raise InputError("training overflowed; scale the table down or lower the rate")
        self.weights = np.require(self.weights, np.float32, "W")
        self.weights[trained] = weights
        return self

    def _drop_unused_inputs(self, job: _Job, table: Csr) -> NDArray[np.bool_]:
        """Narrows `job` to the inputs that its words have: no other weight would ever move."""
        rows, words = np.unique(job.words, return_inverse=True)
        data, indices, starts, _ = sparse.to_rust(table[rows], np.float32)
        if indices.view(np.uint32).max(initial=0) >= self.inputs:
            raise InputError("table is a damaged sparse matrix: its columns do not fit its shape")
        is_used = np.zeros(self.inputs, bool)
        is_used[indices] = True
        renumbered = np.cumsum(is_used, dtype=np.int32) - 1
        kept = np.ones(len(self.weights), bool)
        kept[: self.inputs * self._units] = np.repeat(is_used, self._units)
        job.table = data, renumbered.take(indices), starts, int(is_used.sum())
        job.words, job.weights = words.astype(np.uint32), job.weights[kept]
        return kept

    def predict(self, table: Matrix, sentences: Sequence[ArrayLike]) -> list[Floats]:
        """Each output's activity, from 0 to 1."""
        words, starts = _join(sentences)
        outputs = self.predict_joined(table, words, starts)
        return [outputs[start:end] for start, end in pairwise(starts.tolist())]

    def predict_joined(self, table: Matrix, words: ArrayLike, starts: ArrayLike) -> Floats:
        """As `predict`, with all sentences in one array. The last of `starts` is its length."""
        arrays = checks.array("words", words, (None,)), checks.array("starts", starts, (None,))
        for name, array in zip(("words", "starts"), arrays, strict=True):
            if array.size and array.dtype.kind not in "iu":
                raise InputError(f"{name} must hold whole numbers, not {array.dtype}")
        checks.room_for(len(arrays[0]) * self.outputs)
        return _native.elman_predict(self._job(table, *arrays)[0]).reshape(-1, self.outputs)

    def gradient(self, table: Matrix, sentence: ArrayLike, targets: ArrayLike) -> Floats:
        """The derivative of one sentence's loss by each of `weights`."""
        job, _ = self._job(table, *_join([sentence]))
        return _native.elman_gradient(job, self._targets([targets], job.starts))

    def _job(
        self, table: Any, words: NDArray[Any], starts: NDArray[Any]
    ) -> tuple[_Job, Floats | Csr]:
        if sparse.is_sparse(table):
            table = sparse.as_csr("table", table, self.inputs)
            data = checks.floats("table", table.data[: table.nnz], (None,))
            native_table: Any = (data, *sparse.to_rust(table, table.dtype)[1:])
        else:
            table = native_table = checks.floats("table", table, (None, self.inputs))
        size = size_of(self._shapes())
        weights = checks.floats("weights", self.weights, (size,))
        rows = table.shape[0]
        if (outside := words[(words < 0) | (words >= rows)]).size:
            raise InputError(f"a sentence has word {outside[0]}, but the table has {rows} rows")
        shape = self._units, self.outputs, self.recurrent, self.both_ways
        job = _Job(weights, *shape, native_table, words.astype(np.uint32), starts.astype(np.uintp))
        return job, table

    def _targets(self, targets: Sequence[ArrayLike], starts: NDArray[np.uintp]) -> Floats:
        lengths = np.diff(starts).tolist()
        if len(targets) != len(lengths):
            raise InputError(f"there are {len(lengths)} sentences but {len(targets)} targets")
        arrays = [
            checks.array(f"targets[{number}]", target, (length, self.outputs))
            for number, (target, length) in enumerate(zip(targets, lengths, strict=True))
        ]
        flat = checks.floats("targets", np.concatenate(arrays).ravel(), (None,))
        if flat.min(initial=0) < 0 or flat.max(initial=0) > 1:
            raise InputError(f"targets must lie from 0 to 1, not {flat.min()} to {flat.max()}")
        if any(map(np.ma.isMaskedArray, targets)):
            # Rust takes a negative target for an unknown one.
            flat[
                np.concatenate([np.ma.getmaskarray(np.asanyarray(own)) for own in targets]).ravel()
            ] = -1
        return flat


def _join(sentences: Sequence[ArrayLike]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """All sentences' words in one array, and where each sentence starts."""
    arrays = [np.asarray(sentence) for sentence in sentences]
    for number, array in enumerate(arrays):
        if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
            raise InputError(
                f"sentences[{number}] must be a list of row numbers, "
                f"not {array.dtype} of shape {array.shape}"
            )
    words = np.concatenate([np.empty(0), *arrays], dtype=np.int64, casting="unsafe")
    return words, np.cumsum([0, *map(len, arrays)])
