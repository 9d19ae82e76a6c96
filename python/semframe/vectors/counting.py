"""Choosing the words to count, and counting them."""

import logging
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial

import numpy as np

from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import npz
from semframe.kernels import Corpus, Tokenizer, checks
from semframe.kernels.corpus import Shape
from semframe.kernels.on_disk import Flat
from semframe.kernels.resources import Size
from semframe.vectors.counts import Arrays, Counts
from semframe.vectors.origin import Origin

logger = logging.getLogger(__name__)

# That many of the most frequent words, these words, or every word.
Choice = int | Iterable[str] | None


def count_vectors(
    corpus: StrPath | Iterable[StrPath],
    *,
    window: int = 3,
    contexts: Choice = 5000,
    targets: Choice = None,
    min_count: int = 1,
    tokenizer: str = "words",
    lowercase: bool = True,
    encoding: str | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    scheduler: str | None = None,
) -> Counts:
    """Counts which words occur near each other, alike for any `threads`, `memory` and `scheduler`.

    Args:
        corpus: Files, plain or compressed, folders, or "-" for standard input.
        window: How many tokens on each side count. It never crosses a line, and words that are
            not counted keep their place in it.
        contexts: The columns: a number of most frequent words, a list of words, or None for all.
        targets: The rows, likewise. A listed word that the corpus lacks has no counts.
        min_count: Rarer words are left out, unless they are listed.
        tokenizer: "words" splits as FrameNet does, and "whitespace" only at white space.
        encoding: For text that is not UTF-8 and has no byte-order mark.
        memory: Bytes, or a size such as "500M", for counting and saving. By default half of the
            machine's. Larger counts wait in a temporary file until their `matrix` is used.
        scheduler: The address of a Dask cluster whose workers see the corpus's files.
    """
    rules = Tokenizer(tokenizer, lowercase)
    checks.whole("window", window)
    checks.whole("min_count", min_count)
    rows, columns = _checked("targets", targets, rules), _checked("contexts", contexts, rules)
    with ExitStack() as stack:
        read: Callable[..., Corpus] = Corpus
        if scheduler is not None:
            from semframe.cluster import connect
            from semframe.vectors.spread import SpreadCorpus

            cluster = stack.enter_context(connect(scheduler))
            read = partial(SpreadCorpus, cluster=cluster, window=window)
        text = read(corpus, tokenizer=rules, encoding=encoding, threads=threads, memory=memory)
        counts = count_corpus(
            text, window=window, contexts=columns, targets=rows, min_count=min_count
        )
    if isinstance(rows, list) and (absent := np.flatnonzero(counts.frequencies == 0).tolist()):
        logger.warning(
            f"{len(absent):,} listed word(s), such as {counts.words[absent[0]]!r}, "
            "are not among the corpus's tokens and have no counts."
        )
    return counts


def count_corpus(
    corpus: Corpus,
    *,
    window: int = 3,
    contexts: int | list[str] = 5000,
    targets: int | list[str] = checks.LARGEST,
    min_count: int = 1,
) -> Counts:
    """As `count_vectors`, for a corpus that is already read. Listed words are taken as spelled."""
    frequent = corpus.frequent(min_count)
    if not frequent and (isinstance(targets, int) or isinstance(contexts, int)):
        raise InputError(f"no word occurs {min_count} times; lower the minimum count")
    rows, columns = (
        min(choice, frequent) if isinstance(choice, int) else choice
        for choice in (targets, contexts)
    )
    if isinstance(rows, int) and isinstance(columns, int):
        parts = corpus.count(Shape(rows, columns), window)
    else:
        # The kernel wants the contexts first, so count their rows too and then pick.
        words, firsts = (
            corpus.words(own) if isinstance(own, int) else own for own in (rows, columns)
        )
        places = {word: place for place, word in enumerate(dict.fromkeys([*firsts, *words]))}
        picked = np.array([places[word] for word in words], np.uint32)
        shape = Shape(len(places), len(firsts), picked)
        parts = corpus.count(shape, window, npz.pack_words(list(places)))

    def named(choice: int | list[str]) -> tuple[Flat, Flat]:
        if isinstance(choice, int):
            return corpus.stored_words(choice), corpus.stored_frequencies.first(choice)
        packed = npz.pack_words(choice)
        return packed, corpus.stored_frequencies.take(corpus.positions(packed))

    # Small arrays are loaded, so that ordinary counts keep no file open.
    most = corpus.resources.memory // 64
    arrays = (
        own[:] if len(own) * own.dtype.itemsize <= most else own
        for own in (*parts, *named(rows), *named(columns))
    )
    return Counts(Arrays(*arrays), window, Origin.of(corpus))


def _checked(name: str, choice: Choice, rules: Tokenizer) -> int | list[str]:
    if choice is None:
        return checks.LARGEST
    if isinstance(choice, str):
        raise InputError(f"{name} must be a number or a list of words, not the string {choice!r}")
    if not isinstance(choice, Iterable):
        return checks.whole(name, choice)
    words = list(dict.fromkeys(_spelled(word, rules) for word in choice))
    if not words:
        raise InputError(f"the list of {name} is empty")
    return words


def _spelled(word: str, rules: Tokenizer) -> str:
    for tokenizer in (rules, Tokenizer("whitespace", rules.lowercase)):
        if isinstance(word, str) and len(tokens := tokenizer.words(word)) == 1:
            return tokens[0]
    raise InputError(f"{word!r} is not one word, so it cannot be counted")
