//! The input layer, where nearly all of the arithmetic is.
//!
//! A word that occurs twice in a sentence is multiplied once. With thousands of sparse inputs the
//! weights do not fit the fastest cache, so all of a sentence's words visit one block of inputs
//! before any goes on to the next.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rand::RngExt;
use semframe_runtime::CsrView;

use super::gram::Gram;
use crate::panels::{Lanes, Matrix, PANEL, Panel, add_product, sum_of_squares, transposed_product};

/// The weights of this many inputs fill half of a typical first-level cache.
const BLOCK: usize = 128;

/// A vector for each word. A sparse table's columns are sorted within each row.
pub enum Table<'a> {
    Dense { values: &'a [f32], width: usize },
    Sparse(CsrView<'a, f32>),
    Gram(Gram),
}

impl Table<'_> {
    pub fn height(&self) -> usize {
        match self {
            Self::Dense { values, width } => values.len().checked_div(*width).unwrap_or(0),
            Self::Sparse(table) => table.height(),
            Self::Gram(gram) => gram.words(),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Dense { width, .. } => *width,
            Self::Sparse(table) => table.width(),
            Self::Gram(gram) => gram.words(),
        }
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = self.width();
        let step = if matches!(self, Self::Sparse(_)) { BLOCK } else { width.max(1) };
        (0..width).step_by(step).map(move |start| start..width.min(start + step))
    }
}

/// The distinct words of a sentence, on their way through the input layer.
pub(super) struct Words<'a> {
    table: &'a Table<'a>,
    rows: Vec<u32>,
    /// For each token, which of the distinct words it is.
    pub tokens: Vec<u32>,
    /// Each word's vector times the input weights, once every block is projected.
    pub projected: Matrix,
    dense: Matrix,
    sparse: Vec<(&'a [i32], &'a [f32])>,
    /// Where each block starts in each sparse vector, block by block, and then where they end.
    bounds: Vec<u32>,
}

impl<'a> Words<'a> {
    pub fn new(table: &'a Table<'a>) -> Self {
        let (rows, tokens, projected, dense, sparse, bounds) = Default::default();
        Self { table, rows, tokens, projected, dense, sparse, bounds }
    }

    #[inline(always)]
    pub fn select(&mut self, sentence: &[u32], hidden: usize) {
        let Self { rows, tokens, projected, dense, sparse, bounds, .. } = self;
        sentence.clone_into(rows);
        rows.sort_unstable();
        rows.dedup();
        tokens.clear();
        tokens.extend(sentence.iter().map(|word| rows.partition_point(|row| row < word) as u32));
        projected.reset(rows.len(), hidden);
        match self.table {
            Table::Dense { values, width } => dense.gather(values, *width, rows),
            Table::Gram(gram) => gram.select(rows, dense, projected),
            Table::Sparse(table) => {
                sparse.clear();
                sparse.extend(rows.iter().map(|&row| table.row(row as usize)));
                bounds.clear();
                bounds.resize(rows.len(), 0);
                for block in self.table.blocks() {
                    for (columns, _) in sparse.iter() {
                        let start = bounds[bounds.len() - rows.len()];
                        let nearby =
                            &columns[start as usize..columns.len().min(start as usize + BLOCK)];
                        let inside =
                            nearby.partition_point(|&column| (column as usize) < block.end);
                        bounds.push(start + inside as u32);
                    }
                }
            }
        }
    }

    /// Adds to each dense vector a stretch of `noise`, which is at least as long, from a random place.
    #[inline(always)]
    pub fn add_noise(&mut self, noise: &[f32], random: &mut impl RngExt) {
        for word in 0..self.dense.rows {
            let stretch = &noise[random.random_range(0..=noise.len() - self.dense.columns)..];
            for (strip, noise) in stretch[..self.dense.columns].chunks(PANEL).enumerate() {
                self.dense[(word, strip)]
                    .0
                    .iter_mut()
                    .zip(noise)
                    .for_each(|(value, noise)| *value += noise);
            }
        }
    }

    /// Sets `projected` for the first `count` words.
    #[inline(always)]
    pub fn project_first<S: Simd>(&mut self, simd: S, weights: &Matrix, count: usize) {
        self.projected.reset(count, weights.columns);
        self.project(simd, weights);
    }

    #[inline(always)]
    pub fn project<S: Simd>(&mut self, simd: S, weights: &Matrix) {
        for block in self.table.blocks() {
            self.project_block(simd, weights, block);
        }
    }

    /// Adds one block's share to `projected`.
    #[simd]
    pub fn project_block<S: Simd>(&mut self, simd: S, weights: &Matrix, block: Range<usize>) {
        if !matches!(self.table, Table::Sparse(_)) {
            return add_product(simd, &mut self.projected, &self.dense, weights);
        }
        for strip in 0..weights.strips() {
            let weights = &weights.strip(strip)[block.clone()];
            let row = |column: i32| &weights[column as usize % BLOCK];
            let entries = entries(&self.sparse, &self.bounds, &block);
            for (target, (columns, values)) in
                self.projected.strip_mut(strip).iter_mut().zip(entries)
            {
                let (Some(&last_column), Some(&last)) = (columns.last(), values.last()) else {
                    continue;
                };
                // Two sums keep the multipliers busy. An odd entry out starts the second.
                let odd_one = last * (columns.len() % 2) as f32;
                let mut sums = [target.load(simd), Lanes::zero(simd)];
                sums[1] = sums[1].plus_scaled(odd_one, row(last_column).load(simd));
                for (columns, values) in
                    columns.as_chunks::<2>().0.iter().zip(values.as_chunks::<2>().0)
                {
                    sums[0] = sums[0].plus_scaled(values[0], row(columns[0]).load(simd));
                    sums[1] = sums[1].plus_scaled(values[1], row(columns[1]).load(simd));
                }
                target.store(sums[0].plus(sums[1]));
            }
        }
    }

    /// Sets the input weights' gradient from each word's error, and returns its squared length.
    #[simd]
    pub fn gradient<S: Simd>(&self, simd: S, errors: &Matrix, gradient: &mut Matrix) -> f32 {
        match self.table {
            Table::Dense { .. } => {
                transposed_product(simd, gradient, &self.dense, errors);
                sum_of_squares(simd, gradient.panels())
            }
            Table::Gram(gram) => gram.gradient(simd, &self.rows, errors, gradient),
            Table::Sparse(_) => self.sparse_gradient(simd, errors, gradient),
        }
    }

    #[inline(always)]
    fn sparse_gradient<S: Simd>(&self, simd: S, errors: &Matrix, gradient: &mut Matrix) -> f32 {
        let mut squares = 0.0;
        for strip in 0..gradient.strips() {
            for block in self.table.blocks() {
                let entries = entries(&self.sparse, &self.bounds, &block);
                let sums = &mut gradient.strip_mut(strip)[block];
                sums.fill(Panel::default());
                for (error, (columns, values)) in errors.strip(strip).iter().zip(entries) {
                    let error = error.load(simd);
                    for (&column, &value) in columns.iter().zip(values) {
                        let sum = &mut sums[column as usize % BLOCK];
                        sum.store(sum.load(simd).plus_scaled(value, error));
                    }
                }
                squares += sum_of_squares(simd, sums);
            }
        }
        squares
    }
}

/// Each sparse vector's columns and values within a block.
#[inline(always)]
fn entries<'a>(
    vectors: &'a [(&[i32], &[f32])],
    bounds: &'a [u32],
    block: &Range<usize>,
) -> impl Iterator<Item = (&'a [i32], &'a [f32])> + use<'a> {
    let starts = &bounds[block.start / BLOCK * vectors.len()..];
    let spans = starts
        .iter()
        .zip(&starts[vectors.len()..])
        .map(|(&start, &end)| start as usize..end as usize);
    vectors
        .iter()
        .zip(spans)
        .map(|((columns, values), span)| (&columns[span.clone()], &values[span]))
}
