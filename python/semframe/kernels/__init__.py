"""The Rust kernels: arrays in, arrays out. They release the GIL while they work."""

from semframe.kernels.corpus import Corpus
from semframe.kernels.elman import Elman
from semframe.kernels.simd import choose_simd_level, simd_levels
from semframe.kernels.tokens import Tokenizer
from semframe.kernels.weighting import ppmi

__all__ = ["Corpus", "Elman", "Tokenizer", "choose_simd_level", "ppmi", "simd_levels"]
