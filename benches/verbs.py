"""FNN training and B-cubed on one thread beside their peers, and run-verbs at PDEV1's size."""

import numpy as np

from benches.harness import Bench, function, heading, row
from benches.inputs import write_concordances
from semframe.kernels import FNN, bcubed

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
    at_scale(bench)


def at_scale(bench: Bench) -> None:
    heading("`run-verbs --systems fnn` on 400 verbs of 500 lines")
    write_concordances(bench, bench.scratch / "concordances", 400, 500)
    options = ["concordances", "--vectors", bench.data / "pretrained.txt", "--systems", "fnn"]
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
