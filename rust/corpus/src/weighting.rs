//! Positive pointwise mutual information.

use rayon::prelude::*;
use semframe_runtime::threads::{split_lengths, with_pool};
use semframe_runtime::{Csr, CsrView, Result, require};

/// Rows that one task weighs.
const BAND: usize = 256;

/// A stored count: exact from counting, or a real number that a user has already reweighted.
pub trait Count: Copy + Sync {
    fn real(self) -> f64;
}

impl Count for i64 {
    fn real(self) -> f64 {
        self as f64
    }
}

impl Count for f64 {
    fn real(self) -> f64 {
        self
    }
}

pub fn column_totals<T: Count>(counts: CsrView<T>) -> Vec<f64> {
    let mut totals = vec![0.0; counts.width()];
    let (columns, values) = counts.rows(0..counts.height());
    for (&column, value) in columns.iter().zip(values) {
        totals[column as usize] += value.real();
    }
    totals
}

/// `max(0, ln(P(context | row) / baseline[context]))`, with only the positive cells stored.
pub fn ppmi<T: Count>(counts: CsrView<T>, baseline: &[f64], threads: usize) -> Result<Csr<f32>> {
    require(baseline.len() == counts.width(), "each column needs one baseline probability")?;
    let ratios = |row: usize| {
        let (columns, values) = counts.row(row);
        let total: f64 = values.iter().map(|value| value.real()).sum();
        let cells = columns.iter().zip(values);
        cells.map(move |(&column, value)| {
            (column, value.real() / (total * baseline[column as usize]))
        })
    };
    with_pool(threads, || {
        let rows = (0..counts.height()).into_par_iter().with_max_len(BAND);
        let lengths: Vec<_> =
            rows.map(|row| ratios(row).filter(|cell| cell.1 > 1.0).count()).collect();
        let mut starts = vec![0];
        for (row, &length) in lengths.iter().enumerate() {
            starts.push(starts[row] + length as i64);
        }
        let total = starts[lengths.len()] as usize;
        let (mut columns, mut values) = (vec![0; total], vec![0.0; total]);
        let parts =
            (split_lengths(&mut columns, lengths.clone()), split_lengths(&mut values, lengths));
        parts.into_par_iter().with_max_len(BAND).enumerate().for_each(
            |(row, (columns, values))| {
                let positive = ratios(row).filter(|cell| cell.1 > 1.0);
                for ((column, value), cell) in columns.iter_mut().zip(values).zip(positive) {
                    (*column, *value) = (cell.0, cell.1.ln() as f32);
                }
            },
        );
        Ok(Csr { starts, columns, values })
    })
}
