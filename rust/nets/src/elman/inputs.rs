//! The input layer, where nearly all of the arithmetic is.
//!
//! A word that occurs twice in a sentence is multiplied once. With thousands of sparse inputs the
//! weights do not fit the fastest cache, so all of a sentence's words visit one block of inputs
//! before any goes on to the next.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use semframe_runtime::CsrView;

use crate::panels::{Lanes, Matrix, Panel, add_product, sum_of_squares, transposed_product};

/// The weights of this many inputs fill half of a typical first-level cache.
const BLOCK: usize = 128;

/// A vector for each word. A sparse table's columns are sorted within each row.
pub enum Table<'a> {
    Dense { values: &'a [f32], width: usize },
    Sparse(CsrView<'a, f32>),
}

impl Table<'_> {
    pub(super) fn height(&self) -> usize {
        match self {
            Self::Dense { values, width } => values.len().checked_div(*width).unwrap_or(0),
            Self::Sparse(table) => table.height(),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Dense { width, .. } => *width,
            Self::Sparse(table) => table.width(),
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
    /// Each sparse vector's entries in the blocks that are still to come.
    remaining: Vec<(&'a [i32], &'a [f32])>,
    /// How many entries each sparse vector has in each block, as found while projecting.
    lengths: Vec<usize>,
}

impl<'a> Words<'a> {
    pub fn new(table: &'a Table<'a>) -> Self {
        let (projected, dense) = Default::default();
        let (rows, tokens, remaining, lengths) = Default::default();
        Self { table, rows, tokens, projected, dense, remaining, lengths }
    }

    #[inline(always)]
    pub fn select(&mut self, sentence: &[u32], hidden: usize) {
        self.rows.clear();
        self.rows.extend(sentence);
        self.rows.sort_unstable();
        self.rows.dedup();
        self.tokens.clear();
        self.tokens
            .extend(sentence.iter().map(|word| self.rows.partition_point(|row| row < word) as u32));
        self.projected.reset(self.rows.len(), hidden);
        self.lengths.clear();
        match self.table {
            Table::Dense { values, width } => {
                self.dense.reset(self.rows.len(), *width);
                for (word, &row) in self.rows.iter().enumerate() {
                    self.dense.set_row(word, &values[row as usize * width..][..*width]);
                }
            }
            Table::Sparse(_) => self.rewind(),
        }
    }

    fn rewind(&mut self) {
        if let Table::Sparse(table) = self.table {
            self.remaining.clear();
            self.remaining.extend(self.rows.iter().map(|&row| table.row(row as usize)));
        }
    }

    /// Adds one block's share to `projected`. Blocks come in the table's order.
    #[simd]
    pub fn project<S: Simd>(&mut self, simd: S, weights: &Matrix, block: Range<usize>) {
        if matches!(self.table, Table::Dense { .. }) {
            return add_product(simd, &mut self.projected, &self.dense, weights);
        }
        for (word, (columns, values)) in self.remaining.iter_mut().enumerate() {
            let nearby = &columns[..columns.len().min(BLOCK)];
            let length = nearby.iter().take_while(|&&column| (column as usize) < block.end).count();
            self.lengths.push(length);
            if length == 0 {
                continue;
            }
            for strip in 0..weights.strips() {
                let weights = &weights.strip(strip)[block.clone()];
                let row = |column: i32| &weights[column as usize % BLOCK];
                let target = &mut self.projected[(word, strip)];
                let mut sums = [target.load(simd), Lanes::zero(simd)];
                let pairs =
                    columns[..length].as_chunks::<2>().0.iter().zip(values.as_chunks::<2>().0);
                for (columns, values) in pairs {
                    sums[0] = sums[0].plus_scaled(values[0], row(columns[0]).load(simd));
                    sums[1] = sums[1].plus_scaled(values[1], row(columns[1]).load(simd));
                }
                let odd_one = values[length - 1] * (length % 2) as f32;
                target.store(
                    sums[0].plus(sums[1]).plus_scaled(odd_one, row(columns[length - 1]).load(simd)),
                );
            }
            (*columns, *values) = (&columns[length..], &values[length..]);
        }
    }

    /// Sets the input weights' gradient from each word's error, and returns its squared length.
    #[simd]
    pub fn gradient<S: Simd>(&mut self, simd: S, errors: &Matrix, gradient: &mut Matrix) -> f32 {
        if matches!(self.table, Table::Dense { .. }) {
            transposed_product(simd, gradient, &self.dense, errors);
            return sum_of_squares(simd, gradient.panels());
        }
        let mut squares = 0.0;
        for strip in 0..gradient.strips() {
            self.rewind();
            let mut lengths = self.lengths.iter();
            for block in self.table.blocks() {
                let sums = &mut gradient.strip_mut(strip)[block];
                sums.fill(Panel::default());
                let words = self.remaining.iter_mut().zip(errors.strip(strip));
                for (((columns, values), error), &length) in words.zip(&mut lengths) {
                    let error = error.load(simd);
                    for (&column, &value) in columns[..length].iter().zip(*values) {
                        let sum = &mut sums[column as usize % BLOCK];
                        sum.store(sum.load(simd).plus_scaled(value, error));
                    }
                    (*columns, *values) = (&columns[length..], &values[length..]);
                }
                squares += sum_of_squares(simd, sums);
            }
        }
        squares
    }
}
