"""The tutorial's commands and the Python page's examples, run as written."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.small_concordance import concordance
from tests.small_framenet import raw_text

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.DOTALL | re.MULTILINE
    )


@pytest.mark.slow
def test_the_tutorial(real_framenet, monkeypatch):
    shutil.copytree(DOCS, "docs")
    monkeypatch.setenv("SEMFRAME_FRAMENET", str(real_framenet))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.defpath}")
    printed = subprocess.check_output(
        ["sh", "-ec", "".join(blocks("tutorial.md", "sh"))], text=True
    )
    assert blocks("tutorial.md", "text")[0].strip() in printed
    assert float(re.search(r"Elements, end to end.* (\S+)\n", printed)[1]) > 0.9
    assert Path("planting.html").read_text().count('data-frame="Planting"') >= 24
    exec("".join(blocks("tutorial.md", "python")), {})


def test_the_tutorial_quotes_its_data():
    data = (DOCS / "tutorial/planting.jsonl").read_text().splitlines()
    assert set(blocks("tutorial.md", "json")[0].splitlines()) <= set(data)
    assert (len(data), sum(bool(json.loads(line)["frames"]) for line in data)) == (46, 24)


@pytest.mark.slow
def test_the_python_page(real_framenet, monkeypatch, write):
    monkeypatch.setenv("SEMFRAME_FRAMENET", str(real_framenet))
    write("wiki.txt", raw_text() + concordance().replace("\t", " "))
    write("answer.tsv", concordance())
    names = {}
    exec("".join(blocks("python.md", "python")), names)
    assert [frame.name for frame in names["sentence"].frames] == ["Commerce_buy"]


@pytest.mark.slow
def test_the_spacy_example():
    pytest.importorskip("spacy")
    names = {}
    exec("".join(blocks("parser.md", "python")), names)
    assert "Commerce_buy.Buyer" in [span.label_ for span in names["doc"].spans["elements"]]


@pytest.mark.slow
def test_the_readme_shows_what_parse_prints(cli):
    command, printed = blocks("../README.md", "console")[0].split("\n", 1)
    assert cli(*shlex.split(command)[2:]).out.strip() == printed.strip()
