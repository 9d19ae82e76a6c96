"""Refusing counts that would make an experiment's scores meaningless."""

from collections import Counter

from semframe.errors import InputError
from semframe.vectors.counts import Counts

# In raw English about a tenth of the tokens end in a comma or stop. In split text few do.
_MOST_UNSPLIT = 0.02
# English Wikipedia shares 0.6 to 0.8 with FrameNet by either measure below.
_LEAST_SHARED = 0.45
_FREQUENT = 50_000


def check_fit(counts: Counts, name: str, frequencies: Counter[str]) -> None:
    """`frequencies` are those of the experiment's words: English, lower-cased and split."""
    origin = counts.origin
    if not origin.tokenizer.lowercase:
        raise InputError(
            f"{name} keeps case, but the experiment's words are lower-cased; "
            "count again without --keep-case"
        )
    if len(counts.words) < origin.distinct_words:
        raise InputError(
            f"{name} has rows for {len(counts.words):,} of its corpus's {origin.distinct_words:,} "
            "words, but the experiment needs all; count again without --targets, --min-count "
            "or --words"
        )
    common = list(zip(counts.words[:_FREQUENT], counts.frequencies.tolist(), strict=False))
    unsplit = sum(count for word, count in common if word[-1] in ",." and word[:-1].isalpha())
    if origin.tokenizer.split == "whitespace" and unsplit > _MOST_UNSPLIT * origin.tokens:
        raise InputError(
            f"{name} was split at white space alone, so its words keep their punctuation and do "
            "not match FrameNet's; count again without --tokenizer whitespace"
        )
    check_language(name, common[: len(counts.contexts)], origin.tokens, frequencies)


def check_language(
    name: str, common: list[tuple[str, int]], tokens: int, frequencies: Counter[str]
) -> None:
    """`common` are the corpus's most frequent words with their frequencies."""
    shared = [(word, count) for word, count in common if word.isalpha() and word in frequencies]
    # Either side may be too small to cover the other, so one good share is enough.
    share = max(
        sum(count for _, count in shared) / tokens,
        sum(frequencies[word] for word, _ in shared) / frequencies.total(),
    )
    if share < _LEAST_SHARED:
        raise InputError(
            f"{name} does not seem to be in FrameNet's language, English: their common words "
            f"cover only {share:.0%} of the text"
        )
