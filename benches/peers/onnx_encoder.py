"""MiniLM-L6 on ONNX Runtime in int8, on one thread, in batches of one length."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from semframe.encoder.subwords import Pieces


def runner(pieces: Pieces, batch: int) -> Callable[[], None]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    session, of_length = onnxruntime.InferenceSession(path, options), defaultdict(list)
    for start, end in pairwise(pieces.starts):
        of_length[end - start].append(pieces.ids[start:end])
    batches = [
        np.stack(own[first : first + batch])
        for own in of_length.values()
        for first in range(0, len(own), batch)
    ]

    def run() -> None:
        for ids in batches:
            masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            session.run(None, {"input_ids": ids, **masks})

    return run
