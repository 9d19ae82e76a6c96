//! From a triangle on disk to the matrix on disk. Its cells and their mirror images are sorted by
//! row a batch at a time, and those runs are merged.

use rayon::prelude::*;
use semframe_runtime::{Progress, Result, require};

use super::runs::{Cell, DAMAGED, Runs, encode};
use super::sorting::radix_sort;
use super::{Shape, bits_for};
use crate::Resources;
use crate::scratch::{Filler, Scratch, Stored};

const BUFFER_BYTES: usize = 1 << 18;
/// Sorting more cells at once would keep Ctrl-C waiting.
const MOST_SORTED: usize = 1 << 23;

/// As [`semframe_runtime::Csr`].
pub struct StoredCsr {
    pub starts: Stored<i64>,
    pub columns: Stored<i32>,
    pub values: Values,
}

pub enum Values {
    Narrow(Stored<i32>),
    Wide(Stored<i64>),
}

type Put = Box<dyn FnMut(&[Cell]) -> Result<()> + Send>;

pub(super) fn unfold(
    triangle: Runs,
    shape: &Shape,
    resources: &Resources,
    progress: &Progress,
) -> Result<StoredCsr> {
    let (rows, largest, length) = by_row(triangle, shape, resources, progress)?;
    let scratch = Scratch::new(&resources.folder)?;
    let (starts, columns) = (scratch.reserve(shape.height() + 1), scratch.reserve(length));
    let values = if largest <= i32::MAX as u64 {
        Values::Narrow(scratch.reserve(length))
    } else {
        Values::Wide(scratch.reserve(length))
    };

    let mut put_values: Put = match &values {
        Values::Narrow(room) => Box::new(filling(room, |cell| cell.1 as i32)),
        Values::Wide(room) => Box::new(filling(room, |cell| cell.1 as i64)),
    };
    let column_bits = bits_for(shape.contexts);
    let mut put_columns = filling(&columns, |cell| (cell.0 % (1 << column_bits)) as i32);
    let mut start_filler = Filler::new(starts.clone(), BUFFER_BYTES);
    let (mut next_row, mut done) = (0, 0);
    rows.drain(|cells| {
        for row in cells.chunk_by(|a, b| a.0 >> column_bits == b.0 >> column_bits) {
            while next_row <= row[0].0 >> column_bits {
                start_filler.push(&[done])?;
                next_row += 1;
            }
            done += row.len() as i64;
        }
        put_columns(cells)?;
        put_values(cells)
    })?;
    require(done == length as i64, DAMAGED)?;
    (next_row..=shape.height() as u64).try_for_each(|_| start_filler.push(&[done]))?;
    drop(put_values);
    Ok(StoredCsr { starts, columns, values })
}

fn filling<T: bytemuck::Pod, F: Fn(&Cell) -> T>(
    room: &Stored<T>,
    pick: F,
) -> impl FnMut(&[Cell]) -> Result<()> + use<T, F> {
    let mut filler = Filler::new(room.clone(), BUFFER_BYTES);
    move |cells| filler.push_all(cells.iter().map(&pick))
}

/// The matrix's cells, the largest count among them, and how many there are.
fn by_row<'a>(
    triangle: Runs,
    shape: &Shape,
    resources: &'a Resources,
    progress: &'a Progress,
) -> Result<(Runs<'a>, u64, usize)> {
    let (targets, contexts) = (shape.targets as u64, shape.contexts as u64);
    let (triangle_bits, column_bits) = (bits_for(shape.triangle().1), bits_for(shape.contexts));
    let picked_rows = shape.picked.map(|picked| {
        let mut rows = vec![None; shape.targets];
        (0..).zip(picked).for_each(|(row, &code)| rows[code as usize] = Some(row));
        rows
    });
    let row_of = |code: u64| picked_rows.as_ref().map_or(Some(code), |rows| rows[code as usize]);

    let slices = rayon::current_num_threads().min(8);
    // A cell is in the batch, in the sort's copy, and encoded. The batch gets only a quarter, since
    // the allocator still holds much of what the tiles freed.
    let capacity = (resources.memory / 4 / 40).clamp(64, slices * MOST_SORTED);
    let (mut runs, mut batch) = (Runs::new(resources, progress), Vec::with_capacity(capacity + 1));
    let (mut largest, mut length) = (0, 0);
    let mut spares = vec![(Vec::new(), Vec::new()); slices];
    let mut flush = |batch: &mut Vec<Cell>| {
        length += batch.len();
        // A row's cells arrive in order of column, and this sort keeps that order.
        let row_bits = column_bits..column_bits + bits_for(shape.height());
        let size = batch.len().div_ceil(slices).max(1);
        batch.par_chunks_mut(size).zip(&mut spares).for_each(|(cells, (spare, numbers))| {
            let sorted = radix_sort(cells, spare, row_bits.clone(), |cell| cell.0);
            encode(sorted.iter().copied(), numbers);
        });
        batch.clear();
        spares.iter_mut().filter(|spare| !spare.1.is_empty()).try_for_each(|(_, numbers)| {
            runs.add(|run| run.extend(numbers)).map(|()| numbers.clear())
        })
    };
    triangle.drain(|cells| {
        for &(key, count) in cells {
            let (larger, smaller) = (key >> triangle_bits, key % (1 << triangle_bits));
            let fits = larger < targets.max(contexts) && smaller < targets.min(contexts);
            require(fits && smaller <= larger && (1..1 << 62).contains(&count), DAMAGED)?;
            // Two of the same word are each other's context.
            let count = count << u32::from(larger == smaller);
            largest = count.max(largest);
            if let Some(row) = (larger < targets).then(|| row_of(larger)).flatten() {
                batch.push((row << column_bits | smaller, count));
            }
            if let Some(row) = row_of(smaller).filter(|_| smaller < larger && larger < contexts) {
                batch.push((row << column_bits | larger, count));
            }
            if batch.len() >= capacity {
                flush(&mut batch)?;
            }
        }
        Ok(())
    })?;
    flush(&mut batch)?;
    Ok((runs, largest, length))
}
