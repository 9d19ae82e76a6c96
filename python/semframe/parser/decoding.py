"""From a network's scores to frames."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from semframe.annotation import Element, Frame, Sentence, Span
from semframe.encoder.subwords import Indices
from semframe.kernels.checks import Floats
from semframe.labelling.tokens import Tokens
from semframe.parallel import run_all
from semframe.parser import scores
from semframe.parser.lexicon import REACH, Lexicon, Matches
from semframe.parser.words import ParserTokenizer

# Chosen on FrameNet's dev set. For true probabilities, F is highest at a threshold of F / 2.
LEAST_TARGET, LEAST_UNLISTED, LEAST_ELEMENT, LEAST_REPEAT = 0.3, 0.4, 0.35, 0.5
# The power to which a word's fit to its listed frames counts in its score.
_FIT = 0.1
# How much a listed phrase is preferred to its first word, if that is not listed.
_UNLISTED = -2.0
# A thread takes about this many words at a time.
_WORDS_AT_ONCE = 400
_MARKS, _QUOTES = {*",.;:"}, {'"', "``", "''"}


@dataclass(slots=True)
class _Target:
    """`words` are numbered through the batch, and `given` is the frame that came with the input."""

    words: list[int]
    units: Sequence[int] = ()
    probability: float = 1
    frame: int | None = None
    lemma: str | None = None
    given: Frame | None = None
    elements: list[Element] = field(default_factory=list)


@dataclass(eq=False)
class Decoder:
    """Without `finds_targets`, every word in the lexicon is one."""

    scorer: scores.Scorer
    lexicon: Lexicon
    language: str
    finds_targets: bool

    def __post_init__(self) -> None:
        # After the lexical units comes one for each frame, for the words outside the lexicon.
        units, frames = len(self.lexicon.lemmas), len(self.lexicon.names)
        self._any_frame = range(units, units + frames)
        self._frames = np.array([*self.lexicon.unit_frames, *range(frames)], np.int64)
        self._parts = scores.PARTS.start + np.array(self.lexicon.unit_parts + [0] * frames)
        self._priors = np.pad(self.scorer.priors, (0, frames))

    def label(
        self, records: list[Sentence], given: str | None, threads: int | None
    ) -> list[Sentence]:
        """`given` is as for `Model.parse`, or "position" to ignore the targets' lemmas."""
        tokens = Tokens([record.text for record in records], ParserTokenizer(), self.language)
        known = [
            [self._given(tokens, number, frame, given) for frame in record.frames or ()]
            for number, record in enumerate(records if given else ())
        ]
        # Runs of sentences, by the number of the first.
        firsts = np.unique(tokens.starts[:-1] // _WORDS_AT_ONCE, return_index=True)[1].tolist()
        within = defaultdict(list)
        for target in (own for group in known for own in group if own.words):
            within[tokens.starts[tokens.sentences[target.words[0]]] // _WORDS_AT_ONCE].append(
                target
            )

        def work(run: tuple[int, int]) -> list[_Target]:
            starts = tokens.starts[run[0] : run[1] + 1]
            return self._parse(
                tokens, starts, within[starts[0] // _WORDS_AT_ONCE] if given else None
            )

        done = run_all(work, list(pairwise([*firsts, len(tokens.starts) - 1])), None, threads)
        if not given:
            known = [[] for _ in records]
            for target in (own for group in done for own in group):
                known[tokens.records[target.words[0]]].append(target)
        return [
            replace(
                record,
                frames=tuple(self._frame(tokens, target) for target in own),
                partial=bool(given) and record.partial,
            )
            for record, own in zip(records, known, strict=True)
        ]

    def _given(self, tokens: Tokens, record: int, frame: Frame, given: str | None) -> _Target:
        words = tokens.of_target(record, frame.target)
        if given == "frames":
            number = self.lexicon.numbers.get(frame.name or "")
            return _Target([] if number is None else words, frame=number, given=frame)
        spelled = [tokens.words[tokens.ids[word]] for word in words]
        lemma = frame.lemma if given == "targets" else None
        return _Target(words, self.lexicon.candidates(spelled, lemma), given=frame)

    def _parse(
        self, tokens: Tokens, starts: Indices, targets: list[_Target] | None
    ) -> list[_Target]:
        if targets == []:
            return []
        offset = int(starts[0])
        words = tokens.spelled(offset, int(starts[-1]))
        matches = self.lexicon.match(words, starts - offset)
        pieces = self.scorer.subwords.cut(words, starts - offset)
        outputs, context = self.scorer.read(pieces, matches.hints, starts - offset)
        is_open = targets is None and self.finds_targets
        if targets is None:
            targets = self._find_targets(outputs, matches, offset)
        if targets and targets[0].frame is None:
            as_targets = [target.probability for target in targets]
            fits = self._choose_frames(outputs[[own.words[0] - offset for own in targets]], targets)
            if is_open:
                targets = list(compress(targets, map(_is_kept, targets, as_targets, fits.tolist())))
        if not targets:
            return []
        firsts = np.array([target.words[0] for target in targets], np.int64) - offset
        frames = np.array([target.frame for target in targets], np.int64)
        asked = scores.Targets(firsts, joins_of([target.words for target in targets]), frames)
        spans = self.scorer.spans(context, asked, LEAST_ELEMENT)
        self._choose_elements(tokens, spans, targets)
        return targets

    def _find_targets(self, outputs: Floats, matches: Matches, offset: int) -> list[_Target]:
        forms = self.lexicon.forms
        if self.finds_targets:
            probabilities = 0.5 + 0.5 * np.tanh(outputs[:, scores.IS_TARGET].astype(float) / 2)
        else:
            probabilities = np.array([form in forms for form in matches.forms], float)
            probabilities[list(matches.phrases)] = 1
        targets = []
        for word in np.flatnonzero(probabilities > LEAST_TARGET).tolist():
            form, offsets = matches.forms[word], tuple[int, ...]()
            best = 0 if form in forms else _UNLISTED
            for phrase in matches.phrases.get(word, ()):
                own, steps = outputs[word], np.array(phrase.offsets)
                pairs = outputs[word + steps, scores.ANSWERS] * own[scores.ASKS]
                if (logit := pairs.sum() + own[scores.DISTANCES][steps - 1].sum()) > best:
                    best, (form, offsets) = logit, phrase
            if form in forms or self.finds_targets:
                words = [offset + word + step for step in (0, *offsets)]
                targets.append(_Target(words, forms.get(form, ()), float(probabilities[word])))
        return targets

    def _choose_frames(self, outputs: Floats, targets: list[_Target]) -> NDArray[np.float64]:
        """Returns each target's probability of having any of its candidates, by context alone."""
        logits = self.scorer.frame_logits(outputs[:, scores.MEANING])
        candidates = [target.units or self._any_frame for target in targets]
        counts = np.array(list(map(len, candidates)))
        owners, firsts = np.repeat(np.arange(len(targets)), counts), np.cumsum(counts) - counts
        units = np.fromiter(chain.from_iterable(candidates), np.int64)
        frames = self._frames[units]
        own = logits[owners, frames] + outputs[owners, self._parts[units]] + self._priors[units]
        odds = np.exp(own - np.maximum.reduceat(own, firsts)[owners], dtype=float)
        # Several units of a target may have one frame.
        _, distinct, same = np.unique(owners * logits.shape[1] + frames, True, True)
        of_frame = np.bincount(same, odds)[same] / np.bincount(owners, odds)[owners]
        best = np.lexsort((odds, of_frame, owners))[firsts + counts - 1]
        for target, unit, share in zip(
            targets, units[best].tolist(), of_frame[best].tolist(), strict=True
        ):
            target.frame, target.probability = int(self._frames[unit]), target.probability * share
            target.lemma = self.lexicon.lemmas[unit] if target.units else None
        unaided = np.exp(logits - logits.max(axis=1, keepdims=True))
        fitting = np.bincount(owners[distinct], unaided[owners, frames][distinct])
        fits: NDArray[np.float64] = fitting / unaided.sum(axis=1)
        return fits

    def _choose_elements(
        self, tokens: Tokens, spans: list[scores.Span], targets: list[_Target]
    ) -> None:
        """The likeliest first, without overlaps."""
        taken = defaultdict[int, list[scores.Span]](list)
        for span in sorted(spans, key=attrgetter("probability"), reverse=True):
            others = taken[span.target]
            if not any(
                (own.first <= span.last and span.first <= own.last)
                or (own.element == span.element and span.probability < LEAST_REPEAT)
                for own in others
            ):
                others.append(span)
        for number, chosen in taken.items():
            target = targets[number]
            names = self.lexicon.frames[self.lexicon.names[target.frame or 0]]
            start = int(tokens.starts[tokens.sentences[target.words[0]]])
            for _, element, first, last, probability in sorted(chosen, key=attrgetter("first")):
                end = _without_last_marks(tokens, start + first, start + last + 1)
                place, text = tokens.span_and_text(start + first, end)
                target.elements.append(Element(names[element], place, text, _shown(probability)))

    def _frame(self, tokens: Tokens, target: _Target) -> Frame:
        given = target.given
        if given and not target.words:
            return Frame(given.name, given.target, given.lemma)
        return Frame(
            self.lexicon.names[target.frame or 0],
            given.target if given else _spans_of(tokens, target.words),
            (given and given.lemma) or target.lemma,
            tuple(target.elements),
            _shown(target.probability),
        )


def _is_kept(target: _Target, as_target: float, fit: float) -> bool:
    """The lexicon lacks many senses, so a word whose context fits none of its frames loses."""
    if not target.units:
        return target.probability > LEAST_UNLISTED
    doubt = math.pow(fit, _FIT)
    target.probability *= doubt
    return as_target * doubt > LEAST_TARGET


def _without_last_marks(tokens: Tokens, first: int, end: int) -> int:
    """An element's end, before any stop, comma or lone quote that belongs to its sentence."""
    words = tokens.spelled(first, end)
    while len(words) > 1 and (
        words[-1] in _MARKS or (words[-1] in _QUOTES and _QUOTES.isdisjoint(words[:-1]))
    ):
        words.pop()
    return first + len(words)


def joins_of(targets: list[list[int]]) -> np.ndarray[tuple[int, int], np.dtype[np.bool_]]:
    """For targets as lists of words, which of the `REACH` words after the first are in each."""
    joins = np.zeros((len(targets), REACH), bool)
    for row, (first, *others) in zip(joins, targets, strict=True):
        for word in others:
            if word - first <= REACH:
                row[word - first - 1] = True
    return joins


def _spans_of(tokens: Tokens, words: list[int]) -> tuple[Span, ...]:
    """A span for each word, as in FrameNet, but one for all of "e-mail"."""
    spans = [tokens.spans[words[0]]]
    for before, word in pairwise(words):
        start, end = tokens.spans[word]
        if start - spans[-1][1] == word - before - 1 <= 1:
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple(spans)


def _shown(probability: float) -> float:
    return round(min(probability, 1), 4)
