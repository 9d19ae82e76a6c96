"""Reading files and folders in any of the verb formats."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from semframe import files, progress
from semframe.annotation import Sentence
from semframe.errors import InputError, unknown
from semframe.files import StrPath
from semframe.formats import jsonl
from semframe.formats.text import (
    SAMPLE_LINES,
    Line,
    format_suffix,
    raise_error,
    sample_of,
    unchecked_lines,
)
from semframe.formats.verbs import concordance, propositions, senseval, task15
from semframe.formats.verbs.columns import Choice
from semframe.formats.verbs.english import lemmatise
from semframe.formats.verbs.instance import Answers, Instance

if TYPE_CHECKING:
    from semframe.formats.framenet import FrameNet

FORMATS = ("concordance", "senseval", "key", "task15", "clust", "conllu", "jsonl")
_BY_SUFFIX = {
    ".clust": "clust",
    ".conllu": "conllu",
    ".csv": "concordance",
    ".jsonl": "jsonl",
    ".key": "key",
    ".parse": "task15",
}
_OTHER_PART_OF_SPEECH = re.compile(r"\.(n|a|r|adv|prep|num|c|scon|art|idio|intj|pron)$")
SNIFFED_LINES = SAMPLE_LINES
_NOTES = re.compile(r"(readme|licen[cs]e)(\.|$)", re.IGNORECASE)


@dataclass
class VerbData:
    """Instances by verb, answers for instances that stand elsewhere, and why lines were left out.

    Attributes:
        is_corpus: The verbs are whichever a running text has, and nobody chose them.
    """

    verbs: dict[str, list[Instance]] = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    is_corpus: bool = False

    def add(self, sentences: Iterable[Sentence]) -> None:
        """Instances without a lemma are grouped by their English forms."""
        instances = [
            Instance(sentence, frame) for sentence in sentences for frame in sentence.frames or ()
        ]
        lemmas = lemmatise(Counter(own.verb for own in instances if not own.frame.lemma))
        for own in instances:
            if not own.frame.lemma:
                own = own._replace(frame=replace(own.frame, lemma=lemmas[own.verb]))
            if not _OTHER_PART_OF_SPEECH.search(own.frame.lemma or ""):
                self.verbs.setdefault(own.verb, []).append(own)

    def add_answers(self, answers: Answers) -> None:
        for verb, own in answers.items():
            self.answers.setdefault(verb, {}).update(own)

    def apply(self, answers: Answers) -> None:
        """Tags the instances that `answers` lists, in the place of any tag that they had."""
        for verb in answers.keys() & self.verbs.keys():
            for index, instance in enumerate(self.verbs[verb]):
                if found := answers[verb].get(instance.id or ""):
                    frame = replace(instance.frame, name=found[0], alternatives=tuple(found[1:]))
                    self.verbs[verb][index] = instance._replace(frame=frame)

    @classmethod
    def of_framenet(cls, framenet: "FrameNet") -> "VerbData":
        data = cls(is_corpus=True)
        data.add(chain(framenet.full_text.sentences, framenet.verb_exemplars.sentences))
        return data


def read_verb_data(
    paths: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Choice | None = None,
) -> VerbData:
    """Reads files and folders. Keys and clusters among them tag the instances beside them.

    Args:
        format: One of `FORMATS`. By default each file's extension or first lines tell.
        columns: A concordance's columns by name or number, as in `{"verb": "Treffer", "left": 2}`.
    """
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    data, tokenised = VerbData(), dict[object, Sentence]()
    for path in files.as_paths(paths):
        found = [
            file for file in files.files_in(path) if file == path or not _NOTES.match(file.name)
        ]
        with progress.task("Reading", len(found)) as report:
            sizes = []
            for file in found:
                sizes.append(
                    _read_file(file, *open_as(file, format, encoding), columns, data, tokenised)
                )
                report(len(sizes))
        if not any(sizes):
            raise InputError(f"{files.name_of(path)} is empty: it holds no instances of a verb")
    data.add(tokenised.values())
    data.apply(data.answers)
    return data


def _read_file(
    path: Path,
    format: str,
    lines: Iterable[Line],
    columns: Choice | None,
    data: VerbData,
    tokenised: dict[object, Sentence],
) -> int:
    """Returns how many items the file held."""
    before = data.left_out.total()
    if format in ("key", "clust"):
        answers = (
            senseval.read_key(path, lines)
            if format == "key"
            else task15.read_clusters(path, lines, data.left_out)
        )
        data.add_answers(answers)
        return sum(map(len, answers.values())) + data.left_out.total() - before
    sentences = read_sentences(path, format, lines, data.left_out, columns=columns)
    if format == "task15":
        # input/ and task1/ hold the same sentences, and the second adds their arguments.
        for sentence in sentences:
            (frame,) = sentence.frames or ()
            key = frame.lemma, sentence.id, sentence.text
            if key not in tokenised or frame.elements is not None:
                tokenised[key] = sentence
    else:
        data.add(sentences)
    data.is_corpus |= format == "conllu"
    return len(sentences) + data.left_out.total() - before


def open_as(path: Path, format: str | None, encoding: str | None) -> tuple[str, Iterator[Line]]:
    """The file's format, by its extension or first lines unless it is named, and its lines."""
    rest = unchecked_lines(path, encoding)
    head = sample_of(rest)
    return format or format_of(path, head), chain(head, rest)


def format_of(path: Path, head: list[Line]) -> str:
    return _BY_SUFFIX.get(format_suffix(path)) or _sniff([line for _, line in head])


def read_sentences(
    path: Path,
    format: str,
    lines: Iterable[Line],
    left_out: Counter[str] | None = None,
    on_error: Callable[[InputError], None] = raise_error,
    columns: Choice | None = None,
) -> list[Sentence]:
    """A file's sentences in order. Concordances and JSON Lines carry on after `on_error`."""
    match format:
        case "concordance":
            return concordance.read(path, lines, left_out, on_error, columns)
        case "jsonl":
            return list(jsonl.read(path, lines, on_error))
        case "senseval":
            return senseval.read(path, lines)
        case "task15":
            return task15.read_tokens(path, lines)
        case "conllu":
            return propositions.read(path, lines)
    raise InputError(f"{files.name_of(path)} holds answers, but no text")


def _sniff(lines: list[str]) -> str:
    filled = [line.strip() for line in lines if line.strip()]
    rows = [line for line in filled if not line.startswith("#")]

    def most(pattern: str) -> bool:
        return 2 * sum(map(bool, map(re.compile(pattern).fullmatch, rows))) > len(rows)

    if filled and filled[0].startswith("{"):
        return "jsonl"
    if re.search(r"<(instance|lexelt)\b", " ".join(filled), re.IGNORECASE):
        return "senseval"
    if most(r"[\d.-]+(\t[^\t]+){9}.*"):
        return "conllu"
    if most(r"\d+\t\S+(\t\w*){0,2}") and any(row.split("\t")[2:3] == ["v"] for row in rows):
        return "task15"
    if most(r"\d+\s+(-?\d+|[xu])"):
        return "clust"
    return "key" if most(r"[^\s,;]+\.[nvar][ \t]+\S+[ \t]+\S.*") else "concordance"
