//! An Elman network with logistic units, trained as the LENS simulator does by default.
//!
//! For the word vector `x[t]`, with `h[-1] = 0.5`:
//!
//! ```text
//! h[t] = σ(x[t]·input + h[t-1]·recurrent + hidden_bias)
//! y[t] = σ(h[t]·output + output_bias)
//! ```
//!
//! It can also read in both directions: see [`Shape`].

mod gram;
mod inputs;
mod pass;
mod train;
mod weights;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use semframe_runtime::{Progress, Result, require, simd};

pub use self::inputs::Table;
use self::inputs::Words;
use self::pass::Pass;
pub use self::train::{Schedule, fit, gradient};
pub use self::weights::{Shape, Weights};
use crate::panels::Matrix;

const WORDS_AT_ONCE: usize = 256;

/// Sentences as row numbers of a [`Table`], one after another.
#[derive(Clone, Copy)]
pub struct Sentences<'a> {
    words: &'a [u32],
    starts: &'a [usize],
}

impl<'a> Sentences<'a> {
    /// `starts` has one more item than there are sentences: the end of the last.
    pub fn new(words: &'a [u32], starts: &'a [usize], table: &Table) -> Result<Self> {
        require(
            starts.first() == Some(&0)
                && starts.is_sorted()
                && starts.last() == Some(&words.len())
                && words.iter().all(|&word| (word as usize) < table.height()),
            "the sentences do not fit the table",
        )?;
        require(
            !matches!(table, Table::Sparse(rows) if !rows.has_sorted_rows()),
            "the sparse matrix is damaged: it is marked as sorted, and is not",
        )?;
        Ok(Self { words, starts })
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn span(&self, sentence: usize) -> std::ops::Range<usize> {
        self.starts[sentence]..self.starts[sentence + 1]
    }
}

/// The outputs for every token, in rows. Each distinct word is projected once.
pub fn predict(
    weights: &Weights,
    table: &Table,
    sentences: Sentences,
    progress: &Progress,
) -> Result<Vec<f32>> {
    require(table.width() == weights.shape.inputs, "the table does not fit the network")?;
    dispatch!(simd::level(), simd => predict_with(simd, weights, table, sentences, progress))
}

#[simd]
fn predict_with<S: Simd>(
    simd: S,
    weights: &Weights,
    table: &Table,
    sentences: Sentences,
    progress: &Progress,
) -> Result<Vec<f32>> {
    let (mut rows, mut positions) = (Vec::new(), vec![u32::MAX; table.height()]);
    let mut position = |&word: &u32| {
        if positions[word as usize] == u32::MAX {
            positions[word as usize] = rows.len() as u32;
            rows.push(word);
        }
        positions[word as usize]
    };
    let tokens: Vec<u32> = sentences.words.iter().map(&mut position).collect();

    let (mut projected, mut words) =
        (Matrix::zeros(rows.len(), weights.shape.hidden), Words::new(table));
    for (batch, rows) in rows.chunks(WORDS_AT_ONCE).enumerate() {
        words.select(rows, weights.shape.hidden);
        words.project(simd, &weights.input);
        for strip in 0..projected.strips() {
            let targets = &mut projected.strip_mut(strip)[batch * WORDS_AT_ONCE..];
            for (target, &word) in targets.iter_mut().zip(&words.tokens) {
                *target = words.projected[(word as usize, strip)];
            }
        }
        progress.check()?;
    }

    let mut outputs = Vec::with_capacity(sentences.words.len() * weights.shape.outputs);
    let mut pass = Pass::default();
    for sentence in 0..sentences.len() {
        pass.forward(simd, weights, &projected, &tokens[sentences.span(sentence)]);
        pass.outputs.append_row_major(&mut outputs);
        progress.check()?;
    }
    Ok(outputs)
}
