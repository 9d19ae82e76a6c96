"""The whole count-vectors command, beside numpy and GloVe, on other inputs, and at scale."""

import bz2
import filecmp
import gzip
import lzma
import shlex
import string
from functools import partial
from pathlib import Path

import scipy.sparse
import zstandard

from benches.harness import Bench, Timing, heading, row
from semframe.kernels import Tokenizer
from semframe.parallel import thread_count
from tests.local_cluster import local_cluster

TARGETS, CONTEXTS = 20_000, 5_000
SIZES = ["--targets", TARGETS, "--contexts", CONTEXTS]
# English in other letters, so that only the cost of the letters differs.
SCRIPTS = {
    "accented Latin": "ábčdefghijklmnopqrstüvwxyz",
    "Cyrillic": "абцдефгхийклмнопщрстувшжыз",
    "Greek": "αβψδεφγηιξκλμνοπάρστθωέχυζ",
}
COMPRESSORS = {
    "gzip": partial(gzip.compress, compresslevel=6),
    "bzip2": bz2.compress,
    "xz -1": partial(lzma.compress, preset=1),
    "zstd": zstandard.compress,
}


def presplit(bench: Bench, name: str) -> Path:
    """The corpus with its tokens apart and in lower case, as the peers need it."""
    path, tokenizer = bench.scratch / f"split-{name}", Tokenizer()
    if not path.exists():
        with (
            (bench.data / name).open(encoding="utf-8") as raw,
            path.open("w", encoding="utf-8") as split,
        ):
            split.writelines(" ".join(tokenizer.words(line)) + "\n" for line in raw)
    return path


def run(bench: Bench) -> None:
    beside_peers(bench)
    other_inputs(bench)
    at_scale(bench)


def other_inputs(bench: Bench) -> None:
    raw, other = bench.data / "wiki-10m.txt", bench.scratch / "other"

    def count(path: Path, *options: object) -> Timing:
        return bench.semframe("count-vectors", path, *SIZES, *options, runs=3)

    heading(f"Counting 10 million words of raw text, {TARGETS:,} by {CONTEXTS:,}")
    english = row("English", count(raw))
    for script, letters in SCRIPTS.items():
        table = str.maketrans(string.ascii_letters, letters + letters.upper())
        other.write_text(raw.read_text("utf-8").translate(table), "utf-8")
        row(f"Respelled in {script}", count(other), english)
    for name, compress in COMPRESSORS.items():
        other.write_bytes(compress(raw.read_bytes()))
        row(f"English, {name}", count(other), english)
    for window in (10, 50):
        row(f"English, window {window}", count(raw, "--window", window), english)


def at_scale(bench: Bench) -> None:
    raw = bench.data / "wiki-50m.txt"
    heading("Counting with the default settings")
    once = row("50 million words", bench.semframe("count-vectors", raw, "-o", "once.npz", runs=3))
    row("The same ten times", bench.semframe("count-vectors", *[raw] * 10, runs=1), once)
    workers = thread_count(None)
    with local_cluster(bench.scratch / "dask", workers) as cluster:
        options = ["--scheduler", cluster.address, "-o", "spread.npz"]
        row(
            f"50 million on {workers} workers",
            bench.semframe("count-vectors", raw, *options, runs=3),
            once,
        )
    check_same(bench, "once.npz", "spread.npz")

    heading("Counting 50 million words, 100,000 by 100,000, window 10")
    wide = ["count-vectors", raw, "--window", 10, "--targets", 100_000, "--contexts", 100_000]
    ample = row("--memory 8G", bench.semframe(*wide, "--memory", "8G", "-o", "ample.npz", runs=1))
    for size in ("500M", "200M"):
        timing = bench.semframe(*wide, "--memory", size, "-o", "spilled.npz", runs=1)
        row(f"--memory {size}", timing, ample)
        check_same(bench, "ample.npz", "spilled.npz")


def check_same(bench: Bench, one: str, other: str) -> None:
    if not filecmp.cmp(bench.scratch / one, bench.scratch / other, shallow=False):
        raise SystemExit(f"{one} and {other} differ")


def beside_peers(bench: Bench) -> None:
    raw, split = bench.data / "wiki-50m.txt", presplit(bench, "wiki-50m.txt")

    heading(f"Counting 50 million words, {TARGETS:,} by {CONTEXTS:,}")
    ours = bench.semframe(
        "count-vectors", split, *SIZES, "--tokenizer", "whitespace", "-o", "ours.npz"
    )
    row("semframe, text split beforehand", ours)
    row("semframe, raw text", bench.semframe("count-vectors", raw, *SIZES), ours)
    row("semframe, raw text, every word a target", bench.semframe("count-vectors", raw), ours)
    if not bench.with_peers:
        return
    row("numpy", bench.peer("numpy_counts", split, TARGETS, CONTEXTS, "numpy.npz"), ours)
    one, other = (scipy.sparse.load_npz(bench.scratch / own) for own in ("ours.npz", "numpy.npz"))
    if (one != other).nnz:
        raise SystemExit("numpy's counts differ from semframe's")
    if bench.glove:
        folder, text = shlex.quote(str(bench.glove.resolve())), shlex.quote(str(split))
        script = (
            f"{folder}/vocab_count -verbose 0 -max-vocab {TARGETS} < {text} > vocab.txt && "
            f"{folder}/cooccur -verbose 0 -vocab-file vocab.txt -window-size 3 "
            f"-distance-weighting 0 -memory 8 < {text} > glove.bin"
        )
        row("GloVe's vocab_count and cooccur", bench.command("sh", "-c", script, runs=1), ours)
