"""The list of commands, and what becomes of their notices and errors."""

import gc
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NoReturn

import typer

import semframe
from semframe import progress
from semframe.cli import (
    clustering,
    framenet,
    frames,
    looking,
    parse,
    parser,
    score,
    train,
    vectors,
    verbs,
)
from semframe.errors import InputError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(train.app, name="train")
for command in (
    *(vectors.count_vectors, vectors.predict_vectors, vectors.export_vectors),
    *(looking.similar, looking.score_vectors),
    *(frames.run_frames, verbs.run_verbs, clustering.cluster),
    *(parse.parse, parser.export_model, score.score),
    *(framenet.show_frame, framenet.export_framenet, framenet.fetch_framenet),
):
    # Without this, the list of commands would cut each summary off at the end of its line.
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"semframe {semframe.__version__}")
        raise typer.Exit


@app.callback()
def _semframe(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Learn and find semantic frames in text.

    \b
    Example:
      semframe count-vectors wiki.txt
      semframe run-frames --repr ppmi
    """


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar puts its own stream there.
        print(record.getMessage(), file=sys.stderr)


def run() -> None:
    # OpenBLAS's idle threads would otherwise spin on the cores that the kernels need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # Sentences are many small objects without cycles, which the collector would keep rescanning.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # Dask logs tracebacks for faults that it overcomes, or that reach us as errors anyway.
    logging.getLogger().addHandler(logging.NullHandler())
    logger = logging.getLogger("semframe")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Notices()]
    try:
        with progress.showing(), _flushing_output():
            app(prog_name="semframe")
    except BrokenPipeError:
        sys.exit(1)
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(
            f"{error.filename}: {error.strerror}"
            if error.filename
            else error.strerror or str(error)
        )
    except MemoryError:
        _fail("out of memory")


@contextmanager
def _flushing_output() -> Iterator[None]:
    """Left to Python's exit, a closed pipe or a full disk would be reported with a traceback."""
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise


def _fail(message: str) -> NoReturn:
    sys.exit("error: " + " ".join(message.splitlines()))
