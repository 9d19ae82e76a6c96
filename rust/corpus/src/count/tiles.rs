//! The sparse triangle, cut into bands of rows that threads add to under separate locks.
//!
//! A tile gathers pairs, then sorts them and merges them into its cells. Unlike a hash table or a
//! dense matrix, that touches memory in order, and needs room only for the cells that occur. When
//! the tiles have used up their memory, they are emptied into a run on disk.

use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use rayon::prelude::*;
use semframe_runtime::threads::with_pool;
use semframe_runtime::{Error, Progress, Result};

use super::cells::{Layout, merge_cells, tally};
use super::runs::{Runs, encode};
use crate::Resources;

/// Fewer pairs than this are not worth a sort. With more, the many tiles of rare words would go on
/// filling up for hundreds of millions of tokens.
const LEAST_PENDING: usize = 1 << 12;
/// Sorting more would keep Ctrl-C waiting.
const MOST_PENDING: usize = 1 << 24;
/// What a tile costs for each thread, with the least room for staged pairs.
const TILE_BYTES: usize = 256;

pub(super) struct Tiles<'a> {
    pub layout: Layout,
    pub resources: &'a Resources,
    pub progress: &'a Progress,
    /// A huge vocabulary has more tiles than fit. The rarest words then go without.
    tiles: Vec<Tile>,
    held: AtomicIsize,
    /// Bytes for all tiles, and for one, which needs several times its size while it is merged.
    room: usize,
    tile_room: usize,
    runs: Mutex<Runs<'a>>,
}

#[derive(Default)]
struct Tile {
    /// Places that were met and are not yet counted, and how many of them to wait for.
    pending: Mutex<(Vec<u32>, usize)>,
    cells: Mutex<Vec<u64>>,
}

pub(super) enum Counted<'a> {
    InMemory(Triangle),
    Spilled(Runs<'a>),
}

impl<'a> Tiles<'a> {
    pub fn new(layout: Layout, resources: &'a Resources, progress: &'a Progress) -> Self {
        let &Resources { memory, threads, .. } = resources;
        let count = layout.tile_count().min(memory / 16 / threads / TILE_BYTES + 1);
        Self {
            layout,
            resources,
            progress,
            tiles: (0..count).map(|_| Tile::default()).collect(),
            held: AtomicIsize::new(0),
            room: memory / 5 * 2,
            tile_room: memory / 16 / threads.min(8),
            runs: Mutex::new(Runs::new(resources, progress)),
        }
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    /// Counts each of `places` once, and empties it.
    pub fn add_pairs(&self, tile: usize, places: &mut Vec<u32>) -> Result<()> {
        let tile = &self.tiles[tile];
        let mut pending = tile.pending.lock().unwrap();
        let before = pending.0.capacity();
        pending.0.append(places);
        self.resized::<u32>(before, pending.0.capacity());
        let most = (self.tile_room / size_of::<u64>()).min(MOST_PENDING);
        let is_due = pending.0.len() >= pending.1.max(LEAST_PENDING).min(most);
        drop(pending);
        let mut cells = 0;
        if is_due {
            cells = self.settle(tile)?;
            // Waiting in proportion to the tile's size keeps the cost of merging linear.
            tile.pending.lock().unwrap().1 = 2 * cells;
        }
        self.make_room(cells)
    }

    /// Counts each of `keys`, which lie past the last tile, once, and empties it.
    pub fn add_far_pairs(&self, keys: &mut Vec<u64>) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        keys.sort_unstable();
        let cells = keys.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u64));
        let mut numbers = Vec::new();
        encode(cells, &mut numbers);
        keys.clear();
        self.apart(|runs| runs.add(|run| run.extend(&numbers)))
    }

    /// Adds to each of the first `rows` the counts that `fill` puts, by column, in an empty list.
    pub fn add_rows(&self, rows: u32, fill: impl Fn(u32, &mut Vec<u64>) + Sync) -> Result<()> {
        let (layout, height) = (self.layout, self.layout.rows_per_tile() as u32);
        let tiles = self.tiles[..rows.div_ceil(height) as usize].par_iter().enumerate();
        tiles.with_max_len(1).try_for_each_init(
            <(Vec<_>, Vec<_>)>::default,
            |(counts, cells), (index, tile)| {
                let (first, mut length) = (index as u32 * height, 0);
                let end = rows.min(first + height);
                for row in first..end {
                    self.progress.check()?;
                    counts.clear();
                    fill(row, counts);
                    layout.check_count(counts.iter().fold(0, |bits, count| bits | count))?;
                    cells.resize(cells.len().max(length + counts.len()), 0);
                    let (start, cells) = (layout.locate(layout.key(row, 0)).1, &mut cells[..]);
                    for (place, &count) in (start..).zip(counts.iter()) {
                        cells[length] = layout.cell(place, count);
                        length += usize::from(count > 0);
                    }
                    if row + 1 == end || length * size_of::<u64>() > self.tile_room / 2 {
                        let added = cells[..std::mem::take(&mut length)].to_vec();
                        self.make_room(self.merge(tile, added)?)?;
                    }
                }
                Ok(())
            },
        )
    }

    fn resized<T>(&self, before: usize, after: usize) {
        if before != after {
            let change = (after as isize - before as isize) * size_of::<T>() as isize;
            self.held.fetch_add(change, Relaxed);
        }
    }

    fn held(&self) -> usize {
        self.held.load(Relaxed).max(0) as usize
    }

    /// Counts the tile's pending pairs. Returns how many cells it then has.
    fn settle(&self, tile: &Tile) -> Result<usize> {
        let pending = std::mem::take(&mut tile.pending.lock().unwrap().0);
        self.resized::<u32>(pending.capacity(), 0);
        self.merge(tile, tally(self.layout, pending))
    }

    /// Returns how many cells the tile then has.
    fn merge(&self, tile: &Tile, added: Vec<u64>) -> Result<usize> {
        let mut cells = tile.cells.lock().unwrap();
        let before = cells.len();
        if cells.is_empty() {
            *cells = added;
        } else if !added.is_empty() {
            *cells = merge_cells(self.layout, &cells, &added)?;
        }
        self.resized::<u64>(before, cells.len());
        Ok(cells.len())
    }

    fn take(&self, tile: &Tile) -> Result<Vec<u64>> {
        self.progress.check()?;
        self.settle(tile)?;
        tile.pending.lock().unwrap().1 = 0;
        let cells = std::mem::take(&mut *tile.cells.lock().unwrap());
        self.resized::<u64>(cells.len(), 0);
        Ok(cells)
    }

    /// Spills if the tiles are full, or the one that now has this many cells.
    fn make_room(&self, cells: usize) -> Result<()> {
        let is_too_large = cells * size_of::<u64>() > self.tile_room;
        if !is_too_large && self.held() <= self.room {
            return Ok(());
        }
        // Another thread may have spilled while this one waited for its turn.
        let is_due = || self.held() > if is_too_large { self.tile_room } else { self.room };
        self.apart(|runs| if is_due() { self.spill(runs) } else { Ok(()) })
    }

    /// Lends the runs to `work` on threads of its own. The caller's pool is busy, and a thread that
    /// waited for it there could be handed a job that needs the runs too.
    fn apart(&self, work: impl FnOnce(&mut Runs<'a>) -> Result<()> + Send) -> Result<()> {
        let runs = &mut *self.runs.lock().unwrap();
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new()
                .spawn_scoped(scope, || with_pool(self.resources.threads, || work(runs)))
                .map_err(|cause| Error::Input(format!("cannot start a thread: {cause}")))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn spill(&self, runs: &mut Runs) -> Result<()> {
        let encoded = |index: usize| {
            let (cells, mut numbers) = (self.take(&self.tiles[index])?, Vec::new());
            encode(cells.into_iter().map(|cell| self.layout.widen(index, cell)), &mut numbers);
            Ok(numbers)
        };
        runs.add(|run| {
            let group = (self.len() / 64).max(2 * self.resources.threads);
            for first in (0..self.len()).step_by(group) {
                let tiles = (first..self.len().min(first + group)).into_par_iter().with_max_len(1);
                let pieces: Vec<_> = tiles.map(encoded).collect::<Result<_>>()?;
                pieces.iter().try_for_each(|numbers| run.extend(numbers))?;
            }
            Ok(())
        })
    }

    /// The triangle stays in memory if it is all there, and `fits` says so of its cells.
    pub fn finish(self, fits: impl Fn(Layout, &[&[u64]]) -> bool) -> Result<Counted<'a>> {
        let (layout, is_whole) = (self.layout, self.len() == self.layout.tile_count());
        let has_runs = || !self.runs.lock().unwrap().is_empty();
        if is_whole && !has_runs() {
            self.tiles.par_iter().with_max_len(1).try_for_each(|tile| {
                self.progress.check()?;
                self.settle(tile).and_then(|_| self.make_room(0))
            })?;
            let locked: Vec<_> = self.tiles.iter().map(|tile| tile.cells.lock().unwrap()).collect();
            let stays =
                !has_runs() && fits(layout, &Vec::from_iter(locked.iter().map(|own| &own[..])));
            drop(locked);
            if stays {
                let bands =
                    self.tiles.par_iter().map(|tile| Ok(Band::new(layout, self.take(tile)?)));
                return Ok(Counted::InMemory(Triangle {
                    layout,
                    bands: bands.collect::<Result<_>>()?,
                }));
            }
        }
        self.into_runs().map(Counted::Spilled)
    }

    pub fn into_runs(self) -> Result<Runs<'a>> {
        self.spill(&mut self.runs.lock().unwrap())?;
        Ok(self.runs.into_inner().unwrap())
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

impl Band {
    fn new(layout: Layout, cells: Vec<u64>) -> Self {
        let rows = layout.rows_per_tile().min(layout.rows as usize);
        let start = |row| cells.partition_point(|&cell| layout.row_in_tile(cell) < row);
        Self { starts: (0..=rows).map(start).collect(), cells }
    }
}

impl Triangle {
    pub fn row(&self, row: usize) -> &[u64] {
        let (tile, place) = self.layout.locate(self.layout.key(row as u32, 0));
        let (band, row) = (&self.bands[tile], place as usize >> self.layout.column_bits);
        &band.cells[band.starts[row]..band.starts[row + 1]]
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn ample() -> Resources {
        Resources { threads: 1, memory: 1 << 30, folder: std::env::temp_dir() }
    }

    #[test]
    fn a_count_that_does_not_fit_is_an_error() {
        let (resources, progress) = (ample(), Progress::default());
        let tiles = Tiles::new(Layout::new(4, 4), &resources, &progress);
        let largest = tiles.layout.count(u64::MAX);
        let add = |count| tiles.add_rows(1, |_, counts| counts.push(count));
        assert!(add(largest + 1).is_err());
        add(largest).unwrap();
        assert!(add(1).is_err());
    }
}
