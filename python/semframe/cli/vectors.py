import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from semframe import files
from semframe.cli import options
from semframe.cli.options import Model, Split, option
from semframe.defaults import COUNTS_PATH, predicted_path
from semframe.errors import InputError

logger = logging.getLogger(__name__)


def count_vectors(
    corpus: options.Corpora,
    output: Annotated[
        Path, option("Where to save the counts.", "PATH", "-o", "--output")
    ] = COUNTS_PATH,
    window: options.Window = 3,
    contexts: Annotated[
        int, option("How many of the most frequent words are contexts.", "N")
    ] = 5000,
    targets: Annotated[
        int | None, option("How many of the most frequent words get a row.  [default: all]", "N")
    ] = None,
    words: Annotated[
        Path | None, option("Give rows to the words in this file, one a line.", "FILE")
    ] = None,
    min_count: options.MinCount = 1,
    tokenizer: options.TokenizerName = Split.words,
    keep_case: options.KeepCase = False,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    memory: Annotated[
        str | None,
        option(
            "Stay within this much memory, such as 500M or 4G, by using the disk.  "
            "[default: half of the machine's]",
            "SIZE",
        ),
    ] = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Count which words occur near each other.

    The file holds the raw counts with their words and settings. run-frames finds it in the
    default place, and scipy.sparse.load_npz opens it too.

    \b
    Example:
      semframe count-vectors wiki.txt
      xzcat wiki.xz | semframe count-vectors - --window 5 -o wide.npz
    """
    from semframe.formats.text import read_word_list
    from semframe.vectors import counting

    if words and targets is not None:
        raise InputError("--words and --targets both choose the rows; give one of them")
    files.check_output(output, [*corpus, words])
    files.check_replaceable(output, "counts", b"PK")
    counts = counting.count_vectors(
        corpus,
        window=window,
        contexts=contexts,
        targets=read_word_list(words, encoding) if words else targets,
        min_count=min_count,
        tokenizer=tokenizer.value,
        lowercase=not keep_case,
        encoding=encoding,
        threads=threads,
        memory=memory,
        scheduler=scheduler,
    )
    counts.save(output)
    logger.info(
        f"Counted {counts.origin.tokens:,} tokens: {counts.shape[0]:,} words by "
        f"{counts.shape[1]:,} contexts, saved in {output}"
    )


_FORMATS = "x.bin is word2vec binary, x.npz semframe's own format, and any other word2vec text."


def predict_vectors(
    corpus: options.Corpora,
    model: Annotated[
        Model, option("Predict contexts from words, or the reverse.")
    ] = Model.skipgram,
    output: Annotated[
        Path | None, option(f"{_FORMATS}  [default: vectors/MODEL.npz]", "PATH", "-o", "--output")
    ] = None,
    dim: Annotated[int, option("Numbers in a vector.", "N")] = 300,
    window: options.Window = 3,
    negative: Annotated[int, option("Negative samples for each prediction.", "N")] = 5,
    epochs: Annotated[int, option("Passes over the corpus.", "N")] = 5,
    min_count: options.MinCount = 5,
    subsample: Annotated[
        float, option("Thin out words with a larger share than this.", "X")
    ] = 1e-3,
    rate: Annotated[
        float | None, option("The first learning rate.  [default: 0.025, or 0.05 for cbow]", "X")
    ] = None,
    seed: options.Seed = 0,
    tokenizer: options.TokenizerName = Split.words,
    keep_case: options.KeepCase = False,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
) -> None:
    """Train word2vec vectors: skip-gram or CBOW with negative sampling.

    With --threads 1, the same seed gives the same vectors.

    \b
    Example:
      semframe predict-vectors wiki.txt
      semframe predict-vectors wiki.txt --model cbow --dim 100 -o cbow.bin
    """
    from semframe.formats.word2vec import check_output
    from semframe.vectors import predicting

    output = output or predicted_path(model.value)
    check_output(output, corpus)
    vectors = predicting.predict_vectors(
        corpus,
        model=model.value,
        dim=dim,
        window=window,
        negative=negative,
        epochs=epochs,
        min_count=min_count,
        subsample=subsample,
        rate=rate,
        seed=seed,
        tokenizer=tokenizer.value,
        lowercase=not keep_case,
        encoding=encoding,
        threads=threads,
    )
    vectors.save(output)
    logger.info(
        f"Trained {model.value} vectors: {len(vectors.words):,} words by {dim:,}, saved in {output}"
    )


def export_vectors(
    source: Annotated[Path, Argument(metavar="VECTORS", help="Vectors in any format, or counts.")],
    output: Annotated[Path, option(_FORMATS, "PATH", "-o", "--output")],
    dim: Annotated[int | None, option("Reduce to this many numbers by SVD.", "N")] = None,
    weighting: options.Weighting = "ppmi",
    limit: options.Limit = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
) -> None:
    """Save vectors or counts in a format that gensim and others open.

    \b
    Example:
      semframe export-vectors vectors/skipgram.npz -o skipgram.bin
      semframe export-vectors vectors/counts.npz --dim 300 --limit 100000 -o svd.txt
    """
    from semframe.formats.word2vec import check_output
    from semframe.vectors.word_vectors import load_vectors

    check_output(output, [source])
    vectors = load_vectors(
        source, limit=limit, weighting=weighting, encoding=encoding, threads=threads
    )
    if dim is not None:
        vectors = vectors.reduced(dim, threads=threads)
    vectors.save(output)
    logger.info(f"Saved {len(vectors.words):,} words by {vectors.dim:,} in {output}")
