use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use semframe_nets::fnn::{self, Network, Schedule, Shape};

use crate::call::{Report, to_python, watched};
use crate::sparse::Array;

/// The attributes of a Python `FNN`.
#[derive(FromPyObject)]
pub struct Fnn<'py> {
    weights: PyReadonlyArray1<'py, f32>,
    inputs: usize,
    hidden: usize,
    classes: usize,
    mix: f32,
}

impl Fnn<'_> {
    fn network(&self) -> PyResult<Network> {
        let &Self { inputs, hidden, classes, mix, .. } = self;
        Network::from_flat(Shape { inputs, hidden, classes, mix }, self.weights.as_slice()?)
            .map_err(to_python)
    }
}

/// The schedule is `(max_epochs, batch_size, rates, l2, stop_when_fitted, seed)`.
#[pyfunction]
pub fn fnn_fit<'py>(
    py: Python<'py>,
    net: Fnn,
    x: PyReadonlyArray2<f32>,
    y: PyReadonlyArray1<u32>,
    schedule: (usize, usize, [f32; 2], f32, bool, u64),
    report: Report,
) -> PyResult<(Array<'py, f32>, usize)> {
    let (max_epochs, batch_size, rates, l2, stop_when_fitted, seed) = schedule;
    let schedule = Schedule { max_epochs, batch_size, rates, l2, stop_when_fitted, seed };
    let (mut network, x, y) = (net.network()?, x.as_slice()?, y.as_slice()?);
    let epochs = watched(py, report, |progress| fnn::fit(&mut network, x, y, &schedule, progress))?;
    Ok((network.to_flat().into_pyarray(py), epochs))
}

#[pyfunction]
pub fn fnn_probabilities<'py>(
    py: Python<'py>,
    net: Fnn,
    x: PyReadonlyArray2<f32>,
) -> PyResult<Array<'py, f32>> {
    let (mut network, x) = (net.network()?, x.as_slice()?);
    Ok(watched(py, None, |progress| fnn::probabilities(&mut network, x, progress))?
        .into_pyarray(py))
}
