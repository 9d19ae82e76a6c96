"""A tiny encoder with random weights, in the files that the hub would have."""

import json
import string
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from tests.small_framenet import raw_text

WIDTH, INNER, LAYERS = 32, 64, 2
# An exported parser on such an encoder, of the small release's frames and Giving_up.
STORED_PARSER = Path(__file__).parent / "stored/parser-1"


def write_encoder(folder, family="bert", seed=0):
    characters = string.ascii_lowercase + string.punctuation
    words = sorted({*raw_text().lower().replace(".", " ").split(), *characters})
    pieces = [
        "[UNK]",
        "[PAD]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *words,
        *(f"##{own}" for own in characters),
    ]
    tokenizer = Tokenizer(models.WordPiece({piece: id for id, piece in enumerate(pieces)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))

    random = np.random.default_rng(seed)
    weights = {
        "embeddings.word_embeddings.weight": random.normal(size=(len(pieces), WIDTH)),
        "embeddings.position_embeddings.weight": random.normal(0, 0.3, (514, WIDTH)),
        "embeddings.token_type_embeddings.weight": random.normal(0, 0.1, (1, WIDTH)),
    }
    shapes = {"embeddings.LayerNorm": (WIDTH,)}
    for number in range(LAYERS):
        own = {f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")}
        own |= {"attention.output.dense": (WIDTH, WIDTH), "attention.output.LayerNorm": (WIDTH,)}
        own |= {"intermediate.dense": (INNER, WIDTH), "output.dense": (WIDTH, INNER)}
        own |= {"output.LayerNorm": (WIDTH,)}
        shapes |= {f"encoder.layer.{number}.{name}": shape for name, shape in own.items()}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, 0.1, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0])

    folder.mkdir(parents=True, exist_ok=True)
    prefix = "" if family == "bert" else "roberta."
    named = {prefix + name: array.astype(np.float32) for name, array in weights.items()}
    save_file(named, folder / "model.safetensors")
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {"model_type": family, "num_hidden_layers": LAYERS, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps({**config, "pad_token_id": 1}))
    return folder
