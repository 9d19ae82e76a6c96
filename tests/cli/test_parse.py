import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

from tests import small_concordance
from tests.small_concordance import concordance
from tests.small_framenet import small_vectors

BUYING = "The farmer bought a bike."


@pytest.fixture
def parse(cli, frame_model):
    def parse(*arguments, model=frame_model, **options):
        outcome = cli("parse", "--model", model, "--format", "jsonl", *arguments, **options)
        return [json.loads(line) for line in outcome.out.splitlines()], outcome.err

    return parse


@pytest.mark.slow
def test_framenet_is_exported_trained_on_parsed_and_scored(cli, release):
    small_vectors().save("vectors.txt")
    cli("export-framenet", "--framenet", release, "--split", "train", "-o", "gold.jsonl")
    for data in (["gold.jsonl"], [release, "--frames", "Commerce_buy,Arriving", "--exemplars"]):
        trained = cli(
            "train", "frames", *data, "-o", "m", "--vectors", "vectors.txt", "--steps", 2000
        )
        assert "2 frame(s)" in trained.err
    assert (
        "[Buyer The farmer] *bought* [Goods a bike]"
        in cli("parse", "--model", "m", "--text", BUYING).out
    )
    for given in ([], ["--given", "frames"]):
        cli("parse", "gold.jsonl", "--model", "m", "-o", "found.jsonl", *given)
        scores = json.loads(cli("score", "gold.jsonl", "found.jsonl", "--json").out)
        assert (scores["frame_accuracy"], scores["end_to_end"]["f"]) == (1, 1)
    assert (
        "Core 1, others 0.5" in cli("score", "gold.jsonl", "found.jsonl", "--framenet", release).out
    )


def test_each_line_is_a_record_even_an_empty_one(parse):
    records, _ = parse(stdin=f"{BUYING}\r\n\r\nthey did".encode("utf-8-sig"))
    assert [(own["id"], own["text"], len(own["frames"])) for own in records] == [
        ("1", BUYING, 1),
        ("2", "", 0),
        ("3", "they did", 0),
    ]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", f'title,Text,ID\n"x, y",{BUYING},007\n', []),
        (
            "a.csv",
            f'News;;\n\nkey;text;body\n007;other;"{BUYING}"\n;;\n',
            ["--column", "body", "--id-column", "key"],
        ),
        ("a.tsv", f"id\tsentence\n007\t{BUYING}\n", []),
        (
            "a.txt",
            f'{{"id": "007", "body": "{BUYING}", "text": 1, "frames": "stale"}}\n\n',
            ["--column", "body"],
        ),
    ],
    ids=range(4),
)
def test_the_chosen_column_is_parsed_and_ids_are_kept(parse, write, name, content, options):
    (record,), _ = parse(write(name, content), *options)
    assert (record["id"], record["text"], len(record["frames"])) == ("007", BUYING, 1)


def test_a_piped_table_is_known_by_its_header(parse):
    (record,), _ = parse(stdin=f"doc_id,text\nA7,{BUYING}\n".encode())
    assert (record["id"], record["text"]) == ("A7", BUYING)


def test_a_table_of_one_column_keeps_its_commas(parse, write):
    records, _ = parse(write("a.csv", 'text\nWell, yes\n"Two\nlines"\n'))
    assert [own["text"] for own in records] == ["Well, yes", "Two\nlines"]


@pytest.mark.parametrize(
    ("name", "head", "good", "bad"),
    [
        ("a.jsonl", b'{"text": ""}\n', b'{"text": "a"}\n', b'{"text": "a\n'),
        ("a.txt", b"\n", b"a\n", b"caf\xe9\n"),
        ("a.csv", b"id,text\n", b"1,a\n", b"1,a,b\n"),
        ("a.csv", b"id,text\n", b"1,a\n", b'1,"open\n'),
    ],
    ids=range(4),
)
def test_one_bad_record_is_reported_and_the_rest_are_done(parse, write, name, head, good, bad):
    records, errors = parse(write(name, head + good * 5000 + bad + good * 5000), status=1)
    assert sum(own["text"] == "a" for own in records) == 10_000
    assert f"{name}, line 5002: " in errors


def test_a_line_typed_by_hand_is_answered_at_once_and_a_closed_pipe_ends_quietly(cli, frame_model):
    words, pipes = (
        cli.words("parse", "--model", frame_model),
        dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
    )
    with subprocess.Popen(words, text=True, **pipes) as process:
        for line in ("Hi", "ok", "so"):
            print(line, file=process.stdin, flush=True)
            assert process.stdout.readline() + process.stdout.readline() == f"{line}\n\n"
        process.stdout.close()
        print(BUYING, file=process.stdin, flush=True)
        assert process.stderr.read() == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.csv"], "no column 'text'; choose with --column from: title, body"),
        (["a.csv", "--given", "targets"], "--given needs JSON Lines"),
        (["missing.txt"], "No such file"),
        (["a.csv", "--text", "x"], "either --text or files"),
        (["--text", "x", "--model", "a.csv"], "not a semframe model"),
        (["out.jsonl"], "is an input"),
    ],
)
def test_an_error_is_one_line_and_damages_nothing(cli, write, frame_model, arguments, message):
    write("a.csv", "title,body\nx,y\n")
    write("out.jsonl", "earlier")
    assert message in cli.error("parse", "--model", frame_model, "-o", "out.jsonl", *arguments)
    assert Path("out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize("system", ["best", "fnn"])
def test_verbs_are_labelled_in_concordances_and_in_running_text(cli, parse, write, system):
    small_concordance.vectors().save("vectors.txt")
    cli(
        "train",
        "verbs",
        write("answer", concordance()),
        "-o",
        "m",
        "--vectors",
        "vectors.txt",
        "--encoder-of",
        "none",
        "--system",
        system,
    )

    lines = write(
        "new.tsv",
        "Then we\tanswered\tfor it today.\nzzz\tanswered\tzzz\nThen he\tanswered\tthe door.\n",
    )
    cli("parse", lines, "--model", "m", "--uncertain-first", "-o", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0]["text"] == "zzz answered zzz"
    assert {row["text"].split()[1]: row["frame"] for row in rows[1:]} == {"we": "2", "he": "1"}
    assert 0.5 <= float(rows[0]["frame_score"]) < float(rows[2]["frame_score"]) <= 1

    (record,), _ = parse(
        write("story.txt", "The answer came. Then she was answering the phone today."), model="m"
    )
    assert [(own["lemma"], own["name"], own["target"]) for own in record["frames"]] == [
        ("answer", "1", [[30, 39]])
    ]


def test_a_frame_is_shown(cli, release):
    shown = cli("show-frame", "commerce buy", "--framenet", release).out
    for part in ("A thing happens.", "Goods", "Peripheral", "buy.v"):
        assert part in shown
    assert "the nearest are Arriving" in cli.error("show-frame", "Arrive", "--framenet", release)


def test_gold_frames_may_come_from_a_pipe(cli, write):
    gold = b'{"text": "She left.", "frames": [{"name": "Departing", "target": "left"}]}'
    command = ["score", "-", write("found.jsonl", gold), "--json", "--task"]
    assert json.loads(cli(*command, "frames", stdin=gold).out)["frame_accuracy"] == 1
    assert "--frames is for" in cli.error(*command, "verbs", "--frames", "Departing")


@pytest.mark.parametrize("options", [[], ["--uncertain-first", "-o", "found.csv"]])
def test_output_that_is_out_of_sight_gets_a_progress_bar(cli, frame_model, write, options):
    screen, terminal = pytest.importorskip("pty").openpty()
    words = cli.words("parse", write("a.txt", BUYING), "--model", frame_model, *options)
    with Path("redirected.txt").open("wb") as file:
        subprocess.run(words, stdout=file, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    os.close(terminal)
    with os.fdopen(screen, "rb") as shown:
        assert b"Records parsed" in shown.read1()


def test_two_releases_are_refused_and_not_one_ignored(cli, release):
    error = cli.error("train", "frames", release, release.parent, "-o", "m")
    assert "name one FrameNet release" in error
