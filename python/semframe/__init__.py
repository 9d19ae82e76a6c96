"""Learn and find semantic frames in text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from semframe.annotation import Element as Element
    from semframe.annotation import Frame as Frame
    from semframe.annotation import Sentence as Sentence
    from semframe.errors import InputError as InputError
    from semframe.formats.framenet import load_framenet as load_framenet
    from semframe.labelling import Model as Model
    from semframe.loading import load_model as load_model
    from semframe.vectors.counting import count_vectors as count_vectors
    from semframe.vectors.counts import Counts as Counts
    from semframe.vectors.counts import load_counts as load_counts
    from semframe.vectors.predicting import predict_vectors as predict_vectors
    from semframe.vectors.quality import score_vectors as score_vectors
    from semframe.vectors.sources import Sources as Sources
    from semframe.vectors.word_vectors import Vectors as Vectors
    from semframe.vectors.word_vectors import load_vectors as load_vectors

# Imported on first use, so that the command line starts without numpy and SciPy.
_MODULES = {
    "Counts": "vectors.counts",
    "Element": "annotation",
    "Frame": "annotation",
    "InputError": "errors",
    "Model": "labelling",
    "Sources": "vectors.sources",
    "Sentence": "annotation",
    "Vectors": "vectors.word_vectors",
    "count_vectors": "vectors.counting",
    "load_counts": "vectors.counts",
    "load_framenet": "formats.framenet",
    "load_model": "loading",
    "load_vectors": "vectors.word_vectors",
    "predict_vectors": "vectors.predicting",
    "score_vectors": "vectors.quality",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("semframe")
    if name not in _MODULES:
        raise AttributeError(f"module 'semframe' has no attribute {name!r}")
    return getattr(import_module(f"semframe.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
