"""The several ways in which people, word processors and spreadsheets write the same thing."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from unicodedata import category, normalize

from semframe.annotation import Span

_INVISIBLE = re.compile("[\ufeff\u200b]")
_TYPOGRAPHIC = str.maketrans("‘’“”–—−", "''\"\"---")
_MISSING = re.compile(r"NA|<NA>|#?N/A|n/a|NaN|nan|NULL|#[A-Z/0]+[!?]")
_ENDLESS_REFERENCE = re.compile(r"&#\d{20,};?")
_WHOLE_NUMBER = re.compile(r"-?\d{1,15}[.,]0+|-?\d(\.\d+)?E\+0\d")


@lru_cache(4096)
def label(name: str) -> str:
    """The name of a frame, element or pattern, without differences that the eye misses."""
    return " ".join(_INVISIBLE.sub("", normalize("NFKC", name)).split())


@lru_cache(4096)
def cell_label(cell: str) -> str:
    """As `label`, for a value that R, pandas or a spreadsheet may have saved. Missing is empty."""
    name = label(cell)
    name = name if name.isascii() else name.translate(_TYPOGRAPHIC)
    if _WHOLE_NUMBER.fullmatch(name):
        return f"{float(name.replace(',', '.')):.15g}"
    return "" if _MISSING.fullmatch(name) else name


def unescaped(text: str) -> str:
    """With HTML's own entities resolved. Those that a DTD declares stay as they are."""
    # Python refuses to read a number of thousands of digits.
    return html.unescape(_ENDLESS_REFERENCE.sub("\ufffd", text)) if "&" in text else text


def places(words: str, text: str) -> list[Span]:
    """Where `words` stand: as whole words if they can, and as they are spelled if they can."""
    found = list(_exact_places(words, text))
    if not found and not (words.isascii() and text.isascii()):
        pieces = list(map(_plain, text))
        # Places that cut a character in two are not among these.
        offsets = {own: at for at, own in enumerate(accumulate(map(len, pieces), initial=0))}
        found = [
            (offsets[start], offsets[end])
            for start, end in _exact_places(_plain(words), "".join(pieces))
            if start in offsets and end in offsets
        ]
    return [
        (start, end)
        for start, end in found
        if not (_is_in_word(text[start - 1 : start]) or _is_in_word(text[end : end + 1]))
    ] or found


def _plain(text: str) -> str:
    return normalize("NFKD", text).translate(_TYPOGRAPHIC)


def _is_in_word(character: str) -> bool:
    return bool(character) and (character == "_" or category(character)[0] in "LMN")


def _exact_places(words: str, text: str) -> Iterator[Span]:
    end = 0
    while words and (start := text.find(words, end)) >= 0:
        end = start + len(words)
        yield start, end
