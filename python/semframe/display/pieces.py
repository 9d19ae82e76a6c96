"""An output in pieces that can be made apart, by other processes or by another run, and joined."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from operator import eq

from semframe.annotation import Sentence
from semframe.display import outputs
from semframe.kernels import Tokenizer


class _Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


@dataclass(frozen=True)
class Layout:
    """A head, the bodies of any runs of records and a tail make what `outputs.write` does."""

    format: str
    tokenizer: Tokenizer
    language: str
    is_terminal: bool = False
    meta: Sequence[str] = ()

    @cached_property
    def margins(self) -> tuple[str, str]:
        """The head and the tail: an output without records, cut where records would stand."""
        empty, filled = (self._whole(own).splitlines(True) for own in ([], [Sentence("a")]))
        cut = sum(takewhile(bool, map(eq, empty, filled)))
        return "".join(empty[:cut]), "".join(empty[cut:])

    def named(self, sentences: list[Sentence], before: int) -> list[Sentence]:
        """In the formats that need ids, a record without one gets its place in the input."""
        if self.format not in ("csv", "conllu"):
            return sentences
        return [
            replace(own, id=number) if own.id is None else own
            for number, own in enumerate(sentences, before + 1)
        ]

    def body(self, sentences: list[Sentence], before: int) -> str:
        """`before` is how many records precede these."""
        head, tail = self.margins
        return self._whole(self.named(sentences, before)).removeprefix(head).removesuffix(tail)

    def _whole(self, sentences: list[Sentence]) -> str:
        file = (_Terminal if self.is_terminal else io.StringIO)(newline="")
        outputs.write(sentences, self.format, file, self.tokenizer, self.language, self.meta)
        return file.getvalue()
