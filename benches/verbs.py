"""FNN training and B-cubed on one thread beside their peers, and run-verbs at PDEV1's size."""

import numpy as np

from benches.harness import Bench, function, heading, row
from semframe.kernels import FNN, Tokenizer, bcubed

LINES, INPUTS, CLASSES, EPOCHS, BATCH = 1000, 3000, 10, 10, 5
ITEMS = 5_000_000


def run(bench: Bench) -> None:
    random = np.random.default_rng(0)
    x = random.normal(scale=0.3, size=(LINES, INPUTS)).astype(np.float32)
    y = random.integers(CLASSES, size=LINES)
    for mix in (0, 0.5):
        _compare_training(bench, x, y, mix)
    for clusters in (10, 1000, 1_000_000):
        _compare_bcubed(bench, *random.integers(clusters, size=(2, ITEMS)), clusters)

    heading("`run-verbs --systems fnn` on 400 verbs of 500 lines")
    options = [
        _large_concordance(bench),
        "--vectors",
        bench.data / "pretrained.txt",
        "--systems",
        "fnn",
    ]
    for seeds in (1, 3):
        row(f"`--seeds {seeds}`", bench.semframe("run-verbs", *options, "--seeds", seeds, runs=1))


def _compare_training(bench: Bench, x, y, mix: float) -> None:
    def fit():
        FNN(INPUTS, CLASSES, mix=mix).fit(x, y, max_epochs=EPOCHS, stop_when_fitted=False)

    heading(f"FNN training at λ = {mix}, for each batch of {BATCH}")
    ours = row("semframe", function(fit, runs=9, per=EPOCHS * LINES // BATCH))
    if bench.with_peers:
        from benches.peers import torch_fnn

        train = torch_fnn.trainer(x, y, CLASSES, mix, EPOCHS, BATCH)
        row("PyTorch", function(train, runs=3, per=EPOCHS * LINES // BATCH), ours)


def _compare_bcubed(bench: Bench, gold, predicted, clusters: int) -> None:
    heading(f"B-cubed on {ITEMS:,} items in {clusters:,} clusters")
    ours = row("semframe", function(lambda: bcubed(gold=gold, predicted=predicted)))
    if bench.with_peers:
        from sklearn.metrics.cluster import contingency_matrix

        theirs = function(lambda: contingency_matrix(gold, predicted, sparse=True), runs=3)
        row("scikit-learn's `contingency_matrix`", theirs, ours)


def _large_concordance(bench: Bench):
    """Wikipedia's words with random patterns, which take longer to fit than real ones."""
    with (bench.data / "wiki-50m.txt").open(encoding="utf-8") as file:
        words = iter(Tokenizer().words(file.read(30_000_000)))
    random, folder = np.random.default_rng(0), bench.scratch / "concordances"
    folder.mkdir()
    for verb in (f"verb{number}" for number in range(400)):
        with (folder / verb).open("w", encoding="utf-8") as file:
            for pattern in random.integers(7, size=500):
                left, right = (" ".join(next(words) for _ in range(10)) for _ in range(2))
                print(pattern, left, verb, right, sep="\t", file=file)
    return folder
