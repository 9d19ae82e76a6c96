"""Lines of text, through the same unpacking and decoding as a corpus."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semframe import _native
from semframe.errors import InputError
from semframe.files import StrPath, name_of

# Invalid bytes arrive as lone surrogates. Zero bytes are UTF-16 without a mark, or binary data.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


class _Stream(io.RawIOBase):
    def __init__(self, path: Path, encoding: str | None) -> None:
        self._reader = _native.TextReader(path, encoding)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._reader.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)


def numbered_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line with its number and without its end, which may be LF, CRLF or CR."""
    buffered = io.BufferedReader(_Stream(Path(path), encoding), 1 << 20)
    with io.TextIOWrapper(buffered, "utf-8", "surrogateescape") as lines:
        for number, line in enumerate(lines, 1):
            if _NOT_TEXT.search(line):
                raise line_error(path, number, "this is not UTF-8 text; name its --encoding")
            yield number, line.removesuffix("\n")


def line_error(path: StrPath, number: int, cause: str) -> InputError:
    return InputError(f"{name_of(path)}, line {number}: {cause}")


def read_word_list(path: StrPath, encoding: str | None = None) -> list[str]:
    words = []
    for number, line in numbered_lines(path, encoding):
        if len(line.split()) > 1:
            raise line_error(path, number, f"a word list has one word a line, not {line[:60]!r}")
        words += line.split()
    if not words:
        raise InputError(f"{name_of(path)} is empty: it holds no words")
    return words
