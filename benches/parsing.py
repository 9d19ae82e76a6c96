"""The whole parse command with twelve small networks: by format, by size and on a cluster."""

import filecmp
import re
from itertools import islice

import semframe
from benches.harness import Bench, Timing, function, heading, row
from semframe.parallel import thread_count
from tests.local_cluster import local_cluster

SENTENCE = "She bought a bike."


def run(bench: Bench) -> None:
    vectors, model = bench.data / "pretrained.txt", bench.scratch / "frames.model"
    heading("Twelve frames")
    training = bench.semframe("train", "frames", "--vectors", vectors, "-o", model, runs=1)
    row("`train frames`", training)
    row("`parse --text`", bench.semframe("parse", "--model", model, "--text", SENTENCE, runs=3))
    loaded = semframe.load_model(model)
    row("`model.parse`", function(lambda: loaded.parse(SENTENCE), runs=99))

    words = {lines: write_sentences(bench, lines) for lines in (100_000, 1_000_000)}

    def parse(job: str, lines: int, output: str, first: Timing | None, *options: str) -> Timing:
        command = ["parse", f"{lines}.txt", "--model", model, "-o", output, *options]
        timing = bench.semframe(*command, runs=1)
        rate = f"{words[lines] / timing.seconds:,.0f} words a second"
        return row(f"{lines:,} lines {job}: {rate}", timing, first)

    heading("`parse`, a sentence a line")
    first = parse("to jsonl", 100_000, "few.jsonl", None)
    parse("to jsonl", 1_000_000, "many.jsonl", first)
    for suffix in ("csv", "txt", "html", "conllu"):
        parse(f"to {suffix}", 100_000, f"few.{suffix}", first)
    workers = thread_count(None)
    with local_cluster(bench.scratch / "dask", workers) as local:
        parse(f"on {workers} workers", 100_000, "spread.jsonl", first, "--scheduler", local.address)
    assert filecmp.cmp(bench.scratch / "few.jsonl", bench.scratch / "spread.jsonl", shallow=False)


def write_sentences(bench: Bench, count: int) -> int:
    """Returns how many words they have."""
    with (bench.data / "wiki-50m.txt").open(encoding="utf-8") as paragraphs:
        sentences = (own for line in paragraphs for own in re.split(r"(?<=\.) ", line.strip()))
        lines = [f"{own}\n" for own in islice(sentences, count)]
    (bench.scratch / f"{count}.txt").write_text("".join(lines), "utf-8")
    return sum(len(line.split()) for line in lines)
