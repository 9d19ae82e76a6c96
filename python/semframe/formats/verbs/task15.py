"""SemEval-2015 Task 15's files: tokens in `input/` and `task1/`, and clusters in `task2/`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from semframe import files
from semframe.annotation import Element, Frame, Sentence
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.spelling import cell_label
from semframe.formats.text import Line, blocks, checked, line_error
from semframe.formats.verbs.instance import Answers, joined, verb_of_file

_ARGUMENTS = ("subj", "obj", "iobj", "advprep", "acomp", "scomp")
_INTEGER = re.compile(r"-?\d{1,18}")


def read_tokens(path: StrPath, lines: Iterable[Line]) -> list[Sentence]:
    """An instance's id is that of its verb's token."""
    # The task's files are in ISO-8859-1, whose letters arrive here as escaped bytes.
    decoded = ((at, line if line.isascii() else line.translate(_LATIN_1)) for at, line in lines)
    rows = [
        [(number, line.rstrip(" ").split("\t")) for number, line in block]
        for block in blocks(path, decoded)
    ]
    has_arguments = any(
        len(fields) > 3 or fields[-1] in _ARGUMENTS
        for own in rows
        for _, fields in own
        if len(fields) > 2
    )
    return [sentence for own in rows for sentence in _instances(path, own, has_arguments)]


_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


def _instances(
    path: StrPath, rows: list[tuple[int, list[str]]], has_arguments: bool
) -> list[Sentence]:
    tokens = []
    for number, fields in rows:
        id, word, role, *_ = (field.strip() for field in (*fields, "", ""))
        if not (id and word and role in ("", "v", *_ARGUMENTS) and len(fields) <= 4):
            raise line_error(
                path, number, "expected a token's id, the word, and perhaps v or a role"
            )
        tokens.append((id, word, role))
    text, spans = joined([word for _, word, _ in tokens])
    placed = list(zip(tokens, spans, strict=True))
    elements = tuple(
        Element(role, span, word) for (_, word, role), span in placed if role in _ARGUMENTS
    )
    verb, known = verb_of_file(path), elements if has_arguments else None
    targets = [(id, span) for (id, _, role), span in placed if role == "v"]
    if not targets:
        raise line_error(path, rows[0][0], "no word of this sentence is marked v")
    return [
        Sentence(text, (Frame(None, (span,), verb, known),), id, partial=True)
        for id, span in targets
    ]


def read_clusters(path: StrPath, lines: Iterable[Line], left_out: Counter[str]) -> Answers:
    clusters: dict[str, list[str]] = {}
    for number, line in checked(path, lines):
        match line.split():
            case []:
                pass
            case [id, _] if id in clusters:
                raise line_error(path, number, f"instance {id} already has a cluster")
            case [id, cluster] if _INTEGER.fullmatch(cell_label(cluster)):
                clusters[id] = [str(int(cell_label(cluster)))]
            case [_, _]:
                left_out["cluster not an integer"] += 1
            case _:
                raise line_error(path, number, "expected a token's id and a cluster")
    return {verb_of_file(path): clusters}


def write_clusters(folder: Path, clusters: Mapping[str, Mapping[str, str]]) -> None:
    """Writes `VERB.clust` for each verb. Labels that are not all integers are numbered."""
    for verb in clusters:
        if Path(verb).name != verb or verb.startswith(".") or "\0" in verb:
            raise InputError(f"the verb {verb!r} cannot be a file's name")
    for verb, labels in clusters.items():
        names = sorted(set(labels.values()))
        are_numbers = all(map(str.isdecimal, names))
        numbers = {name: name if are_numbers else number for number, name in enumerate(names, 1)}
        lines = (f"{'_'.join(id.split())}\t{numbers[label]}\n" for id, label in labels.items())
        with files.replacing(folder / f"{verb}.clust") as partial:
            partial.write_text("".join(lines), "utf-8", newline="\n")
