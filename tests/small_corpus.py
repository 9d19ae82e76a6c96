"""Made-up text with many rare words, for counting."""

import numpy as np


def zipf_text(tokens, line_length=30, seed=0):
    """Some of its words are long, and some are not ASCII."""
    numbers = np.random.default_rng(seed).zipf(1.15, tokens) % 1_000_000
    words = [f"w{number}" + "é" * 9 * (number % 7 == 0) for number in numbers.tolist()]
    starts = range(0, tokens, line_length)
    return "\n".join(" ".join(words[start : start + line_length]) for start in starts)


def assert_same(counts, expected):
    for own, other in zip(counts.arrays, expected.arrays, strict=True):
        np.testing.assert_array_equal(np.asarray(own), np.asarray(other))
