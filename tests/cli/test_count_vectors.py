import gzip
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from semframe import count_vectors, load_counts

TEXT = "The cat sat.\nThe dog didn't.\n"


def test_a_pipe_counts_as_a_file_does_into_the_default_place(cli, write):
    outcome = cli("count-vectors", "-", stdin=gzip.compress(TEXT.encode()))
    assert "9 tokens: 7 words by 7 contexts" in outcome.err
    expected = count_vectors(write("corpus.txt", TEXT))
    assert (load_counts("vectors/counts.npz").matrix != expected.matrix).nnz == 0


def test_the_working_folder_can_be_counted_twice(cli, write):
    write("corpus.txt", TEXT)
    assert cli("count-vectors", ".").err == cli("count-vectors", ".").err


def test_options_reach_the_counts(cli, write):
    options = "--window 1 --contexts 1 --keep-case --tokenizer whitespace --threads 1 -o x.npz"
    cli(
        "count-vectors",
        write("a.txt", TEXT),
        "--words",
        write("w.txt", "dog\nsat."),
        *options.split(),
    )
    counts = load_counts("x.npz")
    assert (counts.words, counts.contexts) == (["dog", "sat."], ["The"])
    assert counts.matrix.toarray().tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: No such file"),
        (["empty.txt"], "empty.txt is empty"),
        (["-"], "standard input is empty"),
        (["a.txt", "--window", "0"], "window must be"),
        (["a.txt", "-o", "a.txt"], "a.txt is an input"),
        (["folder", "-o", "folder/b.txt"], "b.txt is an input"),
        (["a.txt", "-o", "a.txt/counts.npz"], "Not a directory"),
        (["folder", "-o", "a.txt"], "does not hold counts"),
        (["a.txt", "-o", "vectors"], "vectors is a folder"),
    ],
)
def test_an_error_is_one_line_and_damages_nothing(cli, write, arguments, message):
    files = {"a.txt": TEXT, "folder/b.txt": TEXT, "empty.txt": "", "vectors/counts.npz": "earlier"}
    for name, content in files.items():
        write(name, content)
    assert message in cli.error("count-vectors", *arguments)
    assert {str(path): path.read_text() for path in Path().rglob("*.*")} == files


def test_a_terminal_gets_a_bar_and_ctrl_c_ends_a_silent_pipe(cli):
    screen, terminal = pty.openpty()
    words, environment = cli.words("count-vectors", "-"), {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(
        words,
        stdin=subprocess.PIPE,
        stderr=terminal,
        env=environment,
        # A shell ignores Ctrl-C for the jobs that it starts in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"Reading") < 3:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
    os.close(screen)
    assert list(Path().iterdir()) == []
