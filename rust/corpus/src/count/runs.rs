//! Cells on disk in sorted runs, and merging them.

use rayon::prelude::*;
use semframe_runtime::{Progress, Result, require};

use crate::Resources;
use crate::scratch::{Scratch, Stored};

/// A key, which is a row and a column in one number, and its count.
pub(super) type Cell = (u64, u64);

/// The most runs that are merged at once.
const FAN_IN: usize = 64;
/// A cell is one number: how far its key is from the last, and below that its count. If they do
/// not fit, it is a zero and then its key and count in two numbers each.
const COUNT_BITS: u32 = 8;
const LONG_CELL: usize = 5;

/// Appends `cells`, which are in order. What several calls wrote can be joined in order of key.
pub(super) fn encode(cells: impl Iterator<Item = Cell>, numbers: &mut Vec<u32>) {
    numbers.reserve(cells.size_hint().0 / 16 * 17);
    let mut previous = u64::MAX / 2;
    for (key, count) in cells {
        let step = key.wrapping_sub(std::mem::replace(&mut previous, key));
        if step >> (32 - COUNT_BITS) == 0 && count >> COUNT_BITS == 0 {
            numbers.push((step << COUNT_BITS | count) as u32);
        } else {
            numbers.extend([0, key as u32, (key >> 32) as u32, count as u32, (count >> 32) as u32]);
        }
    }
}

struct Reader {
    rest: Stored<u32>,
    numbers: Vec<u32>,
    key: u64,
    cells: Vec<Cell>,
}

impl Reader {
    /// Leaves `cells` empty only at the end of the run.
    fn fill(&mut self, capacity: usize) -> Result<()> {
        if self.cells.len() + LONG_CELL > capacity {
            return Ok(());
        }
        self.rest.take_into(capacity - self.cells.len(), &mut self.numbers)?;
        let (mut numbers, mut key) = (&self.numbers[..], self.key);
        loop {
            let short = numbers.iter().position(|&number| number == 0).unwrap_or(numbers.len());
            self.cells.extend(numbers[..short].iter().map(|&number| {
                key += u64::from(number >> COUNT_BITS);
                (key, u64::from(number % (1 << COUNT_BITS)))
            }));
            numbers = &numbers[short..];
            let Some((long, rest)) = numbers.split_first_chunk::<LONG_CELL>() else { break };
            let join = |at: usize| u64::from(long[at]) | u64::from(long[at + 1]) << 32;
            require((key..1 << 62).contains(&join(1)), DAMAGED)?;
            (key, numbers) = (join(1), rest);
            self.cells.push((key, join(3)));
        }
        require(numbers.is_empty() || !self.rest.is_empty(), DAMAGED)?;
        (self.numbers, self.key) = (numbers.to_vec(), key);
        Ok(())
    }
}

pub(super) const DAMAGED: &str = "the counts of a part are damaged";

/// Each level is one file. When it has [`FAN_IN`] runs, they become one run of the next level.
pub(super) struct Runs<'a> {
    resources: &'a Resources,
    progress: &'a Progress,
    levels: Vec<(Option<Scratch>, Vec<Stored<u32>>)>,
}

impl<'a> Runs<'a> {
    pub fn new(resources: &'a Resources, progress: &'a Progress) -> Self {
        Self { resources, progress, levels: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.levels.is_empty()
    }

    /// Adds the run that `write` extends with what [`encode`] made.
    pub fn add(&mut self, write: impl FnOnce(&mut Stored<u32>) -> Result<()>) -> Result<()> {
        let mut run = self.start(0)?;
        write(&mut run)?;
        for level in 0.. {
            self.levels[level].1.push(run);
            if self.levels[level].1.len() < FAN_IN {
                break;
            }
            let full = std::mem::take(&mut self.levels[level]).1;
            run = self.start(level + 1)?;
            self.merge_into(full, &mut run)?;
        }
        Ok(())
    }

    fn start(&mut self, level: usize) -> Result<Stored<u32>> {
        self.levels.resize_with(self.levels.len().max(level + 1), Default::default);
        let scratch = match &mut self.levels[level].0 {
            Some(scratch) => scratch,
            closed => closed.insert(Scratch::new(&self.resources.folder)?),
        };
        Ok(scratch.reserve(0))
    }

    fn take_all(&mut self) -> Vec<Stored<u32>> {
        self.levels.drain(..).flat_map(|level| level.1).collect()
    }

    /// The sum of all runs, as one.
    pub fn into_one(mut self) -> Result<Stored<u32>> {
        let runs = self.take_all();
        if let [run] = &runs[..] {
            return Ok(run.clone());
        }
        let mut run = self.start(0)?;
        self.merge_into(runs, &mut run).map(|()| run)
    }

    /// Passes on the sum of all runs, in order and a batch at a time.
    pub fn drain(mut self, emit: impl FnMut(&[Cell]) -> Result<()> + Send) -> Result<()> {
        let runs = self.take_all();
        self.merge(runs, emit)
    }

    fn merge_into(&self, runs: Vec<Stored<u32>>, output: &mut Stored<u32>) -> Result<()> {
        let mut numbers = Vec::new();
        self.merge(runs, |cells| {
            numbers.clear();
            encode(cells.iter().copied(), &mut numbers);
            output.extend(&numbers)
        })
    }

    fn merge(
        &self,
        runs: Vec<Stored<u32>>,
        mut emit: impl FnMut(&[Cell]) -> Result<()> + Send,
    ) -> Result<()> {
        // A cell is in a reader, in the batch being sorted and its copy, and in the last batch.
        let cells = (self.resources.memory / 8 / (4 * size_of::<Cell>())).min(1 << 20);
        let capacity = (cells / runs.len().max(1)).clamp(64, 1 << 16);
        let open = |rest| Reader { rest, numbers: Vec::new(), key: 0, cells: Vec::new() };
        let mut readers: Vec<_> = runs.into_iter().map(open).collect();
        let batches = || vec![Vec::new(); 2 * rayon::current_num_threads()];
        let (mut last, mut next) = (batches(), batches());
        while !readers.is_empty() {
            self.progress.check()?;
            let (emitted, merged) = rayon::join(
                || last.iter().try_for_each(|cells| emit(cells)),
                || merge_step(&mut readers, capacity, &mut next),
            );
            emitted.and(merged)?;
            std::mem::swap(&mut last, &mut next);
        }
        Ok(())
    }
}

/// Sums the cells up to the least key that all readers have reached, into consecutive `batches`.
fn merge_step(readers: &mut Vec<Reader>, capacity: usize, batches: &mut [Vec<Cell>]) -> Result<()> {
    readers.par_iter_mut().try_for_each(|reader| reader.fill(capacity))?;
    readers.retain(|reader| !reader.cells.is_empty());
    let Some(slowest) = readers.iter().map(|own| &own.cells).min_by_key(|own| own[own.len() - 1].0)
    else {
        return Ok(());
    };
    let ends: Vec<_> = (1..=batches.len())
        .map(|part| slowest[(slowest.len() * part).div_ceil(batches.len()) - 1].0 + 1)
        .collect();
    let below = |cells: &[Cell], end: u64| cells.partition_point(|cell| cell.0 < end);
    batches.par_iter_mut().enumerate().for_each(|(index, batch)| {
        let start = index.checked_sub(1).map_or(0, |before| ends[before]);
        batch.clear();
        for Reader { cells, .. } in readers.iter() {
            batch.extend_from_slice(&cells[below(cells, start)..below(cells, ends[index])]);
        }
        // This sort finds the runs, and only merges them.
        batch.sort_by_key(|cell| cell.0);
        sum_equal_keys(batch);
    });
    for Reader { cells, .. } in readers {
        cells.drain(..below(cells, ends[ends.len() - 1]));
    }
    Ok(())
}

/// Whether two keys are equal cannot be predicted, so this avoids a branch.
fn sum_equal_keys(cells: &mut Vec<Cell>) {
    let (mut length, mut sum) = (0, (u64::MAX, 0_u64));
    for index in 0..cells.len() {
        let (key, count) = cells[index];
        let is_same = key == sum.0;
        length += usize::from(!is_same);
        sum = (key, count.saturating_add(sum.1 * u64::from(is_same)));
        cells[length - 1] = sum;
    }
    cells.truncate(length);
}
