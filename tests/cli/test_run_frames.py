import json

import pytest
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
    for part in ("Table 2", "Table 3", "Open text", "F for each frame: log", "±", "own text"):
        assert part in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--frames", "Ariving"], "the nearest are Arriving"),
        (["--frames", "Arriving", "--corpus", "none.txt"], "none.txt: No such file"),
        (["--frames", "Arriving", "--counts", "none.npz"], "none.npz: No such file"),
        (["--frames", "Arriving", "--hidden", "0"], "hidden must be"),
        (["--framenet", "."], "no FrameNet release"),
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
