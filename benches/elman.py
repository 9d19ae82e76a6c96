"""Elman training on one thread beside PyTorch, and the whole run-frames command."""

import numpy as np

import semframe
from benches.harness import Bench, function, heading, row
from semframe.kernels import Elman, Tokenizer

LENGTH, OUTPUTS, STEPS = 24, 10, 1200


def run(bench: Bench) -> None:
    corpus = bench.data / "wiki-50m.txt"
    bench.semframe("count-vectors", corpus, runs=1)
    counts = semframe.load_counts(bench.scratch / "vectors/counts.npz")
    sparse = counts.weighted()[:20_000]
    sparse /= sparse.max()
    random = np.random.default_rng(0)
    dense = random.normal(scale=0.3, size=(sparse.shape[0], 300)).astype(np.float32)

    # Real sentences matter: the commonest words have by far the fullest pPMI rows.
    rows = {word: number for number, word in enumerate(counts.words[: sparse.shape[0]])}
    with corpus.open(encoding="utf-8") as file:
        words = [rows[word] for word in Tokenizer().words(file.read(1 << 20)) if word in rows]
    sentences = list(np.reshape(words[: STEPS * LENGTH], (STEPS, LENGTH)))
    targets = list((random.random((STEPS, LENGTH, OUTPUTS)) < 0.1).astype(np.float32))

    for title, table, distinct in (
        ("300 dense inputs", dense, STEPS),
        ("5,000 pPMI inputs, 100 sentences in 12 rounds, as in the experiment", sparse, 100),
        ("5,000 pPMI inputs, every sentence new", sparse, STEPS),
    ):
        heading(f"Elman training, for each sentence of {LENGTH} words: {title}")
        _compare(bench, table, sentences[:distinct], targets[:distinct])

    heading("The whole run-frames command, with counts and FrameNet cached")
    bench.semframe("run-frames", "--seeds", 1, runs=1)
    first = row("`--repr ppmi --seeds 1`", bench.semframe("run-frames", "--seeds", 1))
    row("`--repr ppmi`, three seeds", bench.semframe("run-frames", runs=3), first)


def _compare(bench, table, sentences, targets) -> None:
    def fit():
        Elman(table.shape[1], OUTPUTS).fit(table, sentences, targets, steps=STEPS)

    ours = row("semframe", function(fit, per=STEPS))
    if bench.with_peers:
        from benches.peers import torch_elman

        train = torch_elman.trainer(table, sentences, targets, STEPS)
        row("PyTorch", function(train, runs=3, per=STEPS), ours)
