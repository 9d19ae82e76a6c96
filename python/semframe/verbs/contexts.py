"""The tokens around each of a verb's instances, as numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from semframe.annotation import Element, Frame
from semframe.formats.verbs import Instance
from semframe.kernels import Tokenizer
from semframe.kernels.checks import Floats
from semframe.vectors.word_vectors import Vectors

TOKENIZER = Tokenizer()
# Tokens on each side. It leaves room for the widest window and its punctuation.
REACH = 150
_CHARACTERS = 20 * REACH

Ids = NDArray[np.int32]


def tokens_of(instance: Instance) -> list[str]:
    return TOKENIZER.words(" ".join(instance.parts))


@dataclass(frozen=True)
class Contexts:
    """`left` and `right` have a row for each instance, with the nearest token first.

    Their numbers are positions in `words` and rows of `table`. 0 is padding, and has zeros.
    """

    vectors: Vectors
    words: list[str]
    table: Floats
    left: Ids
    forms: Ids
    right: Ids

    @classmethod
    def of(
        cls,
        instances: Sequence[Instance],
        vectors: Vectors,
        only: Callable[[Frame], Iterable[Element] | None] | None = None,
    ) -> "Contexts":
        """With `only`, the text is cut down to those parts of it."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        padding, number = numbers[""], numbers.__getitem__
        lefts, forms, rights = [], [], []
        for instance in instances:
            left, form, right = (
                instance.parts if only is None else _cut_down(instance, only(instance.frame))
            )
            lefts.append(list(map(number, TOKENIZER.words(left[-_CHARACTERS:])[: -REACH - 1 : -1])))
            forms.append(number([*TOKENIZER.words(form), ""][0]))
            rights.append(list(map(number, TOKENIZER.words(right[:_CHARACTERS])[:REACH])))
        words = list(numbers)
        table = vectors.dense_table(words)
        table[padding] = 0
        return cls(
            vectors, words, table, _padded(lefts), np.array(forms, np.int32), _padded(rights)
        )

    def without_punctuation(self) -> "Contexts":
        is_word = np.array([any(map(str.isalnum, word)) for word in self.words])

        def closed_up(side: Ids) -> Ids:
            order = np.argsort(~is_word[side], axis=1, kind="stable")
            return np.take_along_axis(side * is_word[side], order, axis=1)

        return replace(self, left=closed_up(self.left), right=closed_up(self.right))


def nearest(side: Ids, width: int) -> Ids:
    return np.pad(side[:, :width], ((0, 0), (0, max(0, width - side.shape[1]))))


def _cut_down(instance: Instance, parts: Iterable[Element] | None) -> tuple[str, str, str]:
    start, end = instance.frame.target[0]
    ordered = sorted({(part.span, part.text) for part in parts or ()})
    left = " ".join(text for span, text in ordered if span[1] <= start)
    return left, instance.parts[1], " ".join(text for span, text in ordered if span[0] >= end)


def _padded(rows: list[list[int]]) -> Ids:
    lengths = np.array(list(map(len, rows)))
    padded = np.zeros((len(rows), lengths.max(initial=1)), np.int32)
    is_filled = np.arange(padded.shape[1]) < lengths[:, None]
    padded[is_filled] = np.fromiter(chain.from_iterable(rows), np.int32)
    return padded
