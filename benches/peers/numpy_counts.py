"""Counts as a careful numpy user would: a Counter, an array of ids, a bincount for each offset."""

import sys
from collections import Counter
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import scipy.sparse

WINDOW = 3


def main(path: str, targets: int, contexts: int, output: str) -> None:
    frequencies: Counter[str] = Counter()
    with Path(path).open(encoding="utf-8") as lines:
        frequencies.update(chain.from_iterable(map(str.split, lines)))
    ranked = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    numbers = {word: number for number, word in enumerate(ranked[:targets])}

    gap = [""] * WINDOW
    with Path(path).open(encoding="utf-8") as lines:
        tokens = chain.from_iterable(line.split() + gap for line in lines)
        ids = np.fromiter(map(numbers.get, tokens, repeat(targets)), np.int32)

    counts = np.zeros(targets * contexts, np.int64)
    for offset in range(1, WINDOW + 1):
        for rows, columns in ((ids[:-offset], ids[offset:]), (ids[offset:], ids[:-offset])):
            cells = (rows * contexts + columns)[(rows < targets) & (columns < contexts)]
            counts += np.bincount(cells, minlength=len(counts))
    matrix = scipy.sparse.csr_array(counts.reshape(targets, contexts))
    scipy.sparse.save_npz(output, matrix, compressed=False)


main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
