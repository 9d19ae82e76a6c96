"""word2vec's vectors for an experiment's words."""

import logging

import numpy as np

from semframe import cache
from semframe.kernels import Word2vec
from semframe.kernels.checks import Floats
from semframe.vectors.texts import FallbackText, FileText
from semframe.vectors.word_vectors import Vectors, load_vectors

logger = logging.getLogger(__name__)

# Part of the cache key: raise it when training gives another result.
_TRAINING_VERSION = 1


def trained(model: str, text: FileText | FallbackText) -> Floats:
    """They are cached, unless the text came from a pipe."""
    trainer, words = Word2vec(model), text.own.words

    def train() -> Vectors:
        logger.info(f"Training {model} vectors{', which will be cached' if text.key else ''}.")
        return Vectors(words, Vectors(*trainer.train(text.corpora(), words)).table(words))

    if not text.key:
        return train().dense(slice(None))
    key = _TRAINING_VERSION, trainer, text.key
    return cache.remember(f"{model}.npz", key, train, Vectors.save, load_vectors).dense(slice(None))


def filled_up(vectors: Vectors, words: list[str]) -> Floats:
    """Words that `vectors` lacks get word2vec's start values, so that each still has its own."""
    rows = vectors.lookup.rows(words)
    start = np.random.default_rng(0).uniform(-1, 1, (len(rows), vectors.dim)) / vectors.dim
    return np.where(rows[:, None] >= 0, vectors.dense(rows), start.astype(np.float32))
