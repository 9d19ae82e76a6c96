"""A model of several verbs' patterns, for labelling concordance lines and running text."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from semframe.annotation import Frame, Sentence
from semframe.errors import InputError
from semframe.formats.model_file import Arrays
from semframe.formats.verbs import Instance, english, verb_name
from semframe.kernels import FNN, checks
from semframe.labelling.networks import NetworksModel, Stored
from semframe.labelling.tokens import Tokens
from semframe.verbs import classifier
from semframe.verbs.classifier import Classifier
from semframe.verbs.contexts import Contexts
from semframe.verbs.encoding import VerbEncoder
from semframe.verbs.settings import WIDEST_WINDOW


@dataclass(frozen=True)
class Entry:
    """`windows` are those of the paper's network, and None for `best`."""

    classifier: Classifier
    forms: list[str]
    windows: tuple[int, int] | None


@dataclass(eq=False, repr=False)
class VerbModel(NetworksModel):
    """A classifier for each verb. A label's score is its probability."""

    KIND, VERSION = "verbs", 2
    _PART: ClassVar = {"verb": str, "patterns": [str], "forms": [str], "windows": list | None}

    verbs: dict[str, Entry]
    verb_encoder: VerbEncoder | None = None

    def __repr__(self) -> str:
        return f"<VerbModel of {len(self.verbs):,} verb(s)>"

    @cached_property
    def _verb_of_form(self) -> dict[str, str]:
        """Of two verbs with one form, that whose lemma it is wins, then that which was seen so."""
        seen = {form: verb for verb, entry in self.verbs.items() for form in entry.forms}
        inflected = {
            form: verb
            for verb in self.verbs
            if self.language == "en"
            for form in english.forms_of(verb)
        }
        return inflected | seen | {verb: verb for verb in self.verbs}

    def _label(self, records: list[Sentence], given: str | None) -> list[Sentence]:
        if given == "frames":
            raise InputError("a model of verbs finds no elements; give it only the targets")
        found = self._given(records) if given else self._find(records)
        by_verb: dict[str, list[int]] = {}
        for index, (_, frame, _) in enumerate(found):
            by_verb.setdefault(verb_name(frame.lemma or ""), []).append(index)
        labelled = [frame for _, frame, _ in found]
        if self.verb_encoder:
            self.verb_encoder.folder, self.verb_encoder.offline = self.encoder, self.offline
        for verb in by_verb.keys() & self.verbs.keys():
            entry, indices = self.verbs[verb], by_verb[verb]
            contexts = Contexts.of([found[index][2] for index in indices], self.vectors)
            probabilities = entry.classifier.probabilities(
                classifier.inputs(contexts, entry.windows, self.verb_encoder)
            )
            for index, own in zip(indices, probabilities, strict=True):
                pattern = entry.classifier.patterns[own.argmax()]
                labelled[index] = replace(
                    labelled[index], name=pattern, score=round(float(own.max()), 4)
                )
        for verb in by_verb.keys() - self.verbs.keys():
            self._warn_once(f"The model has no verb {verb!r}, so its lines get no pattern.")
        frames: list[list[Frame]] = [[] for _ in records]
        for (record, _, _), frame in zip(found, labelled, strict=True):
            frames[record].append(frame)
        return [
            replace(record, frames=tuple(own), partial=True)
            for record, own in zip(records, frames, strict=True)
        ]

    def _given(self, records: list[Sentence]) -> list[tuple[int, Frame, Instance]]:
        """For each target, its record's number, its frame so far, and its context."""
        found = []
        for number, record in enumerate(records):
            for frame in record.frames or ():
                instance = Instance(record, frame)
                lemma = frame.lemma or instance.verb
                # A lemma that is missing, or was guessed from a few lines, may be only a form.
                if verb_name(lemma) not in self.verbs and not lemma.endswith(".v"):
                    lemma = self._verb_of_form.get(instance.verb, lemma)
                found.append((number, Frame(None, frame.target, lemma), instance))
        return found

    def _find(self, records: list[Sentence]) -> list[tuple[int, Frame, Instance]]:
        tokens = Tokens([record.text for record in records], self.tokenizer, self.language)
        is_form = np.array([word in self._verb_of_form for word in tokens.words], bool)
        found = []
        for token in np.flatnonzero(is_form[tokens.ids]).tolist():
            first, end = tokens.starts[tokens.sentences[token] :][:2].tolist()
            form, previous = (
                tokens.phrase(token, token + 1),
                tokens.phrase(max(first, token - 1), token),
            )
            if self.language != "en" or english.may_be_verb(form, previous):
                (start, stop), _ = tokens.span_and_text(token, token + 1)
                (offset, _), text = tokens.span_and_text(first, end)
                context = Instance(Sentence(text), Frame(None, ((start - offset, stop - offset),)))
                found.append(
                    (
                        tokens.records[token],
                        Frame(None, ((start, stop),), self._verb_of_form[form]),
                        context,
                    )
                )
        return found

    def _parts(self) -> Stored:
        parts = []
        for verb, entry in self.verbs.items():
            network = entry.classifier.network
            shape = {"inputs": network.inputs, "hidden": network.hidden, "mix": network.mix}
            own: dict[str, Any] = {
                "verb": verb,
                "patterns": entry.classifier.patterns,
                "forms": entry.forms,
            }
            own |= {"windows": entry.windows, "centre": entry.classifier.centre.tolist()}
            parts.append(({**own, "network": shape}, network.weights))
        return parts

    def _file_contents(self) -> tuple[dict[str, Any], Arrays]:
        settings, arrays = super()._file_contents()
        # A copy of the parser's weights, since a later release may bring another parser.
        if encoder := self.verb_encoder:
            return settings | {"encoder": asdict(encoder.origin)}, arrays | encoder.weights
        return settings, arrays

    @classmethod
    def from_file_contents(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        model = super().from_file_contents(settings, arrays)
        if "encoder" in settings:
            model.verb_encoder = VerbEncoder.of(settings, arrays)
        return model

    @classmethod
    def _from_parts(cls, parts: Stored, **shared: Any) -> Self:
        verbs = {}
        for own, weights in parts:
            network = FNN(classes=len(own["patterns"]), **own["network"])
            network.weights = checks.floats("weights", weights, network.weights.shape)
            windows = own["windows"] and tuple(
                checks.whole("window", side, 0, WIDEST_WINDOW) for side in own["windows"]
            )
            if windows and len(windows) != 2:
                raise ValueError("a verb needs two windows")
            # Version 1 had no encoders.
            trained = Classifier(
                own["patterns"], network, np.array(own.get("centre", ()), np.float32)
            )
            verbs[own["verb"]] = Entry(trained, own["forms"], windows)
        return cls(verbs, **shared)
