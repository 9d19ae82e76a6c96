"""Models made of small networks over word vectors, and their files."""

from abc import abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, Self

from semframe.formats import npz
from semframe.formats.model_file import Arrays
from semframe.kernels import Tokenizer
from semframe.kernels.checks import Floats
from semframe.labelling.model import Model
from semframe.vectors.word_vectors import Vectors

# For each of a model's networks, its settings as JSON and its weights.
Stored = list[tuple[dict[str, Any], Floats]]


@dataclass(kw_only=True, eq=False, repr=False)
class NetworksModel(Model):
    vectors: Vectors

    def _file_contents(self) -> tuple[dict[str, Any], Arrays]:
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
        return settings, arrays

    @classmethod
    def from_file_contents(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        return cls._from_parts(
            [(own, arrays[f"weights.{number}"]) for number, own in enumerate(settings["parts"])],
            vectors=Vectors(npz.unpack_words(arrays["words"]), arrays["vectors"]),
            tokenizer=Tokenizer(**settings["tokenizer"]),
            language=settings["language"],
        )

    @abstractmethod
    def _parts(self) -> Stored: ...

    @classmethod
    @abstractmethod
    def _from_parts(cls, parts: Stored, **shared: Any) -> Self: ...
