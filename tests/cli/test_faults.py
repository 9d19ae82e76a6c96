"""Signals, full disks and closed pipes, met by real processes."""

import gzip
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from semframe import cache
from tests.local_cluster import wait_until
from tests.small_framenet import raw_text, small_vectors

# The work would take minutes. The promise is a second, and a busy test machine gets more.
PATIENCE = 5


def stop(process, number=signal.SIGINT):
    """What the process printed after the signal."""
    try:
        process.send_signal(number)
        assert process.wait(PATIENCE) == 128 + number
        return process.stderr.read()
    finally:
        process.kill()


def started(words, **options):
    def listen():  # The tests themselves may run in the background, where it is ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    return subprocess.Popen(words, stderr=subprocess.PIPE, text=True, preexec_fn=listen, **options)


def test_ctrl_c_stops_training_on_all_threads(cli, release, write):
    small_vectors().save("vectors.txt")
    options = "--frames Arriving,Commerce_buy --vectors vectors.txt --steps 200000 --hidden 500"
    words = cli.words("train", "frames", release, *options.split(), "--threads", 2, "-o", "m")
    with started(words) as process:
        assert any("Using vectors" in line for line in process.stderr)
        time.sleep(0.3)
        assert stop(process) == ""
    assert os.listdir() == ["vectors.txt"]  # noqa: PTH208


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_earlier_output_and_nothing_else(cli, frame_model, write, number):
    write("out.txt", "earlier")
    words = cli.words("parse", "--model", frame_model, "-o", "out.txt")
    with started(words, stdin=subprocess.PIPE) as process:
        wait_until(lambda: list(Path().glob(".partial-*")))
        assert stop(process, number) == ""
    assert [file.read_text() for file in Path().iterdir()] == ["earlier"]


def test_a_call_that_cannot_be_interrupted_is_cut_short():
    script = """
import hashlib, sys
from semframe import files
from semframe.cli import stopping

with stopping.on_signals(), files.replacing("out"):
    print("Started", file=sys.stderr)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
"""
    with started([sys.executable, "-c", script]) as process:
        assert process.stderr.readline() == "Started\n"
        time.sleep(0.1)
        assert stop(process) == ""
    assert list(Path().iterdir()) == []


def test_what_a_kill_leaves_is_hidden_and_goes_with_the_next_run(cli, frame_model, write):
    write("out.txt", "earlier")
    command = ["parse", "--model", frame_model, "-o", "out.txt"]
    with started(cli.words(*command), stdin=subprocess.PIPE) as process:
        wait_until(lambda: list(Path().glob(".partial-*")))
        process.kill()
    assert Path("out.txt").read_text() == "earlier"
    cli(*command, stdin=b"Hi")
    assert [file.read_text() for file in Path().iterdir()] == ["Hi\n\n"]


@pytest.mark.parametrize(
    "command",
    [
        "parse in.txt --model MODEL -o out.bin --format jsonl",
        "predict-vectors in.txt --min-count 1 -o out.bin",
        "train frames RELEASE --frames Arriving --corpus in.txt --steps 10 -o out.bin",
    ],
)
def test_a_disk_that_fills_is_one_line_and_damages_nothing(
    cli, write, frame_model, release, command
):
    def fill_early():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    write("in.txt", raw_text())
    write("out.bin", "earlier")
    words = [{"MODEL": frame_model, "RELEASE": release}.get(own, own) for own in command.split()]
    done = subprocess.run(cli.words(*words), capture_output=True, text=True, preexec_fn=fill_early)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == "error: out.bin: File too large"
    assert "Traceback" not in done.stderr
    assert Path("out.bin").read_text() == "earlier"
    assert sorted(file.name for file in Path().iterdir()) == ["in.txt", "out.bin"]


@pytest.mark.parametrize(
    "command", ["--version", "--help", "show-frame Arriving", "export-framenet"]
)
def test_a_closed_pipe_ends_quietly(cli, release, monkeypatch, command):
    monkeypatch.setenv("SEMFRAME_FRAMENET", str(release))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    with started(cli.words(*command.split()), stdout=writing) as process:
        os.close(writing)
        assert process.stderr.read() == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_standard_output_on_a_full_disk_is_one_line(cli, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full, started(cli.words("--version"), stdout=full) as own:
        assert own.stderr.read() == "error: No space left on device\n"
    assert own.returncode == 1


def test_help_imports_nothing_heavy():
    words = [sys.executable, "-X", "importtime", "-m", "semframe", "--help"]
    listing = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in listing.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "rich", "semframe._native", "distributed"})


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "count-vectors pipe",
        "predict-vectors pipe",
        "export-vectors pipe -o out.bin",
        "similar a --vectors pipe",
        "score-vectors pipe --vectors vectors.txt",
        "run-frames --repr skipgram --frames Arriving --corpus pipe",
        "run-verbs pipe",
        "cluster pipe",
        "train frames pipe -o out",
        "train verbs pipe -o out",
        "parse pipe --model MODEL -o out.csv",
        "score pipe pipe",
    ],
)
def test_ctrl_c_stops_each_command_that_waits_for_input(
    cli, frame_model, release, monkeypatch, command
):
    monkeypatch.setenv("SEMFRAME_FRAMENET", str(release))
    small_vectors().save("vectors.txt")
    os.mkfifo("pipe")

    def open_if_awaited():
        assert process.poll() is None, process.stderr.read()
        with suppress(OSError):
            return os.open("pipe", os.O_WRONLY | os.O_NONBLOCK)

    words = [frame_model if own == "MODEL" else own for own in command.split()]
    with started(cli.words(*words)) as process, os.fdopen(wait_until(open_if_awaited), "w"):
        assert "Traceback" not in stop(process)
    assert sorted(file.name for file in Path().iterdir()) == ["pipe", "vectors.txt"]


def test_ctrl_c_stops_a_download_that_stalls(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        monkeypatch.setenv("SEMFRAME_FRAMENET_URL", f"http://127.0.0.1:{server.getsockname()[1]}/a")
        monkeypatch.setenv("HOME", str(Path.cwd()))
        with started(cli.words("fetch-framenet")) as process, server.accept()[0]:
            assert "Traceback" not in stop(process)
    assert not any(map(Path.is_file, cache.folder().rglob("*")))


@pytest.mark.parametrize("command", ["predict-vectors --min-count 1", "parse --model MODEL"])
def test_an_input_cut_short_leaves_the_earlier_output(cli, write, frame_model, command):
    write("in.gz", gzip.compress(raw_text().encode())[:-100])
    write("out.txt", "1 1\nearlier 1\n")
    words = [frame_model if own == "MODEL" else own for own in command.split()]
    assert "in.gz" in cli.error(*words, "in.gz", "-o", "out.txt")
    assert Path("out.txt").read_text() == "1 1\nearlier 1\n"
    assert sorted(file.name for file in Path().iterdir()) == ["in.gz", "out.txt"]
