"""What the user's table holds beside the text comes out again."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.small_concordance import concordance, vectors


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_table_keeps_its_columns_and_none_passes_for_ours(cli, frame_model, write):
    write("a.csv", "Year;text;mood;Frame;sense;note;note;;\n1999;Hi;-0.5;old;2;=A1;;x;\n")
    (row,) = rows_of(cli("parse", "a.csv", "--model", frame_model, "--format", "csv").out)
    assert list(row.items())[12:] == [
        *(("text", "Hi"), ("Year", "1999"), ("mood", "-0.5"), ("input_Frame", "old")),
        *(("input_sense", "2"), ("note", "'=A1"), ("note 7", ""), ("column 8", "x")),
    ]


def test_other_keys_come_out_under_meta_and_stay_there(cli, frame_model):
    record = r'{"text": "Hi", "tags": ["a"], "meta": {"n": 1e999}, "user": "Zoë \ud83d"}'
    command = ["parse", "--model", frame_model, "--format"]
    once = cli(*command, "jsonl", stdin=record.encode()).out
    assert json.loads(once)["meta"] == {"n": None, "tags": ["a"], "user": "Zoë ?"}
    assert cli(*command, "jsonl", "--given", "targets", stdin=once.encode()).out == once
    assert rows_of(cli(*command, "csv", stdin=once.encode()).out)[0]["tags"] == '["a"]'


def test_a_column_that_comes_too_late_for_the_header_is_named(cli, frame_model, write):
    paths = [write(f"{own}.csv", f"text,{own}\nHi,1\n") for own in ("early", "late", "last")]
    outcome = cli("parse", *paths, "--model", frame_model, "--format", "csv")
    assert [row["early"] for row in rows_of(outcome.out)] == ["1", "", ""]
    assert ["lack 'late'" in line for line in outcome.err.splitlines()] == [True]


@pytest.mark.slow
def test_each_command_takes_a_concordance_s_columns_and_keeps_the_rest(cli, write):
    vectors().save("vectors.txt")
    lines = (f"{line}\t{at}.txt\n" for at, line in enumerate(concordance().splitlines()))
    write("answer.tsv", "Muster\tLinks\tTreffer\tRechts\tQuelle\n" + "".join(lines))
    data = ["answer.tsv", "--columns", "pattern=muster, left=2, verb=Treffer, right=4"]
    learning = [*data, "--vectors", "vectors.txt"]

    assert "1.000" in cli("run-verbs", *learning, "--systems", "fnn", "--seeds", 1).out
    cli("cluster", *learning, "--groups", 2, "-o", "grouped.csv")
    cli("train", "verbs", *learning, "-o", "model")
    cli("parse", *data, "--model", "model", "-o", "parsed.csv")
    for name in ("grouped.csv", "parsed.csv"):
        rows = rows_of(Path(name).read_text("utf-8"))
        (first,) = (row for row in rows if row["Quelle"] == "0.txt")
        assert (len(rows), (first.get("text") or first["right"])[-15:]) == (96, "the call today.")
    assert "1.000" in cli("score", *data, "grouped.csv").out
    assert "takes pairs" in cli.error("cluster", "answer.tsv", "--columns", "left,verb,right")
