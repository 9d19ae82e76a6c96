"""Labelled text as HTML: one page that needs no other file, or a fragment for Jupyter."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from html import escape

import jinja2

from semframe.annotation import Sentence
from semframe.display.marks import Mark, colour_number, lines_of, title, whole_text


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("semframe.display"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals["record"] = _record
    return environment


def page(sentences: Iterable[Sentence]) -> Iterator[str]:
    """The page a piece at a time, so that it need not fit in memory."""
    return _templates().get_template("page.html").generate(sentences=sentences)


def fragment(sentence: Sentence) -> str:
    return _templates().get_template("fragment.html").render(sentence=sentence)


def _record(sentence: Sentence) -> str:
    """The text, and under it a row for each frame, so that frames never draw over each other.

    A template's macros would take several times as long, so all that is put in is escaped here.
    """
    text = sentence.text
    id = "" if sentence.id is None else f'<small class="id">{escape(str(sentence.id))}</small>'
    whole = _draw(whole_text(sentence), text)
    rows = [f'<section class="semframe">{id}<p class="text" dir="auto">{whole}</p>']
    for frame in sentence.frames or ():
        name = escape(title(frame))
        score = "" if frame.score is None else f" <small>{frame.score:.2f}</small>"
        row = f'<div class="frame" data-frame="{name}"><div class="name">{name}{score}</div><div>'
        for line in lines_of(frame, text):
            before, after = "… " * (line.span[0] > 0), " …" * (line.span[1] < len(text))
            row += f'<p dir="auto">{before}{_draw(line, text)}{after}</p>'
        rows.append(row + "</div></div>")
    return "\n".join([*rows, "</section>"])


def _draw(mark: Mark, text: str) -> str:
    drawn = ""
    for part in mark.parts(text):
        if isinstance(part, str):
            drawn += escape(part, quote=False)
        elif part.name is None:
            drawn += f'<b class="target">{_draw(part, text)}</b>'
        else:
            score = "" if part.score is None else f' title="{part.score:.2f}"'
            drawn += f"<span {_attributes(part.name)}{score}>{_draw(part, text)}</span>"
    return drawn


@lru_cache(4096)
def _attributes(element: str) -> str:
    hue = colour_number(element, 12) * 30
    return f'class="element" style="--hue:{hue}" data-name="{escape(element)}"'
