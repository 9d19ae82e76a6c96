//! A dense table for the pairs among frequent words, which are most of all pairs.
//!
//! A cell is one byte, so that much of the table stays in the cache. When it wraps round, the
//! carry goes into a map.

use foldhash::HashMap;
use semframe_runtime::Result;
use semframe_runtime::simd::prefetch;

use super::tiles::Tiles;
use crate::Resources;

/// Bytes for all threads' tables together, unless that leaves each with too few.
const ALL_TABLES: usize = 256 << 20;
const ONE_TABLE_AT_LEAST: usize = 8 << 20;
const MOST_COLUMNS: u32 = 6000;
const LOOKAHEAD: usize = 96;
/// Cells after the table, where pairs that belong elsewhere can be sent without a branch.
pub(super) const SPARE_CELLS: u32 = 64;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub rows: u32,
    pub columns: u32,
}

impl Corner {
    /// As much as pays: a table much larger than its share of the corpus is mostly zeros.
    pub fn new(tiles: &Tiles, tokens: u64) -> Self {
        let (layout, &Resources { threads, memory, .. }) = (tiles.layout, tiles.resources);
        let share = (ALL_TABLES / threads).max(ONE_TABLE_AT_LEAST).min(memory / 8 / threads);
        let cells = (share as u64).min(4 * tokens / threads as u64) as u32;
        let columns = layout.columns.min(MOST_COLUMNS).min(cells.isqrt()).max(1);
        let tiled_rows = (tiles.len() * layout.rows_per_tile()).min(layout.rows as usize);
        Self { rows: (tiled_rows as u32).min(cells / columns), columns }
    }

    pub fn cells(self) -> u32 {
        self.rows * self.columns
    }
}

/// One thread's counts. A cell's number is `row * corner.columns + column`.
pub(super) struct HotTable {
    bytes: Vec<u8>,
    carries: HashMap<u32, u64>,
}

impl HotTable {
    pub fn new(corner: Corner) -> Self {
        Self {
            bytes: vec![0; (corner.cells() + SPARE_CELLS) as usize],
            carries: HashMap::default(),
        }
    }

    #[inline(never)]
    pub fn add(&mut self, cells: &[u32]) {
        let bytes = &mut self.bytes[..];
        for (index, &cell) in cells.iter().enumerate() {
            if let Some(&ahead) = cells.get(index + LOOKAHEAD) {
                prefetch(&bytes[ahead as usize]);
            }
            let byte = &mut bytes[cell as usize];
            *byte = byte.wrapping_add(1);
            if *byte == 0 {
                carry(&mut self.carries, cell);
            }
        }
    }
}

#[cold]
fn carry(carries: &mut HashMap<u32, u64>, cell: u32) {
    *carries.entry(cell).or_default() += 1 << u8::BITS;
}

/// Adds the sum of all threads' tables to `tiles`.
pub(super) fn empty_into(tiles: &Tiles, tables: Vec<HotTable>, corner: Corner) -> Result<()> {
    let mut carries: Vec<(u32, u64)> =
        tables.iter().flat_map(|table| table.carries.clone()).collect();
    carries.sort_unstable();
    tiles.add_rows(corner.rows, |row, counts| {
        let first = row * corner.columns;
        let end = first + corner.columns.min(row + 1);
        counts.resize((end - first) as usize, 0);
        for table in &tables {
            for (count, &byte) in counts.iter_mut().zip(&table.bytes[first as usize..]) {
                *count += u64::from(byte);
            }
        }
        let from_here = &carries[carries.partition_point(|carry| carry.0 < first)..];
        for &(cell, carried) in from_here.iter().take_while(|carry| carry.0 < end) {
            counts[(cell - first) as usize] += carried;
        }
    })
}

#[cfg(test)]
mod tests {
    use semframe_runtime::Progress;

    use super::super::cells::Layout;
    use super::super::tiles::Counted;
    use super::super::tiles::tests::ample;
    use super::*;

    #[test]
    fn a_count_carries_on_past_32_bits() {
        let (resources, progress) = (ample(), Progress::default());
        let tiles = Tiles::new(Layout::new(2, 2), &resources, &progress);
        let corner = Corner { rows: 2, columns: 2 };
        let mut table = HotTable::new(corner);
        table.carries.insert(2, (1 << 32) - 256);
        table.add(&[2; 300]);
        empty_into(&tiles, vec![table], corner).unwrap();
        let Ok(Counted::InMemory(triangle)) = tiles.finish(|_, _| true) else { panic!() };
        assert_eq!(triangle.layout.count(triangle.row(1)[0]), (1 << 32) + 44);
    }
}
