"""The commands that read FrameNet, with a full and an empty cache, beside lxml alone."""

import os
import tempfile
from functools import partial
from unittest.mock import patch

import semframe
from benches.harness import Bench, comparison, comparisons, settled

COMMANDS = {
    "fetch-framenet": "import_typer",
    "show-frame Motion": "lxml_frames",
    "export-framenet -o out.jsonl": "lxml_full_text",
    "export-framenet --split exemplars -o out.jsonl": "lxml_exemplars",
    "run-frames --repr ppmi --seeds 1": "lxml_exemplars",
}


def run(bench: Bench) -> None:
    release, peers = semframe.load_framenet().path.resolve(), {}
    comparisons("FrameNet", "Cached", "Empty cache")
    for command, script in COMMANDS.items():
        time = partial(bench.semframe, *command.split(), "--framenet", release, runs=1)
        with patch.dict(os.environ, SEMFRAME_CACHE=tempfile.mkdtemp(dir=bench.scratch)):
            cold, warm = time(), settled(time)
        # The scripts read a folder, and not the zip that semframe downloads.
        if bench.with_peers and release.is_dir() and script not in peers:
            with patch.dict(os.environ, SEMFRAME_FRAMENET=str(release)):
                peers[script] = settled(partial(bench.peer, "scripts", script))
        comparison(f"`{command}`", warm, cold, script, peers.get(script))
