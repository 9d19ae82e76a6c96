import json
from pathlib import Path

import pytest

from semframe import load_vectors
from tests.small_framenet import raw_text

GLOVE = "king 1 0 1\nqueen 0 1 1\nman 1 0 0\nwoman 0 1 0\n[bold]x 1 1 9\n"


def test_predicted_vectors_are_saved_found_and_exported(cli, write):
    options = "--model cbow --dim 16 --window 2 --negative 3 --epochs 2 --min-count 1 --threads 1"
    cli("predict-vectors", write("wiki.txt", raw_text()), *options.split())
    outcome = cli("similar", "bought", "Farmer", "--top", 3)
    assert "vectors/cbow.npz" in outcome.err
    assert outcome.out.count("Rank") == 2
    cli("export-vectors", "vectors/cbow.npz", "-o", "cbow.bin", "--limit", 9)
    assert Path("cbow.bin").read_bytes().startswith(b"9 16\n")
    assert (load_vectors("cbow.bin").matrix == load_vectors("vectors/cbow.npz").matrix[:9]).all()


@pytest.mark.parametrize(
    "query", [["king", "-", "man", "+", "woman"], ["king − man + woman"], ["king-man+woman"]]
)
def test_similar_solves_an_analogy(cli, write, query):
    outcome = cli("similar", *query, "--vectors", write("glove.txt", GLOVE), "--json")
    assert json.loads(outcome.out)["results"][0]["similar"][0]["word"] == "queen"


def test_words_are_shown_as_they_are(cli, write):
    assert "[bold]x" in cli("similar", "king", "--vectors", write("glove.txt", GLOVE)).out


def test_vectors_are_scored(cli, write):
    tests = (
        write("q.txt", "man woman king queen\na b c d"),
        write("p.csv", "man,king,5\nman,woman,1"),
    )
    outcome = cli("score-vectors", *tests, "--vectors", write("glove.txt", GLOVE), "--json")
    results = json.loads(outcome.out)["results"]
    assert [(own["measure"], round(own["score"]), own["covered"]) for own in results] == [
        ("accuracy", 1, 1),
        ("spearman", 1, 2),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "king"], "--vectors"),
        (["similar", "kink", "--vectors", "glove.txt"], "the nearest are king"),
        (["similar", "king", "--vectors", "none.txt"], "none.txt: No such file"),
        (["export-vectors", "glove.txt", "-o", "glove.txt"], "is an input"),
        (["predict-vectors", "-", "-o", "glove.txt"], "does not hold vectors"),
        (["predict-vectors", "glove.txt", "-o", "v.zip"], ".gz"),
    ],
)
def test_an_error_is_one_line(cli, write, arguments, message):
    write("glove.txt", GLOVE)
    assert message in cli.error(*arguments)
