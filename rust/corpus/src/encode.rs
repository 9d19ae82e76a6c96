use std::cmp::Reverse;
use std::path::Path;

use fearless_simd::dispatch;
use rayon::prelude::*;
use semframe_runtime::threads::{on_each, with_pool};
use semframe_runtime::{Error, Progress, Result, require, simd};

use crate::interner::Interner;
use crate::read::{Chunk, Chunks, Encoding, Source};
use crate::spool::{Spool, Stored};
use crate::tokens::{PADDING, Tokenizer, scan};

/// Stands between two lines where a word's number would.
pub const LINE_BREAK: u32 = u32::MAX;

/// What one source held.
#[derive(Clone, Copy, Debug, Default)]
pub struct SourceReport {
    pub bytes: usize,
    pub invalid_bytes: usize,
    pub has_words: bool,
}

/// A corpus that was read once and is now on disk as word numbers, in blocks that any thread can
/// read back. Memory holds only the vocabulary.
pub struct Corpus {
    /// The words, each followed by a line feed: the most frequent first, ties in code point order.
    words: Vec<u8>,
    pub frequencies: Vec<u64>,
    pub reports: Vec<SourceReport>,
    blocks: Vec<Block>,
    spools: Vec<Spool>,
    /// For each thread's spool, from the numbers in it to positions in `words`.
    ranks: Vec<Vec<u32>>,
}

struct Block {
    chunk: Chunk,
    report: SourceReport,
    thread: usize,
    stored: Stored,
}

impl Corpus {
    /// `progress` advances by the bytes of the sources as they are stored.
    pub fn read(
        sources: &[Source],
        encoding: Encoding,
        tokenizer: Tokenizer,
        spool_folder: &Path,
        threads: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let chunks = Chunks::new(sources, encoding, progress);
        with_pool(threads, || {
            let (mut interners, mut spools, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
            for share in on_each(|thread| encode(thread, &chunks, tokenizer, spool_folder))? {
                interners.push(share.0);
                spools.push(share.1);
                blocks.extend(share.2);
            }
            blocks.sort_by_key(|block| block.chunk);
            let reports = report(sources, &blocks, encoding)?;
            let mut corpus = Self {
                words: Vec::new(),
                frequencies: Vec::new(),
                reports,
                blocks,
                spools,
                ranks: Vec::new(),
            };
            corpus.rank_words(&interners)?;
            Ok(corpus)
        })
    }

    /// Joins the threads' vocabularies in an order that does not depend on who read what.
    fn rank_words(&mut self, interners: &[Interner]) -> Result<()> {
        let total: usize = interners.iter().map(Interner::len).sum();
        require(total < i32::MAX as usize, "the corpus has more than two billion distinct words")?;
        let mut entries = Vec::with_capacity(total);
        for (thread, interner) in interners.iter().enumerate() {
            let own = interner.entries();
            entries.extend(own.map(|(word, number, count)| (word, thread as u32, number, count)));
        }
        entries.par_sort_unstable_by_key(|entry| entry.0);
        let mut words: Vec<_> = entries
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (Reverse(same.iter().map(|entry| entry.3).sum::<u64>()), same))
            .collect();
        words.par_sort_by_key(|word| word.0);

        self.ranks = interners.iter().map(|interner| vec![0; interner.len()]).collect();
        for (rank, (Reverse(frequency), same)) in words.into_iter().enumerate() {
            same[0].0.append_to(&mut self.words);
            self.words.push(b'\n');
            self.frequencies.push(frequency);
            for &(_, thread, number, _) in same {
                self.ranks[thread as usize][number as usize] = rank as u32;
            }
        }
        Ok(())
    }

    /// The number of tokens and line breaks.
    pub fn length(&self) -> usize {
        self.blocks.iter().map(|block| block.stored.count).sum()
    }

    /// The first `count` lines of `words`.
    pub fn most_frequent(&self, count: usize) -> &[u8] {
        let last = memchr::memchr_iter(b'\n', &self.words).take(count).last();
        &self.words[..last.map_or(0, |end| end + 1)]
    }

    /// A way to read blocks with each word's position in `words` replaced by `codes[position]`.
    pub fn blocks(&self, codes: &[u32]) -> Blocks<'_> {
        let compose = |ranks: &Vec<u32>| {
            ranks.iter().map(|&rank| codes[rank as usize]).chain([LINE_BREAK]).collect()
        };
        Blocks { corpus: self, codes: self.ranks.iter().map(compose).collect() }
    }
}

pub struct Blocks<'a> {
    corpus: &'a Corpus,
    codes: Vec<Vec<u32>>,
}

impl Blocks<'_> {
    pub fn count(&self) -> usize {
        self.corpus.blocks.len()
    }

    /// Fills `codes` with block `index`. If that starts in the middle of a line, the blocks
    /// that hold the `lead` codes before it come first, and their length is returned.
    pub fn read(&self, index: usize, lead: usize, codes: &mut Vec<u32>) -> Result<usize> {
        let blocks = &self.corpus.blocks;
        let (mut earliest, mut found) = (index, 0);
        while found < lead && blocks[earliest].chunk.continues {
            earliest -= 1;
            found += blocks[earliest].stored.count;
        }
        codes.clear();
        for &Block { thread, stored, .. } in &blocks[earliest..=index] {
            self.corpus.spools[thread].read(stored, &self.codes[thread], codes)?;
        }
        Ok(found)
    }
}

/// One thread's share of the corpus.
fn encode(
    thread: usize,
    chunks: &Chunks,
    tokenizer: Tokenizer,
    spool_folder: &Path,
) -> Result<(Interner, Spool, Vec<Block>)> {
    let (mut interner, mut spool) = (Interner::new(), Spool::new(spool_folder)?);
    let (mut text, mut blocks) = (Vec::new(), Vec::new());
    while let Some(chunk) = chunks.next(&mut text)? {
        let bytes = text.len();
        text.extend([0; PADDING]);
        let invalid_bytes =
            dispatch!(simd::level(), simd => scan(simd, tokenizer, &text, &mut interner));
        let numbers = interner.numbers();
        let has_words = numbers.iter().any(|&number| number != LINE_BREAK);
        let report = SourceReport { bytes, invalid_bytes, has_words };
        blocks.push(Block { chunk, report, thread, stored: spool.append(numbers)? });
        numbers.clear();
    }
    Ok((interner, spool, blocks))
}

/// Refuses a source whose invalid bytes are too many to be strays, unless the user vouched for
/// its encoding: its words would be counted as rubbish.
fn report(sources: &[Source], blocks: &[Block], encoding: Encoding) -> Result<Vec<SourceReport>> {
    let mut reports = vec![SourceReport::default(); sources.len()];
    for block in blocks {
        let sum = &mut reports[block.chunk.source];
        sum.bytes += block.report.bytes;
        sum.invalid_bytes += block.report.invalid_bytes;
        sum.has_words |= block.report.has_words;
    }
    for (source, &SourceReport { bytes, invalid_bytes, .. }) in sources.iter().zip(&reports) {
        let too_many = invalid_bytes > 100.max(bytes / 200) || invalid_bytes > 8.max(bytes / 4);
        if too_many && encoding.is_none() {
            return Err(Error::Input(format!(
                "{source}: {invalid_bytes} of its {bytes} bytes are not UTF-8; \
                 if it is text, name its encoding, as in --encoding latin-1"
            )));
        }
    }
    Ok(reports)
}
