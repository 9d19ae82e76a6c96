"""The whole predict-vectors command beside gensim, with the vectors' quality and its memory."""

import semframe
from benches.counting import presplit
from benches.harness import Bench, heading, row

TESTS = ["wordsim353.tsv", "simlex999.txt", "questions-words.txt"]


def run(bench: Bench) -> None:
    corpus = presplit(bench, "wiki-10m.txt")
    for model in ("skipgram", "cbow"):
        heading(f"{model} on 10 million words; WordSim-353, SimLex-999, analogies and their mean")
        options = ["--model", model, "--tokenizer", "whitespace", "-o", "vectors.bin"]
        ours = bench.semframe("predict-vectors", corpus, *options, runs=3)
        row(f"semframe: {_quality(bench)}", ours)
        if bench.with_peers:
            theirs = bench.peer("gensim_word2vec", corpus, model, "vectors.bin")
            row(f"gensim with {theirs.output.strip()}: {_quality(bench)}", theirs, ours)

    heading("Memory: one epoch of CBOW, with the minimum count scaled to keep the vocabulary")
    small, large = bench.data / "wiki-10m.txt", bench.data / "wiki-50m.txt"
    for name, files, least in (
        ("10 million words", [small], 5),
        ("the same ten times over", [small] * 10, 50),
        ("50 million other words twice, minimum count 5", [large] * 2, 5),
    ):
        options = ["--model", "cbow", "--epochs", 1, "--min-count", least, "-o", "vectors.bin"]
        timing = bench.semframe("predict-vectors", *files, *options, runs=1)
        with (bench.scratch / "vectors.bin").open("rb") as file:
            row(f"{name}: {int(file.readline().split()[0]):,} vectors", timing)


def _quality(bench: Bench) -> str:
    vectors = semframe.load_vectors(bench.scratch / "vectors.bin")
    scores = [
        semframe.score_vectors(vectors, bench.data / "similarity" / name).score for name in TESTS
    ]
    return " ".join(f"{score:.3f}" for score in [*scores, sum(scores) / len(scores)])
