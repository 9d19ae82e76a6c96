use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use semframe_corpus::count::{Selection, count};
use semframe_corpus::read::{self, Source};

use crate::call::{Report, to_python, watched};
use crate::sparse::{Array, SparseOut, to_arrays};
use crate::text::Rules;

#[pyclass(frozen, module = "semframe._native")]
pub struct Corpus(pub semframe_corpus::Corpus);

#[pymethods]
impl Corpus {
    #[new]
    fn new(
        py: Python,
        paths: Vec<PathBuf>,
        encoding: Option<&str>,
        rules: Rules,
        spool_folder: PathBuf,
        threads: usize,
        report: Report,
    ) -> PyResult<Self> {
        let sources: Vec<_> = paths.into_iter().map(Source::from).collect();
        let encoding = read::encoding(encoding).map_err(to_python)?;
        let tokenizer = rules.into();
        watched(py, report, |progress| {
            semframe_corpus::Corpus::read(
                &sources,
                encoding,
                tokenizer,
                &spool_folder,
                threads,
                progress,
            )
            .map(Self)
        })
    }

    fn words(&self, count: usize) -> &[u8] {
        self.0.most_frequent(count)
    }

    fn frequencies<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        PyArray1::from_iter(py, self.0.frequencies.iter().map(|&frequency| frequency as i64))
    }

    fn length(&self) -> usize {
        self.0.length()
    }

    fn reports(&self) -> Vec<(bool, usize)> {
        self.0.reports.iter().map(|report| (report.has_words, report.invalid_bytes)).collect()
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        words: PyReadonlyArray1<i64>,
        shape: (usize, usize),
        window: usize,
        threads: usize,
        report: Report,
    ) -> PyResult<SparseOut<'py, i64>> {
        let selection = Selection { words: words.as_slice()?, targets: shape.0, contexts: shape.1 };
        let counts =
            watched(py, report, |progress| count(&self.0, &selection, window, threads, progress))?;
        Ok(to_arrays(py, counts))
    }
}
