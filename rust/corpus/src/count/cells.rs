//! How the triangle's cells are laid out in memory, and adding them up.

use semframe_runtime::{Result, require};

use super::bits_for;
use super::sorting::{DIGIT_BITS, radix_sort};

/// A key is a row and a column in one number. Its high bits name a tile and the rest a place in
/// it. A cell is a place and a count in one number, so cells sort by place.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub rows: u32,
    pub columns: u32,
    pub column_bits: u32,
    pub place_bits: u32,
}

impl Layout {
    pub fn new(rows: usize, columns: usize) -> Self {
        // About 4,096 tiles, each of whole rows, and at least 33 bits left for a count.
        let wanted = (bits_for(rows) + bits_for(columns)).saturating_sub(12);
        let place_bits = wanted.clamp(2 * DIGIT_BITS, 28).max(bits_for(columns));
        Self {
            rows: rows as u32,
            columns: columns as u32,
            column_bits: bits_for(columns),
            place_bits,
        }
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

    pub fn count_bits(self) -> u32 {
        64 - self.place_bits
    }

    pub fn cell(self, place: u32, count: u64) -> u64 {
        u64::from(place) << self.count_bits() | count
    }

    pub fn count(self, cell: u64) -> u64 {
        cell & ((1 << self.count_bits()) - 1)
    }

    pub fn check_count(self, count: u64) -> Result<()> {
        require(
            count == self.count(count),
            "a pair of words occurs too often to count exactly; count the corpus in parts",
        )
    }

    /// A cell of that tile as a key and a count.
    pub fn widen(self, tile: usize, cell: u64) -> (u64, u64) {
        ((tile as u64) << self.place_bits | cell >> self.count_bits(), self.count(cell))
    }

    pub fn column(self, cell: u64) -> usize {
        (cell >> self.count_bits()) as usize & ((1 << self.column_bits) - 1)
    }

    pub fn row_in_tile(self, cell: u64) -> usize {
        (cell >> self.count_bits() >> self.column_bits) as usize
    }
}

/// Turns places into sorted cells.
pub(super) fn tally(layout: Layout, mut places: Vec<u32>) -> Vec<u64> {
    let mut spare = Vec::new();
    let places = radix_sort(&mut places, &mut spare, 0..layout.place_bits, u64::from);
    let Some(&first) = places.first() else { return Vec::new() };
    let changes = places.iter().zip(&places[1..]).filter(|(a, b)| a != b).count();
    let mut cells = vec![0; changes + 1];
    // Runs are short and of no predictable length, so this avoids a branch at their ends.
    let (mut index, mut previous, mut run) = (0, first, 0);
    for &place in places {
        let is_same = place == previous;
        index += usize::from(!is_same);
        run = run * u64::from(is_same) + 1;
        cells[index] = layout.cell(place, run);
        previous = place;
    }
    cells
}

pub(super) fn merge_cells(layout: Layout, left: &[u64], right: &[u64]) -> Result<Vec<u64>> {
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
    fn wide_places_are_tallied_in_order() {
        let layout = Layout::new(1 << 20, 1 << 20);
        let places: Vec<u32> = (0..3000).map(|index| (index % 1000) * 268_435).rev().collect();
        let expected: Vec<_> = (0..1000).map(|index| layout.cell(index * 268_435, 3)).collect();
        assert_eq!(tally(layout, places), expected);
    }
}
