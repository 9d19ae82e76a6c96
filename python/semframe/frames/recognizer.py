"""One frame's network, trained for open text, in which most sentences lack the frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from semframe.frames.examples import FIRST_ELEMENT, SWITCH, UNIT, Examples, Words
from semframe.frames.scores import tally
from semframe.kernels import Elman, checks
from semframe.kernels.checks import Floats
from semframe.prf import Score
from semframe.vectors.word_vectors import Vectors

# These and the defaults of `Recipe` were chosen on frames other than the paper's twelve.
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
    """A frame's network, and what turns its outputs into labels.

    Attributes:
        history: How often a word was a target in training, and how often it occurred, for the
            words that were targets or that the network takes for them.
    """

    frame: str
    elements: list[str]
    lemmas: dict[str, str | None]
    network: Elman
    history: dict[str, list[int]]
    target_threshold: float = 0.5
    element_threshold: float = 0.5

    def outputs(self, table: Floats, rows: Mapping[str, int], ids: Words, starts: Words) -> Floats:
        """The network's outputs for the tokens `ids`, which are the words' `rows` in `table`.

        A target's score is the mean of the network's and the word's share of targets in training,
        since the network saw few counterexamples and blurs similar words.
        """
        outputs = self.network.predict_joined(table, ids, starts)
        counts = np.zeros((len(table), 2), np.float32)
        for word in self.history.keys() & rows.keys():
            counts[rows[word]] = self.history[word]
        (hits, occurrences), own = counts[ids].T, outputs[:, UNIT]
        outputs[:, UNIT] = (own + (hits + own) / (occurrences + 1)) / 2
        return outputs

    def element_numbers(self, outputs: Floats, sentences: NDArray[np.integer]) -> NDArray[np.intp]:
        """For each token, its likeliest element if that is likely enough, or else -1.

        `sentences` tells the tokens' sentences apart.
        """
        if not self.elements:
            return np.full(len(outputs), -1)
        own = outputs[:, FIRST_ELEMENT:]
        numbers = np.where(own.max(axis=1) >= self.element_threshold, own.argmax(axis=1), -1)
        # A weak token such as "a" should not cut an element in two. A target may.
        is_inside = (numbers[:-2] == numbers[2:]) & (sentences[:-2] == sentences[2:])
        is_free = (numbers[1:-1] < 0) & (outputs[1:-1, UNIT] < self.target_threshold)
        numbers[1:-1] = np.where(is_inside & is_free, numbers[2:], numbers[1:-1])
        return numbers

    def decide(self, outputs: Floats, starts: Words) -> Floats:
        """The outputs as zeros and ones. A sentence without a target has no elements either."""
        decided = np.zeros_like(outputs)
        decided[:, UNIT] = outputs[:, UNIT] >= self.target_threshold
        has_target = np.maximum.reduceat(decided[:, UNIT], starts[:-1]) > 0
        tokens = np.flatnonzero(np.repeat(has_target, np.diff(starts)))
        numbers = self.element_numbers(outputs[tokens], np.searchsorted(starts, tokens, "right"))
        tokens, numbers = tokens[numbers >= 0], numbers[numbers >= 0]
        decided[tokens, SWITCH] = decided[tokens, FIRST_ELEMENT + numbers] = 1
        return decided


def train_recognizer(table: Floats, examples: Examples, recipe: Recipe, seed: int) -> Recognizer:
    """Trains on all examples, with thresholds from networks that each left a third of them out."""
    random = np.random.default_rng(seed)
    recognizer = _train(table, examples, recipe, random)
    if len(examples.sentences) < _THRESHOLD_FOLDS:
        return recognizer

    held_out = []
    for training, rest in examples.folds(_THRESHOLD_FOLDS, random):
        ids, starts, targets, is_known = _flat(rest)
        outputs = _train(table, training, recipe, random).outputs(table, examples.rows, ids, starts)
        held_out.append((outputs, starts, targets, is_known))

    def best(trials: list[Recognizer], measure: int) -> Recognizer:
        counts = [
            np.sum(
                [
                    tally(trial.decide(outputs, starts) * is_known, targets)[measure]
                    for outputs, starts, targets, is_known in held_out
                ],
                axis=0,
            )
            for trial in trials
        ]
        return trials[_peak([Score.from_counts(*own).f for own in counts])]

    recognizer = best(
        [replace(recognizer, target_threshold=own) for own in _THRESHOLDS.tolist()], 0
    )
    return best([replace(recognizer, element_threshold=own) for own in _THRESHOLDS.tolist()], 1)


def _peak(scores: list[float]) -> int:
    """Few examples make a jagged curve, so it is smoothed. Where it is flat, the middle wins."""
    smooth = np.convolve(np.pad(scores, 2, "edge"), [1, 2, 3, 2, 1], "valid") / 9
    return int(np.argmax(smooth - 0.05 * np.abs(_THRESHOLDS - 0.5)))


def _train(
    table: Floats, examples: Examples, recipe: Recipe, random: np.random.Generator
) -> Recognizer:
    network = _fit(table, examples, recipe, random)
    ids, starts, targets, is_known = _flat(examples)
    flagged = network.predict_joined(table, ids, starts)[:, UNIT] >= _THRESHOLDS[0]
    hits, occurrences, flags = (
        np.bincount(ids, own, len(table)) for own in (targets[:, UNIT], is_known[:, UNIT], flagged)
    )
    history = {
        examples.words[row]: [int(hits[row]), int(occurrences[row])]
        for row in np.flatnonzero(hits + flags)
    }
    return Recognizer(examples.frame, examples.elements, examples.lemmas, network, history)


def _flat(examples: Examples) -> tuple[Words, Words, Floats, NDArray[np.bool_]]:
    """All tokens and the sentences' starts, the targets, and which of those are known."""
    ids, starts = joined([*examples.sentences, *examples.counterexamples])
    nothing = np.zeros((sum(map(len, examples.counterexamples)), examples.outputs), bool)
    return (
        ids,
        starts,
        np.concatenate([*examples.targets, nothing]),
        ~np.concatenate([*examples.unknown, nothing]),
    )


def _fit(table: Floats, examples: Examples, recipe: Recipe, random: np.random.Generator) -> Elman:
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
