"""A saved model: one safetensors file, whose metadata is JSON. Reading it runs no code."""

import json
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from semframe.errors import InputError
from semframe.files import StrPath, check_readable, replacing

Arrays = dict[str, NDArray[Any]]

_HEADER, _CHECKSUM = "semframe", "crc32"


def write(path: StrPath, kind: str, version: int, settings: dict[str, Any], arrays: Arrays) -> None:
    header = json.dumps({"kind": kind, "version": version, **settings})
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = {_HEADER: header, _CHECKSUM: checksum(header, arrays)}
    with replacing(path) as partial:
        partial.write_bytes(safetensors.numpy.save(arrays, metadata))


def read(path: StrPath, newest: Callable[[str], int | None]) -> tuple[dict[str, Any], Arrays]:
    """`newest` gives the newest known format version of a kind, or None if it is the wrong one."""
    check_readable(path)
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            header = json.loads(metadata[_HEADER])
            version = newest(header["kind"])
            is_newer = header["version"] > (version or 0)
            arrays = {} if is_newer else {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged, or is not a semframe model ({error})") from error
    if version is None:
        raise InputError(f"{path} is of the wrong kind for this: it holds {header['kind']!r:.40}")
    if is_newer:
        raise InputError(f"{path} was saved by a newer semframe; upgrade to open it")
    if checksum(metadata[_HEADER], arrays) != metadata.get(_CHECKSUM):
        raise InputError(f"{path} is damaged: its checksum does not match")
    return header, arrays


def checksum(header: str, arrays: Arrays) -> str:
    total = zlib.crc32(header.encode())
    for name in sorted(arrays):
        total = zlib.crc32(arrays[name].data, total)
    return f"{total:08x}"
