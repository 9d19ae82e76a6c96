"""The Rust kernels: arrays in, arrays out. They release the GIL while they work."""

from semframe.kernels.corpus import Corpus
from semframe.kernels.elman import Elman
from semframe.kernels.simd import choose_simd_level, simd_levels
from semframe.kernels.svd import svd_rows
from semframe.kernels.tokens import Tokenizer
from semframe.kernels.weighting import ppmi
from semframe.kernels.word2vec import Word2vec

__all__ = [
    "Corpus",
    "Elman",
    "Tokenizer",
    "Word2vec",
    "choose_simd_level",
    "ppmi",
    "simd_levels",
    "svd_rows",
]
