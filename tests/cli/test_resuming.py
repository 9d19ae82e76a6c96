import os
import shutil
import signal
import subprocess
from itertools import cycle, islice
from pathlib import Path

import pytest

from semframe import InputError, load_model
from semframe.cli import resuming
from tests.local_cluster import wait_until
from tests.small_framenet import raw_text

OUT = Path("out")


def hidden():
    return sorted(Path().glob(".resume-*"))


def run(key="key", fail_at=None):
    """Writes five parts, and returns how many of them it skipped."""
    asked = []

    def bodies(skipped):
        asked.append(skipped)
        for number in range(skipped, 5):
            if number == fail_at:
                raise OSError(28, "No space left on device")
            yield number + 1, f"é{number}"

    resuming.write(OUT, key, ("<", ">"), bodies)
    assert (OUT.read_text("utf-8"), hidden()) == ("<é0é1é2é3é4>", [])
    return asked[0]


@pytest.fixture
def stopped(isolated, monkeypatch, write):
    monkeypatch.setattr(resuming, "_LEAST_SECONDS", -1)
    write(OUT, "earlier").chmod(0o600)
    with pytest.raises(OSError, match=r"No space.*'out'"):
        run(fail_at=3)
    assert OUT.read_text() == "earlier"
    return hidden()


def test_a_run_goes_on_after_its_last_whole_part(stopped):
    with stopped[0].open("a") as text:
        text.write("half of a part that is longer than the rest")
    assert run() == 3
    assert OUT.stat().st_mode & 0o777 == 0o600


def test_another_key_starts_afresh_but_loses_nothing_until_it_is_done(stopped):
    with pytest.raises(OSError, match="No space"):
        run("other", fail_at=1)
    assert set(stopped) < set(hidden())
    assert run("third") == 0


@pytest.mark.parametrize(("which", "content"), [(0, "<é0"), (0, "<é0é7é2"), (1, '{"parts": 3,')])
def test_what_was_damaged_is_made_again(stopped, write, which, content):
    write(stopped[which], content)
    assert run() == 0


def test_a_quick_failure_leaves_nothing():
    with pytest.raises(OSError, match="No space"):
        run(fail_at=3)
    assert list(Path().iterdir()) == []


def test_two_runs_never_write_the_same_file():
    def bodies(skipped):
        yield 1, "a"
        with pytest.raises(InputError, match="another run"):
            run()
        yield 2, "b"

    resuming.write(OUT, "key", ("", ""), bodies)
    assert OUT.read_text() == "ab"


@pytest.fixture
def command(isolated, frame_model, write):
    lines = "".join(islice(cycle(raw_text().splitlines(True)), 24_000))
    write("in.txt", b"caf\xe9\n" + lines.encode())
    write("out.csv", "earlier")
    return ["parse", "in.txt", "--model", shutil.copy(frame_model, "model"), "-o", "out.csv"]


def kill_halfway(cli, command):
    with subprocess.Popen(cli.words(*command), stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: any(b"parts" in own.read_bytes() for own in hidden()[1:]))
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert Path("out.csv").read_text() == "earlier"


@pytest.mark.slow
def test_a_killed_parse_goes_on_to_the_same_file_and_status(cli, command):
    kill_halfway(cli, command)
    errors = cli(*command, status=1).err
    assert "Going on after" in errors
    assert "1 faulty record" in errors
    cli(*command[:-1], "whole.csv", status=1)
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert hidden() == []


@pytest.mark.slow
@pytest.mark.parametrize("change", ["input", "model", "options"])
def test_a_parse_never_goes_on_after_a_change(cli, command, write, change):
    kill_halfway(cli, command)
    if change == "input":
        before = Path("in.txt").stat()
        write("in.txt", Path("in.txt").read_bytes().replace(b"farmer", b"doctor"))
        os.utime("in.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    elif change == "model":
        model = load_model("model")
        model.recognizers.pop()
        model.save("model")
    else:
        command += ["--format", "jsonl"]
    assert "Going on" not in cli(*command, status=1).err
    assert hidden() == []
