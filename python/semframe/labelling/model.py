import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from semframe.annotation import Sentence
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import model_file
from semframe.formats.model_file import Arrays
from semframe.kernels import Tokenizer
from semframe.labelling.batches import growing_batches, live_batches

logger = logging.getLogger(__name__)


@dataclass(kw_only=True, eq=False, repr=False)
class Model(ABC):
    """Labels text. It needs no training data, and nothing else but its encoder if it has one.

    Attributes:
        threads: How many to label with. By default, all cores.
        encoder, offline: As for `load_model`.
    """

    KIND: ClassVar[str]
    VERSION: ClassVar[int]

    tokenizer: Tokenizer
    language: str
    threads: int | None = None
    encoder: Path | None = None
    offline: bool = False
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
        return (labelled for batch in batches for labelled in self.parse_batch(batch, given))

    def parse_batch(self, records: list[Sentence], given: str | None) -> list[Sentence]:
        """For callers that check and batch their records themselves."""
        return self._label(records, given)

    def save(self, path: StrPath) -> None:
        """Writes one file, which `load_model` opens."""
        model_file.write(path, self.KIND, self.VERSION, *self._file_contents())

    @classmethod
    @abstractmethod
    def from_file_contents(cls, settings: dict[str, Any], arrays: Arrays) -> Self: ...

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            logger.warning(message)

    @abstractmethod
    def _label(self, records: list[Sentence], given: str | None) -> list[Sentence]: ...

    @abstractmethod
    def _file_contents(self) -> tuple[dict[str, Any], Arrays]: ...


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
