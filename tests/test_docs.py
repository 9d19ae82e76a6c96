"""The docs' examples, run as written, and their list of public names."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import pytest

import semframe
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
    assert "Commerce_buy" in [row["frame"] for row in names["rows"]]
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


def test_the_python_page_lists_the_public_names():
    listed = {}
    for module, names in re.findall(
        r"(?m)^\| `(\S+)`.*? \| ([^:|]*)", (DOCS / "python.md").read_text()
    ):
        listed.setdefault(module, set()).update(re.findall(r"`(\w+)`", names))
    assert set(semframe.__all__) == listed["semframe"]
    for name, names in listed.items():
        module = import_module(name)
        if name.count(".") == 1 and hasattr(module, "__all__"):
            assert names == set(module.__all__)
        # That one needs PyTorch.
        for own in names - {"train_parser"}:
            # A dataclass without a docstring gets its signature for one.
            assert not (getattr(module, own).__doc__ or f"{own}(").startswith(f"{own}("), own


@pytest.mark.slow
def test_the_commands_of_the_vectors_page(monkeypatch, write):
    known = "small buy king man woman"
    words = [*known.split(), *(f"w{number}" for number in range(400))]
    text = " ".join(random.Random(0).choices(words, k=10_000))
    for name in ("wiki.txt", "corpus/a.txt"):
        write(name, text)
    write("list.txt", "small\nbuy\n")
    write("wordsim353.tsv", "king\tman\t5\nman\twoman\t8\nsmall\tbuy\t1\n")
    write("questions-words.txt", "man king woman w1\n")
    with zipfile.ZipFile("glove.6B.zip", "w") as archive:
        rows = (f"{word} {at}.5 1.0\n" for at, word in enumerate(words))
        archive.writestr("glove.6B.300d.txt", "".join(rows))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.defpath}")
    printed = subprocess.check_output(["sh", "-ec", "".join(blocks("vectors.md", "sh"))], text=True)
    assert "Most similar to king - man + woman" in printed
    assert semframe.load_vectors("svd.bin").matrix.shape == (405, 300)


def test_each_link_to_a_section_finds_it():
    for page in [*DOCS.parent.glob("*.md"), *DOCS.glob("*.md")]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)#(.*?)\)", page.read_text("utf-8")):
            text = (page.parent / name if name else page).read_text("utf-8").lower()
            titles = (re.sub(r"[^\w -]", "", own) for own in re.findall(r"(?m)^#+ (.*)", text))
            assert anchor in [own.replace(" ", "-") for own in titles], (page.name, name, anchor)
