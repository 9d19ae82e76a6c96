"""The vector files of word2vec (text and binary), GloVe and fastText (`.vec`)."""

import bz2
import gzip
import logging
import lzma
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from semframe import _native, files, progress
from semframe.errors import InputError
from semframe.formats import archives
from semframe.kernels import checks
from semframe.kernels.checks import Floats
from semframe.parallel import thread_count

logger = logging.getLogger(__name__)

_HEADER = rb"\d+ \d+\n"
_FRACTION = re.compile(r"-?\d*\.\d+([eE][-+]?\d+)?|-?\d+[eE]-\d+|0")
_ROWS_AT_ONCE = 4096
_COMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 1, file),
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb", preset=1),  # noqa: SIM115
}


def read(
    path: Path, limit: int, encoding: str | None, threads: int | None
) -> tuple[list[str], Floats]:
    """The first `limit` vectors. `archive.zip/name` is one file of an archive."""
    file, member = _split_archive(path)
    name = files.name_of(path)
    with progress.task("Reading vectors", files.total_size([file])) as report:
        words, values, mended = _native.read_vectors(
            file, member, encoding, limit, thread_count(threads), report
        )
    if len(words) > 1 and all(map(_FRACTION.fullmatch, words)):
        raise InputError(f"{name} has numbers but no words; each row must start with its word")
    matrix = values.reshape(len(words), -1)
    if mended:
        logger.warning(
            f"{name}: {mended:,} word(s) are not valid UTF-8, such as those cut in the middle of "
            "a character, and now hold U+FFFD."
        )
    if repeats := len(words) - len(set(words)):
        logger.warning(f"{name}: {repeats:,} repeated word(s); the first vector of each is kept.")
        firsts: dict[str, int] = {}
        for row, word in enumerate(words):
            firsts.setdefault(word, row)
        return list(firsts), matrix[list(firsts.values())]
    return words, matrix


def _split_archive(path: Path) -> tuple[Path, str | None]:
    places = (path, *path.parents)
    archive = next((own for own in places if own.suffix.lower() == ".zip" and own.is_file()), None)
    if archive is None:
        return path, None
    with archives.open_zip(archive) as opened:
        names = [name for name in opened.namelist() if not name.endswith("/")]
    if archive != path:
        wanted = [name for name in names if name == path.relative_to(archive).as_posix()]
    else:
        beside = (".", "readme", "license", "meta.")
        wanted = [name for name in names if not Path(name).name.lower().startswith(beside)]
    if len(wanted) != 1:
        raise InputError(
            f"name one of the files in {archive} as {archive}/NAME: {', '.join(names[:9])}"
        )
    return archive, wanted[0]


def check_output(path: Path, inputs: list[Path]) -> None:
    _check_name(path)
    files.check_output(path, inputs)
    is_compressed = path.suffix.lower() in _COMPRESSORS and path.exists()
    if not (is_compressed and _has_header(path)):
        files.check_replaceable(path, "vectors", _HEADER)


def _has_header(path: Path) -> bool:
    return bool(re.match(_HEADER, _native.TextReader(path, None).read(1024)))


def _check_name(path: Path) -> None:
    suffixes = "".join(path.suffixes[-2:]).lower()
    if path.suffix.lower() in (".zip", ".zst", ".npy", ".csv") or ".npz." in suffixes:
        raise InputError(
            f"{path}: save vectors as .npz, or as .bin or .txt, with or without .gz, .bz2 or .xz"
        )


def write(path: Path, words: list[str], width: int, rows: Callable[[slice], Floats]) -> None:
    """word2vec's binary format for `.bin`, and its text format otherwise."""
    _check_name(path)
    compress = _COMPRESSORS.get(path.suffix.lower())
    is_binary = (path.with_suffix("") if compress else path).suffix.lower() == ".bin"
    if spaced := sum(" " in word or "\t" in word for word in words):
        logger.warning(f"{spaced:,} word(s) hold a space, which this format cannot: it is now _.")
        words = [word.replace(" ", "_").replace("\t", "_") for word in words]
    with (
        files.replacing(path) as partial,
        partial.open("wb") as plain,
        compress(plain) if compress else plain as file,
        progress.task("Writing vectors", len(words)) as report,
    ):
        file.write(f"{len(words)} {width}\n".encode())
        for start in range(0, len(words), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            values = checks.packed(rows(part), np.float32)
            if is_binary:
                pairs = zip(words[part], values.astype("<f4", copy=False), strict=True)
                file.write(b"".join(b"%b %b\n" % (word.encode(), row.data) for word, row in pairs))
            else:
                file.write(_native.text_rows(words[part], values, thread_count(None)))
            report(start)
