"""CoNLL-U with rolesets, as in Universal Propositions.

Column 11 is a predicate's roleset, and each predicate then has a column of arguments.
"""

from collections.abc import Iterable
from itertools import groupby

from semframe.annotation import Element, Frame, Sentence
from semframe.files import StrPath
from semframe.formats.text import Line, checked, line_error
from semframe.formats.verbs.instance import joined

ID, FORM, LEMMA, UPOS, HEAD, RELATION, ROLESET, FIRST_ARGUMENTS = 0, 1, 2, 3, 6, 7, 10, 11
# Feng et al.'s Stanford relations, in Universal Dependencies.
RELATIONS = ("nsubj", "obj", "iobj", "ccomp", "xcomp", "obl")


def read(path: StrPath, lines: Iterable[Line]) -> list[Sentence]:
    """Verbs without a roleset come out untagged."""
    blocks = groupby(checked(path, lines), key=lambda line: bool(line[1].strip()))
    return [_sentence(path, list(block)) for is_text, block in blocks if is_text]


def _sentence(path: StrPath, lines: list[Line]) -> Sentence:
    id, words = None, []
    for number, line in lines:
        fields = line.rstrip().split("\t")
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            id = value.strip() if key.strip() == "sent_id" else id
        elif len(fields) < ROLESET or not fields[FORM].strip():
            raise line_error(path, number, f"expected at least 10 fields, not {len(fields)}")
        elif fields[ID].isdecimal():  # Ranges and empty nodes are no words of their own.
            words.append((number, [*fields, "_"] if len(fields) == ROLESET else fields))
    text, spans = joined(fields[FORM] for _, fields in words)
    predicates = sum(fields[ROLESET] not in ("_", "-") for _, fields in words)
    for number, fields in words:
        if FIRST_ARGUMENTS < len(fields) < FIRST_ARGUMENTS + predicates:
            raise line_error(
                path, number, f"the sentence has {predicates} predicates, but fewer columns"
            )
    placed = [(fields, span) for (_, fields), span in zip(words, spans, strict=True)]
    has_arguments = all(len(fields) > FIRST_ARGUMENTS for fields, _ in placed)

    frames, column = [], FIRST_ARGUMENTS - 1
    for verb, target in placed:
        roleset = None if verb[ROLESET] in ("_", "-") else verb[ROLESET]
        column += roleset is not None
        if verb[UPOS] != "VERB":
            continue
        elements = dependents = None
        if roleset and has_arguments:
            roles = ((fields[column], span, fields[FORM]) for fields, span in placed)
            elements = tuple(Element(*role) for role in roles if role[0] not in ("_", "V"))
        if verb[HEAD] != "_":
            own = (
                (fields[RELATION], span, fields[FORM])
                for fields, span in placed
                if fields[HEAD] == verb[ID]
            )
            dependents = tuple(
                Element(*word) for word in own if word[0].partition(":")[0] in RELATIONS
            )
        lemma = verb[FORM] if verb[LEMMA] == "_" else verb[LEMMA]
        frames.append(Frame(roleset, (target,), lemma, elements, dependents=dependents))
    return Sentence(text, tuple(frames), id, partial=True)
