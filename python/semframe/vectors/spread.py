"""A corpus that a cluster reads and counts.

Each job is read twice: once for its vocabulary, and once more to count the words that were chosen
from all vocabularies. A job keeps and writes nothing, so one whose worker dies is just run again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from semframe import _native, files, progress
from semframe.cluster import Cluster
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.kernels import Corpus, Tokenizer, checks
from semframe.kernels.corpus import Report, Shape
from semframe.kernels.on_disk import Flat, OnDisk
from semframe.kernels.resources import LEAST_MEMORY, Resources, Size, machine_memory, parse_size
from semframe.vectors.parts import Piece, cut

Result = TypeVar("Result")

# Small jobs share out evenly and cost little when lost. Large ones leave less to add up.
_JOBS_PER_THREAD = 3
_LEAST_JOB, _MOST_JOB = 1 << 20, 1 << 28


@dataclass(frozen=True)
class _Worker:
    """What runs on the cluster."""

    tokenizer: Tokenizer
    encoding: str | None
    memory: int | None

    def survey(self, job: list[Piece]) -> tuple[str, NDArray[np.int64], list[Report]]:
        """The job's words, their frequencies, and a report for each piece."""
        corpus = self._read([Piece(own.source, own.file_size, own.parts[-1:]) for own in job])
        words = OnDisk(corpus.words(checks.LARGEST))[:].tobytes().decode()
        return words, OnDisk(corpus.frequencies())[:], corpus.reports()

    def count(
        self, shape: Shape, window: int, words: bytes, job: list[Piece]
    ) -> NDArray[np.uint32]:
        corpus, resources = self._read(job), self._resources()
        places = corpus.positions(words, resources)
        return OnDisk(corpus.count_part(shape, places, window, resources))[:]

    def _read(self, job: list[Piece]) -> _native.Corpus:
        for piece in job:
            path = piece.parts[0].path
            if not path.is_file() or path.stat().st_size != piece.file_size:
                raise InputError(
                    f"a worker does not find {path} as it was here; all machines must see the "
                    "same, unchanging file under that path"
                )
        parts = [part for piece in job for part in piece.parts]
        return _native.Corpus(parts, self.encoding, self.tokenizer, self._resources(), None)

    def _resources(self) -> Resources:
        worker = import_module("distributed").get_worker()
        share = (worker.memory_manager.memory_limit or machine_memory()) // worker.state.nthreads
        return Resources.within(max(min(share // 2, self.memory or share), LEAST_MEMORY), 1)


class SpreadCorpus(Corpus):
    """Only its vocabulary is here. It counts with that `window` at most."""

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        cluster: Cluster,
        window: int,
        *,
        memory: Size | None,
        **options: Any,
    ) -> None:
        self._cluster, self._window = cluster, window
        self._memory = None if memory is None else parse_size(memory)
        super().__init__(paths, memory=memory, **options)

    def _read(self, sources: list[Path]) -> tuple[_native.Corpus, list[Report]]:
        total = files.total_size(sources)
        if total is None:
            raise InputError("a cluster cannot read a pipe; save the text where its workers see it")
        even = total // (_JOBS_PER_THREAD * max(self._cluster.threads(), 1))
        # A job's counts arrive in one piece, of about a third of its text times the window.
        size = max(min(even, self.resources.memory // 2 // self._window, _MOST_JOB), _LEAST_JOB)
        self._jobs = cut(sources, size, self._window, self.tokenizer, self.encoding)
        self._worker = _Worker(self.tokenizer, self.encoding, self._memory)
        reports = [(0, 0, False)] * len(sources)

        def vocabularies() -> Iterator[tuple[str, NDArray[np.int64]]]:
            for job, (words, frequencies, own) in zip(self._jobs, surveys, strict=True):
                for piece, (length, invalid, has_words) in zip(job, own, strict=True):
                    old = reports[piece.source]
                    reports[piece.source] = old[0] + length, old[1] + invalid, old[2] or has_words
                yield words, checks.packed(frequencies, np.int64)

        with progress.task("Reading", len(self._jobs)) as report:
            surveys = _reported(self._cluster.map(self._worker.survey, self._jobs), report)
            return _native.Corpus.join(vocabularies(), self.resources), reports

    def count(self, shape: Shape, window: int, words: Flat | None = None) -> tuple[Flat, ...]:
        checks.whole("window", window, most=self._window)
        chosen = self.stored_words(max(shape.targets, shape.contexts)) if words is None else words
        work = partial(self._worker.count, shape, window, chosen[:].tobytes())
        with progress.task("Counting", len(self._jobs)) as report:
            counts = _reported(self._cluster.map(work, self._jobs, ahead=2), report)
            # An array may lie at any offset of the message that brought it.
            aligned = (checks.packed(own, np.uint32) for own in counts)
            parts = _native.Corpus.add_up(aligned, shape, self.resources)
        self._check_unchanged()
        return tuple(map(OnDisk, parts))


def _reported(results: Iterator[Result], report: progress.Report) -> Iterator[Result]:
    for done, result in enumerate(results, 1):
        report(done)
        yield result
