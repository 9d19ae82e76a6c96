"""A network's input for each instance."""

import numpy as np
import scipy.sparse

from semframe.kernels.checks import Floats
from semframe.vectors.word_vectors import unit_rows
from semframe.verbs.contexts import Contexts, Ids, nearest

# The word of this rank counts half as a content word.
_FUNCTION_WORDS = 400


def windows(contexts: Contexts, left: int, right: int) -> Floats:
    """The paper's equation 2: the vectors of the words around the verb, side by side."""
    words = contexts.without_punctuation()
    ids = np.hstack([nearest(words.left, left)[:, ::-1], nearest(words.right, right)])
    return contexts.table[ids].reshape(len(ids), -1)


class Blocks:
    """The parts of richer inputs. Each has a row of length one, or zero, for each instance."""

    def __init__(self, contexts: Contexts) -> None:
        ranks = contexts.vectors.lookup.rows(contexts.words)
        self._table = contexts.vectors.centred(contexts.words)
        self._table[0] = 0
        # Vector files list frequent words first, so a low rank marks a function word.
        self._rarity = ((ranks + 1) / (ranks + 1 + _FUNCTION_WORDS)).astype(np.float32)
        self._contexts = contexts

    def form(self) -> Floats:
        return self._table[self._contexts.forms]

    def neighbour(self, side: Ids) -> Floats:
        return self._table[side[:, 0]]

    def tokens(self, side: Ids, decay: float) -> Floats:
        """The sum of a side's vectors, each weighing `decay` times the one before it."""
        return self._sum(side, decay, 1)

    def content(self, side: Ids, decay: float) -> Floats:
        """As `tokens`, with function words weighing little."""
        return self._sum(side, decay, self._rarity[side])

    def topic(self) -> Floats:
        sides = self._contexts.left, self._contexts.right
        return unit_rows(self.content(sides[0], 0.97) + self.content(sides[1], 0.97))

    def _sum(self, side: Ids, decay: float, scales: Floats | int) -> Floats:
        decays = np.broadcast_to(decay ** np.arange(side.shape[1], dtype=np.float32), side.shape)
        starts = np.concatenate([[0], np.cumsum(np.count_nonzero(side, axis=1))])
        parts = (decays * scales)[side > 0], side[side > 0], starts
        weights = scipy.sparse.csr_array(parts, shape=(len(side), len(self._table)))
        return unit_rows(weights @ self._table)


def rich(contexts: Contexts) -> Floats:
    """The input of `best`. Saved models depend on it: a change needs a new format version."""
    blocks, left, right = Blocks(contexts), contexts.left, contexts.right
    return np.hstack(
        [
            0.8 * blocks.form(),
            0.4 * blocks.neighbour(left),
            0.7 * blocks.neighbour(right),
            0.7 * blocks.tokens(left, 0.65),
            blocks.tokens(right, 0.65),
            0.7 * blocks.content(left, 0.75),
            blocks.content(right, 0.75),
            1.3 * blocks.topic(),
        ]
    )


def for_clustering(contexts: Contexts) -> Floats:
    """Without the verb's form, by which lines would otherwise group themselves."""
    blocks, left, right = Blocks(contexts), contexts.left, contexts.right
    parts = [0.5 * blocks.neighbour(right), blocks.topic()]
    for side, weight in ((left, 0.6), (right, 1)):
        parts += [weight * blocks.tokens(side, 0.6), weight * blocks.content(side, 0.8)]
    return unit_rows(np.hstack(parts))
