use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use semframe_corpus::read::{self, Source};
use semframe_nets::{sparse_products, word2vec};
use semframe_runtime::Error;

use crate::call::{Report, detached, to_python, watched};
use crate::corpus::Corpus;
use crate::sparse::{Array, SparseIn};

/// The attributes of a Python `Word2vec`.
#[derive(FromPyObject)]
pub struct Settings {
    model: String,
    dim: usize,
    window: usize,
    negative: usize,
    epochs: usize,
    subsample: f64,
    first_rate: f64,
    seed: u64,
}

#[pyfunction]
pub fn train_word2vec<'py>(
    py: Python<'py>,
    corpora: Vec<(Py<Corpus>, PyReadonlyArray1<u32>)>,
    frequencies: PyReadonlyArray1<f64>,
    settings: Settings,
    threads: usize,
    report: Report,
) -> PyResult<Array<'py, f32>> {
    let Settings {
        model,
        dim: dimensions,
        window,
        negative,
        epochs,
        subsample,
        first_rate: rate,
        seed,
    } = settings;
    let cbow = model == "cbow";
    let settings = word2vec::Settings {
        cbow,
        dimensions,
        window,
        negative,
        epochs,
        subsample,
        rate,
        seed,
        threads,
    };
    let corpora = corpora.iter().map(|(corpus, rows)| Ok((&corpus.get().0, rows.as_slice()?)));
    let (corpora, frequencies) = (corpora.collect::<PyResult<Vec<_>>>()?, frequencies.as_slice()?);
    let vectors = watched(py, report, |progress| {
        word2vec::train(&corpora, frequencies, &settings, progress)
    })?;
    Ok(vectors.into_pyarray(py))
}

/// The words, their numbers row by row, and how many words were not UTF-8.
#[pyfunction]
pub fn read_vectors<'py>(
    py: Python<'py>,
    path: PathBuf,
    member: Option<String>,
    encoding: Option<&str>,
    limit: usize,
    threads: usize,
    report: Report,
) -> PyResult<(Vec<String>, Array<'py, f32>, usize)> {
    let (source, encoding) =
        (Source { path, member }, read::encoding(encoding).map_err(to_python)?);
    let vectors = watched(py, report, |progress| {
        let reader = source.text(encoding, progress).map_err(Error::in_file(&source))?;
        semframe_vectorfiles::read(reader, &source.to_string(), limit, threads, progress)
    })?;
    Ok((vectors.words, vectors.values.into_pyarray(py), vectors.mended_words))
}

#[pyfunction]
pub fn text_rows(
    py: Python,
    words: Vec<String>,
    values: PyReadonlyArray2<f32>,
    threads: usize,
) -> PyResult<Vec<u8>> {
    let values = values.as_slice()?;
    detached(py, || semframe_vectorfiles::text_rows(&words, values, threads))
}

#[pyfunction]
pub fn sparse_product<'py>(
    py: Python<'py>,
    sparse: SparseIn<f32>,
    dense: PyReadonlyArray2<f32>,
    is_gram: bool,
    threads: usize,
) -> PyResult<Array<'py, f32>> {
    let (sparse, values, width) = (sparse.view()?, dense.as_slice()?, dense.shape()[1]);
    let kernel = if is_gram { sparse_products::gram_product } else { sparse_products::product };
    Ok(watched(py, None, |progress| kernel(sparse, values, width, threads, progress))?
        .into_pyarray(py))
}
