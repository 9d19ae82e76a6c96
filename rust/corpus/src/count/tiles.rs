//! The sparse triangle, cut into bands of rows that threads add to under separate locks.
//!
//! A tile gathers pairs, then sorts them and merges them into its cells. Unlike a hash table or a
//! dense matrix, that touches memory in order, and needs room only for the cells that occur.

use std::sync::Mutex;

use rayon::prelude::*;
use semframe_runtime::{Progress, Result, require};

/// Fewer pairs than this are not worth a sort.
const LEAST_PENDING: usize = 1 << 16;
const DIGIT_BITS: u32 = 11;

/// A key is a row and a column in one number. Its high bits name a tile and the rest a place in
/// it. A cell is a place and a count in one number, so cells sort by place.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub rows: u32,
    pub columns: u32,
    column_bits: u32,
    place_bits: u32,
}

impl Layout {
    fn new(rows: usize, columns: usize) -> Self {
        let bits = |size: usize| size.next_power_of_two().trailing_zeros();
        // About 4,096 tiles, each of whole rows, and at least 33 bits left for a count.
        let wanted = (bits(rows) + bits(columns)).saturating_sub(12);
        let place_bits = wanted.clamp(2 * DIGIT_BITS, 28).max(bits(columns));
        Self { rows: rows as u32, columns: columns as u32, column_bits: bits(columns), place_bits }
    }

    pub fn rows_per_tile(self) -> usize {
        1 << (self.place_bits - self.column_bits)
    }

    pub fn tile_count(self) -> usize {
        (self.rows as usize).div_ceil(self.rows_per_tile())
    }

    #[inline(always)]
    pub fn key(self, row: u32, column: u32) -> u64 {
        u64::from(row) << self.column_bits | u64::from(column)
    }

    #[inline(always)]
    pub fn locate(self, key: u64) -> (usize, u32) {
        ((key >> self.place_bits) as usize, (key & ((1 << self.place_bits) - 1)) as u32)
    }

    fn count_bits(self) -> u32 {
        64 - self.place_bits
    }

    fn cell(self, place: u32, count: u64) -> u64 {
        u64::from(place) << self.count_bits() | count
    }

    pub fn count(self, cell: u64) -> u64 {
        cell & ((1 << self.count_bits()) - 1)
    }

    fn check_count(self, count: u64) -> Result<()> {
        require(
            count == self.count(count),
            "a pair of words occurs too often to count exactly; count the corpus in parts",
        )
    }

    pub fn column(self, cell: u64) -> usize {
        (cell >> self.count_bits()) as usize & ((1 << self.column_bits) - 1)
    }

    fn row_in_tile(self, cell: u64) -> usize {
        (cell >> self.count_bits() >> self.column_bits) as usize
    }
}

pub(super) struct Tiles {
    pub layout: Layout,
    tiles: Vec<Tile>,
}

#[derive(Default)]
struct Tile {
    /// Places that were met and are not yet counted, and how many of them to wait for.
    pending: Mutex<(Vec<u32>, usize)>,
    cells: Mutex<Vec<u64>>,
}

impl Tiles {
    pub fn new(rows: usize, columns: usize) -> Self {
        let layout = Layout::new(rows, columns);
        Self { layout, tiles: (0..layout.tile_count()).map(|_| Tile::default()).collect() }
    }

    /// Counts each of `places` once, and empties it.
    pub fn add_pairs(&self, tile: usize, places: &mut Vec<u32>) -> Result<()> {
        let tile = &self.tiles[tile];
        let mut pending = tile.pending.lock().unwrap();
        pending.0.append(places);
        if pending.0.len() >= pending.1.max(LEAST_PENDING) {
            let full = std::mem::take(&mut pending.0);
            drop(pending);
            let cells = self.merge(tile, tally(self.layout, full))?;
            // Waiting in proportion to the tile's size keeps the cost of merging linear.
            tile.pending.lock().unwrap().1 = 3 * cells;
        }
        Ok(())
    }

    /// Adds to each of the first `rows` the counts that `fill` puts, by column, in an empty list.
    pub fn add_rows(
        &self,
        rows: u32,
        progress: &Progress,
        fill: impl Fn(u32, &mut Vec<u64>) + Sync,
    ) -> Result<()> {
        let (layout, height) = (self.layout, self.layout.rows_per_tile() as u32);
        let tiles = self.tiles[..rows.div_ceil(height) as usize].par_iter().enumerate();
        tiles.with_max_len(1).try_for_each_init(
            <(Vec<_>, Vec<_>)>::default,
            |(counts, cells), (index, tile)| {
                let (first, mut length) = (index as u32 * height, 0);
                for row in first..rows.min(first + height) {
                    counts.clear();
                    fill(row, counts);
                    layout.check_count(counts.iter().fold(0, |bits, count| bits | count))?;
                    cells.resize(cells.len().max(length + counts.len()), 0);
                    let (start, cells) = (layout.locate(layout.key(row, 0)).1, &mut cells[..]);
                    for (place, &count) in (start..).zip(counts.iter()) {
                        cells[length] = layout.cell(place, count);
                        length += usize::from(count > 0);
                    }
                }
                self.merge(tile, cells[..length].to_vec())?;
                progress.check()
            },
        )
    }

    /// Returns how many cells the tile then has.
    fn merge(&self, tile: &Tile, added: Vec<u64>) -> Result<usize> {
        let mut cells = tile.cells.lock().unwrap();
        if cells.is_empty() {
            *cells = added;
        } else if !added.is_empty() {
            *cells = merge_cells(self.layout, &cells, &added)?;
        }
        Ok(cells.len())
    }

    pub fn finish(self, progress: &Progress) -> Result<Triangle> {
        let layout = self.layout;
        let bands = self.tiles.par_iter().with_max_len(1).map(|tile| {
            progress.check()?;
            let pending = std::mem::take(&mut tile.pending.lock().unwrap().0);
            self.merge(tile, tally(layout, pending))?;
            let cells = std::mem::take(&mut *tile.cells.lock().unwrap());
            let rows = layout.rows_per_tile().min(layout.rows as usize);
            let start = |row| cells.partition_point(|&cell| layout.row_in_tile(cell) < row);
            Ok(Band { starts: (0..=rows).map(start).collect(), cells })
        });
        Ok(Triangle { layout, bands: bands.collect::<Result<_>>()? })
    }
}

/// The finished counts.
pub(super) struct Triangle {
    pub layout: Layout,
    bands: Vec<Band>,
}

struct Band {
    cells: Vec<u64>,
    starts: Vec<usize>,
}

impl Triangle {
    pub fn row(&self, row: usize) -> &[u64] {
        let (tile, place) = self.layout.locate(self.layout.key(row as u32, 0));
        let (band, row) = (&self.bands[tile], place as usize >> self.layout.column_bits);
        &band.cells[band.starts[row]..band.starts[row + 1]]
    }
}

/// Turns places into sorted cells.
fn tally(layout: Layout, mut places: Vec<u32>) -> Vec<u64> {
    radix_sort(&mut places, layout.place_bits);
    let Some(&first) = places.first() else { return Vec::new() };
    let changes = places.iter().zip(&places[1..]).filter(|(a, b)| a != b).count();
    let mut cells = vec![0; changes + 1];
    // Runs are short and of no predictable length, so this avoids a branch at their ends.
    let (mut index, mut previous, mut run) = (0, first, 0);
    for place in places {
        let is_same = place == previous;
        index += usize::from(!is_same);
        run = run * u64::from(is_same) + 1;
        cells[index] = layout.cell(place, run);
        previous = place;
    }
    cells
}

fn radix_sort(places: &mut Vec<u32>, bits: u32) {
    if places.len() < 512 {
        return places.sort_unstable();
    }
    let mut sorted = vec![0; places.len()];
    for shift in (0..bits).step_by(DIGIT_BITS as usize) {
        let digit = |place: u32| (place >> shift) as usize % (1 << DIGIT_BITS);
        let mut starts = [0_usize; 1 << DIGIT_BITS];
        places.iter().for_each(|&place| starts[digit(place)] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for &place in places.iter() {
            let start = &mut starts[digit(place)];
            sorted[*start] = place;
            *start += 1;
        }
        std::mem::swap(places, &mut sorted);
    }
}

fn merge_cells(layout: Layout, left: &[u64], right: &[u64]) -> Result<Vec<u64>> {
    let mut merged = Vec::with_capacity(left.len() + right.len());
    let (mut i, mut j, mut count_bits_seen) = (0, 0, 0);
    while let (Some(&a), Some(&b)) = (left.get(i), right.get(j)) {
        let (count_a, count_b) = (layout.count(a), layout.count(b));
        let (place_a, place_b) = (a - count_a, b - count_b);
        let (takes_a, takes_b) = (place_a <= place_b, place_b <= place_a);
        let count = count_a * u64::from(takes_a) + count_b * u64::from(takes_b);
        merged.push(place_a.min(place_b) | count);
        count_bits_seen |= count;
        i += usize::from(takes_a);
        j += usize::from(takes_b);
    }
    layout.check_count(count_bits_seen)?;
    merged.extend(&left[i..]);
    merged.extend(&right[j..]);
    merged.shrink_to_fit();
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_does_not_fit_is_an_error() {
        let tiles = Tiles::new(4, 4);
        let largest = tiles.layout.count(u64::MAX);
        let add = |count| tiles.add_rows(1, &Progress::default(), |_, counts| counts.push(count));
        assert!(add(largest + 1).is_err());
        add(largest).unwrap();
        assert!(add(1).is_err());
    }

    #[test]
    fn wide_places_are_tallied_in_order() {
        let layout = Layout::new(1 << 20, 1 << 20);
        let places: Vec<u32> = (0..3000).map(|index| (index % 1000) * 268_435).rev().collect();
        let expected: Vec<_> = (0..1000).map(|index| layout.cell(index * 268_435, 3)).collect();
        assert_eq!(tally(layout, places), expected);
    }
}
