"""A network under training as a parser, in floating point."""

from typing import Any

import torch

from semframe.encoder.subwords import Indices, Pieces
from semframe.kernels.checks import Floats
from semframe.parser.scores import Span, Targets
from semframe.parser.training import spans
from semframe.parser.training.network import Network, Padded, on_device


class TorchScorer:
    def __init__(self, network: Network) -> None:
        self._network, self._device = network.eval(), network.priors.device
        self.subwords = network.subwords
        self.meanings = network.meanings().detach().cpu().numpy()
        self.priors = network.priors.detach().cpu().numpy()

    @torch.no_grad()
    def read(self, pieces: Pieces, hints: Indices, starts: Indices) -> tuple[Floats, Any]:
        padded = on_device(Padded.of(pieces, hints, starts), self._device)
        outputs, context = self._network.read(padded)
        return outputs.cpu().numpy(), (context, padded)

    def frame_logits(self, meanings: Floats) -> Floats:
        logits: Floats = meanings @ self.meanings.T
        return logits

    @torch.no_grad()
    def spans(self, context: Any, targets: Targets, least: float) -> list[Span]:
        states, padded = context
        factors = self._network.factors(states, padded, on_device(targets, self._device))
        of_any_role = spans.expectations(factors).pairs
        target, first, last = (of_any_role > least).nonzero().unbind(1)
        logits = factors.opens[target, :, first] + factors.closes[target, :, last]
        share, element = logits.softmax(1).max(1)
        columns = (target, element, first, last, share * of_any_role[target, first, last])
        found = map(Span, *(own.tolist() for own in columns))
        return [span for span in found if span.probability > least]
