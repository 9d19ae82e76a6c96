"""Defaults that both the library and the command line's help need, free of heavy imports."""

from pathlib import Path

COUNTS_PATH = Path("vectors/counts.npz")


def predicted_path(model: str) -> Path:
    return COUNTS_PATH.with_name(f"{model}.npz")
