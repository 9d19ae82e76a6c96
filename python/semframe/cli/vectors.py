from pathlib import Path
from typing import Annotated

from semframe import files
from semframe.cli import options
from semframe.cli.options import Split, option
from semframe.defaults import COUNTS_PATH
from semframe.errors import InputError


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
    )
    counts.save(output)
    print(
        f"Counted {counts.origin.tokens:,} tokens: {len(counts.words):,} words by "
        f"{len(counts.contexts):,} contexts, saved in {output}"
    )
