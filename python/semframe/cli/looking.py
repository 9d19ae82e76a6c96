"""Commands that look at vectors."""

from __future__ import annotations

import logging
import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from semframe.cli import options
from semframe.cli.options import Model, option
from semframe.defaults import COUNTS_PATH, SCORED_WORDS, predicted_path
from semframe.errors import InputError

if TYPE_CHECKING:
    from semframe import Vectors

logger = logging.getLogger(__name__)


def _load(path: Path | None, weighting: str, limit: int | None, encoding: str | None) -> Vectors:
    from semframe import load_vectors

    if path is None:
        saved = filter(Path.exists, (COUNTS_PATH, *map(predicted_path, Model)))
        path = max(saved, key=lambda own: own.stat().st_mtime, default=None)
        if path is None:
            raise InputError("name some --vectors, or run count-vectors or predict-vectors first")
        logger.info(f"Using {path}, the newest saved vectors.")
    return load_vectors(path, weighting=weighting, limit=limit, encoding=encoding)


def _queries(words: list[str]) -> list[tuple[str, list[str], list[str]]]:
    """Each query's text, the words that it adds and those that it takes away."""
    typed = " ".join(words).replace("−", "-").replace("–", "-")
    terms = (
        re.sub(r"(?<=\w) ?([-+]) ?(?=\w)", r" \1 ", typed) if re.search(r"\w\+\w", typed) else typed
    ).split()
    signs = ["+", *terms[1::2]]
    if len(terms) < 3 or len(terms) % 2 == 0 or not set(signs) <= {"+", "-"}:
        return [(word, [word], []) for word in words]
    signed = list(zip(signs, terms[::2], strict=True))
    added, taken = ([word for sign, word in signed if sign == wanted] for wanted in "+-")
    return [(" ".join(terms), added, taken)]


def similar(
    words: Annotated[
        list[str], Argument(metavar="WORD...", help="Words, or one sum such as: king - man + woman")
    ],
    vectors: options.VectorsPath = None,
    top: Annotated[int, option("How many neighbours to list.", "N")] = 10,
    weighting: options.Weighting = "ppmi",
    limit: options.Limit = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """List words' nearest neighbours by cosine, or solve an analogy.

    \b
    Example:
      semframe similar small buy
      semframe similar king - man + woman --vectors glove.txt
    """
    from semframe.display.terminal import print_table

    loaded = _load(vectors, weighting, limit, encoding)
    answers = {
        text: loaded.similar(added, minus=taken, top=top) for text, added, taken in _queries(words)
    }
    if as_json:
        results = [
            {"query": text, "similar": [{"word": word, "cosine": cosine} for word, cosine in found]}
            for text, found in answers.items()
        ]
        options.print_json({"results": results})
        return
    for text, found in answers.items():
        rows = ([rank, word, f"{cosine:.3f}"] for rank, (word, cosine) in enumerate(found, 1))
        print_table(f"Most similar to {text}", ["Rank", "Word", "Cosine"], rows, text_columns=2)


def score_vectors(
    tests: Annotated[
        list[Path],
        Argument(
            metavar="FILE...", help="Two words and a similarity a line, or an analogy's four."
        ),
    ],
    vectors: options.VectorsPath = None,
    weighting: options.Weighting = "ppmi",
    limit: options.Limit = SCORED_WORDS,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Score vectors on word similarities (Spearman) and analogies (accuracy).

    Case is ignored. Items with a word that has no vector are left out, and counted.

    \b
    Example:
      semframe score-vectors wordsim353.tsv questions-words.txt --vectors skipgram.bin
    """
    from semframe.display.terminal import print_table
    from semframe.vectors import quality

    loaded = _load(vectors, weighting, limit, encoding)
    scores = {
        str(test): quality.score_vectors(loaded, test, limit=len(loaded.words), encoding=encoding)
        for test in tests
    }
    if as_json:
        options.print_json(
            {"results": [{"file": name, **asdict(own)} for name, own in scores.items()]}
        )
        return
    rows = (
        [
            name,
            own.measure,
            "none" if own.score is None else f"{own.score:.3f}",
            f"{own.covered:,} of {own.items:,}",
        ]
        for name, own in scores.items()
    )
    print_table(
        "Quality of the vectors", ["File", "Measure", "Score", "Covered"], rows, text_columns=2
    )
