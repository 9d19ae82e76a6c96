use foldhash::HashMap;
use rayon::prelude::*;
use semframe_runtime::threads::{on_each, with_pool};
use semframe_runtime::{Progress, Result, require};

use crate::Resources;
use crate::encode::{Block, Share};
use crate::read::{Chunks, Encoding, Part};
use crate::scratch::{Lines, Scratch, Stored};
use crate::spool::Spooled;
use crate::tokens::Tokenizer;
use crate::vocabulary::{self, BUFFER_BYTES, Vocabulary};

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
/// read back.
pub struct Corpus {
    /// The words, each followed by a line feed: the most frequent first, ties in code point order.
    words: Stored<u8>,
    pub frequencies: Stored<u64>,
    pub tokens: u64,
    pub reports: Vec<SourceReport>,
    is_lead: Vec<bool>,
    /// Each with the table in `ranks` that explains its numbers.
    blocks: Vec<(Block, usize)>,
    /// From numbers to positions in `words`. If these tables would not fit in memory there are
    /// none, and the blocks hold positions.
    ranks: Vec<Vec<u32>>,
}

impl Corpus {
    /// `progress` advances by the bytes of whole sources as they are stored.
    pub fn read(
        parts: &[Part],
        encoding: Encoding,
        tokenizer: Tokenizer,
        resources: &Resources,
        progress: &Progress,
    ) -> Result<Self> {
        let chunks = Chunks::new(parts, encoding, progress);
        with_pool(resources.threads, || {
            let memory = resources.memory / rayon::current_num_threads();
            let scratch = Scratch::new(&resources.folder)?;
            let shares = on_each(|_| Share::new(scratch.clone(), memory).read(&chunks, tokenizer))?;
            Self::from_shares(shares, parts, resources, progress)
        })
    }

    fn from_shares(
        mut shares: Vec<Share>,
        parts: &[Part],
        resources: &Resources,
        progress: &Progress,
    ) -> Result<Self> {
        let (vocabulary, ranks, blocks) = if shares.iter().all(|share| share.sealed.is_empty()) {
            let (interners, blocks): (Vec<_>, Vec<_>) =
                shares.into_iter().map(|share| (share.interner, share.blocks)).unzip();
            let (vocabulary, ranks) = vocabulary::rank(&interners, resources, progress)?;
            (vocabulary, ranks, blocks)
        } else {
            shares.par_iter_mut().try_for_each(Share::seal)?;
            let (vocabulary, blocks) = renumber(shares, resources, progress)?;
            (vocabulary, Vec::new(), blocks)
        };
        let mut blocks: Vec<_> = (blocks.into_iter().enumerate())
            .flat_map(|(table, own)| own.into_iter().map(move |block| (block, table)))
            .collect();
        blocks.sort_by_key(|(block, _)| block.chunk);

        let mut reports = vec![SourceReport::default(); parts.len()];
        for (block, _) in &blocks {
            let sum = &mut reports[block.chunk.source];
            sum.bytes += block.report.bytes;
            sum.invalid_bytes += block.report.invalid_bytes;
            sum.has_words |= block.report.has_words;
        }
        let Vocabulary { words, frequencies, tokens } = vocabulary;
        let is_lead = parts.iter().map(|part| part.is_lead).collect();
        Ok(Self { words, frequencies, tokens, reports, is_lead, blocks, ranks })
    }

    /// The number of tokens and line breaks.
    pub fn length(&self) -> usize {
        self.blocks.iter().map(|(block, _)| block.numbers.len()).sum()
    }

    /// The first `count` lines of `words`.
    pub fn most_frequent(&self, count: usize, progress: &Progress) -> Result<Stored<u8>> {
        if count >= self.frequencies.len() {
            return Ok(self.words.clone());
        }
        let (mut lines, mut length) = (Lines::new(self.words.clone(), BUFFER_BYTES), 0);
        for _ in 0..count {
            progress.check()?;
            length += lines.next(0)?.map_or(0, |word| word.len() + 1);
        }
        Ok(self.words.slice(0..length))
    }

    /// The position of each of `lines`, which are distinct, or -1.
    pub fn positions(&self, lines: &[u8], memory: usize, progress: &Progress) -> Result<Vec<i64>> {
        let mut wanted = split_lines(lines).enumerate().peekable();
        let mut positions = Vec::new();
        while wanted.peek().is_some() {
            let batch = wanted.by_ref().take((memory / 256).clamp(1000, 4_000_000));
            let batch: HashMap<_, _> = batch.map(|(index, word)| (word, index)).collect();
            positions.resize(batch.values().max().map_or(0, |last| last + 1), -1);
            let (mut words, mut position) = (Lines::new(self.words.clone(), BUFFER_BYTES), 0);
            while let Some(word) = words.next(0)? {
                progress.check()?;
                if let Some(&index) = batch.get(word) {
                    positions[index] = position;
                }
                position += 1;
            }
        }
        Ok(positions)
    }

    /// A way to read blocks with each word's position in `words` replaced by `codes[position]`.
    pub fn blocks<'a>(&'a self, codes: &'a [u32]) -> Blocks<'a> {
        self.coded(|position| codes[position as usize])
    }

    pub(crate) fn coded<'a>(&'a self, code: impl Fn(u32) -> u32 + Sync + 'a) -> Blocks<'a> {
        let compose =
            |ranks: &Vec<u32>| ranks.iter().map(|&rank| code(rank)).chain([LINE_BREAK]).collect();
        let tables = self.ranks.iter().map(compose).collect();
        let words = self.frequencies.len() as u32;
        let code = move |number| if number < words { code(number) } else { LINE_BREAK };
        Blocks { corpus: self, tables, code: Box::new(code) }
    }
}

/// Merges the shares' segments, and writes their blocks again with ranks for numbers.
fn renumber(
    shares: Vec<Share>,
    resources: &Resources,
    progress: &Progress,
) -> Result<(Vocabulary, Vec<Vec<Block>>)> {
    let sealed: Vec<_> = shares.into_iter().flat_map(|share| share.sealed).collect();
    let segments: Vec<_> = sealed.iter().map(|(segment, _)| segment).collect();
    let vocabulary = vocabulary::merge(&segments, resources, progress)?;
    let scratch = Scratch::new(&resources.folder)?;
    let blocks = sealed.into_par_iter().with_max_len(1).map(|(segment, mut blocks)| {
        let (mut table, mut ranks) = (segment.ranks()?, Vec::new());
        table.push(LINE_BREAK);
        for block in &mut blocks {
            progress.check()?;
            ranks.clear();
            block.numbers.look_up(&table, &mut ranks)?;
            block.numbers = Spooled::new(&scratch, &ranks)?;
        }
        progress.check().map(|()| blocks)
    });
    Ok((vocabulary, blocks.collect::<Result<_>>()?))
}

fn split_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// Adds up the vocabularies of parts that were read elsewhere.
pub struct Joiner(Share);

impl Joiner {
    pub fn new(resources: &Resources) -> Result<Self> {
        Ok(Self(Share::new(Scratch::new(&resources.folder)?, resources.memory)))
    }

    pub fn add(&mut self, lines: &str, frequencies: &[i64], progress: &Progress) -> Result<()> {
        for (word, &frequency) in lines.split_terminator('\n').zip(frequencies) {
            progress.check()?;
            let fits = u64::try_from(frequency).is_ok_and(|count| count > 0 && count < 1 << 48);
            require(fits && !word.is_empty() && !word.contains('\0'), "not a vocabulary")?;
            self.0.interner.add(word.as_bytes(), frequency as u64);
            self.0.seal_if_full()?;
        }
        Ok(())
    }

    /// A corpus with all their words and no text.
    pub fn finish(self, resources: &Resources, progress: &Progress) -> Result<Corpus> {
        with_pool(resources.threads, || Corpus::from_shares(vec![self.0], &[], resources, progress))
    }
}

pub struct Blocks<'a> {
    corpus: &'a Corpus,
    tables: Vec<Vec<u32>>,
    /// For blocks that hold positions.
    code: Box<dyn Fn(u32) -> u32 + Sync + 'a>,
}

impl Blocks<'_> {
    pub fn count(&self) -> usize {
        self.corpus.blocks.len()
    }

    pub(crate) fn is_lead(&self, index: usize) -> bool {
        self.corpus.is_lead[self.corpus.blocks[index].0.chunk.source]
    }

    /// Fills `codes` with block `index`. If that starts in the middle of a line, the blocks
    /// that hold the `lead` codes before it come first, and their length is returned.
    pub fn read(&self, index: usize, lead: usize, codes: &mut Vec<u32>) -> Result<usize> {
        let blocks = &self.corpus.blocks;
        let (mut earliest, mut found) = (index, 0);
        while found < lead && blocks[earliest].0.chunk.continues {
            earliest -= 1;
            found += blocks[earliest].0.numbers.len();
        }
        codes.clear();
        for (block, table) in &blocks[earliest..=index] {
            match self.tables.get(*table) {
                Some(table) => block.numbers.look_up(table, codes)?,
                None => block.numbers.read(&self.code, codes)?,
            }
        }
        Ok(found)
    }
}
