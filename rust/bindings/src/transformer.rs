use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use semframe_transformer::spans::{Scoring, Span};
use semframe_transformer::{self as core, Layer, Norm};

use crate::call::{detached, to_python, watched};
use crate::sparse::Array;

/// The arrays of a module, by the rest of their names.
struct Named<'a, 'py>(&'a Bound<'py, PyAny>);

impl Named<'_, '_> {
    fn floats(&self, name: &str, part: &str) -> PyResult<Vec<f32>> {
        let array: PyReadonlyArray1<f32> = self.0.get_item(format!("{name}.{part}"))?.extract()?;
        Ok(array.as_slice()?.to_vec())
    }

    fn linear(&self, name: &str) -> PyResult<core::Linear> {
        let weights: PyReadonlyArray2<i8> = self.0.get_item(format!("{name}.weight"))?.extract()?;
        let [scales, bias, gains, shifts] =
            ["scales", "bias", "gains", "shifts"].map(|part| self.floats(name, part));
        core::Linear::new(weights.as_slice()?, [scales?, bias?, gains?, shifts?]).map_err(to_python)
    }

    fn norm(&self, name: &str, epsilon: f32) -> PyResult<Norm> {
        Ok(Norm { gains: self.floats(name, "weight")?, bias: self.floats(name, "bias")?, epsilon })
    }
}

#[pyclass(frozen, module = "semframe._native")]
pub struct Linear(core::Linear);

#[pymethods]
impl Linear {
    #[new]
    fn new(weights: &Bound<PyAny>, name: &str) -> PyResult<Self> {
        Named(weights).linear(name).map(Self)
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<f32>,
    ) -> PyResult<Array<'py, f32>> {
        let rows = rows.as_slice()?;
        Ok(detached(py, || self.0.apply(rows))?.into_pyarray(py))
    }
}

#[pyclass(frozen, module = "semframe._native")]
pub struct Stack(core::Stack);

#[pymethods]
impl Stack {
    #[new]
    fn new(
        weights: &Bound<PyAny>,
        name: &str,
        layers: usize,
        heads: usize,
        epsilon: f32,
    ) -> PyResult<Self> {
        let named = Named(weights);
        let layer = |number: usize| {
            let part = |part: &str| format!("{name}.layers.{number}.{part}");
            Ok(Layer {
                attend: named.linear(&part("attend"))?,
                mix: named.linear(&part("mix"))?,
                mix_norm: named.norm(&part("mix_norm"), epsilon)?,
                widen: named.linear(&part("widen"))?,
                narrow: named.linear(&part("narrow"))?,
                narrow_norm: named.norm(&part("narrow_norm"), epsilon)?,
            })
        };
        let layers = (0..layers).map(layer).collect::<PyResult<_>>()?;
        let norm = named.norm(&format!("{name}.norm"), epsilon)?;
        core::Stack::new(norm, layers, heads).map(Self).map_err(to_python)
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<f32>,
        starts: Vec<usize>,
        last: usize,
    ) -> PyResult<Array<'py, f32>> {
        let rows = rows.as_slice()?;
        Ok(watched(py, None, |progress| self.0.run(rows, &starts, last, progress))?
            .into_pyarray(py))
    }
}

/// The scoring is `(query, pair, inside, opening)`.
#[pyfunction]
pub fn likely_spans(
    py: Python,
    words: PyReadonlyArray2<f32>,
    starts: Vec<usize>,
    queries: PyReadonlyArray2<f32>,
    roles: Vec<[usize; 2]>,
    scoring: (usize, usize, f32, f32),
    least: f64,
) -> PyResult<Vec<Span>> {
    let (query, pair, inside, opening) = scoring;
    let scoring = Scoring { query, pair, inside, opening };
    let roles: Vec<_> = roles.into_iter().map(|[first, end]| first..end).collect();
    let (words, queries) = (words.as_slice()?, queries.as_slice()?);
    watched(py, None, |progress| {
        scoring.likely((words, &starts), (queries, &roles), least, progress)
    })
}
