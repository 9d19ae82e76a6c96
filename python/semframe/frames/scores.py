"""The paper's scores, which go by token."""

import numpy as np
from numpy.typing import NDArray

from semframe.frames.examples import FIRST_ELEMENT, SWITCH, UNIT
from semframe.kernels.checks import Floats

MEASURES = ("frame", "elements", "frame_and_elements", "open_frame", "open_elements")
THRESHOLD = 0.5


def tally(outputs: Floats, targets: Floats) -> NDArray[np.int64]:
    """For the lexical unit and for elements: how many tokens are right, predicted and true."""
    on, true = outputs >= THRESHOLD, targets >= THRESHOLD
    unit = on[:, UNIT] & true[:, UNIT], on[:, UNIT], true[:, UNIT]
    # Two elements at once are a prediction, and a wrong one.
    predicted = on[:, SWITCH] & on[:, FIRST_ELEMENT:].any(axis=1)
    right = predicted & (on[:, FIRST_ELEMENT:] == true[:, FIRST_ELEMENT:]).all(axis=1)
    return np.asarray(np.sum([unit, (right, predicted, true[:, SWITCH])], axis=2), np.int64)


def score_network(outputs: Floats, targets: Floats, elsewhere: Floats) -> NDArray[np.float64]:
    """Precision and recall for each of `MEASURES`.

    `elsewhere` are the outputs for sentences without the frame.
    """
    own = tally(outputs, targets)
    open_text = own + tally(elsewhere, np.zeros_like(elsewhere))
    counts = np.vstack([own, own.sum(axis=0), open_text])
    shares: NDArray[np.float64] = counts[:, :1] / np.maximum(counts[:, 1:], 1)
    return shares
