import logging
import sys
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

import semframe
from semframe import files, progress
from semframe.cli import options
from semframe.cli.options import option
from semframe.defaults import BUILT_IN
from semframe.errors import InputError

logger = logging.getLogger(__name__)

OutputFormat = StrEnum("OutputFormat", "text jsonl csv html conllu")
InputFormat = StrEnum("InputFormat", "text jsonl csv concordance senseval task15 conllu")
Given = StrEnum("Given", "targets frames")

_ERRORS_SHOWN = 100
_SAMPLE = "She sold her old bike to a neighbour."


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
        OutputFormat | None, option("The output's format.  [default: by its extension, or text]")
    ] = None,
    output: options.Output = None,
    given: Annotated[
        Given | None, option("Keep these parts of JSON Lines, and predict the rest.")
    ] = None,
    column: Annotated[
        str | None, option("The column or key with the text.  [default: text]", "NAME")
    ] = None,
    id_column: Annotated[
        str | None, option("The column or key with ids.  [default: id]", "NAME")
    ] = None,
    columns: options.Columns = None,
    uncertain_first: Annotated[
        bool, option("List the least certain records first.", None, "--uncertain-first")
    ] = False,
    input_format: Annotated[
        InputFormat | None,
        option("The input's format.  [default: by extension or first lines]"),
    ] = None,
    encoding: options.Encoding = None,
    encoder: options.Encoder = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Find the frames in text.

    Each line of a text file is one record, and may hold several sentences. A faulty record is
    reported and skipped, and the exit status is then 1. If a run from files to a file is
    stopped, the same command goes on where it was.

    \b
    Example:
      semframe parse --text "She sold her old bike to a neighbour."
      semframe parse news.csv --column body -o frames.csv
      semframe parse answer.tsv --model verbs.model --uncertain-first
    """
    from semframe import loading
    from semframe.cli import resuming
    from semframe.display import outputs
    from semframe.display.pieces import Layout
    from semframe.formats.records import RecordReader
    from semframe.labelling import inputs
    from semframe.labelling.parts import Finish, Result, label_all

    if text is not None and (paths or scheduler):
        raise InputError(f"give either --text or {'files' if paths else '--scheduler'}, not both")
    sources = [file for path in paths or [files.STDIN] for file in files.files_in(path)]
    output = None if output == files.STDIN else output
    if output:
        files.check_output(output, [*sources, Path(model)])
    name = format.value if format else outputs.format_of(output)
    version = loading.version_of(model)
    loaded, faults = semframe.load_model(model, encoder=encoder, offline=offline), _Faults()
    loaded.threads = threads
    reader = RecordReader(column, id_column, given and given.value, on_error=faults.report)
    # Workers have another working folder.
    address = model if model in BUILT_IN else str(Path(model).absolute())
    label = partial(
        label_all,
        model=loaded,
        reopen=partial(loading.reopen, address, encoder and encoder.absolute(), offline, version),
        scheduler=scheduler,
    )

    # Taken before anything is read, so that a change in between cannot be resumed from.
    stamp = None if uncertain_first else files.fingerprint(sources)
    parts = inputs.read_parts(
        sources,
        reader,
        input_format and input_format.value,
        encoding,
        kind=loaded.KIND,
        is_awaited=not (output or scheduler),
        columns=options.roles(columns),
    )
    meta, parts = inputs.with_meta_names(parts) if name == "csv" and text is None else ([], parts)
    is_terminal = not output and sys.stdout.isatty()
    layout = Layout(name, loaded.tokenizer, loaded.language, is_terminal, meta)

    # Output to a terminal or a pipe shows its own progress, and a bar would garble it.
    is_unseen = output or uncertain_first or (sys.stdout.seekable() and not is_terminal)

    def labelled(skipped: int, finish: Finish[Result]) -> Iterator[tuple[int, Result]]:
        with progress.task("Records parsed" if is_unseen else None, None) as report:
            # Skipped parts are still read, so their faulty records count.
            for done, result in label(islice(parts, skipped, None), finish):
                yield done, result
                report(done)

    def bodies(skipped: int) -> Iterator[tuple[int, str]]:
        done = 0
        if text is not None:
            yield 1, layout.body([loaded.parse(text, given=reader.given)], 0)
        elif uncertain_first:
            found = (own for _, part in labelled(0, layout.named) for own in part)
            for done, sentence in enumerate(inputs.least_certain_first(found), 1):
                yield done, layout.body([sentence], done - 1)
        else:
            for done, body in labelled(skipped, layout.body):
                yield done, body
        if faults.count and not (done or skipped):
            raise InputError("no record could be read")

    head, tail = layout.margins
    if output and name == "csv":
        head = "\ufeff" + head  # Excel takes a file for UTF-8 only if it has this mark.
    if output and stamp and not files.is_device(output):
        key = (
            (semframe.__version__, version or loaded.parse(_SAMPLE)),
            (stamp, [(str(source), str(source.resolve())) for source in sources]),
            (name, given, column, id_column, columns, input_format, encoding),
        )
        resuming.write(output, key, (head, tail), bodies)
    else:
        with files.writing_text(output) as file:
            file.write(head)
            for _, body in bodies(0):
                file.write(body)
                file.flush()
            file.write(tail)
    if faults.count:
        logger.error(f"error: {faults.count:,} faulty record(s) were skipped; the rest are done")
        raise typer.Exit(1)


class _Faults:
    count = 0

    def report(self, error: InputError) -> None:
        self.count += 1
        if self.count <= _ERRORS_SHOWN:
            logger.error(f"error: {error}")
