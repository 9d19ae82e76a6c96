"""semframe's own array files: NumPy's .npz with a versioned JSON header, and no pickle."""

import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from semframe.errors import InputError
from semframe.files import StrPath, check_readable, replacing
from semframe.formats import archives
from semframe.kernels.on_disk import OnDisk

Contents = tuple[dict[str, Any], Mapping[str, NDArray[Any]]]

_HEADER = "semframe"
_PIECE = 1 << 17
_DAMAGE = (*archives.DAMAGE, LookupError, TypeError, ValueError, SyntaxError, TokenError)


def pack_words(words: list[str]) -> NDArray[np.uint8]:
    """UTF-8 with a line feed after each word. NumPy's strings would all be as long as one."""
    text = "\n".join([*words, ""])
    if text.count("\n") != len(words):
        raise InputError("a word holds a line break, and cannot be saved")
    return np.frombuffer(text.encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]


def write(
    path: StrPath,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    arrays: Mapping[str, ArrayLike | OnDisk],
    stored_as: Mapping[str, DTypeLike] | None = None,
) -> None:
    """`stored_as` converts arrays on their way out, a piece at a time, which `np.savez` cannot."""
    text = json.dumps({"kind": kind, "version": version, **header}).encode()
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, values in {_HEADER: text, **arrays}.items():
            array = values if isinstance(values, OnDisk) else np.asarray(values)
            dtype = np.dtype((stored_as or {}).get(name, array.dtype))
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                layout = {"descr": dtype.str, "fortran_order": False, "shape": array.shape}
                np.lib.format.write_array_header_1_0(member, layout)
                flat = array if isinstance(array, OnDisk) else array.ravel()
                for start in range(0, len(flat), _PIECE):
                    member.write(flat[start : start + _PIECE].astype(dtype, copy=False).data)


def kind_of(path: StrPath) -> str | None:
    """What one of our files holds, or None if `path` is neither ours nor named as if it were."""
    if Path(path).suffix.lower() != ".npz":
        if not (Path(path).is_file() and zipfile.is_zipfile(path)):
            return None
        with archives.open_zip(path) as archive:
            if f"{_HEADER}.npy" not in archive.namelist():
                return None
    with _opening(path, "file") as (header, _):
        return str(header["kind"])


@contextmanager
def reading(path: StrPath, kind: str, version: int) -> Iterator[Contents]:
    """Yields the header and the arrays. Whatever they turn out to lack is reported as damage."""
    with _opening(path, kind) as (header, arrays):
        if header["kind"] != kind:
            raise InputError(f"{path} holds {header['kind']}, not {kind}")
        if header["version"] > version:
            raise InputError(f"{path} was saved by a newer semframe; upgrade to open it")
        yield header, arrays


@contextmanager
def _opening(path: StrPath, kind: str) -> Iterator[Contents]:
    check_readable(path)
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            if _HEADER not in arrays:
                raise InputError(f"{path} is a NumPy file that semframe did not write")
            _check_sizes(cast(zipfile.ZipFile, arrays.zip), path)
            yield json.loads(arrays[_HEADER].item()), arrays
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not semframe's {kind} ({error})") from error


def _check_sizes(archive: zipfile.ZipFile, path: StrPath) -> None:
    """Refuses, before anything is unpacked, a file that asks for far more memory than it holds."""
    archives.check_unpacked_size(path, archive)
    for member in archive.infolist():
        with archive.open(member) as stream:
            if np.lib.format.read_magic(stream) != (1, 0):
                raise ValueError(f"{member.filename} has a header of another kind")
            shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if math.prod(shape) * max(dtype.itemsize, 1) > member.file_size:
            raise ValueError(f"{member.filename} is shorter than its shape says")
