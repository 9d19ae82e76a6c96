//! A large sparse matrix times a thin dense one, for a truncated SVD. Dense matrices are row-major.

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;
use semframe_runtime::threads::with_pool;
use semframe_runtime::{CsrView, Progress, Result, require, simd};

use crate::panels::{Lanes, Matrix, PANEL, Panel};

/// Rows between two looks at whether to stop.
const BAND: usize = 1024;

/// `sparse · dense`, where `dense` has `width` columns.
pub fn product(
    sparse: CsrView<f32>,
    dense: &[f32],
    width: usize,
    threads: usize,
    progress: &Progress,
) -> Result<Vec<f32>> {
    let dense = fitting(sparse, dense, width)?;
    let mut result = vec![0.0; sparse.height() * width];
    with_pool(threads, || {
        result.par_chunks_mut(BAND * width).enumerate().try_for_each(|(band, rows)| {
            dispatch!(simd::level(), simd => for strip in 0..dense.strips() {
                for (row, values) in (band * BAND..).zip(rows.chunks_mut(width)) {
                    let (mut panel, count) = (Panel::default(), dense.strip_width(strip));
                    panel.store(row_times(simd, sparse.row(row), dense.strip(strip)));
                    values[strip * PANEL..][..count].copy_from_slice(&panel.0[..count]);
                }
            });
            progress.check()
        })
    })?;
    Ok(result)
}

/// `sparseᵀ · sparse · dense`, without storing the tall product in between.
pub fn gram_product(
    sparse: CsrView<f32>,
    dense: &[f32],
    width: usize,
    threads: usize,
    progress: &Progress,
) -> Result<Vec<f32>> {
    let dense = fitting(sparse, dense, width)?;
    let mut result = Matrix::zeros(dense.rows, width);
    with_pool(threads, || {
        let strips = result.panels_mut().par_chunks_mut(dense.strip(0).len());
        strips.enumerate().try_for_each(|(strip, sums)| {
            dispatch!(simd::level(), simd => add_gram_strip(simd, sparse, dense.strip(strip), sums, progress))
        })
    })?;
    let mut values = Vec::new();
    result.append_row_major(&mut values);
    Ok(values)
}

#[inline(always)]
fn add_gram_strip<S: Simd>(
    simd: S,
    sparse: CsrView<f32>,
    strip: &[Panel],
    sums: &mut [Panel],
    progress: &Progress,
) -> Result<()> {
    for row in 0..sparse.height() {
        let (columns, values) = sparse.row(row);
        let lanes = row_times(simd, (columns, values), strip);
        for (&column, &value) in columns.iter().zip(values) {
            let sum = &mut sums[column as usize];
            sum.store(sum.load(simd).plus_scaled(value, lanes));
        }
        progress.check()?;
    }
    Ok(())
}

fn fitting(sparse: CsrView<f32>, dense: &[f32], width: usize) -> Result<Matrix> {
    let fits = !dense.is_empty() && sparse.width().checked_mul(width) == Some(dense.len());
    require(fits, "the matrices do not fit each other")?;
    Ok(Matrix::from_row_major(dense, width))
}

#[inline(always)]
fn row_times<S: Simd>(simd: S, (columns, values): (&[i32], &[f32]), strip: &[Panel]) -> Lanes<S> {
    let mut sum = Lanes::zero(simd);
    for (&column, &value) in columns.iter().zip(values) {
        sum = sum.plus_scaled(value, strip[column as usize].load(simd));
    }
    sum
}
