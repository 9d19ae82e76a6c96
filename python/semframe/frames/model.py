"""A model of several frames, for labelling new text."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from semframe.annotation import Frame, Sentence
from semframe.frames.decoding import Run, find_elements, find_targets, mean_score
from semframe.frames.examples import FIRST_ELEMENT, UNIT
from semframe.frames.recognizer import Recognizer, network_inputs
from semframe.kernels import Elman, checks
from semframe.kernels.checks import Floats
from semframe.labelling.networks import NetworksModel, Stored
from semframe.labelling.tokens import Tokens
from semframe.parallel import run_all

# A batch with fewer distinct words is not worth starting threads for.
_FEW_WORDS = 200


@dataclass(eq=False, repr=False)
class FrameModel(NetworksModel):
    """An Elman network for each frame."""

    KIND, VERSION = "frames", 1
    _PART: ClassVar = {
        "frame": str,
        "elements": [str],
        "lemmas": {...: str | None},
        "history": {...: [int]},
        "thresholds": [int | float],
    }

    recognizers: list[Recognizer]

    def __repr__(self) -> str:
        return f"<FrameModel of {', '.join(own.frame for own in self.recognizers)}>"

    def _label(self, records: list[Sentence], given: str | None) -> list[Sentence]:
        tokens = Tokens([record.text for record in records], self.tokenizer, self.language)
        table = network_inputs(self.vectors, tokens.words)

        def predict(recognizer: Recognizer) -> Floats:
            return recognizer.outputs(table, tokens.rows, tokens.ids, tokens.starts)

        outputs = run_all(
            predict, self.recognizers, None, self.threads if len(table) > _FEW_WORDS else 1
        )
        if given:
            return self._complete(records, given, tokens, outputs)
        found: list[list[Frame]] = [[] for _ in records]
        for recognizer, own in zip(self.recognizers, outputs, strict=True):
            targets = find_targets(recognizer, own, tokens)
            for run, elements in zip(
                targets, find_elements(recognizer, own, tokens, targets), strict=True
            ):
                span, lemma = (
                    tokens.span_and_text(*run)[0],
                    recognizer.lemmas.get(tokens.phrase(*run)),
                )
                frame = Frame(recognizer.frame, (span,), lemma, tuple(elements), _score(own, run))
                found[tokens.records[run.first]].append(frame)
        return [
            replace(record, frames=tuple(sorted(frames, key=lambda own: own.target)), partial=False)
            for record, frames in zip(records, found, strict=True)
        ]

    def _complete(
        self, records: list[Sentence], given: str, tokens: Tokens, outputs: list[Floats]
    ) -> list[Sentence]:
        """A frame that the model lacks comes back as it was given, without elements."""
        frames = [
            [
                Frame(own.name if given == "frames" else None, own.target, own.lemma)
                for own in record.frames or ()
            ]
            for record in records
        ]
        chosen: dict[int, list[tuple[list[Frame], int, Run]]] = {}
        for number, own in enumerate(frames):
            for place, frame in enumerate(own):
                run = Run(*tokens.covering(number, frame.target[0]))
                if not (candidates := self._candidates(frame)):
                    self._warn_once(
                        f"The model has no frame {frame.name}, so that gets no elements."
                    )
                elif run.first < run.end:
                    scores = [_score(outputs[index], run) for index in candidates]
                    chosen.setdefault(candidates[int(np.argmax(scores))], []).append(
                        (own, place, run)
                    )
        for index, targets in chosen.items():
            recognizer, runs = self.recognizers[index], [run for _, _, run in targets]
            found = find_elements(recognizer, outputs[index], tokens, runs)
            for (own, place, run), elements in zip(targets, found, strict=True):
                score = _score(outputs[index], run)
                own[place] = replace(
                    own[place], name=recognizer.frame, elements=tuple(elements), score=score
                )
        return [
            replace(record, frames=tuple(own)) for record, own in zip(records, frames, strict=True)
        ]

    def _candidates(self, frame: Frame) -> list[int]:
        numbered = list(enumerate(self.recognizers))
        if frame.name is not None:
            return [index for index, own in numbered if own.frame == frame.name]
        with_lemma = [
            index for index, own in numbered if frame.lemma and frame.lemma in own.lemmas.values()
        ]
        return with_lemma or [index for index, _ in numbered]

    def _parts(self) -> Stored:
        settings = [
            {
                "frame": own.frame,
                "elements": own.elements,
                "lemmas": own.lemmas,
                "history": own.history,
                "thresholds": [own.target_threshold, own.element_threshold],
                "hidden": own.network.hidden,
                "both_ways": own.network.both_ways,
            }
            for own in self.recognizers
        ]
        return list(zip(settings, (own.network.weights for own in self.recognizers), strict=True))

    @classmethod
    def _from_parts(cls, parts: Stored, **shared: Any) -> Self:
        recognizers = []
        for own, weights in parts:
            outputs = FIRST_ELEMENT + len(own["elements"])
            network = Elman(
                shared["vectors"].dim, outputs, own["hidden"], both_ways=own["both_ways"]
            )
            network.weights = checks.floats("weights", weights, network.weights.shape)
            recognizers.append(
                Recognizer(
                    own["frame"],
                    own["elements"],
                    own["lemmas"],
                    network,
                    own["history"],
                    *own["thresholds"],
                )
            )
        return cls(recognizers, **shared)


def _score(outputs: Floats, run: Run) -> float:
    return mean_score(outputs[run.first : run.end, UNIT].tolist())
