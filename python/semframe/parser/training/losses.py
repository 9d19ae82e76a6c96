"""What a training step minimises: the surprise at annotations, or at a teacher's beliefs."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary_entropy
from torch.nn.functional import cross_entropy

from semframe.parser import scores
from semframe.parser.lexicon import REACH
from semframe.parser.training import spans
from semframe.parser.training.batches import Examples, Lesson
from semframe.parser.training.layers import NEVER
from semframe.parser.training.network import Network, Padded

# The weight of naming the frame and the part of speech without the lexicon.
_UNAIDED = 0.3
# In a lesson, this share of the words is treated as targets: a few more than there are.
_ASKED = 0.3


class _Choices(NamedTuple):
    """Each target's logits."""

    units: Tensor
    frames: Tensor
    parts: Tensor
    joins: Tensor


class Losses:
    def __init__(self, network: Network, teacher: Network | None) -> None:
        self._network, self._teacher = network, teacher
        device, lexicon = network.priors.device, network.lexicon
        self._frames = torch.tensor(lexicon.unit_frames, device=device)
        self._parts = torch.tensor(lexicon.unit_parts, device=device)

    def __call__(self, batch: Examples | Lesson) -> Tensor:
        # Lessons do not repeat, so there is nothing for dropout to prevent.
        self._network.train(isinstance(batch, Examples))
        loss = self._on_examples(batch) if isinstance(batch, Examples) else self._on_lesson(batch)
        return loss / len(batch.padded.firsts)

    def _on_examples(self, batch: Examples) -> Tensor:
        network, targets = self._network, batch.targets
        outputs, context = network.read(batch.padded, batch.is_exemplar)
        loss: Tensor = binary_entropy(
            outputs[:, scores.IS_TARGET], batch.is_target, batch.is_target >= 0, reduction="sum"
        )
        if not len(targets.words):
            return loss
        in_text = 1 - batch.is_exemplar[targets.words, None]
        own = self._choices(network, outputs, batch.padded, targets.words, batch.units, in_text)
        right = torch.zeros_like(targets.frames), targets.frames, self._parts[batch.units[:, 0]]
        loss = loss + _choice_loss(own, _Choices(*right, targets.joins.float()))
        factors = network.factors(context, batch.padded, targets)
        target, element, first, last = batch.elements.unbind(1)
        annotated: Tensor = (
            factors.opens[target, element, first]
            + factors.closes[target, element, last]
            + factors.pairs[target, first, last]
        )
        partitions: Tensor = spans.log_partition(factors) * batch.has_elements
        return loss + partitions.sum() - annotated.sum()

    def _on_lesson(self, batch: Lesson) -> Tensor:
        network, teacher = self._network, self._teacher
        assert teacher
        with torch.no_grad():
            outputs, context = teacher.read(batch.teachers)
            is_target = outputs[:, scores.IS_TARGET]
            words = (is_target + torch.randn_like(is_target)).topk(
                1 + int(_ASKED * len(is_target))
            )[1]
            units = batch.units[words]
            theirs = self._choices(teacher, outputs, batch.teachers, words, units, 1)
            best = self._frames[units.gather(1, theirs.units.argmax(1, keepdim=True))[:, 0]]
            frames = torch.where(units[:, 0] >= 0, best, theirs.frames.argmax(1))
            targets = scores.Targets(words, theirs.joins > 0, frames)
            expected = spans.expectations(teacher.factors(context, batch.teachers, targets))
            beliefs = _Choices._make(
                [*(own.softmax(1) for own in theirs[:3]), theirs.joins.sigmoid()]
            )
        outputs, context = network.read(batch.padded)
        loss = binary_entropy(outputs[:, scores.IS_TARGET], is_target.sigmoid(), reduction="sum")
        own = self._choices(network, outputs, batch.padded, words, units, 1)
        factors = network.factors(context, batch.padded, targets)
        agreement = sum((own * often).sum() for own, often in zip(factors, expected, strict=True))
        return loss + _choice_loss(own, beliefs) + spans.log_partition(factors).sum() - agreement

    def _choices(
        self,
        network: Network,
        outputs: Tensor,
        padded: Padded,
        words: Tensor,
        units: Tensor,
        in_text: Tensor | int,
    ) -> _Choices:
        own = outputs.index_select(0, words)
        with torch.autocast(own.device.type, enabled=False):
            frames, parts = own[:, scores.MEANING] @ network.meanings().T, own[:, scores.PARTS]
        listed = units.clamp(min=0)
        of_units = frames.gather(1, self._frames[listed]) + parts.gather(1, self._parts[listed])
        of_units = (
            of_units + network.priors.index_select(0, listed.flatten()).view_as(units) * in_text
        )
        ahead = words[:, None] + torch.arange(1, REACH + 1, device=words.device)
        is_past_end = ahead >= padded.starts[padded.sentences[words] + 1, None]
        answers = outputs[:, scores.ANSWERS].index_select(0, (ahead * ~is_past_end).flatten())
        joins = (answers.view(*ahead.shape, -1) * own[:, None, scores.ASKS]).sum(2)
        return _Choices(
            of_units.masked_fill(units < 0, NEVER),
            frames,
            parts,
            (joins + own[:, scores.DISTANCES]).masked_fill(is_past_end, NEVER),
        )


def _choice_loss(logits: _Choices, right: _Choices) -> Tensor:
    """`right` has numbers or probabilities."""
    units, frames, parts = (
        cross_entropy(own, wanted, reduction="sum")
        for own, wanted in zip(logits[:3], right[:3], strict=True)
    )
    joins = binary_entropy(logits.joins, right.joins, reduction="sum")
    return units + _UNAIDED * (frames + parts) + joins
