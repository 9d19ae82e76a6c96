use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use semframe_corpus::count::{self, Job, Matrix, StoredCsr, Sum, Values};
use semframe_corpus::{self as corpus, Joiner, read};
use semframe_runtime::{Progress, require};

use crate::call::{Report, detached, to_python, watched, watched_with};
use crate::sparse::{Array, SparseOut, to_arrays};
use crate::text::Rules;

/// The attributes of a Python `Part`.
#[derive(FromPyObject)]
struct Part {
    path: PathBuf,
    span: Option<(u64, u64)>,
    is_lead: bool,
}

impl From<Part> for read::Part {
    fn from(Part { path, span, is_lead }: Part) -> Self {
        Self { source: path.into(), bytes: span.map(|(start, end)| start..end), is_lead }
    }
}

/// The attributes of a Python `Resources`.
#[derive(FromPyObject)]
struct Resources {
    threads: usize,
    memory: usize,
    folder: PathBuf,
}

impl Resources {
    fn checked(self) -> PyResult<corpus::Resources> {
        let Self { threads, memory, folder } = self;
        require(threads > 0, "there must be a thread to work on").map_err(to_python)?;
        Ok(corpus::Resources { threads, memory, folder })
    }
}

/// `(targets, contexts, picked)`
#[derive(FromPyObject)]
struct Shape<'py>(usize, usize, Option<PyReadonlyArray1<'py, u32>>);

impl Shape<'_> {
    fn view(&self) -> PyResult<count::Shape<'_>> {
        let picked = self.2.as_ref().map(|picked| picked.as_slice()).transpose()?;
        Ok(count::Shape { targets: self.0, contexts: self.1, picked })
    }
}

/// An array in a temporary file.
#[pyclass(frozen, module = "semframe._native")]
struct Stored {
    bytes: corpus::Stored<u8>,
    #[pyo3(get)]
    dtype: &'static str,
}

#[pymethods]
impl Stored {
    /// In bytes, as is `start`.
    #[getter]
    fn size(&self) -> usize {
        self.bytes.len()
    }

    fn read(&self, py: Python, start: usize, mut output: PyReadwriteArray1<u8>) -> PyResult<()> {
        let output = output.as_slice_mut()?;
        detached(py, || {
            self.bytes.slice(start..start.saturating_add(output.len())).load_into(output)
        })
    }
}

/// `(data, indices, indptr)`
#[derive(IntoPyObject)]
enum Counts<'py> {
    InMemory(SparseOut<'py, i64>),
    OnDisk((Stored, Stored, Stored)),
}

impl From<StoredCsr> for Counts<'_> {
    fn from(StoredCsr { starts, columns, values }: StoredCsr) -> Self {
        let values = match values {
            Values::Narrow(values) => Stored { bytes: values.into_bytes(), dtype: "int32" },
            Values::Wide(values) => Stored { bytes: values.into_bytes(), dtype: "int64" },
        };
        let columns = Stored { bytes: columns.into_bytes(), dtype: "int32" };
        Self::OnDisk((values, columns, Stored { bytes: starts.into_bytes(), dtype: "int64" }))
    }
}

#[pyclass(frozen, module = "semframe._native")]
pub struct Corpus(pub corpus::Corpus);

#[pymethods]
impl Corpus {
    #[new]
    fn new(
        py: Python,
        parts: Vec<Part>,
        encoding: Option<&str>,
        rules: Rules,
        resources: Resources,
        report: Report,
    ) -> PyResult<Self> {
        let parts: Vec<_> = parts.into_iter().map(read::Part::from).collect();
        let encoding = read::encoding(encoding).map_err(to_python)?;
        let (tokenizer, resources) = (rules.into(), resources.checked()?);
        watched(py, report, |progress| {
            corpus::Corpus::read(&parts, encoding, tokenizer, &resources, progress).map(Self)
        })
    }

    /// A corpus without text, from pairs of words, one a line, and their frequencies.
    #[staticmethod]
    fn join(py: Python, vocabularies: Bound<PyAny>, resources: Resources) -> PyResult<Self> {
        let resources = resources.checked()?;
        let mut joiner = Joiner::new(&resources).map_err(to_python)?;
        for vocabulary in vocabularies.try_iter()? {
            let (words, frequencies): (String, PyReadonlyArray1<i64>) = vocabulary?.extract()?;
            let frequencies = frequencies.as_slice()?;
            watched(py, None, |progress| joiner.add(&words, frequencies, progress))?;
        }
        watched(py, None, |progress| joiner.finish(&resources, progress).map(Self))
    }

    fn words(&self, py: Python, count: usize) -> PyResult<Stored> {
        let bytes = watched(py, None, |progress| self.0.most_frequent(count, progress))?;
        Ok(Stored { bytes, dtype: "uint8" })
    }

    fn frequencies(&self) -> Stored {
        Stored { bytes: self.0.frequencies.clone().into_bytes(), dtype: "int64" }
    }

    fn positions<'py>(
        &self,
        py: Python<'py>,
        lines: &[u8],
        resources: Resources,
    ) -> PyResult<Array<'py, i64>> {
        let found =
            watched(py, None, |progress| self.0.positions(lines, resources.memory, progress));
        Ok(found?.into_pyarray(py))
    }

    fn tokens(&self) -> u64 {
        self.0.tokens
    }

    fn length(&self) -> usize {
        self.0.length()
    }

    fn reports(&self) -> Vec<(usize, usize, bool)> {
        self.0.reports.iter().map(|own| (own.bytes, own.invalid_bytes, own.has_words)).collect()
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        shape: Shape,
        words: Option<PyReadonlyArray1<i64>>,
        window: usize,
        resources: Resources,
        report: Report,
    ) -> PyResult<Counts<'py>> {
        let words = words.as_ref().map(|words| words.as_slice()).transpose()?;
        let (job, resources) = (Job { shape: shape.view()?, words, window }, resources.checked()?);
        let matrix =
            watched(py, report, |progress| count::count(&self.0, &job, &resources, progress))?;
        Ok(match matrix {
            Matrix::InMemory(matrix) => Counts::InMemory(to_arrays(py, matrix)),
            Matrix::OnDisk(matrix) => matrix.into(),
        })
    }

    fn count_part(
        &self,
        py: Python,
        shape: Shape,
        words: PyReadonlyArray1<i64>,
        window: usize,
        resources: Resources,
    ) -> PyResult<Stored> {
        let job = Job { shape: shape.view()?, words: Some(words.as_slice()?), window };
        let resources = resources.checked()?;
        let part =
            watched(py, None, |progress| count::count_part(&self.0, &job, &resources, progress))?;
        Ok(Stored { bytes: part.into_bytes(), dtype: "uint32" })
    }

    #[staticmethod]
    fn add_up<'py>(
        py: Python<'py>,
        parts: Bound<PyAny>,
        shape: Shape,
        resources: Resources,
    ) -> PyResult<Counts<'py>> {
        let (shape, resources, progress) =
            (shape.view()?, resources.checked()?, Progress::default());
        let mut sum = Sum::new(&resources, &progress);
        for part in parts.try_iter()? {
            let part: PyReadonlyArray1<u32> = part?.extract()?;
            let part = part.as_slice()?;
            watched_with(py, &progress, None, || sum.add(part))?;
        }
        watched_with(py, &progress, None, || sum.finish(&shape)).map(Counts::from)
    }
}
