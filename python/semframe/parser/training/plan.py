"""Which sentences each training step sees."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semframe.annotation import Sentence
from semframe.encoder.subwords import Indices, Subwords
from semframe.parser.recipe import ParserRecipe
from semframe.parser.words import ParserTokenizer

_AVERAGE_PIECES = 30
_FEWEST_STEPS = 600


class Step(NamedTuple):
    """Numbers of annotated sentences, or in a lesson, of texts for the teacher to label."""

    is_lesson: bool
    numbers: Indices


def plan(
    sentences: Sequence[Sentence], texts: Sequence[str], subwords: Subwords, recipe: ParserRecipe
) -> list[Step]:
    random, tokenizer = np.random.default_rng(recipe.seed), ParserTokenizer()

    def pieces_in(texts: list[str]) -> Indices:
        return np.array([subwords.count(tokenizer.words(text)) for text in texts])

    def batches(numbers: Indices, lengths: Indices) -> list[Indices]:
        """Sentences of one length go together, to spare padding."""
        order = np.argsort(lengths + random.random(len(lengths)))
        steps = np.cumsum(lengths[order]) // (recipe.batch * _AVERAGE_PIECES)
        own = np.split(numbers[order], np.flatnonzero(np.diff(steps)) + 1)
        return [own[number] for number in random.permutation(len(own))]

    lengths = pieces_in([own.text for own in sentences])
    is_partial = np.array([own.partial for own in sentences])
    complete = np.flatnonzero(~is_partial).repeat(recipe.repeats if is_partial.mean() > 0.5 else 1)
    exemplars = np.flatnonzero(is_partial)
    worth = _worth(sentences)[exemplars] / np.sqrt(lengths[exemplars])

    def epoch() -> list[Step]:
        drawn = np.argsort(random.exponential(size=len(worth)) / worth)[: recipe.sample]
        numbers = np.concatenate([complete, exemplars[drawn]])
        return [Step(False, own) for own in batches(numbers, lengths[numbers])]

    steps = epoch()
    for _ in range(1, recipe.epochs or max(4, math.ceil(_FEWEST_STEPS / len(steps)))):
        steps += epoch()
    if not texts:
        return steps
    wanted = math.ceil(recipe.lessons * sum(len(step.numbers) for step in steps))
    chosen = random.permutation(len(texts))[:wanted]
    lengths = pieces_in([texts[own] for own in chosen])
    lessons = [
        Step(True, own)
        for done in range(0, wanted, len(chosen))
        for own in batches(chosen[: wanted - done], lengths[: wanted - done])
    ]
    times = np.concatenate([np.linspace(0, 1, len(own)) for own in (steps, lessons)])
    steps += lessons
    return [steps[number] for number in np.argsort(times, kind="stable")]


def _worth(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    """An exemplar teaches more if its lexical unit is common in text and has few others."""
    units = [[(frame.name, frame.lemma) for frame in own.frames or ()] for own in sentences]
    pairs = list(zip(sentences, units, strict=True))
    in_text = Counter(unit for sentence, own in pairs if not sentence.partial for unit in own)
    as_exemplar = Counter(unit for sentence, own in pairs if sentence.partial for unit in own)
    frames = Counter(frame for frame, _ in in_text.elements())
    siblings = Counter(frame for frame, _ in as_exemplar)

    def of_unit(unit: tuple[str | None, str | None]) -> float:
        expected = in_text[unit] + (frames[unit[0]] + 3) / max(1, siblings[unit[0]])
        return float(expected**0.75 / max(1, as_exemplar[unit]))

    return np.array([sum(map(of_unit, own)) for own in units])
