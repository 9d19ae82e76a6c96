import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from semframe import cache
from semframe.formats.framenet import annotations, markup, relations
from semframe.formats.framenet.annotations import Annotations
from semframe.formats.framenet.markup import Definition
from semframe.formats.framenet.storage import Storage
from semframe.parallel import run_all

Value = TypeVar("Value")

# Part of every cache key: raise it when reading gives another result.
_READER_VERSION = 1
_RELATIONS = "frRelation.xml"


class FrameNet:
    """A release of FrameNet. Each part is read when first asked for, and cached on disk."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.path: Path = storage.path

    def __repr__(self) -> str:
        return f"<FrameNet at {self.path}>"

    def fingerprint(self, part: str) -> tuple[object, ...]:
        """Changes when the files in a part, such as "fulltext", do."""
        return _READER_VERSION, part, str(self.path.resolve()), self._storage.fingerprint(part)

    @cached_property
    def frame_names(self) -> list[str]:
        return [PurePosixPath(name).stem for name in self._storage.names("frame")]

    @cached_property
    def frames(self) -> dict[str, Definition]:
        def read() -> list[Definition]:
            return self._read_each(self._storage.names("frame"), markup.definition)

        def load(path: Path) -> list[Definition]:
            return [Definition(*fields) for fields in _load_json(path)]

        found = cache.remember("frames.json", self.fingerprint("frame"), read, _save_json, load)
        return {frame.name: frame for frame in found}

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        """For each "Frame" and "Frame.Element", those that it inherits from or builds on."""
        try:
            return relations.parents(self._storage.read(_RELATIONS), str(self.path / _RELATIONS))
        except (FileNotFoundError, KeyError):
            return {}

    @cached_property
    def full_text(self) -> Annotations:
        """The running text, in which annotators marked all the frames of a sentence."""
        return self._annotations("fulltext")

    @cached_property
    def exemplars(self) -> Annotations:
        """The lexical units' examples, with one target each. They repeat much of `full_text`."""
        return self._annotations("lu")

    @cached_property
    def verb_exemplars(self) -> Annotations:
        """The part of `exemplars` for verbs that evoke several frames."""
        units = [unit for frame in self.frames.values() for unit in frame.units.items()]
        frames = Counter(lemma for lemma, _ in units)
        return self._annotations(
            "lu", [id for lemma, id in units if lemma.endswith(".v") and frames[lemma] > 1]
        )

    def exemplars_of(self, frames: Iterable[str]) -> Annotations:
        """The part of `exemplars` for those of `frames` that FrameNet has."""
        known = [self.frames[name] for name in sorted(set(frames)) if name in self.frames]
        return self._annotations("lu", [id for frame in known for id in frame.units.values()])

    @cached_property
    def exemplar_texts(self) -> list[str]:
        """The distinct texts of `exemplars`, which are far quicker to read on their own."""

        def read() -> list[str]:
            groups = self._read_each(self._storage.names("lu"), markup.texts)
            return list(dict.fromkeys(text for group in groups for text in group))

        return cache.remember("texts.json", self.fingerprint("lu"), read, _save_json, _load_json)

    def _annotations(self, part: str, units: list[str] | None = None) -> Annotations:
        """`units` picks lexical units by their ids."""

        def read() -> Annotations:
            wanted = {f"lu/lu{id}.xml" for id in units or ()}
            names = [name for name in self._storage.names(part) if units is None or name in wanted]
            groups = self._read_each(names, markup.sentences)
            sentences = [sentence for group, _ in groups for sentence in group]
            return Annotations(sentences, dict(sum((own for _, own in groups), Counter[str]())))

        key = self.fingerprint(part), units
        return cache.remember(f"{part}-rows.json", key, read, annotations.save, annotations.load)

    def _read_each(self, names: list[str], extract: Callable[[bytes, str], Value]) -> list[Value]:
        def read(name: str) -> Value:
            return extract(self._storage.read(name), str(self.path / name))

        return run_all(read, names, "Reading FrameNet")


def _save_json(value: object, path: Path) -> None:
    path.write_text(json.dumps(value), "ascii")


def _load_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
