"""The parser's words."""

import re
from dataclasses import dataclass
from itertools import groupby

from semframe.annotation import Span
from semframe.kernels import Tokenizer

_HYPHEN = re.compile("(?<=[^\\s-])([-\u2010\u2011])(?=\\w)")
_CAPITALS = re.compile(r"[A-Z]{2}\W+[A-Z]")
# This many words in capitals are a headline, and not acronyms.
_SHOUTED = 3


@dataclass(frozen=True)
class ParserTokenizer(Tokenizer):
    """FrameNet has both "small-scale" and "small - scale", so hyphens always stand apart.

    Headlines are lower-cased, since a cased encoder cuts words in capitals to bits.
    """

    lowercase: bool = False

    def words(self, text: str) -> list[str]:
        return self.words_and_spans(text)[0]

    def words_and_spans(self, text: str) -> tuple[list[str], list[Span]]:
        words, spans = super().words_and_spans(text)
        if _HYPHEN.search(text):
            words, spans = self._split_at_hyphens(text, words, spans)
        if text.isupper():
            words = [word.lower() for word in words]
        elif _CAPITALS.search(text):
            runs = (list(run) for _, run in groupby(words, lambda word: word == word.upper()))
            words = [
                word.lower() if is_headline else word
                for run in runs
                for is_headline in [sum(map(str.isupper, run)) >= _SHOUTED]
                for word in run
            ]
        return words, spans

    def _split_at_hyphens(
        self, text: str, words: list[str], spans: list[Span]
    ) -> tuple[list[str], list[Span]]:
        parts, places = list[str](), list[Span]()
        for word, (start, end) in zip(words, spans, strict=True):
            if "-" not in word[1:-1]:
                parts.append(word)
                places.append((start, end))
                continue
            for part in _HYPHEN.split(text[start:end]):
                is_hyphen = part in "-\u2010\u2011"
                parts.append("-" if is_hyphen else "".join(super().words(part)))
                places.append((start, start + len(part)))
                start += len(part)
        return parts, places


def form_of(words: list[str]) -> str:
    """How the lexicon spells a target."""
    return " ".join(word for word in words if word != "-").lower()
