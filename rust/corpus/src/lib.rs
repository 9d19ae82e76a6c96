//! Passes over a corpus.
//!
//! Text is read once: [`read`] turns files into chunks, [`tokens`] splits them, and [`Corpus`]
//! keeps the result on disk as word numbers. [`count`] then works from those numbers.

pub mod count;
mod encode;
mod interner;
pub mod read;
mod spool;
pub mod tokens;
pub mod weighting;

pub use encode::{Blocks, Corpus, LINE_BREAK, SourceReport};
