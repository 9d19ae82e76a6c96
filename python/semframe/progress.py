"""Progress bars. The library is silent until `showing` is entered, as the command line does.

Notices go to the `semframe` logger.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Report = Callable[[int], None]

_is_shown = ContextVar("is_shown", default=False)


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
