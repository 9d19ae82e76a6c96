use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use semframe_corpus::weighting;
use semframe_runtime::{Csr, CsrView};

use crate::call::{detached, to_python};

pub type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// `(data, indices, indptr)`, as SciPy's constructor takes them.
pub type SparseOut<'py, T> = (Array<'py, T>, Array<'py, i32>, Array<'py, i64>);

pub fn to_arrays<T: Element>(py: Python, matrix: Csr<T>) -> SparseOut<T> {
    (
        matrix.values.into_pyarray(py),
        matrix.columns.into_pyarray(py),
        matrix.starts.into_pyarray(py),
    )
}

/// `(data, indices, indptr, width)`
#[derive(FromPyObject)]
pub struct SparseIn<'py, T: Element>(
    PyReadonlyArray1<'py, T>,
    PyReadonlyArray1<'py, i32>,
    PyReadonlyArray1<'py, i64>,
    usize,
);

impl<T: Element> SparseIn<'_, T> {
    pub fn view(&self) -> PyResult<CsrView<'_, T>> {
        CsrView::new(self.2.as_slice()?, self.1.as_slice()?, self.0.as_slice()?, self.3)
            .map_err(to_python)
    }
}

#[derive(FromPyObject)]
pub enum Counts<'py> {
    Whole(SparseIn<'py, i64>),
    Real(SparseIn<'py, f64>),
}

macro_rules! with_view {
    ($py:ident, $counts:ident => $kernel:expr) => {
        match &$counts {
            Counts::Whole(arrays) => arrays.view().and_then(|$counts| detached($py, || $kernel)),
            Counts::Real(arrays) => arrays.view().and_then(|$counts| detached($py, || $kernel)),
        }
    };
}

#[pyfunction]
pub fn column_totals<'py>(py: Python<'py>, counts: Counts) -> PyResult<Array<'py, f64>> {
    Ok(with_view!(py, counts => Ok(weighting::column_totals(counts)))?.into_pyarray(py))
}

#[pyfunction]
pub fn ppmi<'py>(
    py: Python<'py>,
    counts: Counts,
    baseline: PyReadonlyArray1<f64>,
    threads: usize,
) -> PyResult<SparseOut<'py, f32>> {
    let baseline = baseline.as_slice()?;
    Ok(to_arrays(py, with_view!(py, counts => weighting::ppmi(counts, baseline, threads))?))
}
