use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::call::{detached, watched};
use crate::sparse::SparseIn;

#[pyfunction]
pub fn bcubed(
    py: Python,
    gold: PyReadonlyArray1<i64>,
    predicted: PyReadonlyArray1<i64>,
) -> PyResult<(f64, f64)> {
    let (gold, predicted) = (gold.as_slice()?, predicted.as_slice()?);
    let scores = detached(py, || semframe_scoring::bcubed(gold, predicted))?;
    Ok((scores.precision, scores.recall))
}

#[pyfunction]
pub fn bcubed_overlapping(
    py: Python,
    gold: SparseIn<bool>,
    predicted: SparseIn<bool>,
) -> PyResult<(f64, f64)> {
    let (gold, predicted) = (gold.view()?, predicted.view()?);
    let scores = watched(py, None, |progress| {
        semframe_scoring::bcubed_overlapping(gold, predicted, progress)
    })?;
    Ok((scores.precision, scores.recall))
}
