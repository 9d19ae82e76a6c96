"""From the files that a user names to parts for a model to label."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from semframe import files
from semframe.annotation import Sentence
from semframe.errors import InputError
from semframe.formats.records import RecordReader, open_records
from semframe.formats.spreadsheet import meta_names
from semframe.formats.text import Line
from semframe.formats.verbs import concordance, data
from semframe.formats.verbs.columns import Choice
from semframe.labelling.batches import MOST_CHARACTERS, full_batches, live_batches
from semframe.labelling.parts import Part

logger = logging.getLogger(__name__)

# A parser is slow enough for smaller parts, which spread more evenly and lose less at a stop.
_PARSER_CHARACTERS = 50_000


def is_live(path: Path) -> bool:
    """Whether more of it may come only after a wait, as from a pipe or a keyboard."""
    return path == files.STDIN or not path.is_file()


def read_parts(
    paths: list[Path],
    reader: RecordReader,
    format: str | None,
    encoding: str | None,
    *,
    kind: str,
    is_awaited: bool,
    columns: Choice | None = None,
) -> Iterator[Part]:
    """The files' records in order.

    Args:
        format: "text", "jsonl", "csv" or a verb format. By default each file tells.
        kind: That of the model.
        is_awaited: No record from a pipe or keyboard is to wait for a later one.
        columns: Those of a concordance, which the files then are.
    """
    format = format or ("concordance" if columns else None)
    before, size = 0, MOST_CHARACTERS if kind in ("frames", "verbs") else _PARSER_CHARACTERS
    for path in paths:
        own, lines = open_records(path, format, encoding)
        if not (format or reader.column) and own != "jsonl" and kind == "verbs":
            own, lines = _as_verb_format(path, own, lines)
        records: Iterable[Sentence]
        if own in ("text", "jsonl", "csv"):
            prefix = f"{files.name_of(path)}:" if len(paths) > 1 else ""
            records, given = replace(reader, id_prefix=prefix).read(path, own, lines), reader.given
        elif reader.column or reader.id_column:
            raise InputError(f"{files.name_of(path)} is a concordance: use --columns")
        else:
            records = data.read_sentences(
                path, own, lines, on_error=reader.on_error, columns=columns
            )
            records = _keeping_tags(records) if own == "concordance" else records
            given = "targets"
        is_eager = is_awaited and is_live(path)
        for batch in live_batches(records) if is_eager else full_batches(records, size):
            yield Part(batch, given, before)
            before += len(batch)


def _keeping_tags(lines: list[Sentence]) -> list[Sentence]:
    """Predictions take the place of a concordance's tags, so these go among its other columns."""
    tags = [frame.name or "" for line in lines for frame in line.frames or ()]
    if not any(tags):
        return lines
    return [
        replace(line, meta={"pattern": tag, **(line.meta or {})})
        for line, tag in zip(lines, tags, strict=True)
    ]


def with_meta_names(parts: Iterator[Part]) -> tuple[list[str], Iterator[Part]]:
    """A table's header comes before its rows, so the first part decides which columns it has."""
    first = list(islice(parts, 1))
    names = meta_names(record for part in first for record in part.records)

    def checked() -> Iterator[Part]:
        for part in chain(first, parts):
            yield part
            if late := [own for own in meta_names(part.records) if own not in names]:
                logger.warning(
                    f"The first records lack {late[0]!r}, so the CSV has no column for it or for "
                    "other such keys. JSON Lines output keeps them all."
                )
                yield from parts

    return names, checked()


def _as_verb_format(
    path: Path, otherwise: str, lines: Iterator[Line]
) -> tuple[str, Iterator[Line]]:
    """To a model of verbs, lines that mark their verb are more than text."""
    head = list(islice(lines, 1))
    # Text that is being typed must not wait for more lines.
    if not is_live(path) or concordance.is_one(path, head):
        head += islice(lines, data.SNIFFED_LINES)
    format = data.format_of(path, head)
    if format in ("key", "clust") or (
        format == "concordance" and not concordance.is_one(path, head)
    ):
        format = otherwise
    return format, chain(head, lines)


def least_certain_first(sentences: Iterable[Sentence]) -> list[Sentence]:
    """By each record's lowest score. Those without any come last."""

    def certainty(sentence: Sentence) -> float:
        return min((own.score for own in sentence.frames or () if own.score is not None), default=2)

    return sorted(sentences, key=certainty)
