"""An encoder as its makers published it: BERT, RoBERTa or XLM-RoBERTa."""

import json
import logging
import os
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from semframe import cache
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.model_file import Arrays

logger = logging.getLogger(__name__)

FILES = ("config.json", "tokenizer.json", "model.safetensors")

_POSITIONS = 512
_FAMILIES = ("bert", "roberta", "xlm-roberta")
_LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Origin:
    """Where an encoder comes from.

    Attributes:
        name: Its name on the Hugging Face hub, or the path of its folder.
        revision: The hub's commit. None is the newest, or a folder.
        checksum: Of its weights, since what we train fits no others.
    """

    name: str
    revision: str | None = None
    checksum: str | None = None

    def folder(self, *, offline: bool = False) -> Path:
        if self.revision is None and Path(self.name).is_dir():
            return Path(self.name).resolve()
        if Path(self.name).is_absolute():
            raise InputError(f"the encoder is not in {self.name}; name its folder with --encoder")
        by_hand = cache.folder() / "models" / self.name.replace("/", "--")
        if all((by_hand / name).is_file() for name in FILES):
            return by_hand
        return self._from_hub(by_hand, offline)

    def _from_hub(self, by_hand: Path, offline: bool) -> Path:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        import huggingface_hub as hub

        revision = self.revision
        try:
            if not (offline or hub.try_to_load_from_cache(self.name, FILES[-1], revision=revision)):
                # Fails at once with no network, where a download would go on trying.
                hub.get_hf_file_metadata(hub.hf_hub_url(self.name, FILES[0], revision=revision))
            for name in FILES:
                found = hub.hf_hub_download(
                    self.name, name, revision=revision, local_files_only=offline
                )
                revision = Path(found).parent.name
        except Exception as error:  # The hub passes on those of whichever HTTP library it uses.
            reason = "it is not on this machine" if offline else type(error).__name__
            raise InputError(
                f"cannot get the encoder {self.name} ({reason}). Download {', '.join(FILES)} from "
                f"{hub.constants.ENDPOINT}/{self.name}/tree/{self.revision or 'main'} and put them "
                f"in {by_hand}"
            ) from error
        return Path(found).parent


@dataclass(frozen=True)
class Pretrained:
    """
    Attributes:
        shape: Its `layers`, attention `heads`, and the `epsilon` of its norms.
        tokenizer: As JSON, for the tokenizers library.
        weights: Under semframe's names, with queries, keys and values in one matrix.
    """

    origin: Origin
    shape: dict[str, Any]
    tokenizer: str
    weights: Arrays


def read(origin: Origin, folder: StrPath | None = None, *, offline: bool = False) -> Pretrained:
    """`folder` has the encoder's files. By default `origin` says where they are."""
    found = origin.folder(offline=offline) if folder is None else Path(folder)
    config_file, tokenizer_file, weights_file = (found / name for name in FILES)
    if missing := [name for name in FILES if not (found / name).is_file()]:
        raise InputError(f"the encoder's folder {found} lacks {', '.join(missing)}")
    try:
        config = json.loads(config_file.read_bytes())
        if config["model_type"] not in _FAMILIES or config.get("hidden_act", "gelu") != "gelu":
            raise ValueError(f"it is of the type {config['model_type']!r}")
        shape = {
            "layers": config["num_hidden_layers"],
            "heads": config["num_attention_heads"],
            "epsilon": config.get("layer_norm_eps", 1e-12),
        }
        weights = _renamed(safetensors.numpy.load_file(weights_file), config)
        tokenizer = tokenizer_file.read_text("utf-8")
        if len(json.loads(tokenizer)["model"]["vocab"]) > len(weights["encoder.pieces"]):
            raise ValueError("its tokenizer.json belongs to another")
        if len(weights["encoder.positions"]) < _POSITIONS:
            raise ValueError(f"it reads fewer than {_POSITIONS} positions")
    except (safetensors.SafetensorError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{found} does not hold a whole BERT, RoBERTa or XLM-RoBERTa encoder ({error})"
        ) from error

    # In half precision, so that a copy saved that way counts as the same.
    sample = (weights[name].ravel()[:4096].astype(np.float16) for name in sorted(weights))
    checksum = f"{zlib.crc32(b''.join(own.tobytes() for own in sample)):08x}"
    if origin.checksum not in (None, checksum):
        raise InputError(f"{found} is not the encoder that the model stands on, {origin.name}")
    if origin.checksum is None and found.parent.name == "snapshots" and found != Path(origin.name):
        origin = replace(origin, revision=found.name)
    elif origin.checksum is None and Path(origin.name).is_dir():
        origin = replace(origin, name=str(found))
    return Pretrained(replace(origin, checksum=checksum), shape, tokenizer, weights)


def _renamed(published: Arrays, config: dict[str, Any]) -> Arrays:
    def short(name: str) -> str:
        name = name.removeprefix("roberta.").removeprefix("bert.")
        return name.replace(".gamma", ".weight").replace(".beta", ".bias")

    own = {short(name): array for name, array in published.items()}
    # RoBERTa's positions start after its padding index.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    weights = {
        "encoder.pieces": own["embeddings.word_embeddings.weight"],
        "encoder.positions": own["embeddings.position_embeddings.weight"][first_position:],
        "encoder.segment": own["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"encoder.stack.norm.{kind}"] = own[f"embeddings.LayerNorm.{kind}"]
        for number in range(config["num_hidden_layers"]):
            theirs, ours = f"encoder.layer.{number}", f"encoder.stack.layers.{number}"
            weights[f"{ours}.attend.{kind}"] = np.concatenate(
                [
                    own[f"{theirs}.attention.self.{part}.{kind}"]
                    for part in ("query", "key", "value")
                ]
            )
            for name, part in _LAYER_PARTS.items():
                weights[f"{ours}.{name}.{kind}"] = own[f"{theirs}.{part}.{kind}"]
    return {name: array.astype(np.float32, copy=False) for name, array in weights.items()}
