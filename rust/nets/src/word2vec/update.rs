//! One step of negative sampling: a few input rows against a few output rows.
//!
//! The loss of input `x` and output `o` with label `y` (1 for the true word, 0 for a negative) is
//! the cross-entropy of `σ(x·o)`. With `g = rate (y - σ(x·o))`, a step adds `g o` to `x` and `g x`
//! to `o`. All inputs meet the same outputs, so both halves are small matrix products in which
//! each loaded vector is used many times.

use fearless_simd::{f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;
use semframe_runtime::simd::prefetch;

use super::shared::Row;
use semframe_runtime::activation::logistic;

/// The true word and five negatives, and with their sums, as many as AVX's registers hold.
pub(super) const OUTPUTS: usize = 6;
/// The most inputs in one step.
pub(super) const INPUTS: usize = 6;

pub(super) struct Outputs<'a> {
    pub rows: [Row<'a>; OUTPUTS],
    pub labels: [f32; OUTPUTS],
    /// Zero for a row that only fills a place.
    pub rates: [f32; OUTPUTS],
}

/// `upcoming` are rows that later steps will need. Prefetching them bit by bit, between the
/// multiplications, hides the wait that a burst of prefetches would cause.
#[simd]
pub(super) fn update<S: Simd>(simd: S, inputs: &[Row], outputs: &Outputs, upcoming: [Row; 3]) {
    match *inputs {
        [a] => step(simd, [a], outputs, upcoming),
        [a, b] => step(simd, [a, b], outputs, upcoming),
        [a, b, c] => step(simd, [a, b, c], outputs, upcoming),
        [a, b, c, d] => step(simd, [a, b, c, d], outputs, upcoming),
        [a, b, c, d, e] => step(simd, [a, b, c, d, e], outputs, upcoming),
        [a, b, c, d, e, f] => step(simd, [a, b, c, d, e, f], outputs, upcoming),
        _ => unreachable!("inputs come in chunks of 1 to {INPUTS}"),
    }
}

#[inline(always)]
fn step<S: Simd, const N: usize>(simd: S, inputs: [Row; N], outputs: &Outputs, upcoming: [Row; 3]) {
    let length = inputs[0].len();
    let (inputs, rows, upcoming) =
        (cut(inputs, length), cut(outputs.rows, length), cut(upcoming, length));
    let (labels, rates) = (twice(simd, outputs.labels), twice(simd, outputs.rates));

    let mut steps = [[0.0; 8]; INPUTS];
    for (pair, steps) in inputs.chunks(2).zip(steps.as_chunks_mut::<2>().0) {
        let products = match *pair {
            [first, second] => dots(simd, [first, second], rows),
            _ => dots(simd, [pair[0]], rows),
        };
        ((labels - logistic(products)) * rates).store_slice(steps.as_flattened_mut());
    }

    for cell in 0..length {
        // Two cells share a cache line.
        prefetch(&upcoming[cell % 2][cell]);
        prefetch(&upcoming[2][cell]);
        let mut old = [f32x8::splat(simd, 0.0); OUTPUTS];
        for output in 0..OUTPUTS {
            old[output] = rows[output][cell].load(simd);
        }
        let mut new = old;
        for input in 0..N {
            let x = inputs[input][cell].load(simd);
            let mut moved = x;
            for output in 0..OUTPUTS {
                moved = old[output].mul_add(steps[input][output], moved);
                new[output] = x.mul_add(steps[input][output], new[output]);
            }
            inputs[input][cell].store(moved);
        }
        // Backwards, so that the true word's step stands if a negative is the same word.
        for output in (0..OUTPUTS).rev() {
            rows[output][cell].store(new[output]);
        }
    }
}

/// Shows the compiler that the rows are of one length, which spares a check on each access.
#[inline(always)]
fn cut<const N: usize>(mut rows: [Row; N], length: usize) -> [Row; N] {
    for row in &mut rows {
        *row = &row[..length];
    }
    rows
}

/// Input `i`'s product with output `o`, in lane `8 i + o`.
#[inline(always)]
fn dots<S: Simd, const N: usize>(simd: S, inputs: [Row; N], outputs: [Row; OUTPUTS]) -> f32x16<S> {
    let zero = f32x8::splat(simd, 0.0);
    let mut sums = [[zero; OUTPUTS]; N];
    for cell in 0..inputs[0].len() {
        let mut x = [zero; N];
        for input in 0..N {
            x[input] = inputs[input][cell].load(simd);
        }
        for output in 0..OUTPUTS {
            let o = outputs[output][cell].load(simd);
            for input in 0..N {
                sums[input][output] = x[input].mul_add(o, sums[input][output]);
            }
        }
    }
    let mut totals = [zero; 2];
    for (total, [a, b, c, d, e, f]) in totals.iter_mut().zip(sums) {
        *total = fold(fold(fold(a, b), fold(c, d)), fold(fold(e, f), zero));
    }
    totals[0].combine(totals[1])
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn fold<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    let (even, odd) = a.deinterleave(b);
    even + odd
}

#[inline(always)]
fn twice<S: Simd>(simd: S, [a, b, c, d, e, f]: [f32; OUTPUTS]) -> f32x16<S> {
    let once = f32x8::load_array(simd, [a, b, c, d, e, f, 0.0, 0.0]);
    once.combine(once)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::super::shared::SharedMatrix;
    use super::*;

    const COLUMNS: usize = 21;
    const LABELS: [f32; OUTPUTS] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

    /// The outputs are the first rows, and the inputs the rest.
    fn loss(rows: &[Vec<f64>]) -> f64 {
        let (outputs, inputs) = rows.split_at(OUTPUTS);
        let pair = |x: &Vec<f64>, (o, label): (&Vec<f64>, f32)| {
            let product: f64 = x.iter().zip(o).map(|(x, o)| x * o).sum();
            product.exp().ln_1p() - f64::from(label) * product
        };
        inputs
            .iter()
            .flat_map(|x| outputs.iter().zip(LABELS).map(move |output| pair(x, output)))
            .sum()
    }

    #[test]
    fn a_step_matches_finite_differences_on_every_level() {
        for (_, level) in semframe_runtime::simd::levels() {
            for height in OUTPUTS + 1..=OUTPUTS + INPUTS {
                let (matrix, mut angle) = (SharedMatrix::zeros(height, COLUMNS).unwrap(), 0.0_f32);
                let numbers = || 0..height as u32;
                let read = || {
                    Vec::from_iter(
                        numbers().map(|row| Vec::from_iter(matrix.values(row).map(f64::from))),
                    )
                };
                for row in numbers() {
                    matrix.fill_row(row, || {
                        angle += 1.0;
                        (angle * angle).sin() / 2.0
                    });
                }
                let before = read();
                let rows: Vec<_> = numbers().map(|row| matrix.row(row)).collect();
                let outputs = Outputs {
                    rows: *rows.first_chunk().unwrap(),
                    labels: LABELS,
                    rates: [0.5; OUTPUTS],
                };
                dispatch!(level, simd => update(simd, &rows[OUTPUTS..], &outputs, [rows[0]; 3]));

                for (row, after) in read().iter().enumerate() {
                    for (column, after) in after.iter().enumerate() {
                        let mut nudged = before.clone();
                        nudged[row][column] += 1e-6;
                        let slope = (loss(&nudged) - loss(&before)) / 1e-6;
                        assert!((after - before[row][column] + 0.5 * slope).abs() < 1e-4);
                    }
                }
            }
        }
    }
}
