"""All of Tóth's Table 3 from raw text, with nothing cached."""

import os
from unittest.mock import patch

import semframe
from benches.harness import Bench, heading, row


def run(bench: Bench) -> None:
    options = [
        "--corpus",
        bench.data / "wiki-50m.txt",
        "--framenet",
        semframe.load_framenet().path.resolve(),
    ]
    heading("`run-frames --repr all --seeds 1` on 50 million words")
    with patch.dict(os.environ, SEMFRAME_CACHE=str(bench.scratch / "cache")):
        for title in ("with an empty cache", "again"):
            row(
                title, bench.semframe("run-frames", "--repr", "all", "--seeds", 1, *options, runs=1)
            )
