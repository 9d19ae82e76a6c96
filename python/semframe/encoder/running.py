"""An encoder on the Rust engine."""

import numpy as np

from semframe.encoder.subwords import Indices, Pieces, Subwords
from semframe.encoder.tuned import Compiled
from semframe.kernels.checks import Floats
from semframe.kernels.transformer import Stack


class Encoder:
    def __init__(self, compiled: Compiled) -> None:
        weights = compiled.weights
        self.subwords = Subwords(compiled.tokenizer)
        self._pieces = weights["encoder.pieces"]
        self.width = self._pieces.shape[1]
        self._positions = weights["encoder.positions"] + weights["encoder.segment"]
        self._stack = Stack(weights, "encoder.stack", **compiled.shape)

    def __call__(self, pieces: Pieces, last: int = 1) -> Floats:
        """For each word's first piece, the sum of the `last` layers' outputs."""
        inputs = self._pieces[pieces.ids].astype(np.float32)
        inputs += self._positions[positions_within(pieces.starts)]
        return self._stack(inputs, pieces.starts, last)[pieces.firsts]


def positions_within(starts: Indices) -> Indices:
    """For each row, how far it is from the start of its sentence."""
    return np.arange(int(starts[-1])) - np.repeat(starts[:-1], np.diff(starts))
