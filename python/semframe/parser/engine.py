"""The parser's network on the Rust engine, in eight bits."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from semframe.encoder.running import Encoder, positions_within
from semframe.encoder.subwords import Indices, Pieces
from semframe.encoder.tuned import Compiled
from semframe.kernels.checks import Floats
from semframe.kernels.transformer import Linear, Stack, likely_spans, quantise
from semframe.parser import scores
from semframe.parser.lexicon import Lexicon
from semframe.parser.scores import FARTHEST, JOINED, Span, Targets


class Engine:
    def __init__(self, compiled: Compiled, shape: Mapping[str, int], lexicon: Lexicon) -> None:
        weights = compiled.weights
        self._encoder, self._role_starts = Encoder(compiled), lexicon.role_starts
        self.subwords = self._encoder.subwords
        self.priors, meanings = weights["priors"], weights["meanings"]
        # The kernel takes widths in sixteens.
        padded = np.pad(meanings, [(0, -size % 16) for size in meanings.shape])
        own = {"meanings.weight": padded, "meanings.bias": np.zeros(len(padded), np.float32)}
        quantise(own, "meanings")
        self._meanings = Linear(own, "meanings")
        self._hints, self._places, self._frames, self._roles = (
            weights[name] for name in ("hints", "places", "frames", "roles")
        )
        self._hidden, self._outputs, self._context, self._edges = (
            Linear(weights, name) for name in ("hidden", "outputs", "context", "edges")
        )
        self._finder = Stack(weights, "finder", **scores.finder_shape(shape))

    def read(self, pieces: Pieces, hints: Indices, starts: Indices) -> tuple[Floats, Any]:
        states = self._encoder(pieces)
        hidden = np.maximum(self._hidden(states) + self._hints[hints], 0)
        return self._outputs(hidden), (self._context(states), starts)

    def frame_logits(self, meanings: Floats) -> Floats:
        padded = np.pad(meanings, ((0, 0), (0, -meanings.shape[1] % 16)))
        return self._meanings(padded)[:, : len(self._frames)]

    def spans(self, context: Any, targets: Targets, least: float) -> list[Span]:
        states, starts = context
        words, gates, shifts = np.split(states, 3, axis=1)
        sentences = np.searchsorted(starts, targets.words, "right") - 1
        lengths = np.diff(starts)[sentences]
        # Each target gets its own copy of its sentence.
        copies = np.concatenate([[0], np.cumsum(lengths)])
        owners = np.repeat(np.arange(len(lengths)), lengths)
        rows = starts[sentences][owners] + positions_within(copies)
        places = np.clip(rows - targets.words[owners], -FARTHEST, FARTHEST) + FARTHEST
        target, step = targets.joins.nonzero()
        places[(copies[:-1] + targets.words - starts[sentences])[target] + step + 1] = JOINED

        inputs = words[rows]
        inputs *= (1 + gates[targets.words])[owners]
        inputs += (shifts[targets.words] + self._frames[targets.frames])[owners]
        inputs += self._places[places]
        found = likely_spans(
            self._edges(self._finder(inputs, copies)),
            copies,
            self._roles,
            self._role_starts[targets.frames[:, None] + [0, 1]],
            pair=scores.PAIR,
            inside=scores.INSIDE,
            opening=scores.OPENING,
            least=least,
        )
        return list(map(Span._make, found))
