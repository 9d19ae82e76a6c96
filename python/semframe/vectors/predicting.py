from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from semframe.files import StrPath
from semframe.kernels import Corpus, Tokenizer, Word2vec
from semframe.vectors.origin import Origin
from semframe.vectors.word_vectors import Vectors


def predict_vectors(
    corpus: StrPath | Iterable[StrPath],
    *,
    tokenizer: str = "words",
    lowercase: bool = True,
    encoding: str | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Vectors:
    """Trains word2vec, in memory that grows only with the vocabulary.

    Args:
        corpus: Read as by `count_vectors`, with `tokenizer`, `lowercase` and `encoding`.
        settings: Those of `kernels.Word2vec`, such as `model="cbow"` or `dim=100`.
    """
    trainer = Word2vec(**settings)
    rules = Tokenizer(tokenizer, lowercase)
    text = Corpus(corpus, tokenizer=rules, encoding=encoding, threads=threads)
    return Vectors(*trainer.train([text]), Origin.of(text), asdict(trainer))
