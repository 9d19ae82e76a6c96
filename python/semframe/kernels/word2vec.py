from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from semframe import _native, progress
from semframe.errors import InputError
from semframe.kernels import checks
from semframe.kernels.checks import Floats
from semframe.kernels.corpus import Corpus, positions

MODELS = ("skipgram", "cbow")
MOST_DIMENSIONS = 10_000


@dataclass(frozen=True)
class Word2vec:
    """Skip-gram or CBOW with negative sampling.

    Args:
        window: The most tokens on each side that count as context. It never crosses a line.
        negative: Negative samples for each prediction.
        subsample: Words with a larger share of the tokens than this are thinned. 0 keeps all.
        rate: The first learning rate, which falls evenly to nearly zero. By default 0.025, or
            0.05 for CBOW.
        seed: Fixes the result on one thread. Several threads race, and each run differs a little.
    """

    model: str = "skipgram"
    dim: int = 300
    window: int = 3
    negative: int = 5
    epochs: int = 5
    min_count: int = 5
    subsample: float = 1e-3
    rate: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise InputError(f"the model is 'skipgram' or 'cbow', not {self.model!r}")
        checks.whole("dim", self.dim, most=MOST_DIMENSIONS)
        for name in ("window", "negative", "epochs"):
            checks.whole(name, getattr(self, name), most=10_000)
        checks.whole("min_count", self.min_count)
        checks.whole("seed", self.seed, 0, 2**64 - 1)
        checks.real("subsample", self.subsample, most=1)
        checks.real("rate", self.first_rate, most=10)

    @property
    def first_rate(self) -> float:
        return (0.05 if self.model == "cbow" else 0.025) if self.rate is None else self.rate

    def train(
        self, corpora: Sequence[Corpus], keep: Iterable[str] = ()
    ) -> tuple[list[str], Floats]:
        """The words, most frequent first, and their vectors. Words in `keep` may be rare."""
        vocabularies = [corpus.words() for corpus in corpora]
        totals = Counter[str]()
        for corpus, vocabulary in zip(corpora, vocabularies, strict=True):
            totals.update(dict(zip(vocabulary, corpus.frequencies.tolist(), strict=True)))
        kept = set(keep)
        words = [word for word, count in totals.items() if count >= self.min_count or word in kept]
        if not words:
            raise InputError(f"no word occurs {self.min_count} times; lower the minimum count")
        words.sort(key=totals.__getitem__, reverse=True)

        # A word that is left out has the position -1, and gets a row number past the end.
        rows = (
            (positions(own, words) % (len(words) + 1)).astype(np.uint32) for own in vocabularies
        )
        parts = [(corpus.native, own) for corpus, own in zip(corpora, rows, strict=True)]
        frequencies = np.array([totals[word] for word in words], float)
        total = self.epochs * sum(corpus.native.length() for corpus in corpora)
        with progress.task(f"Training {self.model}", total) as report:
            values = _native.train_word2vec(parts, frequencies, self, corpora[0].threads, report)
        if not np.isfinite(values).all():
            raise InputError(f"training overflowed; use a lower rate than {self.first_rate}")
        return words, values.reshape(len(words), self.dim)
