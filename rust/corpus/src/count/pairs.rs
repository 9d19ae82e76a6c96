//! One thread's walk over the pairs of its blocks, 16 at a time.

use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;
use semframe_runtime::Result;

use super::hot::{Corner, HotTable, SPARE_CELLS};
use super::tiles::Tiles;
use crate::{LINE_BREAK, Resources};

const LANES: usize = 16;
/// Pairs are first sorted out into hot and cold, this many at a time, and then counted.
const BATCH: usize = 2048;
/// A thread hands a tile up to this many pairs at once, so that locks are rare.
const MOST_STAGED: usize = 1024;

pub(super) struct Counter<'a, 'b> {
    tiles: &'a Tiles<'b>,
    corner: Corner,
    hot: HotTable,
    /// For each code of the block, the number of its line.
    lines: Vec<u32>,
    staged: Vec<Vec<u32>>,
    most_staged: usize,
    /// The keys of pairs that have no tile.
    far: Vec<u64>,
    most_far: usize,
}

impl<'a, 'b> Counter<'a, 'b> {
    pub fn new(tiles: &'a Tiles<'b>, corner: Corner) -> Self {
        let &Resources { memory, threads, .. } = tiles.resources;
        let share = memory / 16 / threads;
        Self {
            tiles,
            corner,
            hot: HotTable::new(corner),
            lines: Vec::new(),
            staged: vec![Vec::new(); tiles.len()],
            most_staged: 1
                << (share / size_of::<u32>() / tiles.len()).clamp(16, MOST_STAGED).ilog2(),
            far: Vec::new(),
            most_far: 1 << (share / size_of::<u64>()).clamp(1 << 10, 1 << 22).ilog2(),
        }
    }

    /// Counts the pairs whose later word comes after the first `lead` codes.
    #[simd]
    pub fn count_block<S: Simd>(
        &mut self,
        simd: S,
        codes: &mut Vec<u32>,
        lead: usize,
        window: usize,
    ) -> Result<()> {
        let length = codes.len();
        let tokens = codes[lead..].iter().filter(|&&code| code != LINE_BREAK).count();
        codes.extend([LINE_BREAK; LANES]);
        let mut line = 0;
        self.lines.clear();
        self.lines.extend(codes.iter().map(|&code| {
            line += u32::from(code == LINE_BREAK);
            line
        }));

        for start in (lead..length).step_by(BATCH) {
            let end = length.min(start + BATCH);
            for distance in 1..=window.min(end - 1) {
                if !self.count_batch(simd, codes, start.max(distance)..end, distance)? {
                    break;
                }
                self.tiles.progress.check()?;
            }
        }
        self.tiles.progress.advance(tokens);
        self.tiles.progress.check()
    }

    /// Counts the pairs that end at `later`. Returns whether any lay within a line.
    #[inline(always)]
    fn count_batch<S: Simd>(
        &mut self,
        simd: S,
        codes: &[u32],
        later: std::ops::Range<usize>,
        distance: usize,
    ) -> Result<bool> {
        let (layout, corner) = (self.tiles.layout, self.corner);
        let lane = u32x16::from_fn(simd, |lane| lane as u32);
        let mut hot_cells = [0; BATCH];
        let mut cold_bits = [0_u64; BATCH / 64];
        let mut any_in_line = 0;
        for (step, place) in later.clone().step_by(LANES).enumerate() {
            let (a, b) = (load(simd, codes, place - distance), load(simd, codes, place));
            let in_line =
                load(simd, &self.lines, place - distance).simd_eq(load(simd, &self.lines, place))
                    & lane.simd_lt((later.end - place) as u32);
            let (row, column) = (a.max(b), a.min(b));
            let is_hot = in_line & row.simd_lt(corner.rows) & column.simd_lt(corner.columns);
            let is_counted = in_line & row.simd_lt(layout.rows) & column.simd_lt(layout.columns);
            let spare = lane + (corner.cells() + (step * LANES) as u32 % SPARE_CELLS);
            let cells = is_hot.select(row * corner.columns + column, spare);
            cells.store_slice(&mut hot_cells[step * LANES..][..LANES]);
            cold_bits[step * LANES / 64] |=
                (is_counted & !is_hot).to_bitmask() << (step * LANES % 64);
            any_in_line |= in_line.to_bitmask();
        }

        self.hot.add(&hot_cells[..later.len()]);
        for (first, mut bits) in later.step_by(64).zip(cold_bits) {
            while bits != 0 {
                let place = first + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let (a, b) = (codes[place - distance], codes[place]);
                let key = layout.key(a.max(b), a.min(b));
                let (tile, place) = layout.locate(key);
                let Some(staged) = self.staged.get_mut(tile) else {
                    self.add_far(key)?;
                    continue;
                };
                staged.push(place);
                if staged.len() == self.most_staged {
                    self.tiles.add_pairs(tile, staged)?;
                }
            }
        }
        Ok(any_in_line != 0)
    }

    #[cold]
    fn add_far(&mut self, key: u64) -> Result<()> {
        self.far.push(key);
        if self.far.len() < self.most_far {
            Ok(())
        } else {
            self.tiles.add_far_pairs(&mut self.far)
        }
    }

    pub fn finish(mut self) -> Result<HotTable> {
        self.tiles.add_far_pairs(&mut self.far)?;
        for (tile, staged) in self.staged.iter_mut().enumerate() {
            self.tiles.add_pairs(tile, &mut std::mem::take(staged))?;
        }
        Ok(self.hot)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[u32], start: usize) -> u32x16<S> {
    u32x16::from_slice(simd, &values[start..start + LANES])
}
