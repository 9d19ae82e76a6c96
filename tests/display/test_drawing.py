import io
import os
import re
import shutil

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from semframe import Element, Frame, Sentence
from semframe.display import outputs
from semframe.display.annotated import render
from semframe.kernels import Tokenizer

CHROMIUM, ENVIRONMENT = shutil.which("chromium"), dict(os.environ)
TEXT = "The king's brother bought <script>alert(1)</script> a bike, she said."


def element(name, words):
    return Element(name, (TEXT.index(words), TEXT.index(words) + len(words)), words)


SENTENCE = Sentence(
    TEXT,
    (
        Frame(
            "Kinship",
            ((11, 18),),
            None,
            (element("Ego", "The king's"), element("Alter", "brother")),
            0.5,
        ),
        Frame(
            '"><img src=x>',
            ((19, 25),),
            None,
            (
                element("Buyer", "The king's brother"),
                element("Buyer", "she"),
                element("Odd|one", "brother bought"),
            ),
        ),
    ),
    "<b>7",
)


def written(format, *sentences):
    file = io.StringIO()
    outputs.write(sentences, format, file, Tokenizer(), "en")
    return file.getvalue()


def test_the_terminal_draws_repeated_covering_and_crossing_elements_without_colour():
    plain = render(SENTENCE, colour=False)
    assert "Kinship       0.50  [Ego The king's] [Alter *brother*] bought" in plain
    for part in ("[Buyer The king's brother]", "[Buyer she]", "[Odd|one brother bought]"):
        assert part in plain
    coloured = render(SENTENCE, colour=True)
    assert plain == re.sub(r"\x1b\[[\d;]*m", "", coloured) != coloured


def test_a_text_cannot_steer_the_terminal():
    assert render(Sentence("a\x1b[2Jb\x9b"), colour=False) == "a [2Jb \n\n"


SPANS = (
    st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
)


@given(SPANS, st.lists(SPANS, max_size=6))
def test_html_draws_each_element_whole_however_they_overlap(target, spans):
    elements = tuple(
        Element(f"E{number}", span, TEXT[slice(*span)]) for number, span in enumerate(spans)
    )
    tree = html.fromstring(Sentence(TEXT, (Frame("F", (target,), None, elements),))._repr_html_())
    drawn = {node.get("data-name"): node.text_content() for node in tree.find_class("element")}
    assert drawn == {own.name: own.text for own in elements}
    assert tree.find_class("text")[0].text_content() == TEXT
    assert not tree.xpath("//script")


def test_names_and_ids_stay_text_in_html():
    named = Frame("<i>", ((0, 3),), None, (element('"><img src=x>', "king"),))
    tree = html.fromstring(written("html", SENTENCE, Sentence(TEXT, (named,))))
    assert not tree.xpath("//img | //i | //small/b | //main//script")
    assert tree.find_class("element")[-1].get("data-name") == named.elements[0].name


def test_a_thousand_nested_elements_are_drawn():
    elements = tuple(element(f"E{number}", "king") for number in range(1000))
    drawn = render(Sentence(TEXT, (Frame("F", ((0, 3),), None, elements),)), colour=False)
    assert drawn.count("[E") == 1000


def test_csv_has_a_row_for_each_element_and_no_formula():
    rows = written("csv", SENTENCE, Sentence("=SUM(A1)", ())).splitlines()
    assert len(rows) == 7
    assert rows[2].startswith("<b>7,Kinship,,brother,11,18,0.5,Alter,brother,11,18,,")
    assert rows[-1] == "2,,,,,,,,,,,,'=SUM(A1)"


def test_the_conllu_package_reads_the_output():
    first, second = conllu.parse(
        written("conllu", Sentence(TEXT + " Next one.", SENTENCE.frames, "a b"))
    )
    assert (first.metadata["sent_id"], second.metadata["text"]) == ("a_b-1", "Next one.")
    assert first[1]["misc"] == {
        "Element": "1:I-Ego,2:I-Buyer",
        "SpaceAfter": "No",
        "TokenRange": "4:8",
    }
    assert first[3]["misc"]["Frame"] == "1:Kinship"
    assert "2:B-Odd%7Cone" in first[3]["misc"]["Element"]


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed")
@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_filters_by_frame_in_a_browser(write, width):
    from playwright.sync_api import sync_playwright

    path = write(
        "page.html", written("html", SENTENCE, Sentence("Nothing" * 99, ()), SENTENCE)
    ).resolve()
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=CHROMIUM, env=ENVIRONMENT) as browser,
    ):
        page, events = browser.new_page(viewport={"width": width, "height": 2000}), []
        for event in ("request", "dialog", "pageerror"):
            page.on(event, lambda happened: events.append(getattr(happened, "url", happened)))
        page.goto(path.as_uri())
        assert page.locator(".frame:visible").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") <= width

        page.select_option("#filter", "Kinship")
        assert (
            page.locator("section:visible").count() == page.locator(".frame:visible").count() == 2
        )
        assert page.inner_text("#count") == "2 of 3 texts"
        assert page.locator("p.text").first.inner_text() == TEXT
        page.select_option("#filter", SENTENCE.frames[1].name)
        assert page.locator(".element:visible").count() == 6
        assert events == [path.as_uri()]
