//! One thread's share of reading: from text to word numbers on disk.

use fearless_simd::dispatch;
use semframe_runtime::{Result, simd};

use crate::interner::Interner;
use crate::read::{Chunk, Chunks};
use crate::scratch::Scratch;
use crate::spool::Spooled;
use crate::tokens::{PADDING, Tokenizer, scan};
use crate::vocabulary::Segment;
use crate::{LINE_BREAK, SourceReport};

pub(crate) struct Block {
    pub chunk: Chunk,
    pub report: SourceReport,
    pub numbers: Spooled,
}

/// Words and the blocks that use their numbers. A full interner goes to disk, and a new one
/// starts again from zero.
pub(crate) struct Share {
    pub interner: Interner,
    pub blocks: Vec<Block>,
    pub sealed: Vec<(Segment, Vec<Block>)>,
    scratch: Scratch,
    memory: usize,
}

impl Share {
    pub fn new(scratch: Scratch, memory: usize) -> Self {
        Self { interner: Interner::new(), blocks: Vec::new(), sealed: Vec::new(), scratch, memory }
    }

    pub fn read(mut self, chunks: &Chunks, tokenizer: Tokenizer) -> Result<Self> {
        let mut text = Vec::new();
        while let Some(chunk) = chunks.next(&mut text)? {
            let bytes = text.len();
            text.extend([0; PADDING]);
            let invalid_bytes =
                dispatch!(simd::level(), simd => scan(simd, tokenizer, &text, &mut self.interner));
            let numbers = self.interner.numbers();
            let has_words = numbers.iter().any(|&number| number != LINE_BREAK);
            let report = SourceReport { bytes, invalid_bytes, has_words };
            self.blocks.push(Block {
                chunk,
                report,
                numbers: Spooled::new(&self.scratch, numbers)?,
            });
            numbers.clear();
            self.seal_if_full()?;
        }
        Ok(self)
    }

    pub fn seal_if_full(&mut self) -> Result<()> {
        if self.interner.is_full(self.memory) { self.seal() } else { Ok(()) }
    }

    pub fn seal(&mut self) -> Result<()> {
        let full = std::mem::replace(&mut self.interner, Interner::new());
        self.sealed.push((Segment::new(full, &self.scratch)?, std::mem::take(&mut self.blocks)));
        Ok(())
    }
}
