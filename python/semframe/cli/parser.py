"""Training and exporting the all-frames parser."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from semframe import files
from semframe.cli import inputs, options, training
from semframe.cli.options import option
from semframe.defaults import BUILT_IN
from semframe.errors import InputError

logger = logging.getLogger(__name__)


def train_parser(
    output: training.Output,
    data: training.Data = None,
    start: Annotated[
        str,
        option(
            "A parser to go on from (small, base or a path), or a BERT, RoBERTa or XLM-RoBERTa "
            "encoder (its name on the Hugging Face hub, or a folder).",
            "NAME",
        ),
    ] = "small",
    dev: Annotated[
        Path | None,
        option("JSON Lines to choose the best weights on.  [default: a part of DATA]", "FILE"),
    ] = None,
    exemplars: Annotated[bool, option("Learn from FrameNet's exemplars too.")] = True,
    teacher: Annotated[
        str | None, option("A larger parser, trained on the same data, to learn from.", "MODEL")
    ] = None,
    corpus: Annotated[list[Path] | None, option("Text for the teacher to label.", "FILE")] = None,
    lessons: Annotated[float, option("The teacher's sentences for each annotated one.", "X")] = 2,
    epochs: Annotated[
        int | None, option("Passes over the data.  [default: 4, or more for small data]", "N")
    ] = None,
    repeats: Annotated[
        int, option("How often an epoch has each fully annotated sentence, among exemplars.", "N")
    ] = 4,
    sample: Annotated[
        int | None, option("Exemplars that are drawn for each epoch.  [default: all]", "N")
    ] = None,
    batch_size: Annotated[int, option("Sentences in a step.", "N")] = 32,
    rate: Annotated[
        float | None, option("The encoder's learning rate.  [default: 2e-4, adapters 1e-3]", "X")
    ] = None,
    head_rate: Annotated[float, option("The learning rate of the heads.", "X")] = 1e-3,
    rank: Annotated[
        int | None,
        option(
            "Of the adapters; 0 trains all layers.  [default: 0 for small encoders, or 32]", "N"
        ),
    ] = None,
    frozen: Annotated[int, option("Leave the encoder's lowest N layers as they are.", "N")] = 0,
    width: Annotated[int, option("Of the layers that find elements.", "N")] = 192,
    layers: Annotated[int, option("How many layers find elements.", "N")] = 2,
    dropout: Annotated[float, option("The share of units left out of each step.", "X")] = 0.1,
    masking: Annotated[float, option("The share of subwords that is hidden.", "X")] = 0.08,
    language: options.Language = "en",
    seed: options.Seed = 0,
    encoding: options.Encoding = None,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
) -> None:
    """Train the all-frames parser, on a GPU if there is one.

    It needs PyTorch: pip install "semframe[train]". An interrupted run resumes when the same
    command is given again.

    \b
    Example:
      semframe train parser sentences.jsonl -o own.model
      semframe train parser -o large.model --start FacebookAI/roberta-base
    """
    from semframe.formats.framenet.locate import load_framenet
    from semframe.formats.framenet.splits import part_of
    from semframe.formats.text import numbered_lines
    from semframe.loading import is_model, load_parser
    from semframe.parser import ParserRecipe, train_parser

    recipe = ParserRecipe(
        epochs=epochs,
        repeats=repeats,
        sample=sample,
        frozen=frozen,
        batch=batch_size,
        rate=rate,
        head_rate=head_rate,
        rank=rank,
        width=width,
        layers=layers,
        dropout=dropout,
        masking=masking,
        lessons=lessons,
        seed=seed,
    )
    if corpus and not teacher:
        raise InputError("--corpus is for a --teacher to label")
    shape = (rank, frozen, width, layers)
    if is_model(start) and shape != (None, 0, ParserRecipe.width, ParserRecipe.layers):
        logger.warning(f"--rank, --frozen, --width and --layers are ignored: {start} has its own.")
    releases, own = inputs.releases_and_files(data)
    models = [Path(name) for name in (start, teacher) if name]
    training.check_output(
        output, [*own, *filter(Path.is_file, releases), dev, *models, *(corpus or ())]
    )
    sentences = inputs.sentences(own, encoding)
    held_out = inputs.sentences([dev], encoding) if dev else None
    release = None
    if releases or not data:
        release = load_framenet(next(iter(releases), framenet), offline=offline)
        sentences += part_of(release, "train") + (
            part_of(release, "exemplars") if exemplars else []
        )
        held_out = held_out if dev else part_of(release, "dev") or None
    texts = (file for path in corpus or () for file in files.files_in(path))
    checkpoint = output.with_name(output.name + ".checkpoint")
    train_parser(
        sentences,
        start=load_parser(start, offline=offline) if is_model(start) else start,
        dev=held_out,
        framenet=release,
        recipe=recipe,
        language=language,
        teacher=load_parser(teacher, offline=offline) if teacher else None,
        unlabelled=(line for file in texts for _, line in numbered_lines(file, encoding)),
        checkpoint=checkpoint,
        offline=offline,
        threads=threads,
    ).save(output)
    checkpoint.unlink(missing_ok=True)
    logger.info(f"Saved in {output}")


def export_model(
    output: Annotated[Path, option("A new folder.", "FOLDER", "-o", "--output")],
    model: Annotated[
        str,
        Argument(metavar="[small|base|PATH]", help="A built-in parser, or one that you trained."),
    ] = BUILT_IN[0],
    offline: options.Offline = False,
) -> None:
    """Put a parser and its encoder in one folder, for machines with no network.

    \b
    Example:
      semframe export-model small -o small-parser
      semframe parse --model small-parser --text "She bought a bike."
    """
    from semframe.loading import load_parser

    load_parser(model, offline=offline).export(output)
    logger.info(f"Saved in {output}")
