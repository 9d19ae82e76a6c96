"""A verb's arguments according to spaCy's parser, for data that comes without dependencies."""

from dataclasses import replace
from typing import Any

from semframe import progress
from semframe.annotation import Element
from semframe.errors import InputError
from semframe.formats.verbs import Instance

MODEL = "en_core_web_sm"
# The paper's relations under spaCy's names. For a preposition it takes the object.
_DIRECT = ("nsubj", "nsubjpass", "dobj", "dative", "ccomp", "xcomp")
_THROUGH_PREPOSITION = ("prep", "agent")


def load_parser() -> Any:
    try:
        import spacy

        return spacy.load(MODEL, exclude=["ner", "lemmatizer", "tagger", "attribute_ruler"])
    except (ImportError, OSError):
        raise InputError(
            "the data has no dependencies; to parse it, install the spacy extra and run "
            f"`python -m spacy download {MODEL}`"
        ) from None


def with_dependents(instances: list[Instance], parser: Any) -> list[Instance]:
    parsed = []
    with progress.task("Parsing", len(instances)) as report:
        documents = parser.pipe(instance.sentence.text for instance in instances)
        for (sentence, frame), document in zip(instances, documents, strict=True):
            target = document.char_span(*frame.target[0], alignment_mode="expand")
            children = list(target.root.children) if target else []
            words = [child for child in children if child.dep_ in _DIRECT]
            for preposition in (child for child in children if child.dep_ in _THROUGH_PREPOSITION):
                words += [child for child in preposition.children if child.dep_ == "pobj"]
            found = tuple(
                Element(word.dep_, (word.idx, word.idx + len(word)), word.text) for word in words
            )
            parsed.append(Instance(sentence, replace(frame, dependents=found)))
            report(len(parsed))
    return parsed
