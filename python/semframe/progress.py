"""Progress bars, and stopping work that is no longer wanted.

The library is silent until `showing` is entered, as the command line does. Notices go to the
`semframe` logger.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

Report = Callable[[int], None]
Result = TypeVar("Result")

_is_shown = ContextVar("is_shown", default=False)
# Only the main thread hears Ctrl-C. Work on another one ends when any of these is set.
stop_signs = ContextVar[tuple[Event, ...]]("stop_signs", default=())


def check() -> None:
    """Raises in a thread whose caller has given up. Running kernels call it every 50 ms."""
    if any(map(Event.is_set, stop_signs.get())):
        raise KeyboardInterrupt


@contextmanager
def showing() -> Iterator[None]:
    """Draws bars for the work done inside, if standard error is a terminal."""
    token = _is_shown.set(sys.stderr.isatty())
    try:
        yield
    finally:
        _is_shown.reset(token)


@contextmanager
def task(description: str | None, total: int | None) -> Iterator[Report]:
    """Yields a function to call with the amount done so far. A task inside it gets no bar."""
    if description is None or not _is_shown.get():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress, TextColumn, TimeElapsedColumn

    count = TextColumn("{task.completed:,.0f}" if total is None else "")
    columns = (*Progress.get_default_columns(), count, TimeElapsedColumn())
    token = _is_shown.set(False)
    try:
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:
            bar = bars.add_task(description, total=total)
            yield lambda done: bars.update(bar, completed=done)
    finally:
        _is_shown.reset(token)


def collect(results: Iterable[Result], description: str | None, total: int) -> list[Result]:
    """`list(results)`, under a progress bar."""
    collected = []
    with task(description, total) as report:
        for result in results:
            collected.append(result)
            report(len(collected))
    return collected
