use std::io::Read;
use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyString;
use semframe_corpus::read::{self, Source};
use semframe_corpus::tokens::Tokenizer;
use semframe_runtime::{Error, Progress};

use crate::call::{to_python, watched_with};

/// The attributes of a Python `Tokenizer`.
#[derive(FromPyObject)]
pub struct Rules {
    split: String,
    lowercase: bool,
}

impl From<Rules> for Tokenizer {
    fn from(rules: Rules) -> Self {
        Self { treebank: rules.split == "words", lowercase: rules.lowercase }
    }
}

#[pyfunction]
pub fn words<'py>(py: Python<'py>, text: &str, rules: Rules) -> Vec<Bound<'py, PyString>> {
    let (mut words, tokenizer) = (Vec::new(), Tokenizer::from(rules));
    tokenizer.tokenize(text, &mut String::new(), |_, word| words.push(PyString::new(py, word)));
    words
}

#[pyfunction]
pub fn tokenize(text: &str, rules: Rules) -> (Vec<String>, Vec<(usize, usize)>) {
    Tokenizer::from(rules).tokens(text).into_iter().unzip()
}

/// A source's text as UTF-8, a piece at a time.
#[pyclass(frozen, module = "semframe._native")]
pub struct TextReader {
    source: Source,
    reader: Mutex<read::Reader>,
    progress: Progress,
}

#[pymethods]
impl TextReader {
    #[new]
    fn new(py: Python, path: PathBuf, encoding: Option<&str>) -> PyResult<Self> {
        let (source, progress) = (Source::from(path), Progress::default());
        let encoding = read::encoding(encoding).map_err(to_python)?;
        let open = || source.text(encoding, &progress).map_err(Error::in_file(&source));
        let reader = Mutex::new(watched_with(py, &progress, None, open)?);
        Ok(Self { source, reader, progress })
    }

    /// Whatever is at hand, up to `size` bytes. It is empty at the end.
    fn read(&self, py: Python, size: usize) -> PyResult<Vec<u8>> {
        watched_with(py, &self.progress, None, || {
            let mut bytes = vec![0; size];
            let read = self.reader.lock().unwrap().read(&mut bytes);
            bytes.truncate(read.map_err(Error::in_file(&self.source))?);
            Ok(bytes)
        })
    }
}
