"""Each command on a tiny and a large input, beside a script from `peers/scripts.py`."""

import shutil
from functools import partial

from benches.harness import Bench, Timing, comparison, comparisons, settled
from benches.inputs import tiny_and_large

VECTORS = "--vectors vectors.bin"
COMMANDS = {
    "--help": "import_typer",
    "count-vectors corpus.txt -o out.npz": "read_corpus",
    "predict-vectors corpus.txt --model cbow --epochs 1 -o out.npz": "read_corpus",
    f"similar city {VECTORS}": "gensim_similar",
    "similar the --vectors counts.npz": "scipy_load",
    f"score-vectors pairs.txt {VECTORS}": "gensim_pairs",
    "export-vectors vectors.bin -o out.bin": "gensim_export",
    f"cluster verb {VECTORS}": "sklearn_ward",
    f"run-verbs verbs {VECTORS} --systems fnn --seeds 1": "sklearn_verbs",
    f"train verbs verbs {VECTORS} --encoder-of none -o out.model": "sklearn_verbs",
    f"train frames gold.jsonl {VECTORS} --frames Motion -o out.model": "read_json",
    "score gold.jsonl guesses.jsonl": "read_json",
    "score verbs verbs": "read_csv",
    "export-model small -o exported": "copy_model",
}


def run(bench: Bench) -> None:
    tiny, large = tiny_and_large(bench)
    comparisons("Whole commands", "Tiny", "Large")
    peers: dict[str, Timing] = {}
    for command, script in COMMANDS.items():
        timings = [settled(partial(_time, own, command)) for own in (tiny, large)]
        if bench.with_peers and script not in peers:
            peers[script] = settled(partial(large.peer, "scripts", script))
        comparison(f"`{command}`", *timings, script, peers.get(script))


def _time(bench: Bench, command: str) -> Timing:
    shutil.rmtree(bench.scratch / "exported", ignore_errors=True)
    return bench.semframe(*command.split(), runs=1)
