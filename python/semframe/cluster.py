"""Running work on a Dask cluster, whose machines see the same files under the same paths."""

from __future__ import annotations

import logging
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module, metadata
from typing import Any, Protocol, TypeVar

from semframe import parallel, progress
from semframe.errors import InputError

logger = logging.getLogger(__name__)

Job = TypeVar("Job")
Result = TypeVar("Result")
_Notices = list[tuple[int, str]]

_CONNECT_SECONDS = 5
# How long to wait for a result before asking whether any worker is left.
_PATIENCE_SECONDS = 2
_JOBS_PER_THREAD = 3
_SAME_INSTALL = "install the same semframe on the scheduler and on each worker"


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connects to the scheduler that `dask scheduler` started, such as "tcp://10.0.0.5:8786"."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("a cluster needs Dask: pip install 'semframe[dask]'") from None
    try:
        # This also refuses an empty address, for which Dask would start a cluster of its own.
        distributed.comm.get_address_host_port(address)
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address!r}; give the address that `dask scheduler` "
            "prints, such as tcp://10.0.0.5:8786"
        ) from error
    try:
        yield Cluster(client, address)
    finally:
        with suppress(OSError):
            client.close(timeout=0.5)


class Runner(Protocol):
    def __call__(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], description: str | None
    ) -> list[Result]: ...


@contextmanager
def runner(scheduler: str | None, threads: int | None) -> Iterator[Runner]:
    """Yields `parallel.run_all` for this machine, or with a scheduler its like for the cluster."""
    if scheduler is None:
        yield partial(parallel.run_all, threads=parallel.thread_count(threads))
        return
    with connect(scheduler) as cluster:

        def run_all(
            work: Callable[[Job], Result], jobs: Sequence[Job], description: str | None
        ) -> list[Result]:
            # With all jobs under way at once, a long one holds up no other.
            return progress.collect(cluster.map(work, jobs, len(jobs)), description, len(jobs))

        yield run_all


class Cluster:
    """Each job has one of a worker's threads to itself, so it should not start more."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._told = set[str]()

    def threads(self) -> int:
        """How many jobs can run at once just now. Workers may come and go."""
        with self._explaining():
            return sum(self._client.nthreads().values())

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int = _JOBS_PER_THREAD
    ) -> Iterator[Result]:
        """`work`'s results in the order of `jobs`, of which `ahead` for each thread are under way.

        `work` travels once, so it may hold large arrays. It is run again for a job whose worker
        dies, and must be safe to repeat. Its errors are raised here, and its notices logged here.
        """
        with self._explaining(), warnings.catch_warnings():
            # Dask would have us scatter large data, which is then lost with its worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = self._client.submit(_unpack, _version(), pickle.dumps(work), pure=False)
        running, room = deque[Any](), 0
        for job in jobs:
            with self._explaining():
                running.append(self._client.submit(_run, shared, _Opaque(job), pure=False))
            if len(running) >= room:
                room = ahead * max(self.threads(), 1)
            while len(running) >= room:
                yield self._result(running.popleft())
        while running:
            yield self._result(running.popleft())

    def _result(self, future: Any) -> Any:
        while True:
            with self._explaining(), suppress(TimeoutError):
                result, notices = future.result(_PATIENCE_SECONDS)
                break
            if not self.threads():
                self._tell(logging.WARNING, f"Waiting for a worker: dask worker {self._address}")
        for level, message in notices:
            self._tell(level, message)
        if isinstance(result, _Failure):
            raise result.error
        return result

    def _tell(self, level: int, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            logger.log(level, message)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except import_module("distributed").KilledWorker as error:
            raise InputError(
                "several workers died on the same job; give each more memory with --memory-limit"
            ) from error
        except (ImportError, AttributeError, RuntimeError, CancelledError, OSError) as error:
            if self._client.status != "running" or isinstance(error, CancelledError | OSError):
                raise InputError(f"lost the scheduler at {self._address}") from error
            if "semframe" in str(error) or "deserialization" in str(error):
                raise InputError(f"the cluster cannot run semframe; {_SAME_INSTALL}") from error
            raise


class _Opaque:
    """Keeps Dask from searching a job's tuples and lists for tasks of its own."""

    def __init__(self, job: object) -> None:
        self.job = job


class _Failure:
    """An error that the user can mend. Returned, lest it be taken for a fault of the cluster."""

    def __init__(self, error: Exception) -> None:
        self.error = error


_notices = ContextVar[_Notices]("notices")


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _notices.get([]).append((record.levelno, record.getMessage()))


_COLLECTOR = _Collector()


@cache
def _version() -> str:
    return metadata.version("semframe")


def _unpack(version: str, work: bytes) -> tuple[str, Any]:
    return version, pickle.loads(work) if version == _version() else None


def _run(shared: tuple[str, Any], opaque: _Opaque) -> tuple[Any, _Notices]:
    version, work = shared
    if work is None or version != _version():
        return _Failure(InputError(f"a worker lacks semframe {version}; {_SAME_INSTALL}")), []
    notices = _Notices()
    _notices.set(notices)
    logging.getLogger("semframe").addHandler(_COLLECTOR)
    try:
        return work(opaque.job), notices
    except (InputError, OSError, MemoryError) as error:
        return _Failure(error), notices
