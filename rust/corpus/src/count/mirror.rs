//! From the triangle to the matrix. A row is its own cells, then for a context word the cells of
//! its column among the later contexts.

use std::ops::Range;

use rayon::prelude::*;
use semframe_runtime::threads::split_lengths;
use semframe_runtime::{Csr, Progress, Result};

use super::Shape;
use super::cells::Layout;
use super::tiles::Triangle;

/// An upper bound on the memory that [`unfold`] needs for tiles with these cells, them included.
pub(super) fn bytes_needed(layout: Layout, tiles: &[&[u64]], shape: &Shape) -> usize {
    let cells_in = |rows: usize| -> usize {
        tiles.iter().take(rows.div_ceil(layout.rows_per_tile())).map(|tile| tile.len()).sum()
    };
    let matrix = 12 * (cells_in(shape.targets) + cells_in(shape.contexts));
    let triangle = 8 * cells_in(layout.rows as usize) + 40 * layout.rows as usize;
    triangle + if shape.picked.is_some() { 2 * matrix } else { matrix }
}

pub(super) fn unfold(triangle: Triangle, shape: &Shape, progress: &Progress) -> Result<Csr<i64>> {
    let all = all_rows(triangle, shape.targets, shape.contexts, progress)?;
    let Some(picked) = shape.picked else { return Ok(all) };
    let span =
        |&row: &u32| all.starts[row as usize] as usize..all.starts[row as usize + 1] as usize;
    let lengths: Vec<_> = picked.iter().map(|row| span(row).len()).collect();
    let starts = running_totals(&lengths).into_iter().map(|start| start as i64).collect();
    let total = lengths.iter().sum();
    let (mut columns, mut values) = (Vec::with_capacity(total), Vec::with_capacity(total));
    for span in picked.iter().map(span) {
        progress.check()?;
        columns.extend_from_slice(&all.columns[span.clone()]);
        values.extend_from_slice(&all.values[span]);
    }
    Ok(Csr { starts, columns, values })
}

fn all_rows(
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
            mirrored(&triangle, rows, contexts, progress, |row, _, _| lengths[row] += 1)?;
            Ok(lengths)
        })
        .collect::<Result<_>>()?;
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
            progress.check()?;
            let own = triangle.row(row);
            let slots = columns[*next..].iter_mut().zip(&mut values[*next..]);
            for ((column, value), &cell) in slots.zip(own) {
                *column = layout.column(cell) as i32;
                // Two of the same word are each other's context.
                *value = (layout.count(cell) << u32::from(layout.column(cell) == row)) as i64;
            }
            *next += own.len();
        }
        mirrored(&triangle, rows, contexts, progress, |row, column, count| {
            columns[next[row]] = column as i32;
            values[next[row]] = count as i64;
            next[row] += 1;
        })
    })?;
    Ok(Csr { starts: starts.into_iter().map(|start| start as i64).collect(), columns, values })
}

/// Visits the cells of `rows` that lie above the diagonal, in column order, with each row
/// counted from the first of `rows`.
fn mirrored(
    triangle: &Triangle,
    rows: &Range<usize>,
    contexts: usize,
    progress: &Progress,
    mut visit: impl FnMut(usize, usize, u64),
) -> Result<()> {
    let layout = triangle.layout;
    for column in rows.start + 1..contexts {
        progress.check()?;
        let cells = triangle.row(column);
        let first = cells.partition_point(|&cell| layout.column(cell) < rows.start);
        let end = rows.end.min(column);
        for &cell in cells[first..].iter().take_while(|&&cell| layout.column(cell) < end) {
            visit(layout.column(cell) - rows.start, column, layout.count(cell));
        }
    }
    Ok(())
}

fn running_totals<'a>(lengths: impl IntoIterator<Item = &'a usize>) -> Vec<usize> {
    let mut totals = vec![0];
    totals.extend(lengths.into_iter().scan(0, |total, length| {
        *total += length;
        Some(*total)
    }));
    totals
}
