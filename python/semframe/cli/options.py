"""Options that several commands share, so that each has one name and one meaning."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from semframe.errors import InputError


class Split(StrEnum):
    words = "words"
    whitespace = "whitespace"


class Model(StrEnum):
    skipgram = "skipgram"
    cbow = "cbow"


def option(help: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, **more)


Corpora = Annotated[
    list[Path],
    Argument(
        metavar="CORPUS...",
        help="Text files (plain, gzip, bzip2, xz, zstd or zip), folders, or - for standard input.",
        readable=False,
    ),
]
Window = Annotated[int, option("Tokens of context on each side.", "N")]
MinCount = Annotated[int, option("Leave out words that occur less often.", "N")]
TokenizerName = Annotated[
    Split,
    option("Split as FrameNet does (do n't, Mary 's, punctuation apart), or only at white space."),
]
KeepCase = Annotated[bool, option("Do not lower-case the text.", None, "--keep-case")]
Encoding = Annotated[
    str | None,
    option("The text's encoding, if it is not UTF-8 and has no byte-order mark.", "NAME"),
]
Threads = Annotated[int | None, option("Threads to use.  [default: all cores]", "N")]
Scheduler = Annotated[
    str | None, option("Spread the work over the Dask cluster with this scheduler.", "ADDRESS")
]
Seeds = Annotated[int, option("How many times to split the data and train.", "N")]
Seed = Annotated[int, option("The first random seed.", "N")]
Json = Annotated[bool, option("Print one JSON object. Any scores are from 0 to 1.", None, "--json")]
Output = Annotated[
    Path | None, option("Write to this file.  [default: standard output]", "PATH", "-o", "--output")
]
Figure = Annotated[Path | None, option("Save a figure, as .png, .svg or .pdf.", "PATH")]
VectorsPath = Annotated[
    Path | None,
    option(
        "GloVe, word2vec or fastText vectors, or semframe's own vectors or counts.  "
        "[default: those saved in vectors/]",
        "PATH",
    ),
]
VectorCorpus = Annotated[list[Path] | None, option("Make the vectors from this text.", "FILE")]
VERB_DATA = "Files or folders: concordances, CSV, Senseval, Task 15, CoNLL-U or JSON Lines."
VerbData = Annotated[list[Path] | None, Argument(help=f"{VERB_DATA}  [default: FrameNet's verbs]")]
Keys = Annotated[list[Path] | None, option("A Senseval key with the lines' answers.", "FILE")]
VerbFormat = Annotated[
    str | None,
    option(
        "The input's format: concordance, senseval, key, task15, clust, conllu or jsonl.  "
        "[default: by extension or first lines]",
        "NAME",
    ),
]
Columns = Annotated[
    str | None,
    option(
        "A concordance's columns by name or number, as in left=2,verb=3,right=4,pattern=Sense.",
        "ROLE=COLUMN,...",
    ),
]
Weighting = Annotated[str, option("How counts become vectors: ppmi, log or linear.", "NAME")]
Limit = Annotated[int | None, option("Use only this many words, the most frequent.", "N")]
Language = Annotated[str, option("The text's language, such as en or de.", "CODE")]
EncoderOf = Annotated[
    str, option("best: the parser whose encoder gives further input.", "small|base|PATH|none")
]
Encoder = Annotated[
    Path | None,
    option("The folder of the model's pretrained encoder.  [default: download it]", "FOLDER"),
]
Offline = Annotated[bool, option("Never download; say what is missing.", None, "--offline")]
FrameNetPath = Annotated[
    Path | None,
    option(
        "FrameNet 1.5 or 1.7, as a folder or NLTK's zip.  [default: $SEMFRAME_FRAMENET, "
        "NLTK's copy, or a download]",
        "PATH",
        readable=False,
    ),
]


def comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def roles(columns: str | None) -> dict[str, str]:
    pairs = [part.partition("=") for part in comma_separated(columns or "")]
    if not all(column.strip() for _, _, column in pairs):
        raise InputError(f"--columns takes pairs such as left=2,verb=3,right=4, not {columns!r}")
    return {role.strip().lower(): column.strip() for role, _, column in pairs}


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))
