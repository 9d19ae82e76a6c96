"""CoNLL-U with rolesets, as in Universal Propositions.

Column 11 is a predicate's roleset, and each predicate then has a column of arguments.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from semframe.annotation import Element, Frame, Sentence
from semframe.files import StrPath
from semframe.formats.text import Line, blocks, line_error
from semframe.formats.verbs.instance import joined

ID, FORM, LEMMA, UPOS, HEAD, RELATION, ROLESET, FIRST_ARGUMENTS = 0, 1, 2, 3, 6, 7, 10, 11
# Feng et al.'s Stanford relations, in Universal Dependencies.
RELATIONS = ("nsubj", "obj", "iobj", "ccomp", "xcomp", "obl")
_NO_ROLESET = ("_", "-", "")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


def read(path: StrPath, lines: Iterable[Line]) -> list[Sentence]:
    """Verbs without a roleset come out untagged."""
    return [_sentence(path, block) for block in blocks(path, lines)]


def _sentence(path: StrPath, lines: list[Line]) -> Sentence:
    id, words = None, list[list[str]]()
    for number, line in lines:
        fields = line.rstrip().split("\t")
        if line.startswith(("#", '"#')):  # A spreadsheet quotes some comments.
            key, _, value = line[1:].partition("=")
            id = value.strip() if key.strip() == "sent_id" else id
        elif len(fields) < ROLESET or not fields[FORM].strip():
            raise line_error(path, number, f"expected at least 10 fields, not {len(fields)}")
        elif fields[ID] == "1" and words:
            raise line_error(path, number, "a new sentence needs an empty line before it")
        elif fields[ID].isdecimal():  # Ranges and empty nodes are no words of their own.
            words.append([*fields, "_"] if len(fields) == ROLESET else fields)
        elif not _RANGE_OR_EMPTY_NODE.fullmatch(fields[ID]):
            raise line_error(path, number, f"expected a word's number, not {fields[ID][:40]!r}")
    text, spans = joined([fields[FORM] for fields in words])
    predicates = sum(fields[ROLESET] not in _NO_ROLESET for fields in words)
    widths = set(map(len, words))
    if any(FIRST_ARGUMENTS < width < FIRST_ARGUMENTS + predicates for width in widths):
        raise line_error(
            path, lines[0][0], f"the sentence has {predicates} predicates, but fewer columns"
        )
    placed, by_head = list(zip(words, spans, strict=True)), defaultdict(list)
    for fields, span in placed:
        if fields[RELATION].partition(":")[0] in RELATIONS:
            by_head[fields[HEAD]].append(Element(fields[RELATION], span, fields[FORM]))

    frames, column = [], FIRST_ARGUMENTS - 1
    for verb, target in placed:
        roleset = None if verb[ROLESET] in _NO_ROLESET else verb[ROLESET]
        column += roleset is not None
        if verb[UPOS] != "VERB":
            continue
        elements = None
        if roleset and FIRST_ARGUMENTS not in widths:
            roles = [word for word in placed if word[0][column] not in ("_", "V", "")]
            elements = tuple(Element(fields[column], span, fields[FORM]) for fields, span in roles)
        dependents = None if verb[HEAD] == "_" else tuple(by_head.pop(verb[ID], ()))
        lemma = verb[FORM] if verb[LEMMA] == "_" else verb[LEMMA]
        frames.append(Frame(roleset, (target,), lemma, elements, dependents=dependents))
    return Sentence(text, tuple(frames), id, partial=True)
