"""Cutting a corpus into pieces that can be counted apart, with the same sum."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from semframe import _native
from semframe.kernels import Tokenizer
from semframe.kernels.corpus import Part

# A line is cut only if it goes on for longer than this.
_LONG_LINE = 1 << 20
# How much text a compressed byte is taken to hold.
_UNPACKED = 4
_LINE_END, _SPACE = re.compile(rb"[\r\n]"), re.compile(rb"[ \t\r\n]")


@dataclass(frozen=True)
class Piece:
    """The `parts` of the corpus's file with the number `source`: one, after its lead if any."""

    source: int
    file_size: int
    parts: list[Part]


def cut(
    sources: list[Path], size: int, window: int, tokenizer: Tokenizer, encoding: str | None
) -> list[list[Piece]]:
    """Jobs of about `size` bytes of text. Only plain UTF-8 is cut, and small files are grouped."""
    jobs: list[list[Piece]] = []
    room = 0
    for source, path in enumerate(sources):
        path, file_size = path.absolute(), path.stat().st_size
        if file_size > size and _is_plain(path, encoding):
            with path.open("rb") as file:
                starts = list(_starts(file, file_size, size))
                for start, end in pairwise([*starts, file_size]):
                    lead = _lead(file, starts[0], start, window, tokenizer)
                    leads = [Part(path, (lead, start), is_lead=True)] if lead < start else []
                    jobs.append([Piece(source, file_size, [*leads, Part(path, (start, end))])])
            room = 0
            continue
        weight = file_size * (1 if _is_plain(path, encoding) else _UNPACKED)
        if weight >= room:
            jobs.append([])
            room = size
        jobs[-1].append(Piece(source, file_size, [Part(path)]))
        room -= weight
    return jobs


def _is_plain(path: Path, encoding: str | None) -> bool:
    """Whether the file's bytes are its text: neither packed nor in need of decoding."""
    with path.open("rb") as file:
        stored = file.read(256).removeprefix(codecs.BOM_UTF8)
    text = _native.TextReader(path, encoding).read(len(stored))
    is_utf8 = encoding is None or re.fullmatch(r"(?i)utf[-_]?8([-_]sig)?", encoding) is not None
    return is_utf8 and bool(text) and stored.startswith(text)


def _starts(file: BinaryIO, file_size: int, size: int) -> Iterator[int]:
    start = len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0
    yield start
    step = -(-file_size // -(-file_size // size))
    while (start := start + step) < file_size:
        file.seek(start)
        ahead = file.read(_LONG_LINE)
        if found := _LINE_END.search(ahead) or (len(ahead) == _LONG_LINE and _SPACE.search(ahead)):
            start += found.end()
            yield start


def _lead(file: BinaryIO, first: int, start: int, window: int, tokenizer: Tokenizer) -> int:
    """Where to begin reading, to meet the `window` tokens that come before `start` on its line."""
    reach = 256
    while True:
        begin = file.seek(max(first, start - reach))
        before = file.read(start - begin)
        if line_ends := [found.end() for found in _LINE_END.finditer(before)]:
            return begin + line_ends[-1]
        if begin == first:
            return first
        space = _SPACE.search(before)
        if space and len(tokenizer.words(before[space.end() :].decode(errors="replace"))) >= window:
            return begin + space.end()
        reach *= 4
