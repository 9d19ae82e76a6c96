import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from benches.harness import Bench
from semframe.kernels import simd_levels
from semframe.parallel import thread_count

GROUPS = [
    "counting",
    "elman",
    "word2vec",
    "vector_files",
    "table3",
    "verbs",
    "framenet",
    "commands",
    "functions",
    "parsing",
    "parser",
    "parser_scores",
]

parser = argparse.ArgumentParser(
    "python -m benches", description="Time semframe beside its peers, and print Markdown tables."
)
parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
parser.add_argument("--glove", type=Path, help="a folder with GloVe's vocab_count and cooccur")
parser.add_argument("--no-peers", action="store_true", help="time semframe alone")
arguments = parser.parse_args()

# These slow a current OpenBLAS down, and the peers get their best settings.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

print(f"{platform.platform()}, {thread_count(None)} cores, {simd_levels()[0]}")
with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(arguments.data.resolve(), Path(scratch), arguments.glove, not arguments.no_peers)
    for group in arguments.only:
        import_module(f"benches.{group}").run(bench)
