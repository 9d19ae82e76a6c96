"""A semi-Markov CRF over all ways to give a frame's elements spans that do not overlap.

A span's score is opens[role, first] + closes[role, last] + pairs[first, last], and a word outside
all spans scores 0. So the summed odds of the roles for each span are one matrix product, and the
summed odds of all paths solve a triangular system. Doubles have the range to do both without logs.
"""

from typing import NamedTuple

import torch
from torch import Tensor


class Factors(NamedTuple):
    """Targets x roles x words, the same, and targets x words x words."""

    opens: Tensor
    closes: Tensor
    pairs: Tensor


def log_partition(factors: Factors) -> Tensor:
    opens, closes, pairs = (own.double().exp() for own in factors)
    odds = (opens.transpose(1, 2) @ closes * pairs).triu()
    size = odds.shape[1] + 1
    same = torch.eye(size, dtype=odds.dtype, device=odds.device)
    # A step leads from the gap before its first word to the gap after its last.
    steps = torch.nn.functional.pad(odds + same[1:, 1:], (1, 0, 0, 1))
    ends = same[:, -1:].expand(len(odds), size, 1)
    paths: Tensor = torch.linalg.solve_triangular(-steps, ends, upper=True, unitriangular=True)
    return paths[:, 0, 0].log().float()


def expectations(factors: Factors) -> Factors:
    """How often each factor is part of a labelling: the gradient of the log partition."""
    with torch.enable_grad():
        free = Factors(*(own.detach().requires_grad_() for own in factors))
        return Factors(*torch.autograd.grad(log_partition(free).sum(), free))
