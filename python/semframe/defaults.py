"""Defaults that both the library and the command line's help need, free of heavy imports."""

from pathlib import Path

COUNTS_PATH = Path("vectors/counts.npz")
