"""The built-in parsers on Wikipedia's sentences beside T5-small, and the engine beside ONNX's."""

import os
import sys
from itertools import accumulate, islice, pairwise

import numpy as np

import semframe
from benches.harness import Bench, Timing, function, heading, row
from semframe.encoder.running import Encoder
from semframe.encoder.tuned import compiled
from semframe.labelling.sentences import sentence_starts

SENTENCES = {"small": 20_000, "base": 4000}
FOR_T5, FOR_ONNX = 16, 1000
TEXT = "She sold her old bike to a neighbour."


def run(bench: Bench) -> None:
    with (bench.data / "wiki-10m.txt").open(encoding="utf-8") as file:
        lines = list(islice(file, 30_000, 50_000))
    sentences = [
        line[start:end].strip()
        for line in lines
        for start, end in pairwise([0, *sentence_starts(line, "en"), len(line)])
    ]
    sentences = list(np.random.default_rng(0).permutation(np.array(sentences, object)))
    _one_sentence(bench)
    _many_sentences(bench, sentences)
    _engine(bench, sentences[:FOR_ONNX])


def _one_sentence(bench: Bench) -> None:
    heading("One sentence")
    for name in SENTENCES:
        model, words = semframe.load_model(name), ["parse", "--model", name, "--text", TEXT]
        model.parse(TEXT)
        empty = ["env", f"SEMFRAME_CACHE={bench.scratch}{os.sep}{name}", sys.executable]
        row(f"`{name}`, the first use", bench.command(*empty, "-m", "semframe", *words, runs=1))
        row(f"`{name}`, `parse --text`", bench.semframe(*words))
        row(f"`{name}`, `model.parse`", function(lambda own=model: own.parse(TEXT), runs=99))


def _many_sentences(bench: Bench, sentences: list[str]) -> None:
    heading("Each of many sentences")
    first = None
    for name, count in SENTENCES.items():
        (bench.scratch / "sentences.txt").write_text("\n".join(sentences[:count]), "utf-8")
        whole = bench.semframe("parse", "sentences.txt", "--model", name, "-o", "out.jsonl", runs=1)
        job = f"`parse --model {name}`, {count / whole.seconds:,.0f} a second"
        timing = row(job, Timing(whole.seconds / count, whole.megabytes), first)
        first = first or timing
    model, count = semframe.load_model(), SENTENCES["small"] // 4
    row(
        "`parse_many`", function(lambda: list(model.parse_many(sentences[:count])), 1, count), first
    )
    if bench.with_peers:
        from benches.peers import t5_small

        # One from each quantile of length, so that so few still stand for all.
        by_length = sorted(sentences[: SENTENCES["small"]], key=len)
        step = len(by_length) // FOR_T5
        sample = list(model.parse_many(by_length[step // 2 :: step]))
        row("T5-small", Timing(t5_small.seconds_for(sample, model.lexicon) / len(sample)), first)


def _engine(bench: Bench, sentences: list[str]) -> None:
    model = semframe.load_model()
    encoder = Encoder(compiled(model.origin, model.weights, None, False))
    words = list(map(model.tokenizer.words, sentences))

    def cut(own: list[list[str]]):
        starts = np.array([0, *accumulate(map(len, own))])
        return encoder.subwords.cut([word for sentence in own for word in sentence], starts)

    batches = [cut(words[first : first + 16]) for first in range(0, len(words), 16)]
    heading("MiniLM-L6 alone on one thread, for each sentence")
    ours = row("semframe", function(lambda: list(map(encoder, batches)), 3, len(words)))
    if bench.with_peers:
        from benches.peers import onnx_encoder

        for size in (1, 8, 32):
            theirs = function(onnx_encoder.runner(cut(words), size), 3, len(words))
            row(f"ONNX Runtime, int8, batches of {size}", theirs, ours)
