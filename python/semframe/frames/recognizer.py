"""One frame's network, trained for open text, in which most sentences lack the frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semframe.frames.examples import FIRST_ELEMENT, SWITCH, UNIT, Examples, Words
from semframe.frames.scores import tally
from semframe.kernels import Elman, checks
from semframe.kernels.checks import Floats
from semframe.prf import Score
from semframe.vectors.word_vectors import Vectors

# These and the defaults of `Recipe` were chosen on fourteen frames other than the paper's twelve.
_INPUT_LENGTH = 4.0
_START_RANGE = 0.2
_THRESHOLDS = np.linspace(0.1, 0.9, 9)
_THRESHOLD_FOLDS = 3


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to train for open text.

    Attributes:
        hidden: Hidden units for each direction.
        counterexamples: How many sentences without the frame go with each one that has it.
        noise: The length of the noise on the inputs, as a share of a word vector's.
    """

    hidden: int = 32
    both_ways: bool = True
    steps: int = 15_000
    rate: float = 0.1
    counterexamples: float = 2.0
    noise: float = 0.8

    def __post_init__(self) -> None:
        checks.whole("hidden", self.hidden)
        checks.whole("steps", self.steps, most=1_000_000)
        for name in ("rate", "counterexamples", "noise"):
            checks.real(name, getattr(self, name), most=1000)


def network_inputs(vectors: Vectors, words: list[str]) -> Floats:
    """Saved models depend on this: a change needs a new format version."""
    return _INPUT_LENGTH * vectors.centred(words)


def joined(sentences: Sequence[Words]) -> tuple[Words, Words]:
    """All words in one array, and where each sentence starts."""
    return np.concatenate(sentences), np.cumsum([0, *map(len, sentences)])


@dataclass(frozen=True)
class Recognizer:
    frame: str
    elements: list[str]
    lemmas: dict[str, str | None]
    network: Elman
    target_threshold: float = 0.5
    element_threshold: float = 0.5

    def element_numbers(self, outputs: Floats) -> NDArray[np.intp]:
        """For each token, its likeliest element if that is likely enough, or else -1."""
        if not self.elements:
            return np.full(len(outputs), -1)
        own = outputs[:, FIRST_ELEMENT:]
        return np.where(own.max(axis=1) >= self.element_threshold, own.argmax(axis=1), -1)

    def decide(self, outputs: Floats, starts: Words) -> Floats:
        """The outputs as zeros and ones. A sentence without a target has no elements either."""
        decided = np.zeros_like(outputs)
        decided[:, UNIT] = outputs[:, UNIT] >= self.target_threshold
        has_target = np.maximum.reduceat(decided[:, UNIT], starts[:-1]) > 0
        tokens = np.flatnonzero(np.repeat(has_target, np.diff(starts)))
        numbers = self.element_numbers(outputs[tokens])
        tokens, numbers = tokens[numbers >= 0], numbers[numbers >= 0]
        decided[tokens, SWITCH] = decided[tokens, FIRST_ELEMENT + numbers] = 1
        return decided


def train_recognizer(table: Any, examples: Examples, recipe: Recipe, seed: int) -> Recognizer:
    """Trains on all examples, with thresholds from networks that each left a third of them out."""
    random = np.random.default_rng(seed)
    network = _fit(table, examples, recipe, random)
    recognizer = Recognizer(examples.frame, examples.elements, examples.lemmas, network)
    if len(examples.sentences) < _THRESHOLD_FOLDS:
        return recognizer

    outputs, sentences, targets, unknown = [], [], [], []
    for training, held_out in examples.folds(_THRESHOLD_FOLDS, random):
        own = [*held_out.sentences, *held_out.counterexamples]
        outputs.append(_fit(table, training, recipe, random).predict_joined(table, *joined(own)))
        nothing = np.zeros((sum(map(len, held_out.counterexamples)), examples.outputs), bool)
        sentences += own
        targets += [*held_out.targets, nothing]
        unknown += [*held_out.unknown, nothing]
    found, starts = np.concatenate(outputs), joined(sentences)[1]
    truth, is_known = np.concatenate(targets), ~np.concatenate(unknown)
    for measure, name in enumerate(("target_threshold", "element_threshold")):
        trials = [replace(recognizer, **{name: float(own)}) for own in _THRESHOLDS]  # type: ignore[arg-type]
        counts = (tally(trial.decide(found, starts) * is_known, truth)[measure] for trial in trials)
        recognizer = trials[_peak([Score.from_counts(*own).f for own in counts])]
    return recognizer


def _peak(scores: list[float]) -> int:
    """Few examples make a jagged curve, so it is smoothed. Where it is flat, the middle wins."""
    smooth = np.convolve(np.pad(scores, 2, "edge"), [1, 2, 3, 2, 1], "valid") / 9
    return int(np.argmax(smooth - 0.02 * np.abs(_THRESHOLDS - 0.5)))


def _fit(table: Any, examples: Examples, recipe: Recipe, random: np.random.Generator) -> Elman:
    others = examples.counterexamples
    own_steps = round(recipe.steps / (1 + recipe.counterexamples)) if others else recipe.steps
    own = np.resize(random.permutation(len(examples.sentences)), own_steps)
    against = [
        others[row] for row in np.resize(random.permutation(len(others)), recipe.steps - own_steps)
    ]
    masked = [
        np.ma.array(targets, mask=unknown) if unknown.any() else targets
        for targets, unknown in zip(examples.targets, examples.unknown, strict=True)
    ]
    zeros = np.zeros((max(map(len, against), default=0), examples.outputs), np.float32)
    network = Elman(
        table.shape[1],
        examples.outputs,
        recipe.hidden,
        start_range=_START_RANGE,
        both_ways=recipe.both_ways,
        seed=int(random.integers(checks.LARGEST)),
    )
    return network.fit(
        table,
        [*(examples.sentences[row] for row in own), *against],
        [*(masked[row] for row in own), *(zeros[: len(words)] for words in against)],
        steps=recipe.steps,
        rate=recipe.rate,
        last_rate=recipe.rate / 10,
        noise=recipe.noise * _INPUT_LENGTH / table.shape[1] ** 0.5,
    )
