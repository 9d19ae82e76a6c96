"""Scores for targets, frames and elements."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from semframe.annotation import Frame, Sentence, Span
from semframe.errors import InputError
from semframe.formats.framenet.markup import Definition
from semframe.prf import Score

Item = TypeVar("Item", bound=Hashable)

NOTHING = "(none)"


@dataclass
class Tally:
    right: float = 0
    predicted: float = 0
    gold: float = 0

    def add(
        self, gold: list[Item], predicted: list[Item], weigh: Callable[[list[Item]], float] = len
    ) -> None:
        total = weigh(gold)
        self.right += total - weigh(_without(gold, predicted))
        self.predicted += weigh(predicted)
        self.gold += total

    @property
    def score(self) -> Score | None:
        """None if the gold data has nothing of this kind."""
        return Score.from_counts(self.right, self.predicted, self.gold) if self.gold else None


@dataclass
class SentenceScores:
    """A target is known by where its first word starts, and an element by all of its spans.

    Attributes:
        frames: Targets with the right frame. Its recall is the accuracy on gold targets.
        elements: Those of the gold frames, weighted if there is a `lexicon`.
        end_to_end: All elements, with their frames and targets, unweighted.
    """

    lexicon: Mapping[str, Definition] | None = None
    targets: Tally = field(default_factory=Tally)
    frames: Tally = field(default_factory=Tally)
    elements: Tally = field(default_factory=Tally)
    end_to_end: Tally = field(default_factory=Tally)
    frame_confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    element_confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    sentences: int = 0
    missing: int = 0
    extra: int = 0

    def add(self, gold: list[Frame], predicted: list[Frame]) -> None:
        self.sentences += 1
        true_keys, keys = list(map(_key, gold)), list(map(_key, predicted))
        self.targets.add(list(set(map(_start, gold))), list(set(map(_start, predicted))))
        self.frames.add(true_keys, keys)
        _confuse(
            self.frame_confusions,
            *([(start, name or NOTHING) for start, name in own] for own in (true_keys, keys)),
        )

        truths, guesses = _elements(gold), _elements(predicted)
        self.end_to_end.add(truths, guesses)
        shared = set(true_keys).intersection(keys)
        found, matched = ([own for own in side if own[0] in shared] for side in (truths, guesses))
        self.elements.add(truths, matched, self._weigh)
        labelled = (
            [((key, spans), f"{key[1]}.{name}") for key, name, spans in own]
            for own in (found, matched)
        )
        _confuse(self.element_confusions, *labelled)

    def _weigh(self, elements: "list[_Element]") -> float:
        total: float = len(elements)
        for (_, frame), name, _ in elements:
            definition = self.lexicon and self.lexicon.get(frame or "")
            if definition and definition.elements.get(name, ["Core"])[0] != "Core":
                total -= 0.5
        return total

    def to_json(self, confusions: int = 10) -> dict[str, Any]:
        scores = {
            name: getattr(self, name).score
            for name in ("targets", "frames", "elements", "end_to_end")
        }

        def commonest(counts: Counter[tuple[str, str]]) -> list[dict[str, Any]]:
            return [
                {"gold": gold, "predicted": guess, "count": count}
                for (gold, guess), count in counts.most_common(confusions)
            ]

        return {
            **{name: score and score._asdict() for name, score in scores.items()},
            "frame_accuracy": scores["frames"] and scores["frames"].recall,
            "weighted": self.lexicon is not None,
            "sentences": self.sentences,
            "missing": self.missing,
            "extra": self.extra,
            "confusions": {
                "frames": commonest(self.frame_confusions),
                "elements": commonest(self.element_confusions),
            },
        }


_Key = tuple[int, str | None]
_Element = tuple[_Key, str, frozenset[Span]]


def _start(frame: Frame) -> int:
    return frame.target[0][0]


def _key(frame: Frame) -> _Key:
    return _start(frame), frame.name


def _elements(frames: list[Frame]) -> list[_Element]:
    found: list[_Element] = []
    for frame in frames:
        if frame.elements:
            key, spans = _key(frame), defaultdict(set)
            for element in frame.elements:
                spans[element.name].add(element.span)
            found += [(key, name, frozenset(own)) for name, own in spans.items()]
    return found


def _without(items: list[Item], others: list[Item]) -> list[Item]:
    """Each of `others` cancels one equal item. `Counter` takes longer on lists this short."""
    counts = dict.fromkeys(items, 0)
    for item in items:
        counts[item] += 1
    for item in others:
        counts[item] = counts.get(item, 0) - 1
    return [item for item, count in counts.items() if count > 0 for _ in range(count)]


def _confuse(
    confusions: Counter[tuple[str, str]],
    gold: list[tuple[Item, str]],
    predicted: list[tuple[Item, str]],
) -> None:
    """Counts, for each place, the label that it should have had and the one that it got."""
    wrong = defaultdict(list)
    for place, label in _without(predicted, gold):
        wrong[place].append(label)
    for place, label in _without(gold, predicted):
        confusions[label, wrong[place].pop() if wrong[place] else NOTHING] += 1
    for labels in wrong.values():
        for label in labels:
            confusions[NOTHING, label] += 1


def is_concordance(sentences: list[Sentence]) -> bool:
    """Whether each is partial and has one frame, without elements."""
    frames = (sentence.frames if sentence.partial else None for sentence in sentences)
    return all(own and len(own) == 1 and own[0].elements is None for own in frames)


def score_sentences(
    *,
    gold: Iterable[Sentence],
    predicted: Iterable[Sentence],
    lexicon: Mapping[str, Definition] | None = None,
    frames: Collection[str] | None = None,
) -> SentenceScores:
    """Pairs sentences by their text. A missing prediction finds nothing, and counts.

    Gold sentences that nobody annotated are passed over. In partial ones, only the predictions
    for their own targets are judged.

    Args:
        lexicon: `FrameNet.frames`, to weigh the elements that are not Core by a half.
        frames: Score only these.
    """
    # Repeats of a text are told apart by id, and failing that by their order.
    guesses: dict[str, deque[Sentence]] = defaultdict(deque)
    for sentence in predicted:
        guesses[sentence.text].append(sentence)
    scores, has_predictions = SentenceScores(lexicon), bool(guesses)
    for truth in gold:
        same = guesses[truth.text]
        guess = next((own for own in same if own.id == truth.id), same[0] if same else Sentence(""))
        if same:
            same.remove(guess)
        elif truth.frames is not None:
            scores.missing += 1
        if truth.frames is None:
            continue
        starts = set(map(_start, truth.frames))
        judged = [
            frame for frame in guess.frames or () if not truth.partial or _start(frame) in starts
        ]
        scores.add(
            *(
                [frame for frame in own if frames is None or frame.name in frames]
                for own in (truth.frames, judged)
            )
        )
    if not scores.targets.gold:
        raise InputError("the gold data has no frames to score")
    if has_predictions and scores.missing == scores.sentences:
        raise InputError("no predicted sentence has the text of a gold one")
    scores.extra = sum(map(len, guesses.values()))
    return scores
