import csv
import json
from pathlib import Path

import pytest

from tests.small_concordance import concordance, vectors


@pytest.fixture(autouse=True)
def files(isolated, write):
    write("data/answer", concordance() + "x\tthe\tanswer\tis no\n")
    vectors().save("vectors.txt")


def test_all_systems_report_in_json(cli):
    found = json.loads(
        cli(
            "run-verbs",
            "data",
            "--vectors",
            "vectors.txt",
            "--encoder-of",
            "none",
            "--seeds",
            2,
            "--json",
        ).out
    )
    results = {own["system"]: own for own in found["results"]}
    assert list(results) == ["fnn", "best", "svm", "clustering", "seb", "mfs"]
    assert [results["fnn"][key] for key in ("micro_f", "bcubed_f", "verbs")] == [1, 1, 1]
    assert found["left_out"] == {"tagged x": 1}


def test_without_data_or_vectors_framenet_is_used_and_named(cli, write, release):
    options = "--filter none --systems fnn --study lambda --per-verb --figure curve.png"
    outcome = cli("run-verbs", "--framenet", release, *options.split())
    assert "FrameNet's verbs" in outcome.err
    for part in ("Table 1", "Figure 2", "Section 4.2", "reach", "FrameNet's own text", "left out"):
        assert part in outcome.out
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_predictions_for_a_test_set_score_as_reported(cli, write):
    contexts = ["nobody <head>answers</head> the door", "nobody <head>answers</head> for it"]
    write(
        "test.xml",
        "".join(
            f'<instance id="answer.v.{id}"><context>{own}</context></instance>'
            for id, own in enumerate(contexts)
        ),
    )
    write("test.key", "answer.v answer.v.0 1\nanswer.v answer.v.1 1\n")
    options = [
        "data",
        "--test",
        "test.xml",
        "--vectors",
        "vectors.txt",
        "--systems",
        "best",
        "--encoder-of",
        "none",
        "--json",
    ]
    assert "--key" in cli.error("run-verbs", *options)
    (reported,) = json.loads(
        cli("run-verbs", *options, "--key", "test.key", "--predictions", "out").out
    )["results"]
    scored = json.loads(cli("score", "test.key", "out/best", "--json").out)
    assert scored["micro_f"] == reported["micro_f"] == 0.5
    assert scored["bcubed_f"] == pytest.approx(reported["bcubed_f"])


def test_cluster_shows_groups_and_saves_every_line(cli, write):
    lines = write("answer.tsv", concordance(tagged=False))
    outcome = cli(
        "cluster", lines, "--vectors", "vectors.txt", "--groups", 2, "--top", 3, "-o", "groups.csv"
    )
    assert "answer, group 2 of 2: 48 lines" in outcome.out
    assert outcome.out.count("[answered]") == 6
    assert "1.000" in cli("score", "data/answer", "groups.csv").out


def test_a_partly_tagged_sheet_comes_back_with_its_tags_and_row_numbers(cli, write):
    rows = [line.split("\t") for line in concordance().splitlines()]
    rows = [["" if at % 3 == 0 else tag, *rest] for at, (tag, *rest) in enumerate(rows)]
    write("answer.csv", "".join(";".join(row) + "\n" for row in [["Sense;Left;KWIC;Right"], *rows]))
    # A model from an earlier round of tagging is replaced.
    write("verbs.model", b"")
    options = ["--vectors", "vectors.txt", "--system", "fnn"]
    cli("train", "verbs", "answer.csv", "-o", "verbs.model", *options)
    cli("parse", "answer.csv", "--model", "verbs.model", "--uncertain-first", "-o", "next.csv")
    found = list(csv.DictReader(Path("next.csv").read_text("utf-8-sig").splitlines()))
    assert {int(own["id"]): (own["input_pattern"], own["text"]) for own in found} == {
        number: (tag, " ".join(rest)) for number, (tag, *rest) in enumerate(rows, 1)
    }


@pytest.mark.parametrize("option", ["--limit=0", "--seed=-1"])
def test_a_bad_number_is_refused_before_any_vectors_are_made(cli, option):
    assert "whole number" in cli.error("train", "verbs", "data", "-o", "m", "--offline", option)


def test_groups_never_replace_the_corpus(cli, write):
    corpus = write("corpus.csv", "Then she answered.")
    assert "is an input" in cli.error("cluster", "data", "--corpus", corpus, "-o", corpus)


def test_a_model_without_an_encoder_is_not_taken_for_a_newer_one(cli, frame_model):
    error = cli.error("run-verbs", "data", "--encoder-of", frame_model)
    assert "wrong kind for this: it holds 'frames'" in error
