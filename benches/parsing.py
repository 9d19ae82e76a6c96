"""Training the twelve frames, and the whole parse command on Wikipedia."""

from itertools import islice

import semframe
from benches.harness import Bench, function, heading, row


def run(bench: Bench) -> None:
    vectors, model = bench.data / "pretrained.txt", bench.scratch / "frames.model"
    heading("Twelve frames")
    row(
        "`train frames`",
        bench.semframe("train", "frames", "--vectors", vectors, "-o", model, runs=1),
    )
    row(
        "`parse --text`, one sentence",
        bench.semframe("parse", "--model", model, "--text", "She bought a bike."),
    )
    loaded = semframe.load_model(model)
    row(
        "`model.parse`, one sentence", function(lambda: loaded.parse("She bought a bike."), runs=99)
    )

    large, small = bench.data / "wiki-10m.txt", bench.scratch / "small.txt"
    with large.open(encoding="utf-8") as lines:
        small.write_text("".join(islice(lines, 20_000)), "utf-8")
    for path, formats in ((small, ["jsonl", "text", "csv", "html", "conllu"]), (large, ["jsonl"])):
        words = len(path.read_text("utf-8").split())
        heading(f"`parse` on {words:,} words")
        for format in formats:
            options = ["--model", model, "--format", format, "-o", "parsed"]
            timing = bench.semframe("parse", path, *options, runs=1)
            row(f"{format}: {words / timing.seconds:,.0f} words a second", timing)
