//! A transformer for inference, on sentences of any lengths laid end to end.
//!
//! Each row is quantised on its own and summed in a fixed order, so what a sentence gets does not
//! depend on the others in its batch.

mod attention;
mod linear;
pub mod spans;
mod stack;
mod tile;

use std::ops::Range;

pub use linear::Linear;
use semframe_runtime::{Result, require};
pub use stack::{Layer, Norm, Stack};

/// Widths are multiples of this many floats.
const LANES: usize = 16;

/// The rows of each sentence, given where each starts and then their number.
fn sentences(starts: &[usize], rows: usize) -> Result<Vec<Range<usize>>> {
    let is_whole = starts.first() == Some(&0) && starts.last() == Some(&rows);
    require(is_whole && starts.is_sorted(), "starts must rise from 0 to the number of rows")?;
    Ok(starts.windows(2).map(|pair| pair[0]..pair[1]).collect())
}
