"""Choosing the words to count, and counting them."""

import logging
from collections.abc import Iterable

import numpy as np

from semframe.errors import InputError
from semframe.files import StrPath
from semframe.kernels import Corpus, Tokenizer, checks, sparse
from semframe.kernels.corpus import positions
from semframe.vectors.counts import Counts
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
) -> Counts:
    """Counts which words occur near each other. The result does not depend on `threads`.

    Args:
        corpus: Files, plain or compressed, folders, or "-" for standard input.
        window: How many tokens on each side count. It never crosses a line, and words that are
            not counted keep their place in it.
        contexts: The columns: a number of most frequent words, a list of words, or None for all.
        targets: The rows, likewise. A listed word that the corpus lacks has no counts.
        min_count: Rarer words are left out, unless they are listed.
        tokenizer: "words" splits as FrameNet does, and "whitespace" only at white space.
        encoding: For text that is not UTF-8 and has no byte-order mark.
    """
    rules = Tokenizer(tokenizer, lowercase)
    checks.whole("window", window)
    checks.whole("min_count", min_count)
    rows, columns = _checked("targets", targets, rules), _checked("contexts", contexts, rules)
    text = Corpus(corpus, tokenizer=rules, encoding=encoding, threads=threads)
    counts = count_corpus(text, window=window, contexts=columns, targets=rows, min_count=min_count)
    if absent := np.flatnonzero(counts.frequencies == 0).tolist():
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
    frequent = int(np.count_nonzero(corpus.frequencies >= min_count))
    rows, columns = (
        corpus.words(min(choice, frequent)) if isinstance(choice, int) else choice
        for choice in (targets, contexts)
    )
    if not rows or not columns:
        raise InputError(f"no word occurs {min_count} times; lower the minimum count")

    if isinstance(targets, int) and isinstance(contexts, int):
        order = np.arange(max(len(rows), len(columns)))
        parts = corpus.count(order, (len(rows), len(columns)), window)
        picked = order[: len(rows)]
    else:
        # The kernel wants the contexts first, so count their rows too and then pick.
        places = {word: place for place, word in enumerate(dict.fromkeys([*columns, *rows]))}
        order = positions(list(places), corpus.words())
        everything = corpus.count(order, (len(places), len(columns)), window)
        picked = np.array([places[word] for word in rows])
        parts = sparse.to_rust(sparse.from_parts(everything, len(columns))[picked], np.int64)[:3]
    frequencies = np.append(corpus.frequencies, 0)[order]
    return Counts(
        parts,
        rows,
        columns,
        frequencies[picked],
        frequencies[: len(columns)],
        window,
        Origin.of(corpus),
    )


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
