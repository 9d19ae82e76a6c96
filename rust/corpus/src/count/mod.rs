//! Co-occurrence counts in a flat, symmetric window that never crosses a line.
//!
//! Words get codes with the contexts first. A pair then counts the same from either side, so only
//! the cell (larger code, smaller code) is kept: half the work. [`pairs`] finds the pairs,
//! [`hot`] and [`tiles`] add them up, and [`mirror`] unfolds that triangle into the matrix. If
//! memory runs short, the triangle goes to disk as [`runs`], and [`spilled`] unfolds it there.

mod cells;
mod hot;
mod mirror;
mod pairs;
mod runs;
mod sorting;
mod spilled;
mod tiles;

use fearless_simd::dispatch;
use foldhash::{HashMap, HashSet};
use semframe_runtime::threads::{Tickets, on_each, with_pool};
use semframe_runtime::{Csr, Progress, Result, require, simd};

use self::cells::Layout;
use self::runs::Runs;
pub use self::spilled::{StoredCsr, Values};
use self::tiles::{Counted, Tiles};
use crate::{Corpus, LINE_BREAK, Resources, Stored};

/// The code of a word that is neither target nor context. It keeps its place in the window.
const UNCOUNTED: u32 = LINE_BREAK - 1;

/// Which codes make the matrix.
pub struct Shape<'a> {
    /// The first this many are the rows.
    pub targets: usize,
    /// The first this many are the columns.
    pub contexts: usize,
    /// Keep only these of the rows, in this order.
    pub picked: Option<&'a [u32]>,
}

impl Shape<'_> {
    fn triangle(&self) -> (usize, usize) {
        (self.targets.max(self.contexts), self.targets.min(self.contexts))
    }

    fn height(&self) -> usize {
        self.picked.map_or(self.targets, <[u32]>::len)
    }

    fn check(&self) -> Result<()> {
        let ((rows, columns), picked) = (self.triangle(), self.picked.unwrap_or_default());
        require(
            columns > 0
                && rows < i32::MAX as usize
                && picked.iter().all(|&code| (code as usize) < self.targets)
                && HashSet::from_iter(picked).len() == picked.len(),
            "the chosen words do not make a matrix",
        )
    }
}

/// What to count.
pub struct Job<'a> {
    pub shape: Shape<'a>,
    /// For each code, a position in the vocabulary, or a negative number for a word that the corpus
    /// lacks. Without this list, a word's code is its position.
    pub words: Option<&'a [i64]>,
    pub window: usize,
}

pub enum Matrix {
    InMemory(Csr<i64>),
    OnDisk(StoredCsr),
}

/// `progress` advances by one for each token.
pub fn count(
    corpus: &Corpus,
    job: &Job,
    resources: &Resources,
    progress: &Progress,
) -> Result<Matrix> {
    let shape = &job.shape;
    with_pool(resources.threads, || {
        let tiles = fill_tiles(corpus, job, resources, progress)?;
        let fits = |layout, cells: &[&[u64]]| {
            mirror::bytes_needed(layout, cells, shape) <= resources.memory / 3 * 2
        };
        match tiles.finish(fits)? {
            Counted::InMemory(triangle) => {
                mirror::unfold(triangle, shape, progress).map(Matrix::InMemory)
            }
            Counted::Spilled(runs) => {
                spilled::unfold(runs, shape, resources, progress).map(Matrix::OnDisk)
            }
        }
    })
}

/// As [`count`], in a compact form that only a [`Sum`] reads.
pub fn count_part(
    corpus: &Corpus,
    job: &Job,
    resources: &Resources,
    progress: &Progress,
) -> Result<Stored<u32>> {
    with_pool(resources.threads, || {
        fill_tiles(corpus, job, resources, progress)?.into_runs()?.into_one()
    })
}

/// Adds up what [`count_part`] made of several corpora, with the same codes for the same words.
pub struct Sum<'a> {
    runs: Runs<'a>,
    resources: &'a Resources,
    progress: &'a Progress,
}

impl<'a> Sum<'a> {
    pub fn new(resources: &'a Resources, progress: &'a Progress) -> Self {
        Self { runs: Runs::new(resources, progress), resources, progress }
    }

    pub fn add(&mut self, part: &[u32]) -> Result<()> {
        let write = |run: &mut Stored<u32>| {
            part.chunks(1 << 22).try_for_each(|piece| self.progress.check().and(run.extend(piece)))
        };
        with_pool(self.resources.threads, || self.runs.add(write))
    }

    pub fn finish(self, shape: &Shape) -> Result<StoredCsr> {
        shape.check()?;
        let Self { runs, resources, progress } = self;
        with_pool(resources.threads, || spilled::unfold(runs, shape, resources, progress))
    }
}

fn fill_tiles<'a>(
    corpus: &Corpus,
    job: &Job,
    resources: &'a Resources,
    progress: &'a Progress,
) -> Result<Tiles<'a>> {
    job.shape.check()?;
    let (rows, columns) = job.shape.triangle();
    let fits = job.words.map_or(rows <= corpus.frequencies.len(), |words| words.len() == rows);
    require(fits && resources.threads > 0, "the chosen words do not fit the vocabulary")?;
    let listed: Option<HashMap<_, _>> = job.words.map(|words| {
        let present = (0..).zip(words).filter(|(_, position)| **position >= 0);
        present.map(|(code, &position)| (position as u32, code)).collect()
    });
    let blocks = corpus.coded(|position| {
        let unlisted = || Some(position).filter(|&code| (code as usize) < rows);
        let code = listed.as_ref().map_or_else(unlisted, |codes| codes.get(&position).copied());
        code.unwrap_or(UNCOUNTED)
    });

    let tiles = Tiles::new(Layout::new(rows, columns), resources, progress);
    let corner = hot::Corner::new(&tiles, corpus.tokens);
    let (tickets, window) = (Tickets::new(blocks.count()), job.window);
    let tables = on_each(|_| {
        let (mut counter, mut block) = (pairs::Counter::new(&tiles, corner), Vec::new());
        while let Some(index) = tickets.take() {
            if !blocks.is_lead(index) {
                let lead = blocks.read(index, window, &mut block)?;
                dispatch!(simd::level(), simd => counter.count_block(simd, &mut block, lead, window))?;
            }
        }
        counter.finish()
    })?;
    hot::empty_into(&tiles, tables, corner).map(|()| tiles)
}

/// How many bits the numbers below `size` need.
fn bits_for(size: usize) -> u32 {
    size.next_power_of_two().trailing_zeros()
}
