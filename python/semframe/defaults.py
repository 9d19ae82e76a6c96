"""Defaults that both the library and the command line's help need, free of heavy imports."""

from pathlib import Path

BUILT_IN = ("small", "base")
COUNTS_PATH = Path("vectors/counts.npz")
# A model keeps this many of the most frequent words' vectors.
KEPT_WORDS = 200_000
# Vectors are scored on this many words, as in gensim: rarer ones would only add wrong answers.
SCORED_WORDS = 300_000


def predicted_path(model: str) -> Path:
    return COUNTS_PATH.with_name(f"{model}.npz")
