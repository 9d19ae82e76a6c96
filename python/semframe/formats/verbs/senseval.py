"""Senseval's lexical samples and keys. The samples are seldom well-formed XML."""

import html
import re
from collections.abc import Iterable

from semframe.annotation import Sentence
from semframe.files import StrPath
from semframe.formats.text import Line, checked, line_error
from semframe.formats.verbs.instance import Answers, concordance_line, verb_name, verb_of_file

_OPENING = re.compile(r"<(lexelt|instance)\b([^>]*)>", re.IGNORECASE)
_ANSWER = re.compile(r"<answer\b([^>]*)>", re.IGNORECASE)
_CONTEXT = re.compile(
    r"<context[^>]*>(.*?)<head[^>]*>([^<]+)</head>(.*)</context>", re.IGNORECASE | re.DOTALL
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_ID_WITH_LEMMA = re.compile(r"([^.]+\.[nvar])\.")


def read(path: StrPath, lines: Iterable[Line]) -> list[Sentence]:
    text = "\n".join(line for _, line in checked(path, lines))
    openings, sentences, item = list(_OPENING.finditer(text)), [], None
    for opening, end in zip(
        openings, [*(own.start() for own in openings[1:]), len(text)], strict=False
    ):
        if opening[1].lower() == "lexelt":
            item = _attribute(opening[2], "item")
            continue
        body, id = text[opening.end() : end], _attribute(opening[2], "id")
        context = _CONTEXT.search(body)
        if not (id and context and context[2].strip()):
            line = text.count("\n", 0, opening.start()) + 1
            raise line_error(path, line, "an instance needs an id, and a <context> with a <head>")
        senses = [
            sense for answer in _ANSWER.findall(body) if (sense := _attribute(answer, "senseid"))
        ]
        left, form, right = (html.unescape(_TAG.sub(" ", part)) for part in context.groups())
        in_id = _ID_WITH_LEMMA.match(id)
        lemma = verb_name(item or (in_id[1] if in_id else verb_of_file(path)))
        answers = {"name": senses[0] if senses else None, "alternatives": tuple(senses[1:])}
        sentences.append(concordance_line(left, form, right, id, lemma=lemma, **answers))
    return sentences


def _attribute(attributes: str, name: str) -> str | None:
    found = re.search(rf"""\b{name}\s*=\s*(["'])(.*?)\1""", attributes, re.IGNORECASE)
    return html.unescape(found[2]) if found else None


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
                own[id] = [sense for sense, _ in weighted]
            case _:
                raise line_error(path, number, "expected a lemma, an instance's id and its senses")
    return answers


def _weighted(sense: str) -> tuple[str, float]:
    found = re.fullmatch(r"(.+)/(\d*\.?\d+)", sense)
    return (found[1], float(found[2])) if found else (sense, 1.0)
