//! One thread's walk over the pairs of its blocks.

use semframe_runtime::{Progress, Result};

use super::tiles::Tiles;
use crate::LINE_BREAK;

/// Pairs among this many of the first words, over half of all pairs, are counted in a dense
/// triangle that mostly stays in the cache.
const HOT_WORDS: u32 = 2048;
/// Pairs are collected without a branch, this many at a time, and only then counted.
const BATCH: usize = 1024;
/// A thread hands a tile this many pairs at once, so that locks are rare.
const STAGED: usize = 1024;

pub(super) struct Counter<'a> {
    tiles: &'a Tiles,
    progress: &'a Progress,
    hot_words: u32,
    hot_counts: Vec<u32>,
    /// How many more pairs `hot_counts` can take even if all fall in one cell.
    hot_room: u32,
    hot_batch: Batch<u32>,
    cold_batch: Batch<u64>,
    staged: Vec<Vec<u32>>,
}

struct Batch<T> {
    keys: Box<[T; 2 * BATCH]>,
    length: usize,
}

impl<T: Copy + Default> Batch<T> {
    fn new() -> Self {
        Self { keys: Box::new([T::default(); 2 * BATCH]), length: 0 }
    }

    fn drain(&mut self) -> &[T] {
        &self.keys[..std::mem::take(&mut self.length)]
    }
}

/// Where `row` starts in a triangle. It wraps for rows that are not hot, whose value is unused.
fn triangle(row: u32) -> u32 {
    row.wrapping_mul(row.wrapping_add(1)) / 2
}

impl<'a> Counter<'a> {
    pub fn new(tiles: &'a Tiles, progress: &'a Progress) -> Self {
        let hot_words = HOT_WORDS.min(tiles.layout.rows);
        Self {
            tiles,
            progress,
            hot_words,
            hot_counts: vec![0; triangle(hot_words) as usize],
            hot_room: u32::MAX,
            hot_batch: Batch::new(),
            cold_batch: Batch::new(),
            staged: vec![Vec::new(); tiles.layout.tile_count()],
        }
    }

    /// Counts the pairs whose later word comes after the first `lead` codes.
    pub fn count_block(&mut self, codes: &[u32], mut lead: usize, window: usize) -> Result<()> {
        let mut tokens = 0;
        for line in codes.split(|&code| code == LINE_BREAK) {
            for distance in 1..line.len().min(window.saturating_add(1)) {
                let first = lead.clamp(distance, line.len());
                let earlier = line[first - distance..].chunks(BATCH);
                for (earlier, later) in earlier.zip(line[first..].chunks(BATCH)) {
                    self.collect(earlier, later);
                    if self.hot_batch.length.max(self.cold_batch.length) >= BATCH {
                        self.count_batches()?;
                    }
                }
            }
            tokens += line.len().saturating_sub(lead);
            lead = lead.saturating_sub(line.len() + 1);
        }
        self.progress.advance(tokens);
        self.progress.check()
    }

    #[inline(always)]
    fn collect(&mut self, earlier: &[u32], later: &[u32]) {
        let (layout, hot_words) = (self.tiles.layout, self.hot_words);
        let (mut hot, mut cold) = (self.hot_batch.length, self.cold_batch.length);
        let (hot_keys, cold_keys) = (&mut *self.hot_batch.keys, &mut *self.cold_batch.keys);
        for (&a, &b) in earlier.iter().zip(later) {
            let (row, column) = (a.max(b), a.min(b));
            hot_keys[hot % (2 * BATCH)] = triangle(row).wrapping_add(column);
            cold_keys[cold % (2 * BATCH)] = layout.key(row, column);
            hot += usize::from(row < hot_words);
            cold +=
                usize::from((row >= hot_words) & (row < layout.rows) & (column < layout.columns));
        }
        (self.hot_batch.length, self.cold_batch.length) = (hot, cold);
    }

    #[inline(never)]
    fn count_batches(&mut self) -> Result<()> {
        if (self.hot_room as usize) < self.hot_batch.length {
            self.empty_triangle()?;
        }
        self.hot_room -= self.hot_batch.length as u32;
        for &cell in self.hot_batch.drain() {
            self.hot_counts[cell as usize] += 1;
        }
        let layout = self.tiles.layout;
        for &key in self.cold_batch.drain() {
            let (tile, place) = layout.locate(key);
            let staged = &mut self.staged[tile];
            staged.push(place);
            if staged.len() == STAGED {
                self.tiles.add_pairs(tile, staged)?;
            }
        }
        self.progress.check()
    }

    fn empty_triangle(&mut self) -> Result<()> {
        let (layout, counts) = (self.tiles.layout, &self.hot_counts);
        let cells = (0..self.hot_words).flat_map(|row| {
            let counts = counts[triangle(row) as usize..].iter();
            let columns = 0..layout.columns.min(row + 1);
            columns
                .zip(counts)
                .map(move |(column, &count)| (layout.key(row, column), u64::from(count)))
        });
        self.tiles.add_cells(cells.filter(|&(_, count)| count > 0))?;
        self.hot_counts.fill(0);
        self.hot_room = u32::MAX;
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.count_batches()?;
        self.empty_triangle()?;
        let mut staged = self.staged.iter_mut().enumerate();
        staged.try_for_each(|(tile, staged)| self.tiles.add_pairs(tile, staged))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_carries_on_past_32_bits() {
        let (tiles, progress) = (Tiles::new(2, 2), Progress::default());
        let mut counter = Counter::new(&tiles, &progress);
        counter.hot_counts[1] = u32::MAX - 1;
        counter.hot_room = 1;
        counter.count_block(&[0, 1, 0, 1], 0, 1).unwrap();
        counter.finish().unwrap();
        let triangle = tiles.finish(&progress).unwrap();
        let cell = triangle.row(1)[0];
        assert_eq!(triangle.layout.count(cell), u64::from(u32::MAX) + 2);
    }
}
