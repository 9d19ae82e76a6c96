from collections.abc import Iterable
from dataclasses import asdict

from semframe.files import StrPath
from semframe.kernels import Corpus, Tokenizer, Word2vec
from semframe.vectors.origin import Origin
from semframe.vectors.word_vectors import Vectors


def predict_vectors(
    corpus: StrPath | Iterable[StrPath],
    *,
    model: str = Word2vec.model,
    dim: int = Word2vec.dim,
    window: int = Word2vec.window,
    negative: int = Word2vec.negative,
    epochs: int = Word2vec.epochs,
    min_count: int = Word2vec.min_count,
    subsample: float = Word2vec.subsample,
    rate: float | None = Word2vec.rate,
    seed: int = Word2vec.seed,
    tokenizer: str = "words",
    lowercase: bool = True,
    encoding: str | None = None,
    threads: int | None = None,
) -> Vectors:
    """Trains word2vec, in memory that grows only with the vocabulary.

    Args:
        corpus: Read as by `count_vectors`, with `tokenizer`, `lowercase` and `encoding`.
        model: "skipgram" or "cbow". It and the numbers after it are as in `kernels.Word2vec`.
    """
    trainer = Word2vec(model, dim, window, negative, epochs, min_count, subsample, rate, seed)
    rules = Tokenizer(tokenizer, lowercase)
    text = Corpus(corpus, tokenizer=rules, encoding=encoding, threads=threads)
    return Vectors(*trainer.train([text]), Origin.of(text), asdict(trainer))
