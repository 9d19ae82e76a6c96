from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument

from semframe.cli import inputs, options
from semframe.cli.options import option
from semframe.errors import InputError


class Task(StrEnum):
    frames = "frames"
    verbs = "verbs"


def score(
    gold: Annotated[Path, Argument(help="JSON Lines, or a file or folder in any verb format.")],
    predicted: Annotated[Path, Argument(help="Any system's output, likewise.")],
    task: Annotated[
        Task | None,
        option("What to score.  [default: frames for JSON Lines that are not a concordance]"),
    ] = None,
    frames: Annotated[str | None, option("Score only these frames.", "A,B")] = None,
    top: Annotated[int, option("How many confusions to list.", "N", min=0)] = 10,
    as_json: options.Json = False,
    input_format: options.VerbFormat = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    framenet: options.FrameNetPath = None,
) -> None:
    """Score any system's output: targets, frames and elements, or verbs' patterns.

    Elements that are not Core weigh a half, if FrameNet is on this machine to say which they are.
    Patterns get B-cubed and micro-F. What is missing from PREDICTED counts against it.
    --columns is for GOLD alone.

    \b
    Example:
      semframe score test.jsonl parsed.jsonl
      semframe score gold/task2 submission/task2
    """
    from semframe.display import scores as display
    from semframe.formats import jsonl
    from semframe.formats.framenet.locate import find_framenet
    from semframe.formats.verbs.data import open_as
    from semframe.scoring.sentences import is_concordance, score_sentences

    truth = None
    if frames is not None and task == Task.verbs:
        raise InputError("--frames is for scoring frames, and not verbs")
    task = task if frames is None else Task.frames
    # A pipe can be read only once, so it is taken for frames only on request.
    if gold.is_file() if task is None else task == Task.frames and not gold.is_dir():
        format, lines = open_as(gold, "jsonl" if task else input_format, encoding)
        truth = list(jsonl.read(gold, lines)) if format == "jsonl" else None
    if truth is None and task == Task.frames:
        raise InputError(f"{gold} is not a file of JSON Lines")
    if truth is None or (task is None and is_concordance(truth)):
        from semframe.scoring.patterns import score_patterns  # It needs numpy.

        found = score_patterns(
            gold=inputs.verb_data(gold, input_format, encoding, columns),
            predicted=inputs.verb_data(predicted, input_format, encoding, None),
        )
        if as_json:
            options.print_json(found.to_json())
        else:
            display.print_pattern_scores(found)
        return
    release = find_framenet(framenet)
    scores = score_sentences(
        gold=truth,
        predicted=jsonl.read(predicted, open_as(predicted, "jsonl", encoding)[1]),
        lexicon=release.frames if release else None,
        frames=None if frames is None else options.comma_separated(frames),
    )
    if as_json:
        options.print_json(scores.to_json(top))
    else:
        display.print_sentence_scores(scores, top)
