"""Lines of text, through the same unpacking and decoding as a corpus."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from semframe import _native
from semframe.errors import InputError
from semframe.files import StrPath, name_of

Line = tuple[int, str]

# In characters. It is also the limit for a record of several lines.
LONGEST_LINE = 10_000_000
MOST_RECORD_LINES = 100_000
SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 1_000_000
# Invalid bytes arrive as lone surrogates.
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def unchecked_lines(path: StrPath, encoding: str | None = None) -> Iterator[Line]:
    """Each line with its number and without its end, which may be LF, CRLF or CR.

    For readers that call `check_text` themselves, to carry on after a faulty line.
    """
    if Path(path).suffix.lower() in (".xlsx", ".xls", ".ods", ".docx", ".pdf"):
        raise InputError(f"{path} is not a text file; save it as CSV or plain text, in UTF-8")
    reader, number, rest = _native.TextReader(Path(path), encoding), 1, ""
    utf_8 = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    decoder, piece = io.IncrementalNewlineDecoder(utf_8, translate=True), None
    while piece != b"":
        piece = reader.read(1 << 18)
        *lines, rest = (rest + decoder.decode(piece, final=not piece)).split("\n")
        if len(lines[0] if lines else rest) > LONGEST_LINE:
            raise line_error(path, number, f"the limit for a line is {LONGEST_LINE:,} characters")
        yield from enumerate(lines, number)
        number += len(lines)
    if rest:
        yield number, rest


def sample_of(lines: Iterator[Line], count: int = SAMPLE_LINES) -> list[Line]:
    """The next `count` lines, or fewer if they are long."""
    taken, size = [], 0
    for line in islice(lines, count):
        taken.append(line)
        if (size := size + len(line[1])) > _SAMPLE_CHARACTERS:
            break
    return taken


def check_text(text: str) -> None:
    if "\0" in text:
        raise InputError(
            "this holds a NUL, as binary data such as a tar archive does; "
            "if it is UTF-16, name its --encoding"
        )
    if not text.isascii() and _NOT_UTF8.search(text):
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


def blocks(path: StrPath, lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The records that empty lines set apart."""
    block, size = list[Line](), 0
    for line in checked(path, lines):
        if line[1] and not line[1].isspace():
            block.append(line)
            size += len(line[1])
            if size > LONGEST_LINE or len(block) > MOST_RECORD_LINES:
                limit = f"{LONGEST_LINE:,} characters or {MOST_RECORD_LINES:,} lines"
                raise line_error(path, block[0][0], f"the limit for a record is {limit}")
        elif block:
            yield block
            block, size = [], 0
    if block:
        yield block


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
