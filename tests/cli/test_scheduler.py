"""On a real cluster the results are those of one machine."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import pytest

from tests import small_concordance
from tests.local_cluster import local_cluster
from tests.small_encoder import STORED_PARSER
from tests.small_framenet import raw_text

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


def test_parses_are_identical_although_a_worker_is_killed(cli, cluster, frame_model, write):
    lines = list(islice(cycle(raw_text().splitlines()), 20_000))
    write("in/a.txt", "\n".join(f"In {year}, {line}" for year, line in enumerate(lines * 2)))
    write("in/b.txt.gz", gzip.compress("\n".join(lines).encode() + b"\ncaf\xe9\n"))
    write("in/c.jsonl", "".join(json.dumps({"text": line}) + "\n" for line in lines[:5000]))
    Path("model").symlink_to(frame_model)
    command = ["parse", "in", "--model", "model", "-o"]
    with ThreadPoolExecutor() as pool:
        spread = pool.submit(cli, *command, "many.csv", "--scheduler", cluster.address, status=1)
        cluster.kill_worker(after_jobs=3)
    cluster.add_workers()
    assert spread.result() == cli(*command, "one.csv", status=1)
    assert Path("many.csv").read_bytes() == Path("one.csv").read_bytes()

    command = ["parse", "--model", "model", "--uncertain-first", "--format", "html"]
    text = raw_text().encode()
    assert cli(*command, "--scheduler", cluster.address, stdin=text) == cli(*command, stdin=text)


def test_the_frames_experiment_is_identical(cli, cluster, release):
    command = "run-frames --repr ppmi,rnd-ppmi --frames Arriving,Commerce_buy --seeds 2 --json"
    words = [*command.split(), "--framenet", release]
    assert cli(*words, "--scheduler", cluster.address) == cli(*words)


def test_the_verbs_experiment_is_identical(cli, cluster, write):
    for verb in ("answer", "call", "open"):
        write(f"data/{verb}", small_concordance.concordance(verb))
    small_concordance.vectors().save("vectors.txt")
    words = [
        "run-verbs",
        "data",
        "--vectors",
        "vectors.txt",
        "--encoder-of",
        STORED_PARSER,
        "--json",
    ]
    assert cli(*words, "--scheduler", cluster.address) == cli(*words)


def test_a_lost_scheduler_is_one_line_and_damages_nothing(cli, frame_model, write, tmp_path):
    write("in.txt", raw_text() * 1000)
    write("out.txt", "earlier")
    with local_cluster(tmp_path / "dask", workers=1) as own, ThreadPoolExecutor() as pool:
        options = ["--model", frame_model, "-o", "out.txt", "--scheduler", own.address]
        running = pool.submit(cli, "parse", "in.txt", *options, status=1)
        own.kill_worker(after_jobs=3)
        own.scheduler.kill()
    *notices, error = running.result().err.splitlines()
    assert error == f"error: lost the scheduler at {own.address}"
    assert all("records are kept" in line or "Waiting for a worker" in line for line in notices)
    assert Path("out.txt").read_text() == "earlier"
