"""`count-vectors` in little memory and on a real cluster, and what goes wrong there."""

import gzip
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from tests.cli.test_faults import started, stop
from tests.local_cluster import local_cluster, wait_until
from tests.small_corpus import zipf_text

WIDE = ["--contexts", 10**6, "--memory", "200M", "-o", "out.npz"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text(zipf_text(400_000, 5000), "utf-8")
    return path


@pytest.fixture
def spill(write, monkeypatch):
    """The folder for temporary files, beside an earlier output. Both must be left as they are."""
    Path("spill").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("spill").absolute()))
    write("out.npz", "earlier")
    yield Path("spill").absolute()
    assert sorted(map(str, Path().rglob("*"))) == ["out.npz", "spill"]
    assert Path("out.npz").read_text() == "earlier"


@linux_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_while_spilling_leaves_nothing(cli, corpus, spill, number):
    def is_spilling():
        with suppress(FileNotFoundError):
            opened = Path(f"/proc/{process.pid}/fd").iterdir()
            return any(
                own.readlink().parent == spill and own.stat().st_size > 2e7 for own in opened
            )

    with started(cli.words("count-vectors", corpus, "--window", 5000, *WIDE)) as process:
        try:
            wait_until(is_spilling)
            assert number == signal.SIGKILL or stop(process, number) == ""
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("stage", "room", "window"),
    [("reading", 100_000, 1), ("counting", 8_000_000, 50), ("saving", 4_000_000, 1)],
)
def test_a_full_disk_is_named_and_leaves_nothing(cli, corpus, spill, stage, room, window):
    done = subprocess.run(
        cli.words("count-vectors", corpus, "--window", window, *WIDE),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 1
    name = "out.npz" if stage == "saving" else f"temporary file in {spill} (set TMPDIR to move it)"
    assert done.stderr == f"error: {name}: File too large\n"


def peak_megabytes(words):
    """With 16 open files at most. A child's peak starts from its parent's, hence the go-between."""
    script = """
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
    return int(subprocess.check_output([sys.executable, "-c", script, *words])) * 1024 / 1e6


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize("load", ["window", "vocabulary"])
def test_memory_and_open_files_stay_within_bounds(cli, corpus, write, load):
    if load == "vocabulary":
        corpus = write("distinct.txt", " ".join(map(hex, range(3_000_000))))
    command = ["count-vectors", corpus, "--window", 60 if load == "window" else 1, *WIDE]
    assert peak_megabytes(cli.words(*command)) < 200
    assert peak_megabytes(cli.words(*command, "--memory", "4G", "-o", "ample.npz")) > 300
    assert Path("out.npz").read_bytes() == Path("ample.npz").read_bytes()


@pytest.mark.slow
def test_a_cluster_s_counts_are_identical_although_a_worker_is_killed(cli, write, tmp_path):
    write("in/lines.txt", zipf_text(600_000))
    write("in/one-line.txt", zipf_text(600_000, 10**9, seed=1))
    write("in/packed.gz", gzip.compress(zipf_text(50_000, seed=2).encode() + b" caf\xe9"))
    command = ["count-vectors", "in", "--window", 10, "-o", "out.npz"]
    expected = cli(*command), Path("out.npz").read_bytes()
    with local_cluster(tmp_path / "dask") as cluster, ThreadPoolExecutor() as pool:
        command += ["--scheduler", cluster.address]
        Path("out.npz").unlink()
        assert (cli(*command), Path("out.npz").read_bytes()) == expected

        Path("out.npz").unlink()
        jobs = min(
            cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values()
        )
        running = pool.submit(cli, *command)
        # Half of the jobs find the words, so this is early in the counting itself.
        cluster.kill_worker(after_jobs=jobs + jobs // 2 + 1)
        assert not running.done()
        assert (running.result(), Path("out.npz").read_bytes()) == expected
