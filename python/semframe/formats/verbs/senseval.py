"""Senseval's lexical samples and keys. The samples are seldom well-formed XML."""

import re
from collections.abc import Iterable

from semframe.annotation import Sentence
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.spelling import label, unescaped
from semframe.formats.text import LONGEST_LINE, Line, checked, line_error
from semframe.formats.verbs.instance import Answers, concordance_line, verb_name, verb_of_file

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_OPENING = re.compile(r"<(lexelt|instance)\b([^<>]*)>", re.IGNORECASE)
_ANSWER = re.compile(r"<answer\b([^<>]*)>", re.IGNORECASE)
_CONTEXT = re.compile(r"</?context\b[^<>]*>", re.IGNORECASE)
_HEAD = re.compile(r"<head\b[^<>]*>([^<]+)</head>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!\[CDATA\[|]]>")
_ID_WITH_LEMMA = re.compile(r"([^.]+\.[nvar])\.")


def read(path: StrPath, lines: Iterable[Line]) -> list[Sentence]:
    text = "\n".join(line for _, line in checked(path, lines))
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    openings, sentences, item = list(_OPENING.finditer(text)), [], None
    ends = [*(own.start() for own in openings[1:]), len(text)]
    for opening, end in zip(openings, ends, strict=False):
        if opening[1].lower() == "lexelt":
            item = _attribute(opening[2], "item")
            continue
        id = _attribute(opening[2], "id") or ""
        in_id = _ID_WITH_LEMMA.match(id)
        lemma = verb_name(item or (in_id[1] if in_id else verb_of_file(path)))
        try:
            sentences.append(_instance(text[opening.end() : end], id, lemma))
        except InputError as error:
            raise line_error(path, text.count("\n", 0, opening.start()) + 1, str(error)) from None
    return sentences


def _instance(body: str, id: str, lemma: str) -> Sentence:
    if len(body) > LONGEST_LINE:
        raise InputError(f"the limit for a record is {LONGEST_LINE:,} characters")
    context = " ".join(_CONTEXT.split(body)[1:-1])
    parts = [unescaped(_TAG.sub(" ", part)) for part in _HEAD.split(context, maxsplit=1)]
    if not (id and len(parts) == 3 and parts[1].strip()):
        raise InputError("an instance needs an id, and a <context> with a <head>")
    senses = (_attribute(answer, "senseid") for answer in _ANSWER.findall(body))
    return concordance_line(parts, id, lemma, [label(sense) for sense in senses if sense])


def _attribute(attributes: str, name: str) -> str | None:
    values = ("".join(own) for key, *own in _ATTRIBUTE.findall(attributes) if key.lower() == name)
    return next(map(unescaped, values), None)


def read_key(path: StrPath, lines: Iterable[Line]) -> Answers:
    """Lines of `lemma id sense...`. A sense may end in /weight, and the heaviest comes first."""
    answers: Answers = {}
    for number, line in checked(path, lines):
        match line.partition("!!")[0].split():
            case []:
                pass
            case [lemma, id, *senses] if senses:
                own = answers.setdefault(verb_name(lemma), {})
                if id in own:
                    raise line_error(path, number, f"instance {id} already has an answer")
                weighted = sorted(map(_weighted, senses), key=lambda sense: -sense[1])
                own[id] = [label(sense) for sense, _ in weighted]
            case _:
                raise line_error(path, number, "expected a lemma, an instance's id and its senses")
    return answers


def _weighted(sense: str) -> tuple[str, float]:
    found = re.fullmatch(r"(.+)/(\d+(?:\.\d+)?|\.\d+)", sense)
    return (found[1], float(found[2])) if found else (sense, 1.0)
