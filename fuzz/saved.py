"""Fuzzing saved counts, vectors and models, starting from those that the tests keep."""

import json
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import semframe
from semframe.formats import model_file, npz

FILES = sorted((Path(__file__).parent.parent / "tests/stored").resolve().glob("*-1.*"))
_ODD_VALUES = [None, True, -1, 0, 3, 2**31, 2**70, 0.5, float("nan"), "", "x", [], [[]], {}]


def load(data: bytes) -> None:
    path = Path("saved.npz" if data.startswith(b"PK") else "saved.model")
    path.write_bytes(data)
    _use(path)


def load_altered(data: bytes) -> None:
    """A checksum stops nearly all changed bytes, so this changes one part and saves it anew."""
    random = Random(data)
    source = random.choice(FILES)
    if source.suffix == ".npz":
        with npz.reading(source, npz.kind_of(source) or "", 1) as (header, members):
            arrays = {name: members[name] for name in members if name != "semframe"}
    else:
        header, arrays = model_file.read(source, lambda kind: 1)
    if random.random() < 0.5:
        header = _altered_json(header, random)
    else:
        name = random.choice(sorted(arrays))
        arrays[name] = _altered_array(arrays[name], random)
    write = npz.write if source.suffix == ".npz" else model_file.write
    path = Path("saved").with_suffix(source.suffix)
    write(path, header.pop("kind"), header.pop("version"), header, arrays)
    _use(path)


def _use(path: Path) -> None:
    if path.suffix == ".npz":
        vectors = semframe.load_vectors(path, threads=1)
        vectors.similar(vectors.words[:1])
    else:
        model = semframe.load_model(path)
        model.threads = 1
        parsed = model.parse("The farmer bought a bike. Then she answered the door.")
        json.dumps([frame.score for frame in parsed.frames or ()], allow_nan=False)


def _altered_json(value: Any, random: Random) -> Any:
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    goes_deeper = isinstance(value[key], dict | list) and value[key] and random.random() < 0.9
    value[key] = _altered_json(value[key], random) if goes_deeper else random.choice(_ODD_VALUES)
    return value


def _altered_array(array: Any, random: Random) -> Any:
    flat = array.ravel().copy()
    if flat.dtype.kind in "iuf" and len(flat):
        odd = random.choice([-1, 0, 10, 2**31 - 1, *[np.nan, 3e38] * (flat.dtype.kind == "f")])
        flat[random.randrange(len(flat))] = np.array(odd).astype(flat.dtype)
    others = [flat[:0], flat[1:], array.ravel(), array.T, array[None], np.zeros_like(array, "f8")]
    return random.choice([*others, *[flat.reshape(array.shape)] * 4])
