"""What the parser's network takes and gives, in the Rust engine and in PyTorch alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from semframe.encoder.subwords import Indices, Pieces, Subwords
from semframe.kernels.checks import Floats
from semframe.parser.lexicon import PARTS_OF_SPEECH, REACH

# The columns of a word's outputs. Word j joins the target that starts at word i with the logit
# ASKS[i] . ANSWERS[j] + DISTANCES[i][j - i - 1].
IS_TARGET = 0
PARTS = slice(1, 1 + len(PARTS_OF_SPEECH))
DISTANCES = slice(PARTS.stop, PARTS.stop + REACH)
ASKS = slice(DISTANCES.stop, DISTANCES.stop + 16)
ANSWERS = slice(ASKS.stop, ASKS.stop + 16)
MEANING = slice(ANSWERS.stop, 240)

# A word's place is its distance from the target, up to FARTHEST on each side, or JOINED.
FARTHEST = 32
JOINED = 2 * FARTHEST + 1
# The width of a role's query, and of the vectors that pair a span's first word with its last.
QUERY, PAIR = 64, 16
# Each word in a span adds at most INSIDE to its score, and the span itself adds OPENING.
INSIDE, OPENING = 2.0, -5.0
# The weights that have a row for each frame or role.
TABLES = ("meanings", "frames", "roles")


class Targets(NamedTuple):
    """For each target, its first word, which of the next `REACH` belong to it, and its frame.

    They are arrays, or in training, tensors.
    """

    words: Any
    joins: Any
    frames: Any


class Span(NamedTuple):
    """An element, by its number in the frame. Words count from the start of the sentence."""

    target: int
    element: int
    first: int
    last: int
    probability: float


class Scorer(Protocol):
    """`priors` are added to the logits of the lexical units."""

    subwords: Subwords
    priors: Floats

    def frame_logits(self, meanings: Floats) -> Floats:
        """For each word's `MEANING`, a logit for each frame."""

    def read(self, pieces: Pieces, hints: Indices, starts: Indices) -> tuple[Floats, Any]:
        """Each word's outputs, and the context that `spans` needs."""

    def spans(self, context: Any, targets: Targets, least: float) -> list[Span]:
        """The spans that are elements with a probability over `least`. They may overlap."""


def finder_shape(shape: Mapping[str, int]) -> dict[str, Any]:
    """The shape of the layers that find elements, in the terms of an encoder's."""
    return {"layers": shape["layers"], "heads": shape["width"] // 32, "epsilon": 1e-5}
