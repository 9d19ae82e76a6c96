from dataclasses import dataclass

from semframe import _native
from semframe.annotation import Span
from semframe.errors import InputError


@dataclass(frozen=True)
class Tokenizer:
    """Splits text into tokens in NFC.

    Args:
        split: "words" splits as FrameNet does (`do n't`, `Mary 's`, punctuation apart), and
            "whitespace" only at Unicode white space.
        lowercase: False keeps case.
    """

    split: str = "words"
    lowercase: bool = True

    def __post_init__(self) -> None:
        if self.split not in ("words", "whitespace"):
            raise InputError(f"the tokenizer is 'words' or 'whitespace', not {self.split!r}")

    def words(self, text: str) -> list[str]:
        return _native.words(text, self)

    def words_and_spans(self, text: str) -> tuple[list[str], list[Span]]:
        """The tokens as they are counted, and where each stands in `text`."""
        return _native.tokenize(text, self)
