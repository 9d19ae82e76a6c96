//! Self-attention within one sentence, in floating point: it is a few percent of the work.

use fearless_simd::{f32x16, prelude::*};

use crate::LANES;
use semframe_runtime::activation::exp;

/// Queries handled together, so that their sums hide each other's latency.
const TOGETHER: usize = 4;

#[derive(Default)]
pub(crate) struct Attention {
    /// For each 16 positions, a row for each of the head's dimensions.
    keys: Vec<[f32; LANES]>,
    odds: [Vec<f32>; TOGETHER],
}

impl Attention {
    /// Each row of `parts` has all heads' queries, then their keys, then their values.
    #[inline(always)]
    pub fn mix<S: Simd>(
        &mut self,
        simd: S,
        parts: &[f32],
        width: usize,
        heads: usize,
        mixed: &mut [f32],
    ) {
        let (length, size, stride) = (mixed.len() / width, width / heads, 3 * width);
        let (padded, scale) = (length.next_multiple_of(LANES), 1.0 / (size as f32).sqrt());
        self.keys.resize(padded / LANES * size, [0.0; LANES]);
        self.odds.iter_mut().for_each(|odds| odds.resize(padded, 0.0));
        for head in (0..width).step_by(size) {
            for (position, row) in parts.chunks_exact(stride).enumerate() {
                let keys = self.keys[position / LANES * size..].iter_mut();
                for (keys, key) in keys.zip(&row[width + head..][..size]) {
                    keys[position % LANES] = key * scale;
                }
            }
            for first in (0..length).step_by(TOGETHER) {
                let queries: [_; TOGETHER] = std::array::from_fn(|own| {
                    &parts[(first + own).min(length - 1) * stride + head..][..size]
                });
                for (block, keys) in self.keys.chunks_exact(size).enumerate() {
                    let sums = combine(simd, queries, keys.as_flattened(), LANES);
                    for (odds, sum) in self.odds.iter_mut().zip(sums) {
                        sum.store_slice(&mut odds[block * LANES..][..LANES]);
                    }
                }
                let mut totals = [0.0; TOGETHER];
                for (odds, total) in self.odds.iter_mut().zip(&mut totals) {
                    odds[length..].fill(f32::MIN);
                    *total = exponentiate(simd, odds);
                }
                let odds = self.odds.each_ref().map(|odds| &odds[..length]);
                for at in (head..head + size).step_by(LANES) {
                    let sums = combine(simd, odds, &parts[2 * width + at..], stride);
                    for ((row, sum), total) in (first..length).zip(sums).zip(totals) {
                        (sum * (1.0 / total)).store_slice(&mut mixed[row * width + at..][..LANES]);
                    }
                }
            }
        }
    }
}

/// For each list of factors, the sum of their products with rows that lie `stride` apart.
#[inline(always)]
fn combine<S: Simd>(
    simd: S,
    factors: [&[f32]; TOGETHER],
    rows: &[f32],
    stride: usize,
) -> [f32x16<S>; TOGETHER] {
    let mut sums = [f32x16::splat(simd, 0.0); TOGETHER];
    let [a, b, c, d] = factors;
    for (number, (((a, b), c), d)) in a.iter().zip(b).zip(c).zip(d).enumerate() {
        let row = f32x16::from_slice(simd, &rows[number * stride..][..LANES]);
        for (sum, factor) in sums.iter_mut().zip([a, b, c, d]) {
            *sum = row.mul_add(*factor, *sum);
        }
    }
    sums
}

/// Turns scores into odds against the highest, and returns their sum.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [f32]) -> f32 {
    let (mut high, mut sum) = (f32x16::splat(simd, f32::MIN), f32x16::splat(simd, 0.0));
    for part in scores.chunks_exact(LANES) {
        high = high.max(f32x16::from_slice(simd, part));
    }
    let highest = high.reduce_max();
    for part in scores.chunks_exact_mut(LANES) {
        let odds = exp(f32x16::from_slice(simd, part) - highest);
        odds.store_slice(part);
        sum += odds;
    }
    sum.reduce_sum()
}
