"""Lines of text, through the same unpacking and decoding as a corpus."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from semframe import _native
from semframe.errors import InputError
from semframe.files import StrPath, name_of

Line = tuple[int, str]

LONGEST_LINE = 10_000_000
# Invalid bytes arrive as lone surrogates.
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class _Stream(io.RawIOBase):
    def __init__(self, path: Path, encoding: str | None) -> None:
        self._reader = _native.TextReader(path, encoding)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._reader.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)


def unchecked_lines(path: StrPath, encoding: str | None = None) -> Iterator[Line]:
    """Each line with its number and without its end, which may be LF, CRLF or CR.

    For readers that call `check_text` themselves, to carry on after a faulty line.
    """
    if Path(path).suffix.lower() in (".xlsx", ".xls", ".ods", ".docx", ".pdf"):
        raise InputError(f"{path} is not a text file; save it as CSV or plain text, in UTF-8")
    buffered = io.BufferedReader(_Stream(Path(path), encoding), 1 << 20)
    with io.TextIOWrapper(buffered, "utf-8", "surrogateescape") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise line_error(
                    path, number, f"the limit for a line is {LONGEST_LINE:,} characters"
                )
            yield number, line.removesuffix("\n")


def check_text(text: str) -> None:
    if "\0" in text or (not text.isascii() and _NOT_UTF8.search(text)):
        raise InputError("this is not UTF-8 text; name its --encoding")


def checked(path: StrPath, lines: Iterable[Line]) -> Iterator[Line]:
    for number, line in lines:
        try:
            check_text(line)
        except InputError as error:
            raise line_error(path, number, str(error)) from None
        yield number, line


def numbered_lines(path: StrPath, encoding: str | None = None) -> Iterator[Line]:
    return checked(path, unchecked_lines(path, encoding))


def format_suffix(path: StrPath) -> str:
    """The extension that names the format: `.csv` for both `a.CSV` and `a.csv.gz`."""
    packed = (".gz", ".bz2", ".xz", ".zst", ".zip")
    suffixes = [suffix.lower() for suffix in Path(path).suffixes]
    return next((suffix for suffix in reversed(suffixes) if suffix not in packed), "")


def raise_error(error: InputError) -> None:
    raise error from None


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
