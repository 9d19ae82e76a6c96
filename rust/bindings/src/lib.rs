//! The extension module `semframe._native`: convert, release the GIL, call, map errors.
//!
//! `semframe.kernels` is its documented face, and `_native.pyi` has its types.

mod call;
mod corpus;
mod elman;
mod fnn;
mod scoring;
mod sparse;
mod text;
mod transformer;
mod vectors;

use pyo3::prelude::*;

// It asks for huge pages and reuses freed ones, which spares counting most of its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use semframe_runtime::simd;

    use super::*;
    #[pymodule_export]
    use crate::corpus::Corpus;
    #[pymodule_export]
    use crate::elman::{elman_fit, elman_gradient, elman_predict};
    #[pymodule_export]
    use crate::fnn::{fnn_fit, fnn_probabilities};
    #[pymodule_export]
    use crate::scoring::{bcubed, bcubed_overlapping};
    #[pymodule_export]
    use crate::sparse::{column_totals, ppmi};
    #[pymodule_export]
    use crate::text::{TextReader, tokenize, words};
    #[pymodule_export]
    use crate::transformer::{Linear, Stack, likely_spans};
    #[pymodule_export]
    use crate::vectors::{read_vectors, sparse_product, text_rows, train_word2vec};

    #[pyfunction]
    fn simd_levels() -> Vec<&'static str> {
        simd::levels().into_iter().map(|(name, _)| name).collect()
    }

    #[pyfunction]
    fn choose_simd_level(name: &str) -> PyResult<()> {
        simd::choose(name).map_err(call::to_python)
    }
}
