"""Labelling an input part by part, with the same function on this machine and on a cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from semframe import cluster
from semframe.annotation import Sentence
from semframe.labelling.model import Model

Result = TypeVar("Result")
# Takes a part's labelled records, and how many records came before them.
Finish = Callable[[list[Sentence], int], Result]


@dataclass(frozen=True)
class Part:
    """Records that are labelled as one batch. `before` counts those of the earlier parts."""

    records: list[Sentence]
    given: str | None
    before: int


def label(model: Model, finish: Finish[Result], part: Part) -> tuple[int, Result]:
    """How many records are done with this part, and what `finish` makes of it."""
    labelled = model.parse_batch(part.records, part.given)
    return part.before + len(labelled), finish(labelled, part.before)


def label_all(
    parts: Iterable[Part],
    finish: Finish[Result],
    model: Model,
    reopen: Callable[[], Model],
    scheduler: str | None,
) -> Iterator[tuple[int, Result]]:
    """`label` for each part, in order. Each worker calls `reopen` once, for its own `model`."""
    if scheduler is None:
        yield from map(partial(label, model, finish), parts)
    else:
        with cluster.connect(scheduler) as connected:
            yield from connected.map(_Remote(reopen, finish), parts)


class _Remote(Generic[Result]):
    """A worker keeps this, and so the model, until the run ends. The model never travels."""

    def __init__(self, reopen: Callable[[], Model], finish: Finish[Result]) -> None:
        self._reopen, self._finish = reopen, finish
        self._model: Model | None = None
        self._opening = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Remote, (self._reopen, self._finish)

    def __call__(self, part: Part) -> tuple[int, Result]:
        with self._opening:
            if self._model is None:
                self._model = self._reopen()
                self._model.threads = 1
        return label(self._model, self._finish, part)
