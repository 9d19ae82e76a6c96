"""Models made of small networks over word vectors, and their files."""

from abc import abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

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
    # The shape of each network's settings, for `_has_shape`.
    _PART: ClassVar[dict[str, Any]]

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
        shape = {"language": str, "tokenizer": {"lowercase": bool}, "parts": [cls._PART]}
        if not _has_shape(settings, shape):
            raise ValueError("a setting has the wrong type")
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


def _has_shape(value: Any, shape: Any) -> bool:
    """A shape is a type, a list of one shape, or a dict of shapes, where ... is any key."""
    if isinstance(shape, list):
        return isinstance(value, list) and all(_has_shape(own, shape[0]) for own in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            _has_shape(own, shape.get(key, shape.get(..., object))) for key, own in value.items()
        )
    return isinstance(value, shape) and value == value  # NaN is not itself.
