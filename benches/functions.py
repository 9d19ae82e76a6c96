"""The public functions that no command's time stands for, on a tiny and a large input."""

import gc
import io
import json
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import safetensors.numpy
import scipy.sparse

import semframe
from benches.harness import Bench, comparison, comparisons, function, settled
from benches.inputs import tiny_and_large
from semframe.display import outputs
from semframe.formats import jsonl
from semframe.formats.verbs import read_verb_data
from semframe.kernels import Corpus, Tokenizer, bcubed_overlapping, ppmi, svd_rows
from semframe.scoring.patterns import score_patterns
from semframe.scoring.sentences import score_sentences
from semframe.verbs import train_verbs

# A title and the work, then the peer's or the bound's.
Job = tuple[str, Callable[[], object], str, Callable[[], object]]


def run(bench: Bench) -> None:
    def time(work):
        gc.disable()  # As in `timeit`: its passes would depend on what earlier jobs have left.
        timing = settled(partial(function, work, runs=1))
        gc.enable()
        return timing

    tiny, large = tiny_and_large(bench)
    comparisons("Functions", "Tiny", "Large")
    for jobs in (_counts, _vectors, _sentences, _verbs):
        with chdir(tiny.scratch):
            small = {title: time(own) for title, own, _, _ in jobs()}
        with chdir(large.scratch):
            for title, own, name, peer in jobs():
                timings = time(own), name, time(peer) if bench.with_peers else None
                comparison(title, small[title], *timings)


def _counts() -> Iterator[Job]:
    from sklearn.utils.extmath import randomized_svd

    path, counts = Path("corpus.txt"), semframe.load_counts("counts.npz")
    text, matrix = path.read_text("utf-8")[:5_000_000], counts.matrix
    weights = ppmi(matrix[:5000])

    def numpy_ppmi():
        rows = np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
        shares = matrix.sum(axis=0) / matrix.sum()
        return np.log(matrix.data / (rows * shares[matrix.indices])).clip(0)

    yield (
        "`Tokenizer.words`",
        partial(Tokenizer().words, text),
        "`str.split`",
        lambda: text.lower().split(),
    )
    yield "`Corpus`", partial(Corpus, path), "Reading the bytes", path.read_bytes
    load, save = scipy.sparse.load_npz, partial(scipy.sparse.save_npz, compressed=False)
    yield (
        "`load_counts`",
        partial(semframe.load_counts, "counts.npz"),
        "SciPy",
        partial(load, "counts.npz"),
    )
    yield (
        "`Counts.save`",
        partial(counts.save, "out.npz"),
        "SciPy",
        partial(save, "out.npz", matrix),
    )
    yield "`ppmi`", partial(ppmi, matrix), "numpy", numpy_ppmi
    theirs = partial(randomized_svd, weights, 100, n_oversamples=50, n_iter=7)
    yield "`svd_rows`", partial(svd_rows, weights, 100), "scikit-learn", theirs


def _vectors() -> Iterator[Job]:
    from gensim.models import KeyedVectors

    ours = semframe.load_vectors("vectors.npz")
    theirs = KeyedVectors.load_word2vec_format("vectors.bin", binary=True)
    load = partial(semframe.load_vectors, "vectors.npz")
    yield "`load_vectors`, .npz", load, "numpy", lambda: np.load("vectors.npz")["matrix"]
    yield (
        "`Vectors.save`, .npz",
        partial(ours.save, "out.npz"),
        "numpy",
        partial(np.savez, "out.npz", ours.matrix),
    )
    yield (
        "`Vectors.similar`",
        partial(ours.similar, "city"),
        "gensim",
        partial(theirs.most_similar, "city"),
    )
    score = partial(semframe.score_vectors, ours, "pairs.txt")
    yield "`score_vectors`", score, "gensim", partial(theirs.evaluate_word_pairs, "pairs.txt")


def _sentences() -> Iterator[Job]:
    gold, guesses = (
        Path(f"{own}.jsonl").read_text("utf-8").split("\n")[:-1] for own in ("gold", "guesses")
    )

    def read(lines):
        return list(jsonl.read("", enumerate(lines, 1)))

    def write(format):
        outputs.write(sentences, format, io.StringIO(), Tokenizer(), "en")

    def loads():
        return list(map(json.loads, gold))

    sentences, records = read(gold), loads()
    yield "Reading JSON Lines", partial(read, gold), "`json.loads`", loads
    for format in ("jsonl", "csv", "text", "html", "conllu"):
        yield (
            f"Writing {format}",
            partial(write, format),
            "`json.dumps`",
            lambda: list(map(json.dumps, records)),
        )
    score = partial(score_sentences, gold=sentences, predicted=read(guesses))
    yield "`score_sentences`", score, "`json.loads`", loads


def _verbs() -> Iterator[Job]:
    import bcubed

    def split():
        texts = (path.read_text("utf-8") for path in Path("verbs").iterdir())
        return [line.split("\t") for text in texts for line in text.split("\n")]

    data = read_verb_data("verbs")
    yield "`read_verb_data`", partial(read_verb_data, "verbs"), "`str.split`", split
    yield (
        "`score_patterns`",
        partial(score_patterns, gold=data, predicted=data),
        "`str.split`",
        split,
    )

    items = min(len(split()), 1000)
    one, other = (
        dict(enumerate(map(set, own.tolist())))
        for own in np.random.default_rng(0).integers(20, size=(2, items, 2))
    )
    score = partial(bcubed_overlapping, gold=one, predicted=other)
    yield (
        "`bcubed_overlapping`",
        score,
        "The bcubed package",
        lambda: (bcubed.precision(other, one), bcubed.recall(other, one)),
    )

    sources = semframe.Sources(vectors="vectors.bin")
    model = train_verbs(read_verb_data("verb"), sources=sources, encoder_of=None)
    model.save("out.model")
    arrays = safetensors.numpy.load_file("out.model")
    load, save = safetensors.numpy.load_file, safetensors.numpy.save_file
    yield (
        "`load_model`",
        partial(semframe.load_model, "out.model"),
        "safetensors",
        partial(load, "out.model"),
    )
    yield (
        "`Model.save`",
        partial(model.save, "out.model"),
        "safetensors",
        partial(save, arrays, "out.safetensors"),
    )
