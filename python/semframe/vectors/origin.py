"""Which text some vectors came from, so that an experiment can check it and read it again."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from semframe.files import StrPath, portable
from semframe.kernels import Corpus, Tokenizer


@dataclass(frozen=True)
class Origin:
    """`paths` is empty for a pipe."""

    paths: list[str]
    fingerprint: str | None
    encoding: str | None
    tokenizer: Tokenizer
    tokens: int
    distinct_words: int

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        paths = [os.path.abspath(path) for path in corpus.paths if corpus.fingerprint]  # noqa: PTH100
        sizes = corpus.tokens, len(corpus.stored_frequencies)
        return cls(paths, portable(corpus.fingerprint), corpus.encoding, corpus.tokenizer, *sizes)

    def to_json(self, file: StrPath) -> dict[str, Any]:
        """Paths relative to `file` survive a move of the whole project, and say less about it."""
        folder = Path(file).absolute().parent

        def relative(path: str) -> str:
            is_on_same_drive = Path(path).anchor == folder.anchor
            return Path(os.path.relpath(path, folder)).as_posix() if is_on_same_drive else path

        return asdict(replace(self, paths=list(map(relative, self.paths))))

    @classmethod
    def from_json(cls, stored: dict[str, Any], file: StrPath) -> Self:
        paths = [os.path.abspath(Path(file).parent / path) for path in stored["paths"]]  # noqa: PTH100
        return cls(**{**stored, "paths": paths, "tokenizer": Tokenizer(**stored["tokenizer"])})
