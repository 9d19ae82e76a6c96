"""Refusing text and vectors that would make an experiment's scores meaningless.

`frequencies` are always those of the experiment's words: lower-cased and split.
"""

from collections import Counter
from collections.abc import Iterable

from semframe.errors import InputError
from semframe.kernels import Corpus
from semframe.vectors.counts import Counts
from semframe.vectors.word_vectors import Vectors

# A corpus is judged by this many of its most frequent words.
_COMMON = 5000
# In raw English, common words with a comma or stop attached are 5% of the tokens.
_MOST_UNSPLIT = 0.02
# English Wikipedia shares over 0.6 with FrameNet by either measure of `_check_language`.
_LEAST_SHARED = 0.45


def check_counts(counts: Counts, name: str, frequencies: Counter[str]) -> None:
    origin = counts.origin
    if not origin.tokenizer.lowercase:
        raise InputError(
            f"{name} keeps case, but the experiment's words are lower-cased; "
            "count again without --keep-case"
        )
    if not counts.has_every_word:
        raise InputError(
            f"{name} has rows for {len(counts.words):,} of its corpus's {origin.distinct_words:,} "
            "words, but the experiment needs all; count again without --targets, --min-count "
            "or --words"
        )
    common = dict(zip(counts.words, counts.frequencies[:_COMMON].tolist(), strict=False))
    unsplit = sum(
        count for word, count in common.items() if word[-1] in ",." and word[:-1].isalpha()
    )
    if origin.tokenizer.split == "whitespace" and unsplit > _MOST_UNSPLIT * origin.tokens:
        raise InputError(
            f"{name} was split at white space alone, so its words keep their punctuation and do "
            "not match the annotated text's; count again without --tokenizer whitespace"
        )
    _check_language(name, common.items(), origin.tokens, frequencies)


def check_corpus(corpus: Corpus, name: str, frequencies: Counter[str]) -> None:
    common = zip(corpus.words(_COMMON), corpus.frequencies[:_COMMON].tolist(), strict=True)
    _check_language(name, common, corpus.tokens, frequencies)


def _check_language(
    name: str, common: Iterable[tuple[str, int]], tokens: int, frequencies: Counter[str]
) -> None:
    shared = [(word, count) for word, count in common if word.isalpha() and word in frequencies]
    # Either side may be too small to cover the other, so one good share is enough.
    share = max(
        sum(count for _, count in shared) / tokens,
        sum(frequencies[word] for word, _ in shared) / frequencies.total(),
    )
    if share < _LEAST_SHARED:
        raise InputError(
            f"{name} does not seem to be in the language of the annotated text: their common words "
            f"cover only {share:.0%} of the text"
        )


def check_predicted(vectors: Vectors, model: str, name: str, frequencies: Counter[str]) -> None:
    if vectors.settings.get("model") != model:
        raise InputError(f"{name} does not hold {model} vectors; run it as a row with --vectors")
    if vectors.origin and not vectors.origin.tokenizer.lowercase:
        raise InputError(f"{name} keeps case; train again without --keep-case, or use --vectors")
    check_coverage(vectors, name, frequencies)


def check_coverage(vectors: Vectors, name: str, frequencies: Counter[str]) -> None:
    words = {word: count for word, count in frequencies.items() if word.isalpha()}
    rows = vectors.lookup.rows(words)
    covered = sum(count for count, row in zip(words.values(), rows, strict=True) if row >= 0)
    if (share := covered / (sum(words.values()) or 1)) < _LEAST_SHARED:
        raise InputError(
            f"the vectors from {name} cover only {share:.0%} of the text's words; "
            "they are too few, or in another language"
        )
