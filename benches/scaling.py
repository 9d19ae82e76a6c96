"""`parse` at ten times the size, and on a cluster of this machine's cores."""

import filecmp
import re
from itertools import islice

from benches.harness import Bench, heading, row
from semframe.parallel import thread_count
from tests.local_cluster import local_cluster


def run(bench: Bench) -> None:
    vectors, model = bench.data / "pretrained.txt", bench.scratch / "frames.model"
    bench.semframe("train", "frames", "--vectors", vectors, "-o", model, runs=1)
    time_parsing(bench, model)


def time_parsing(bench: Bench, model: object) -> None:
    def write(name: str, count: int) -> int:
        with (bench.data / "wiki-50m.txt").open(encoding="utf-8") as paragraphs:
            sentences = (own for line in paragraphs for own in re.split(r"(?<=\.) ", line.strip()))
            text = "".join(f"{own}\n" for own in islice(sentences, count))
        (bench.scratch / name).write_text(text, "utf-8")
        return len(text.split())

    def parse(name: str, output: str, *options: object):
        return bench.semframe("parse", name, "--model", model, "-o", output, *options, runs=1)

    heading("`parse` with twelve frames, one sentence a line")
    few, many = write("few.txt", 100_000), write("many.txt", 1_000_000)
    first = row(f"100,000 lines, {few:,} words", parse("few.txt", "few.jsonl"))
    row(f"1,000,000 lines, {many:,} words", parse("many.txt", "many.jsonl"), first)
    workers = thread_count(None)
    with local_cluster(bench.scratch / "dask", workers) as cluster:
        timing = parse("few.txt", "spread.jsonl", "--scheduler", cluster.address)
    row(f"100,000 lines on {workers} workers", timing, first)
    assert filecmp.cmp(bench.scratch / "few.jsonl", bench.scratch / "spread.jsonl", shallow=False)
