"""The whole count-vectors command, beside numpy and GloVe."""

import shlex
from pathlib import Path

import scipy.sparse

from benches.harness import Bench, heading, row
from semframe.kernels import Tokenizer

TARGETS, CONTEXTS = 20_000, 5_000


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
    raw, split = bench.data / "wiki-50m.txt", presplit(bench, "wiki-50m.txt")
    sizes = ["--targets", TARGETS, "--contexts", CONTEXTS]

    heading(f"Counting 50 million words, {TARGETS:,} by {CONTEXTS:,}")
    ours = bench.semframe(
        "count-vectors", split, *sizes, "--tokenizer", "whitespace", "-o", "ours.npz"
    )
    row("semframe, text split beforehand", ours)
    row("semframe, raw text", bench.semframe("count-vectors", raw, *sizes), ours)
    row("semframe, raw text, every word a target", bench.semframe("count-vectors", raw), ours)
    if not bench.with_peers:
        return
    row("numpy", bench.peer("numpy_counts", split, TARGETS, CONTEXTS, "numpy.npz"), ours)
    mine, theirs = (
        scipy.sparse.load_npz(bench.scratch / name) for name in ("ours.npz", "numpy.npz")
    )
    if (mine != theirs).nnz:
        raise SystemExit("numpy's counts differ from semframe's")
    if bench.glove:
        folder, text = shlex.quote(str(bench.glove.resolve())), shlex.quote(str(split))
        script = (
            f"{folder}/vocab_count -verbose 0 -max-vocab {TARGETS} < {text} > vocab.txt && "
            f"{folder}/cooccur -verbose 0 -vocab-file vocab.txt -window-size 3 "
            f"-distance-weighting 0 -memory 8 < {text} > glove.bin"
        )
        row("GloVe's vocab_count and cooccur", bench.command("sh", "-c", script, runs=1), ours)
