"""Which of a verb's instances to train on, and which to test on."""

import zlib
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semframe.errors import InputError, unknown
from semframe.formats.verbs import Instance, VerbData

# The least lines and the least patterns that a verb must have.
FILTERS = {"none": (1, 1), "pdev1": (100, 2), "pdev2": (700, 2)}
TRAINING_SHARE = 0.7
# Two lines of different lengths are the same if they agree on this many letters around the verb.
_LEAST_OVERLAP = 30

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Verb:
    """With a given test set, its instances come last, from `first_test` on."""

    name: str
    instances: list[Instance]
    first_test: int | None = None

    def split(self, seed: int) -> tuple[Rows, Rows]:
        """The training rows, in a random order, and the test rows."""
        random = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        if self.first_test is not None:
            return random.permutation(self.first_test), np.arange(
                self.first_test, len(self.instances)
            )
        patterns = np.unique(
            [instance.answers[0] for instance in self.instances], return_inverse=True
        )[1]
        is_training = np.zeros(len(patterns), bool)
        for pattern in range(patterns.max() + 1):
            rows = random.permutation(np.flatnonzero(patterns == pattern))
            is_training[rows[: round(TRAINING_SHARE * len(rows))]] = True
        return random.permutation(np.flatnonzero(is_training)), np.flatnonzero(~is_training)


def left_out_text(left_out: Counter[str]) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in (+left_out).most_common())
    return f"Lines left out: {reasons or 'none'}."


def tagged(instances: list[Instance], left_out: Counter[str]) -> list[Instance]:
    kept = [instance for instance in instances if instance.answers]
    left_out["untagged"] += len(instances) - len(kept)
    return kept


def distinct(instances: list[Instance], left_out: Counter[str]) -> list[Instance]:
    firsts: dict[tuple[str, ...], Instance] = {}
    for instance in instances:
        firsts.setdefault(instance.letters, instance)
    left_out["repeated"] += len(instances) - len(firsts)
    return list(firsts.values())


def choose_verbs(
    data: VerbData, test: VerbData | None, filter: str, left_out: Counter[str]
) -> list[Verb]:
    """The verbs that pass `filter` and have something to test on."""
    if filter not in FILTERS:
        raise unknown("filter", filter, FILTERS)
    (least_lines, least_patterns), verbs = FILTERS[filter], []
    for name, which in (("the data", data), ("the test set", test)):
        if which and not any(instance.answers for own in which.verbs.values() for instance in own):
            raise InputError(f"{name} has no tagged lines; if the answers are in a key, pass --key")
    if test and not test.verbs.keys() & data.verbs.keys():
        raise InputError(
            f"the data and the test set share no verb: one has {min(data.verbs)!r} "
            f"and the other {min(test.verbs)!r}"
        )
    for name in sorted(data.verbs.keys() | (test.verbs.keys() if test else set())):
        lines = distinct(tagged(data.verbs.get(name, []), left_out), left_out)
        verb = Verb(name, lines)
        if test:
            tests = tagged(test.verbs.get(name, []), left_out)
            training = _not_among(lines, tests, left_out)
            verb = Verb(name, training + tests, len(training))
        sizes = Counter(instance.answers[0] for instance in verb.instances)
        if len(verb.instances) < least_lines or len(sizes) < least_patterns:
            left_out[f"of verbs below the filter {filter}"] += len(verb.instances)
        elif len(verb.split(0)[1]) == 0:
            left_out["of verbs with nothing to test on"] += len(verb.instances)
        else:
            verbs.append(verb)
    if not verbs and filter != "none":
        raise InputError(
            f"no verb has {least_lines} lines and {least_patterns} patterns; try --filter none"
        )
    if not verbs:
        raise InputError("there is nothing to test on: no pattern has two different lines")
    return verbs


def _not_among(
    training: list[Instance], tests: list[Instance], left_out: Counter[str]
) -> list[Instance]:
    """One set may hold whole sentences where the other has a few words on each side."""
    sides: dict[str, list[tuple[str, str]]] = {}
    for left, form, right in (instance.letters for instance in tests):
        sides.setdefault(form, []).append((left, right))

    def is_tested(left: str, form: str, right: str) -> bool:
        return any(
            (left, right) == (before, after)
            or min(len(left), len(before)) + min(len(right), len(after)) >= _LEAST_OVERLAP
            for before, after in sides.get(form, ())
            if (right.startswith(after) or after.startswith(right))
            and (left.endswith(before) or before.endswith(left))
        )

    kept = [instance for instance in training if not is_tested(*instance.letters)]
    left_out["also in the test set"] += len(training) - len(kept)
    return kept
