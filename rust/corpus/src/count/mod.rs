//! Co-occurrence counts in a flat, symmetric window that never crosses a line.
//!
//! Words get codes with the contexts first. A pair then counts the same from either side, so only
//! the cell (larger code, smaller code) is kept: half the work. [`pairs`] finds the pairs,
//! [`hot`] and [`tiles`] add them up, and [`mirror`] unfolds that triangle into the matrix.

mod hot;
mod mirror;
mod pairs;
mod tiles;

use fearless_simd::dispatch;
use semframe_runtime::threads::{Tickets, on_each, with_pool};
use semframe_runtime::{Csr, Progress, Result, require, simd};

use crate::{Corpus, LINE_BREAK};

/// The code of a word that is neither target nor context. It keeps its place in the window.
const UNCOUNTED: u32 = LINE_BREAK - 1;

/// Which words to count.
pub struct Selection<'a> {
    /// Distinct positions in the vocabulary. A negative one is a word that the corpus lacks.
    pub words: &'a [i64],
    /// The first this many of `words` are the rows.
    pub targets: usize,
    /// The first this many of `words` are the columns.
    pub contexts: usize,
}

/// `progress` advances by one for each token.
pub fn count(
    corpus: &Corpus,
    selection: &Selection,
    window: usize,
    threads: usize,
    progress: &Progress,
) -> Result<Csr<i64>> {
    let &Selection { words, targets, contexts } = selection;
    let mut codes = vec![UNCOUNTED; corpus.frequencies.len()];
    require(
        targets.max(contexts) == words.len()
            && words.len() < i32::MAX as usize
            && words.iter().all(|&word| word < codes.len() as i64),
        "the chosen words do not fit the vocabulary",
    )?;
    for (code, &word) in words.iter().enumerate().filter(|(_, word)| **word >= 0) {
        codes[word as usize] = code as u32;
    }

    let blocks = corpus.blocks(&codes);
    let tiles = tiles::Tiles::new(words.len(), targets.min(contexts));
    let corner = hot::Corner::new(tiles.layout, corpus.frequencies.iter().sum(), threads);
    let tickets = Tickets::new(blocks.count());
    with_pool(threads, || {
        let tables = on_each(|_| {
            let (mut counter, mut block) =
                (pairs::Counter::new(&tiles, corner, progress), Vec::new());
            while let Some(index) = tickets.take() {
                let lead = blocks.read(index, window, &mut block)?;
                dispatch!(simd::level(), simd => counter.count_block(simd, &mut block, lead, window))?;
            }
            counter.finish()
        })?;
        hot::empty_into(&tiles, tables, corner, progress)?;
        mirror::unfold(tiles.finish(progress)?, targets, contexts, progress)
    })
}
