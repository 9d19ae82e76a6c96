"""What the `train` commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from semframe import files
from semframe.cli.options import option

Data = Annotated[
    list[Path] | None, Argument(help="JSON Lines, or a FrameNet release.  [default: FrameNet]")
]
Output = Annotated[Path, option("Where to save the model.", "MODEL", "-o", "--output")]


def check_output(output: Path, inputs: list[Path | None]) -> None:
    files.check_output(output, inputs)
    files.check_replaceable(output, "a model", rb'.{4}\0{4}\{"')
