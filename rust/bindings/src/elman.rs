use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use semframe_nets::elman::{self, Schedule, Sentences, Shape, Table, Weights};
use semframe_runtime::Progress;

use crate::call::{Report, detached, to_python, watched};
use crate::sparse::{Array, SparseIn};

#[derive(FromPyObject)]
enum TableIn<'py> {
    Dense(PyReadonlyArray2<'py, f32>),
    Sparse(SparseIn<'py, f32>),
}

/// A network and the sentences to run it on, from the attributes of a Python object.
#[derive(FromPyObject)]
pub struct Job<'py> {
    weights: PyReadonlyArray1<'py, f32>,
    hidden: usize,
    outputs: usize,
    recurrent: bool,
    both_ways: bool,
    table: TableIn<'py>,
    words: PyReadonlyArray1<'py, u32>,
    starts: PyReadonlyArray1<'py, usize>,
}

impl Job<'_> {
    fn parts(&self) -> PyResult<(Weights, Table<'_>, Sentences<'_>)> {
        let table = match &self.table {
            TableIn::Dense(array) => {
                Table::Dense { values: array.as_slice()?, width: array.shape()[1] }
            }
            TableIn::Sparse(arrays) => Table::Sparse(arrays.view()?),
        };
        let &Self { hidden, outputs, recurrent, both_ways, .. } = self;
        let shape = Shape { inputs: table.width(), hidden, outputs, recurrent, both_ways };
        let weights = Weights::from_flat(shape, self.weights.as_slice()?).map_err(to_python)?;
        let sentences = Sentences::new(self.words.as_slice()?, self.starts.as_slice()?, &table)
            .map_err(to_python)?;
        Ok((weights, table, sentences))
    }
}

/// `step` is `(rates, momentum)`.
#[pyfunction]
pub fn elman_fit<'py>(
    py: Python<'py>,
    job: Job,
    targets: PyReadonlyArray1<f32>,
    order: PyReadonlyArray1<usize>,
    step: ([f32; 2], f32),
    noise: PyReadonlyArray1<f32>,
    report: Report,
) -> PyResult<Array<'py, f32>> {
    let (mut weights, table, sentences) = job.parts()?;
    let (targets, schedule) = (
        targets.as_slice()?,
        Schedule {
            order: order.as_slice()?,
            rates: step.0,
            momentum: step.1,
            noise: noise.as_slice()?,
        },
    );
    watched(py, report, |progress| {
        elman::fit(&mut weights, &table, sentences, targets, &schedule, progress)
    })?;
    Ok(weights.to_flat().into_pyarray(py))
}

#[pyfunction]
pub fn elman_gradient<'py>(
    py: Python<'py>,
    job: Job,
    targets: PyReadonlyArray1<f32>,
) -> PyResult<Array<'py, f32>> {
    let ((weights, table, sentences), targets) = (job.parts()?, targets.as_slice()?);
    Ok(detached(py, || elman::gradient(&weights, &table, sentences, targets))?
        .to_flat()
        .into_pyarray(py))
}

#[pyfunction]
pub fn elman_predict<'py>(py: Python<'py>, job: Job) -> PyResult<Array<'py, f32>> {
    let (weights, table, sentences) = job.parts()?;
    let predict = |progress: &Progress| elman::predict(&weights, &table, sentences, progress);
    // A few sentences are done before a thread to watch them would have started.
    let is_short = job.words.len() < 1000 && job.words.len() * job.weights.len() < 1 << 28;
    let outputs = if is_short {
        detached(py, || predict(&Progress::default()))
    } else {
        watched(py, None, predict)
    };
    Ok(outputs?.into_pyarray(py))
}
