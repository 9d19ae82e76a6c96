import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Self

from semframe.annotation import Sentence
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import model_file, npz
from semframe.formats.model_file import Arrays
from semframe.kernels import Tokenizer
from semframe.kernels.checks import Floats
from semframe.labelling.batches import growing_batches, live_batches
from semframe.vectors.word_vectors import Vectors

logger = logging.getLogger(__name__)

# For each of a model's networks, its settings as JSON and its weights.
Stored = list[tuple[dict[str, Any], Floats]]


@dataclass(kw_only=True, eq=False, repr=False)
class Model(ABC):
    """Labels text. It holds all that it needs, and so does its file.

    Attributes:
        threads: How many to label with. By default, all cores.
    """

    KIND: ClassVar[str]
    VERSION: ClassVar[int]

    vectors: Vectors
    tokenizer: Tokenizer
    language: str
    threads: int | None = None
    _warnings: set[str] = field(default_factory=set, init=False)

    def parse(self, text: str | Sentence, *, given: str | None = None) -> Sentence:
        """Finds the frames in a text of any number of sentences. Offsets refer to the whole.

        Args:
            given: "targets" keeps the targets of a `Sentence` and predicts the rest, and "frames"
                keeps their names too. One frame comes out for each that is given, in order.
        """
        return next(self.parse_many([text], given=given))

    def parse_many(
        self, texts: Iterable[str | Sentence], *, given: str | None = None, live: bool = False
    ) -> Iterator[Sentence]:
        """As `parse` for each of `texts`, in order, far faster and in bounded memory.

        Args:
            live: Reads `texts` on another thread, so that no text waits for a later one.
        """
        if isinstance(texts, str):
            raise InputError("parse_many takes many texts; for one, use parse")
        if given not in (None, "targets", "frames"):
            raise InputError(f"given is 'targets' or 'frames', not {given!r}")
        records = (_record(text, number, given) for number, text in enumerate(texts))
        batches = live_batches(records) if live else growing_batches(records)
        return (labelled for batch in batches for labelled in self._label(batch, given))

    def save(self, path: StrPath) -> None:
        """Writes one file, which `load_model` opens."""
        parts = self._parts()
        settings = {
            "tokenizer": asdict(self.tokenizer),
            "language": self.language,
            "parts": [own for own, _ in parts],
        }
        arrays: Arrays = {f"weights.{number}": weights for number, (_, weights) in enumerate(parts)}
        arrays |= {
            "words": npz.pack_words(self.vectors.words),
            "vectors": self.vectors.dense(slice(None)),
        }
        model_file.write(path, self.KIND, self.VERSION, settings, arrays)

    @classmethod
    def from_file_contents(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        return cls._from_parts(
            [(own, arrays[f"weights.{number}"]) for number, own in enumerate(settings["parts"])],
            vectors=Vectors(npz.unpack_words(arrays["words"]), arrays["vectors"]),
            tokenizer=Tokenizer(**settings["tokenizer"]),
            language=settings["language"],
        )

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            logger.warning(message)

    @abstractmethod
    def _label(self, records: list[Sentence], given: str | None) -> list[Sentence]: ...

    @abstractmethod
    def _parts(self) -> Stored: ...

    @classmethod
    @abstractmethod
    def _from_parts(cls, parts: Stored, **shared: Any) -> Self: ...


def _record(text: object, number: int, given: str | None) -> Sentence:
    if not isinstance(text, str | Sentence):
        raise InputError(f"text {number} must be a string or a Sentence, not {text!r:.40}")
    if given and isinstance(text, str):
        raise InputError(f"a string has no {given} to keep; pass a Sentence")
    record = Sentence(text) if isinstance(text, str) else text
    try:
        record.text.encode()
    except UnicodeEncodeError:
        raise InputError(f"text {number} is not valid Unicode: it holds a lone surrogate") from None
    return record
