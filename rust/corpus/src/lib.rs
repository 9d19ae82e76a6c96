//! Passes over a corpus.
//!
//! Text is read once: [`read`] turns files into chunks, [`tokens`] splits them, and [`Corpus`]
//! keeps the result on disk as word numbers. [`count`] then works from those numbers. Whatever
//! outgrows [`Resources::memory`] is written out in sorted runs, and merged.

mod corpus;
pub mod count;
mod encode;
mod interner;
pub mod read;
mod scratch;
mod spool;
pub mod tokens;
mod vocabulary;
pub mod weighting;

use std::path::PathBuf;

pub use corpus::{Blocks, Corpus, Joiner, LINE_BREAK, SourceReport};
pub use scratch::Stored;

/// What a pass may use.
#[derive(Clone)]
pub struct Resources {
    pub threads: usize,
    /// Bytes, for all threads together.
    pub memory: usize,
    /// For temporary files.
    pub folder: PathBuf,
}
