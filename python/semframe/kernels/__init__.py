"""The Rust kernels: arrays in, arrays out. They release the GIL while they work."""

from semframe.kernels.bcubed import bcubed, bcubed_overlapping
from semframe.kernels.corpus import Corpus
from semframe.kernels.elman import Elman
from semframe.kernels.fnn import FNN
from semframe.kernels.simd import choose_simd_level, simd_levels
from semframe.kernels.svd import svd_rows
from semframe.kernels.tokens import Tokenizer
from semframe.kernels.weighting import ppmi
from semframe.kernels.word2vec import Word2vec

__all__ = [
    "FNN",
    "Corpus",
    "Elman",
    "Tokenizer",
    "Word2vec",
    "bcubed",
    "bcubed_overlapping",
    "choose_simd_level",
    "ppmi",
    "simd_levels",
    "svd_rows",
]
