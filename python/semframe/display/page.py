"""Labelled text as HTML: one page that needs no other file, or a fragment for Jupyter."""

from collections.abc import Iterable, Iterator
from functools import cache

import jinja2

from semframe.annotation import Sentence
from semframe.display import marks


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("semframe.display"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals["marks"] = marks
    return environment


def page(sentences: Iterable[Sentence]) -> Iterator[str]:
    """The page a piece at a time, so that it need not fit in memory."""
    return _templates().get_template("page.html").generate(sentences=sentences)


def fragment(sentence: Sentence) -> str:
    return _templates().get_template("fragment.html").render(sentence=sentence)
