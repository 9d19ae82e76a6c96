"""Loading, saving and scoring vectors, beside gensim."""

import numpy as np

import semframe
from benches.harness import Bench, function, heading, row


def run(bench: Bench) -> None:
    from gensim.models import KeyedVectors

    glove, questions = bench.data / "pretrained.txt", bench.data / "similarity/questions-words.txt"
    text, binary = bench.scratch / "saved.txt", bench.scratch / "saved.bin"
    ours = semframe.load_vectors(glove)
    ours.save(binary)
    theirs = KeyedVectors.load_word2vec_format(binary, binary=True)

    def load_glove():
        loaded = KeyedVectors.load_word2vec_format(glove, no_header=True)
        if loaded.index_to_key != ours.words or not np.array_equal(loaded.vectors, ours.matrix):
            raise SystemExit("gensim's vectors differ from semframe's")

    jobs = {
        "Loading GloVe text": (lambda: semframe.load_vectors(glove), load_glove),
        "Loading word2vec binary": (
            lambda: semframe.load_vectors(binary),
            lambda: KeyedVectors.load_word2vec_format(binary, binary=True),
        ),
        "Saving word2vec text": (
            lambda: ours.save(text),
            lambda: theirs.save_word2vec_format(text),
        ),
        "Solving 19,544 analogies": (
            lambda: semframe.score_vectors(ours, questions),
            lambda: theirs.evaluate_word_analogies(questions),
        ),
    }
    for title, (own, peer) in jobs.items():
        heading(f"{title}, {len(ours.words):,} words by {ours.dim}")
        first = row("semframe", function(own, runs=3))
        if bench.with_peers:
            row("gensim", function(peer, runs=1), first)
