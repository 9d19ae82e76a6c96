"""An encoder with what we trained merged in, quantised and cached."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from semframe import cache, files, progress
from semframe.defaults import BUILT_IN
from semframe.encoder import pretrained, trained
from semframe.encoder.pretrained import Origin
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import model_file
from semframe.formats.model_file import Arrays
from semframe.kernels import transformer

# What an exported folder holds.
MODEL_FILE, ENCODER_FOLDER = "parser.model", "encoder"
# The format of a parser's file, whose encoder the verb classifier reads too.
PARSER_VERSION = 1

_KIND, _VERSION = "compiled", 1


def locate(model: StrPath) -> tuple[Path, Path | None]:
    """A model's file, and the folder of its encoder if it came with one."""
    if isinstance(model, str) and model in BUILT_IN:
        return Path(__file__).parents[1] / "models" / f"{model}.model", None
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"a model is {' or '.join(BUILT_IN)} or a path, not {model!r:.40}")
    path = Path(model)
    if not path.is_dir():
        return path, None
    if not (path / MODEL_FILE).is_file():
        raise InputError(f"{path} is a folder, and not one from `semframe export-model`")
    return path / MODEL_FILE, path.resolve() / ENCODER_FOLDER


@dataclass(frozen=True)
class Compiled:
    """As a `Pretrained`, with its matrices in eight bits and its pieces in half precision."""

    shape: dict[str, Any]
    tokenizer: str
    weights: Arrays


def compiled(origin: Origin, stored: Arrays, folder: StrPath | None, offline: bool) -> Compiled:
    """`stored` is what `trained.packed` gave. Once this is cached, the encoder is not needed."""

    def make() -> Compiled:
        encoder = pretrained.read(origin, folder, offline=offline)
        weights, own = encoder.weights, trained.unpacked(stored)
        matrices = [name for name, array in (weights | own).items() if _is_matrix(name, array)]
        with progress.task("Preparing the model, once", len(matrices)) as report:
            trained.merge_into(weights, own)
            for done, matrix in enumerate(matrices, 1):
                transformer.quantise(weights, matrix.removesuffix(".weight"))
                report(done)
        weights["encoder.pieces"] = weights["encoder.pieces"].astype(np.float16)
        return Compiled(encoder.shape, encoder.tokenizer, weights)

    def save(value: Compiled, path: Path) -> None:
        arrays = value.weights | {"tokenizer": np.frombuffer(value.tokenizer.encode(), np.uint8)}
        model_file.write(path, _KIND, _VERSION, {"shape": value.shape}, arrays)

    def load(path: Path) -> Compiled:
        settings, arrays = model_file.read(path, {_KIND: _VERSION}.get)
        return Compiled(settings["shape"], arrays.pop("tokenizer").tobytes().decode(), arrays)

    named = folder and files.fingerprint([Path(folder, name) for name in pretrained.FILES])
    key = _VERSION, origin.checksum, named, model_file.checksum("", stored), sorted(stored)
    return cache.remember("compiled.model", key, make, save, load)


def _is_matrix(name: str, array: np.ndarray[Any, Any]) -> bool:
    return name.endswith(".weight") and array.ndim == 2
