"""Commands about FrameNet itself."""

from typing import Annotated

from typer import Argument

from semframe import files
from semframe.cli import options
from semframe.cli.options import option
from semframe.errors import InputError, unknown


def show_frame(
    name: Annotated[str, Argument(metavar="FRAME", help="A frame's name, in any case.")],
    as_json: options.Json = False,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
) -> None:
    """Show a FrameNet frame's definition, elements and lexical units.

    \b
    Example:
      semframe show-frame Commerce_buy
    """
    from semframe.display.scores import print_definition
    from semframe.formats.framenet import load_framenet

    frames = load_framenet(framenet, offline=offline).frames
    frame = {own.lower(): frames[own] for own in frames}.get(name.lower().replace(" ", "_"))
    if frame is None and (evoked := [own for own in frames if name in frames[own].units]):
        raise InputError(f"{name} is a lexical unit; its frames are {', '.join(evoked)}")
    if frame is None:
        raise unknown("frame", name, frames)
    if not as_json:
        print_definition(frame)
        return
    elements = [
        {"name": own, "type": kind, "description": text}
        for own, (kind, text) in frame.elements.items()
    ]
    options.print_json({**frame._asdict(), "elements": elements, "units": sorted(frame.units)})


def export_framenet(
    split: Annotated[
        str, option("train, dev, test, exemplars or full-text.", "NAME")
    ] = "full-text",
    output: options.Output = None,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
) -> None:
    """Write FrameNet's annotations as JSON Lines.

    No sentence of dev or test is in train or exemplars.

    \b
    Example:
      semframe export-framenet --split test -o test.jsonl
    """
    from semframe.formats import jsonl
    from semframe.formats.framenet import load_framenet
    from semframe.formats.framenet.splits import part_of

    if output and output != files.STDIN:
        files.check_output(output, [framenet] if framenet and framenet.is_file() else [])
    sentences = part_of(load_framenet(framenet, offline=offline), split)
    with files.writing_text(output) as file:
        file.writelines(map(jsonl.to_line, sentences))


def fetch_framenet(framenet: options.FrameNetPath = None, offline: options.Offline = False) -> None:
    """Print where FrameNet is, and download it first if need be.

    The other commands do this by themselves.

    \b
    Example:
      semframe fetch-framenet
    """
    from semframe.formats.framenet import load_framenet

    print(load_framenet(framenet, offline=offline).path)
