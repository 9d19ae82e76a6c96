import logging
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from semframe import files, progress
from semframe.annotation import Sentence
from semframe.cli import options
from semframe.cli.options import option
from semframe.errors import InputError

logger = logging.getLogger(__name__)

OutputFormat = StrEnum("OutputFormat", "text jsonl csv html conllu")
InputFormat = StrEnum("InputFormat", "text jsonl csv concordance senseval task15 conllu")
Given = StrEnum("Given", "targets frames")

_ERRORS_SHOWN = 100


def parse(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="Text, JSON Lines or CSV.  [default: standard input]"),
    ] = None,
    text: Annotated[str | None, option("Label this, and no file.", "TEXT", "--text")] = None,
    model: Annotated[
        str, option("A built-in parser, or a model from `semframe train`.", "small|base|PATH")
    ] = "small",
    format: Annotated[
        OutputFormat | None, option("[default: by the output's extension, or text]")
    ] = None,
    output: Annotated[Path | None, option("Write to this file.", "PATH", "-o", "--output")] = None,
    given: Annotated[
        Given | None, option("Keep these parts of JSON Lines, and predict the rest.")
    ] = None,
    column: Annotated[
        str | None, option("The column or key with the text.  [default: text]", "NAME")
    ] = None,
    id_column: Annotated[
        str | None, option("The column or key with ids.  [default: id]", "NAME")
    ] = None,
    uncertain_first: Annotated[
        bool, option("List the least certain records first.", None, "--uncertain-first")
    ] = False,
    input_format: Annotated[
        InputFormat | None, option("[default: by the extension or the first lines]")
    ] = None,
    encoding: options.Encoding = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
) -> None:
    """Find the frames in text.

    Each line of a text file is one record, and may hold several sentences. A faulty record is
    reported and skipped, and the exit status is then 1.

    \b
    Example:
      semframe parse --text "She sold her old bike to a neighbour."
      semframe parse news.csv --column body --model frames.model -o news.html
      semframe parse answer.tsv --model verbs.model --uncertain-first
    """
    from semframe import load_model
    from semframe.display import outputs
    from semframe.formats.records import RecordReader
    from semframe.labelling import inputs

    if text is not None and paths:
        raise InputError("give either --text or files, not both")
    sources = [file for path in paths or [files.STDIN] for file in files.files_in(path)]
    output = None if output == files.STDIN else output
    if output:
        files.check_output(output, [*sources, *filter(Path.exists, [Path(model)])])
    name = format.value if format else outputs.format_of(output)
    loaded, faults = load_model(model), 0
    loaded.threads = threads

    def report(error: InputError) -> None:
        nonlocal faults
        faults += 1
        if faults <= _ERRORS_SHOWN:
            logger.error(f"error: {error}")

    sentences: Iterable[Sentence]
    if text is None:
        reader = RecordReader(column, id_column, given and given.value, on_error=report)
        sentences = inputs.parse_files(
            loaded, sources, reader, input_format and input_format.value, encoding
        )
    else:
        sentences = [loaded.parse(text, given=given and given.value)]
    if uncertain_first:
        sentences = inputs.least_certain_first(sentences)

    is_awaited = output is None and any(map(inputs.is_live, sources))
    with (
        files.writing_text(output, for_spreadsheet=name == "csv") as file,
        progress.task("Records parsed" if output else None, None) as advance,
    ):
        count = 0

        def counted() -> Iterator[Sentence]:
            nonlocal count
            for count, sentence in enumerate(sentences, 1):
                yield sentence
                advance(count)
                if is_awaited:
                    file.flush()

        outputs.write(counted(), name, file, loaded.tokenizer, loaded.language)
        if faults and not count:
            raise InputError("no record could be read")
    if faults:
        logger.error(f"error: {faults:,} faulty record(s) were skipped; the rest are done")
        raise typer.Exit(1)
