"""A parser's encoder as a source of vectors for verbs in their contexts."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from semframe import progress
from semframe.encoder.pretrained import Origin
from semframe.encoder.running import Encoder
from semframe.encoder.tuned import PARSER_VERSION, compiled, locate
from semframe.files import StrPath
from semframe.formats import model_file
from semframe.formats.model_file import Arrays
from semframe.formats.verbs import Instance
from semframe.kernels.checks import Floats
from semframe.verbs.contexts import Contexts

logger = logging.getLogger(__name__)

# Saved models depend on these two.
_WORDS_ON_EACH_SIDE, _LAYERS = 16, 4
_LINES_AT_ONCE = 32


@dataclass(eq=False)
class VerbEncoder:
    """`weights` are what the parser's training added, and `folder` is as for `load_model`."""

    origin: Origin
    weights: Arrays
    folder: Path | None = None
    offline: bool = False

    @classmethod
    def of(cls, settings: dict[str, Any], arrays: Arrays) -> "VerbEncoder":
        """From the contents of a model's file."""
        weights = {name: array for name, array in arrays.items() if name.startswith("encoder.")}
        return cls(Origin(**settings["encoder"]), weights)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "engine"}

    @cached_property
    def engine(self) -> Encoder:
        return Encoder(compiled(self.origin, self.weights, self.folder, self.offline))

    def __call__(self, contexts: Contexts) -> Floats:
        left, right = (side[:, :_WORDS_ON_EACH_SIDE] for side in (contexts.left, contexts.right))
        ids = np.column_stack([left[:, ::-1], contexts.forms, right])
        is_word = ids > 0
        is_word[:, left.shape[1]] = True
        vectors = []
        for first in range(0, len(ids), _LINES_AT_ONCE):
            progress.check()
            lines = slice(first, first + _LINES_AT_ONCE)
            words = [contexts.words[id] for id in ids[lines][is_word[lines]].tolist()]
            starts = np.concatenate([[0], np.cumsum(is_word[lines].sum(axis=1))])
            states = self.engine(self.engine.subwords.cut(words, starts), _LAYERS)
            vectors.append(states[starts[:-1] + np.count_nonzero(left[lines], axis=1)])
        return np.concatenate(vectors)


def encoder_for(
    instances: Iterable[Instance], parser: StrPath | None, language: str, offline: bool
) -> VerbEncoder | None:
    """None without a parser of that language."""
    if parser is None:
        return None
    file, folder = locate(parser)
    settings, arrays = model_file.read(file, {"parser": PARSER_VERSION}.get)
    if settings["language"] != language:
        logger.info(f"The parser {parser} is for another language, so its encoder is not used.")
        return None
    encoder = replace(VerbEncoder.of(settings, arrays), folder=folder, offline=offline)
    is_frame = [instance.frame.name in settings["lexicon"]["frames"] for instance in instances]
    if 2 * sum(is_frame) > len(is_frame):
        logger.info("The parser learnt these very labels, so `best` uses its encoder untuned.")
        encoder.weights = {}
    encoder.engine  # noqa: B018  Made now, and not by each thread.
    return encoder
