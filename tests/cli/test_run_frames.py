import json
from pathlib import Path

import numpy as np
import pytest

from semframe import Vectors
from semframe.frames import paper
from semframe.kernels import Tokenizer
from tests.small_framenet import raw_text


@pytest.fixture(autouse=True)
def framenet(isolated, release, monkeypatch):
    monkeypatch.setenv("SEMFRAME_FRAMENET", str(release))


def test_the_two_commands_chain(cli, write):
    cli("count-vectors", write("wiki.txt", raw_text()))
    outcome = cli("run-frames", "--repr", "ppmi", "--frames", "Commerce_buy, Arriving", "--json")
    assert "vectors/counts.npz" in outcome.err
    (result,) = json.loads(outcome.out)["results"]
    assert result["representation"] == "ppmi"
    scores = [result[name] for name in ("frame", "elements", "frame_and_elements")]
    for score in [*scores, *result["open_text"].values()]:
        assert list(score) == ["precision", "recall", "f"]
        assert all(0 < share <= 1 for share in score.values())


def test_tables_are_printed_for_each_frame_on_request(cli):
    options = "--repr 1hot,log --frames Arriving --per-frame --no-recurrence --hidden 10 --steps 50"
    outcome = cli("run-frames", *options.split())
    for part in (
        "Table 2",
        "Table 3",
        "Open text",
        "F for each frame: log",
        "±",
        "own text",
        "noise",
    ):
        assert part in outcome.out


def test_all_rows_run_on_a_pipe_with_a_user_s_vectors_and_a_figure(cli, write):
    words = sorted(set(Tokenizer().words(raw_text())))
    Vectors([word.upper() for word in words], np.eye(len(words), dtype="f")).save("mine.txt")
    options = "--repr all --corpus - --frames Arriving --seeds 1 --vectors mine.txt --figure f.svg"
    outcome = cli("run-frames", *options.split(), "--json", stdin=raw_text().encode())
    found = json.loads(outcome.out)
    assert [row["representation"] for row in found["results"]] == [*paper.TABLE_3, "mine.txt"]
    assert len(found["differences"]) == 45
    assert "mine.txt, covering 100.0%" in outcome.err
    assert "1hot+skipgram" in Path("f.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--frames", "Ariving"], "the nearest are Arriving"),
        (["--frames", "Arriving", "--corpus", "none.txt"], "none.txt: No such file"),
        (["--frames", "Arriving", "--counts", "none.npz"], "none.npz: No such file"),
        (["--frames", "Arriving", "--hidden", "0"], "hidden must be"),
        (["--framenet", "."], "no FrameNet release"),
        (["--figure", "x.doc"], "must end in"),
        (["--seeds", "0"], "seeds must be"),
    ],
)
def test_an_error_is_one_line(cli, arguments, message):
    assert message in cli.error("run-frames", *arguments)


@pytest.mark.slow
def test_the_paper_s_figures_stand_beside_ours(cli, real_framenet):
    outcome = cli("run-frames", "--repr", "ppmi", "--seeds", 1, "--framenet", real_framenet)
    for part in ("499 (499)", "93 85 88", "56 47 51"):
        assert part in outcome.out
