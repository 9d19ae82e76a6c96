from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from semframe.errors import unknown
from semframe.kernels import ppmi

if TYPE_CHECKING:
    from semframe.kernels.sparse import Csr

WEIGHTINGS = ("ppmi", "log", "linear")


def weigh(
    counts: Csr,
    weighting: str,
    *,
    smoothing: float = 1.0,
    shift: float = 1.0,
    context_totals: ArrayLike | None = None,
) -> Csr:
    """A new float32 matrix, still sparse. The options are those of `ppmi`."""
    if weighting not in WEIGHTINGS:
        raise unknown("weighting", weighting, WEIGHTINGS)
    if weighting == "ppmi":
        return ppmi(counts, smoothing=smoothing, shift=shift, context_totals=context_totals)
    weights = counts.astype(np.float32)
    if weighting == "log":
        np.log1p(weights.data, out=weights.data)
    return weights
