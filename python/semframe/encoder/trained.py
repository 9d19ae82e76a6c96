"""What training adds to a pretrained encoder, as a model's file holds it.

A matrix is stored in eight bits with a scale for each row. An array named as one of the encoder's
is a difference from it, and a pair `.up` and `.down` is a low-rank difference.
"""

import numpy as np

from semframe.formats.model_file import Arrays

_SCALES = ".scales"


def packed(trained: Arrays) -> Arrays:
    stored = {}
    for name, array in trained.items():
        if array.ndim == 2:
            scales = np.maximum(np.abs(array).max(axis=1, initial=0), 1e-12) / 127
            stored[name + _SCALES] = scales.astype(np.float32)
            stored[name] = np.rint(array / scales[:, None]).astype(np.int8)
        else:
            stored[name] = array.astype(np.float32)
    return stored


def unpacked(stored: Arrays) -> Arrays:
    return {
        name: array * stored[name + _SCALES][:, None] if array.ndim == 2 else array
        for name, array in stored.items()
        if not name.endswith(_SCALES)
    }


def merge_into(weights: Arrays, trained: Arrays) -> None:
    """Adds `trained`, which is unpacked, to a pretrained encoder's `weights`."""
    for name, array in trained.items():
        owner, _, part = name.rpartition(".")
        if part == "up":
            weights[f"{owner}.weight"] = (
                weights[f"{owner}.weight"] + array @ trained[f"{owner}.down"]
            )
        elif part != "down":
            weights[name] = weights[name] + array if name in weights else array
