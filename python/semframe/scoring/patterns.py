"""Scores for verbs' patterns, as SemEval-2015 Task 15 gives them: by verb, then their mean."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from semframe.errors import InputError
from semframe.formats.verbs import VerbData
from semframe.formats.verbs.instance import Answers
from semframe.kernels import bcubed
from semframe.prf import Score


def micro_f(*, gold: Sequence[Sequence[str]], predicted: Sequence[str | None]) -> Score:
    """Any of an instance's gold patterns is right. Without a None predicted, F is accuracy."""
    right = sum(guess in answers for answers, guess in zip(gold, predicted, strict=True))
    return Score.from_counts(right, sum(guess is not None for guess in predicted), len(gold))


def clustering(*, gold: Sequence[Sequence[str]], predicted: Sequence[Hashable | None]) -> Score:
    """B-cubed on each instance's first gold pattern. None scores zero."""
    pairs = [(answers[0], guess) for answers, guess in zip(gold, predicted, strict=True)]
    return bcubed(
        gold=[answer for answer, guess in pairs if guess is not None],
        predicted=[guess for _, guess in pairs if guess is not None],
        unanswered=[answer for answer, guess in pairs if guess is None],
    )


@dataclass(frozen=True)
class VerbScore:
    instances: int
    missing: int
    micro: Score
    bcubed: Score


@dataclass(frozen=True)
class PatternScores:
    """`extra` counts the predictions for which there is no gold instance."""

    verbs: dict[str, VerbScore]
    extra: int

    def mean(self, measure: str) -> Score:
        """For "micro" or "bcubed": the mean over verbs of each of precision, recall and F."""
        return Score(
            *map(fmean, zip(*(getattr(own, measure) for own in self.verbs.values()), strict=True))
        )

    def to_json(self) -> dict[str, Any]:
        def scores(micro: Score, bcubed: Score) -> dict[str, Any]:
            return {
                "micro_f": micro.f,
                "bcubed_f": bcubed.f,
                "micro": micro._asdict(),
                "bcubed": bcubed._asdict(),
            }

        return {
            **scores(self.mean("micro"), self.mean("bcubed")),
            "verbs": len(self.verbs),
            "instances": sum(own.instances for own in self.verbs.values()),
            "missing": sum(own.missing for own in self.verbs.values()),
            "extra": self.extra,
            "per_verb": {verb: scores(own.micro, own.bcubed) for verb, own in self.verbs.items()},
        }


def score_patterns(*, gold: VerbData, predicted: VerbData) -> PatternScores:
    """Instances are paired by id, or where either side lacks ids, by their text."""
    by_id = all(
        instance.id for data in (gold, predicted) for own in data.verbs.values() for instance in own
    )
    truths, guesses = _answers(gold, by_id), _answers(predicted, by_id)
    if not truths:
        raise InputError("the gold data has no tagged instances")
    if by_id:
        _check_texts(gold, predicted)
    if len(truths) == len(guesses) == 1 and not (by_id and predicted.verbs and gold.verbs):
        # One verb's files are often named for their role, and its name comes from theirs.
        guesses = dict(zip(truths, guesses.values(), strict=True))
    verbs = {}
    for verb, own in sorted(truths.items()):
        found = [guesses.get(verb, {}).get(key, [None])[0] for key in own]
        answers = list(own.values())
        scores = micro_f(gold=answers, predicted=found), clustering(gold=answers, predicted=found)
        verbs[verb] = VerbScore(len(own), found.count(None), *scores)
    answered = sum(own.instances - own.missing for own in verbs.values())
    if guesses and not answered:
        raise InputError("no prediction is for a gold instance: their verbs, ids or texts differ")
    return PatternScores(verbs, sum(map(len, guesses.values())) - answered)


def _check_texts(gold: VerbData, predicted: VerbData) -> None:
    for verb in gold.verbs.keys() & predicted.verbs.keys():
        texts = {(own.id, own.letters) for own in gold.verbs[verb]}
        ids = {id for id, _ in texts}
        for own in predicted.verbs[verb]:
            if own.id in ids and (own.id, own.letters) not in texts:
                raise InputError(
                    f"instance {own.id} of {verb!r} has another text than the gold one"
                )


def _answers(data: VerbData, by_id: bool) -> Answers:
    answers = {verb: dict(own) for verb, own in data.answers.items() if own and by_id}
    for verb, instances in data.verbs.items():
        seen = Counter[str]()
        for instance in instances:
            key = instance.id if by_id and instance.id else "|".join(instance.letters)
            seen[key] += 1
            if instance.answers:
                # Repeats are paired in order.
                answers.setdefault(verb, {})[key + "|" * (seen[key] - 1)] = instance.answers
    return answers
