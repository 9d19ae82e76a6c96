//! From the triangle to the matrix. A row is its own cells, then for a context word the cells of
//! its column among the later contexts.

use std::ops::Range;

use rayon::prelude::*;
use semframe_runtime::threads::split_lengths;
use semframe_runtime::{Csr, Progress, Result};

use super::tiles::Triangle;

pub(super) fn unfold(
    triangle: Triangle,
    targets: usize,
    contexts: usize,
    progress: &Progress,
) -> Result<Csr<i64>> {
    let layout = triangle.layout;
    let height = (contexts / 64).max(128);
    let bands: Vec<_> =
        (0..targets).step_by(height).map(|row| row..targets.min(row + height)).collect();

    let lengths: Vec<Vec<usize>> = bands
        .par_iter()
        .with_max_len(1)
        .map(|rows| {
            let mut lengths: Vec<_> = rows.clone().map(|row| triangle.row(row).len()).collect();
            mirrored(&triangle, rows, contexts, |row, _, _| lengths[row] += 1);
            lengths
        })
        .collect();
    let starts = running_totals(lengths.iter().flatten());
    let total = starts[targets];

    let (mut columns, mut values) = (vec![0; total], vec![0; total]);
    let sizes = || bands.iter().map(|rows| starts[rows.end] - starts[rows.start]);
    let parts = (
        &bands,
        &lengths,
        split_lengths(&mut columns, sizes()),
        split_lengths(&mut values, sizes()),
    );
    parts.into_par_iter().with_max_len(1).try_for_each(|(rows, lengths, columns, values)| {
        let mut next = running_totals(lengths);
        for (row, next) in rows.clone().zip(&mut next) {
            let own = triangle.row(row);
            let slots = columns[*next..].iter_mut().zip(&mut values[*next..]);
            for ((column, value), &cell) in slots.zip(own) {
                *column = layout.column(cell) as i32;
                // Two of the same word are each other's context.
                *value = (layout.count(cell) << u32::from(layout.column(cell) == row)) as i64;
            }
            *next += own.len();
        }
        mirrored(&triangle, rows, contexts, |row, column, count| {
            columns[next[row]] = column as i32;
            values[next[row]] = count as i64;
            next[row] += 1;
        });
        progress.check()
    })?;
    Ok(Csr { starts: starts.into_iter().map(|start| start as i64).collect(), columns, values })
}

/// Visits the cells of `rows` that lie above the diagonal, in column order, with each row
/// counted from the first of `rows`.
fn mirrored(
    triangle: &Triangle,
    rows: &Range<usize>,
    contexts: usize,
    mut visit: impl FnMut(usize, usize, u64),
) {
    let layout = triangle.layout;
    for column in rows.start + 1..contexts {
        let cells = triangle.row(column);
        let first = cells.partition_point(|&cell| layout.column(cell) < rows.start);
        let end = rows.end.min(column);
        for &cell in cells[first..].iter().take_while(|&&cell| layout.column(cell) < end) {
            visit(layout.column(cell) - rows.start, column, layout.count(cell));
        }
    }
}

fn running_totals<'a>(lengths: impl IntoIterator<Item = &'a usize>) -> Vec<usize> {
    let mut totals = vec![0];
    totals.extend(lengths.into_iter().scan(0, |total, length| {
        *total += length;
        Some(*total)
    }));
    totals
}
