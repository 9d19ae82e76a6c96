"""From one network's outputs for a batch's tokens to targets with their elements."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semframe.annotation import Element
from semframe.frames.examples import FIRST_ELEMENT, UNIT
from semframe.frames.recognizer import Recognizer
from semframe.kernels.checks import Floats
from semframe.labelling.tokens import Tokens

DIGITS = 4


class Run(NamedTuple):
    """The tokens from `first` up to `end`, within one sentence."""

    first: int
    end: int


def _runs(labels: NDArray[np.integer], tokens: Tokens) -> list[Run]:
    """The stretches with one label, other than -1."""
    is_edge = np.ones(len(labels) + 1, bool)
    is_edge[1:-1] = labels[1:] != labels[:-1]
    is_edge[tokens.starts] = True
    edges = np.flatnonzero(is_edge)
    is_labelled = labels[edges[:-1]] >= 0
    return list(map(Run, edges[:-1][is_labelled].tolist(), edges[1:][is_labelled].tolist()))


def mean_score(activities: list[float]) -> float:
    return round(sum(activities) / len(activities), DIGITS)


def find_targets(recognizer: Recognizer, outputs: Floats, tokens: Tokens) -> list[Run]:
    """Neighbouring words make one target only if they were one in training."""
    targets = []
    for run in _runs((outputs[:, UNIT] >= recognizer.target_threshold) - 1, tokens):
        if tokens.phrase(*run) in recognizer.lemmas:
            targets.append(run)
        else:
            targets += [Run(token, token + 1) for token in range(*run)]
    return targets


def find_elements(
    recognizer: Recognizer, outputs: Floats, tokens: Tokens, targets: list[Run]
) -> list[list[Element]]:
    """For each of `targets`, the elements in its sentence that are nearer to it than to another."""
    in_sentence: dict[int, list[int]] = {}
    for number, sentence in enumerate(
        tokens.sentences[[target.first for target in targets]].tolist()
    ):
        in_sentence.setdefault(sentence, []).append(number)
    labels, near = np.full(len(outputs), -1), np.isin(tokens.sentences, list(in_sentence))
    labels[near] = recognizer.element_numbers(outputs[near], tokens.sentences[near])

    elements: list[list[Element]] = [[] for _ in targets]
    for first, end in _runs(labels, tokens):
        candidates, label = in_sentence[tokens.sentences[first]], labels[first]
        gaps = [max(targets[own].first - end, first - targets[own].end) for own in candidates]
        span, text = tokens.span_and_text(first, end)
        score = mean_score(outputs[first:end, FIRST_ELEMENT + label].tolist())
        elements[candidates[gaps.index(min(gaps))]].append(
            Element(recognizer.elements[label], span, text, score)
        )
    return elements
