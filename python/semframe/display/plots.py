"""What all figures share. matplotlib is slow to import, so it is loaded here on demand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from semframe import files
from semframe.errors import InputError
from semframe.files import StrPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")


def check_figure_path(path: StrPath) -> None:
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a figure's name must end in {', '.join(FORMATS)}")
    files.check_output(Path(path))


@contextmanager
def drawing(path: StrPath, width: float, height: float) -> Iterator[Figure]:
    """Yields a figure of that many inches, and saves it afterwards."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    check_figure_path(path)
    with rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    ):
        figure = Figure((width, height), dpi=150, layout="constrained")
        yield figure
        with files.replacing(path) as partial:
            figure.savefig(partial, format=Path(path).suffix[1:].lower())
