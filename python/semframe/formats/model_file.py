"""A saved model: one safetensors file, whose metadata is JSON. Reading it runs no code."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from semframe.errors import InputError
from semframe.files import StrPath, replacing

Arrays = dict[str, NDArray[Any]]

_HEADER, _CHECKSUM = "semframe", "crc32"


def write(path: StrPath, kind: str, version: int, settings: dict[str, Any], arrays: Arrays) -> None:
    header = json.dumps({"kind": kind, "version": version, **settings})
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = {_HEADER: header, _CHECKSUM: _checksum(header, arrays)}
    with replacing(path) as partial:
        partial.write_bytes(safetensors.numpy.save(arrays, metadata))


def read(path: StrPath, versions: dict[str, int]) -> tuple[dict[str, Any], Arrays]:
    """`versions` has the newest known format version for each kind of model."""
    Path(path).open("rb").close()  # For the system's own error, if the file cannot be read.
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            header = json.loads(metadata[_HEADER])
            is_newer = header["version"] > versions.get(header["kind"], 0)
            arrays = {} if is_newer else {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged, or is not a semframe model ({error})") from error
    if is_newer:
        raise InputError(f"{path} was saved by a newer semframe; upgrade to open it")
    if _checksum(metadata[_HEADER], arrays) != metadata.get(_CHECKSUM):
        raise InputError(f"{path} is damaged: its checksum does not match")
    return header, arrays


def _checksum(header: str, arrays: Arrays) -> str:
    checksum = zlib.crc32(header.encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].data, checksum)
    return f"{checksum:08x}"
