"""Writing labelled records in any of the output formats, as they come."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from semframe.annotation import Sentence
from semframe.errors import InputError
from semframe.formats import conllu, jsonl, spreadsheet
from semframe.kernels import Tokenizer
from semframe.labelling.tokens import first_tokens

_BY_SUFFIX = {
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".conllu": "conllu",
}


def format_of(path: Path | None) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix not in ("", ".txt", *_BY_SUFFIX):
        raise InputError(
            f"{path}: name a .txt, .jsonl, .csv, .html or .conllu file, or pass --format"
        )
    return _BY_SUFFIX.get(suffix, "text")


def write(
    sentences: Iterable[Sentence],
    format: str,
    file: TextIO,
    tokenizer: Tokenizer,
    language: str,
    meta: Sequence[str] = (),
) -> None:
    """`tokenizer` and `language` are for CoNLL-U, and `meta` names CSV's further columns."""
    if format == "jsonl":
        file.writelines(map(jsonl.to_line, sentences))
    elif format == "csv":
        spreadsheet.write_elements(sentences, file, meta)
    elif format == "html":
        from semframe.display.page import page

        file.writelines(page(sentences))
    elif format == "conllu":
        for number, record in enumerate(sentences, 1):
            spans = tokenizer.words_and_spans(record.text)[1]
            starts = [*first_tokens(record.text, spans, language), len(spans)]
            name = "_".join(str(number if record.id is None else record.id).split())
            file.writelines(conllu.blocks(record, name, spans, starts))
    else:
        from semframe.display.annotated import render

        colour = file.isatty() and not os.environ.get("NO_COLOR")
        file.writelines(render(sentence, colour=colour) for sentence in sentences)
