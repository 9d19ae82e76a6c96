//! The same training in fewer dimensions, for few words with many inputs.
//!
//! Every gradient of the input weights is a sum of the training words' vectors, the rows of `X`.
//! So the weights stay `W = W₀ + Xᵀ A`, where `A` has a row for each word, and `A` can be trained
//! in their place. With `K = X Xᵀ` and the words' errors `D`:
//!
//! ```text
//! X W = X W₀ + K A        a step of Xᵀ D in W is a step of D in A        |Xᵀ D|² = Σ K ⊙ D Dᵀ
//! ```

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use semframe_runtime::{CsrView, Progress, Result};

use super::inputs::{Table, Words};
use crate::panels::{Lanes, Matrix, PANEL, Panel};

/// `K` then takes at most 256 MB.
const MOST_WORDS: usize = 8192;

pub struct Gram {
    /// `K`, row by row.
    products: Vec<f32>,
    /// `X W₀`
    offsets: Matrix,
}

/// Compares rough cycle counts, for `steps` sentences like those that `tokens` are made of.
pub(super) fn is_faster(
    table: CsrView<f32>,
    tokens: &[u32],
    sentences: usize,
    steps: usize,
) -> bool {
    let (words, entries) = (table.height() as f64, table.rows(0..table.height()).0.len() as f64);
    let rounds = steps as f64 / sentences as f64;
    let token_entries: usize = tokens.iter().map(|&word| table.row(word as usize).0.len()).sum();
    let direct = 7.0 * rounds * token_entries as f64 + 20.0 * steps as f64 * table.width() as f64;
    let setup = entries * (words / 16.0 + 10.0);
    let training = words * (2.5 * rounds * tokens.len() as f64 + 15.0 * steps as f64);
    table.height() <= MOST_WORDS && setup + training < direct
}

/// Calls `train` with the table for `K` and a matrix `A` to train, then moves `weights` to match.
#[simd]
pub(super) fn train_through<S: Simd>(
    simd: S,
    vectors: CsrView<f32>,
    weights: &mut Matrix,
    progress: &Progress,
    train: impl FnOnce(&Table, Matrix) -> Result<Matrix>,
) -> Result<()> {
    let (table, count) = (Table::Sparse(vectors), vectors.height());
    let mut words = Words::new(&table);
    words.select(&Vec::from_iter(0..count as u32), weights.columns);
    words.project(simd, weights);
    let mut gram = Gram { products: vec![0.0; count * count], offsets: words.projected.clone() };

    // 32 words at a time stand where the weights would. Symmetry gives the other half.
    let mut transposed = Matrix::default();
    for first in (0..count).step_by(PANEL) {
        let end = count.min(first + PANEL);
        transposed.reset(vectors.width(), PANEL);
        for word in first..end {
            let (columns, values) = vectors.row(word);
            for (&column, &value) in columns.iter().zip(values) {
                transposed[(column as usize, 0)].0[word - first] = value;
            }
        }
        words.project_first(simd, &transposed, end);
        for (other, products) in words.projected.strip(0)[..end].iter().enumerate() {
            for (word, &product) in (first..end).zip(&products.0) {
                gram.products[other * count + word] = product;
                gram.products[word * count + other] = product;
            }
        }
        progress.check()?;
    }

    let trained = train(&Table::Gram(gram), Matrix::zeros(count, weights.columns))?;
    let mut change = Matrix::zeros(weights.rows, weights.columns);
    words.gradient(simd, &trained, &mut change);
    for (weight, change) in weights.panels_mut().iter_mut().zip(change.panels()) {
        weight.store(weight.load(simd).plus(change.load(simd)));
    }
    Ok(())
}

impl Gram {
    pub(super) fn words(&self) -> usize {
        self.offsets.rows
    }

    #[inline(always)]
    pub(super) fn select(&self, rows: &[u32], vectors: &mut Matrix, projected: &mut Matrix) {
        vectors.gather(&self.products, self.words(), rows);
        for strip in 0..projected.strips() {
            for (target, &row) in projected.strip_mut(strip).iter_mut().zip(rows) {
                *target = self.offsets[(row as usize, strip)];
            }
        }
    }

    /// Sets the step for `A`, and returns the squared length of the one for `W`.
    #[inline(always)]
    pub(super) fn gradient<S: Simd>(
        &self,
        simd: S,
        rows: &[u32],
        errors: &Matrix,
        gradient: &mut Matrix,
    ) -> f32 {
        gradient.panels_mut().fill(Panel::default());
        let mut squares = Lanes::zero(simd);
        for strip in 0..errors.strips() {
            let errors = || rows.iter().map(|&row| row as usize).zip(errors.strip(strip));
            for (row, error) in errors() {
                gradient[(row, strip)] = *error;
                let mut sum = Lanes::zero(simd);
                for (other, error) in errors() {
                    sum = sum
                        .plus_scaled(self.products[row * self.words() + other], error.load(simd));
                }
                squares = squares.plus_product(sum, error.load(simd));
            }
        }
        squares.sum().max(0.0)
    }
}
