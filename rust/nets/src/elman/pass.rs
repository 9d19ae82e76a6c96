//! One sentence forward and backward, above the input layer.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{Shape, Weights};
use crate::panels::{Lanes, Matrix, PANEL, add_product, transposed_product};

const FIRST_CONTEXT: f32 = 0.5;

/// A row for each token. The memory is kept from one sentence to the next.
#[derive(Default)]
pub(super) struct Pass {
    /// The hidden layer before each step, and after the last.
    context: Matrix,
    hidden: Matrix,
    pub outputs: Matrix,
    output_errors: Matrix,
    hidden_errors: Matrix,
    transposed: Matrix,
}

impl Pass {
    /// Token `t` has the input `projected[tokens[t]]`.
    #[simd]
    pub fn forward<S: Simd>(
        &mut self,
        simd: S,
        weights: &Weights,
        projected: &Matrix,
        tokens: &[u32],
    ) {
        let Self { context, hidden, outputs, .. } = self;
        let shape = weights.shape;
        context.reset(tokens.len() + 1, shape.hidden);
        hidden.reset(tokens.len(), shape.hidden);
        outputs.reset(tokens.len(), shape.outputs);
        for strip in 0..hidden.strips() {
            context[(0, strip)].0[..hidden.strip_width(strip)].fill(FIRST_CONTEXT);
            let bias = weights.hidden_bias[(0, strip)].load(simd);
            for (net, &token) in hidden.strip_mut(strip).iter_mut().zip(tokens) {
                net.store(projected[(token as usize, strip)].load(simd).plus(bias));
            }
        }
        turn(simd, shape, hidden);
        for step in 0..tokens.len() {
            for strip in 0..hidden.strips() {
                let net = hidden[(step, strip)].load(simd).plus(weights.recurrent.times_row(
                    simd,
                    context,
                    step,
                    strip,
                    linked(shape, strip),
                ));
                let active =
                    net.logistic().first_then(hidden.strip_width(strip), Lanes::zero(simd));
                hidden[(step, strip)].store(active);
                context[(step + 1, strip)].store(active);
            }
        }
        turn(simd, shape, hidden);
        add_product(simd, outputs, hidden, &weights.output);
        for strip in 0..outputs.strips() {
            let bias = weights.output_bias[(0, strip)].load(simd);
            for output in outputs.strip_mut(strip) {
                output.store(output.load(simd).plus(bias).logistic());
            }
        }
    }

    /// Backpropagation through time, after [`Self::forward`], for cross-entropy summed over the
    /// sentence. The loss's derivatives by the units' net inputs are
    ///
    /// ```text
    /// e[t] = y[t] - target[t]
    /// d[t] = h[t] (1 - h[t]) (e[t]·outputᵀ + d[t+1]·recurrentᵀ)
    /// ```
    ///
    /// and a weight's gradient sums its source's activity times its destination's derivative.
    /// A negative target is an unknown one, and gives no error.
    /// This fills all of `gradient` but `input`, for which it sums `d` by word into `word_errors`.
    #[simd]
    pub fn backward<S: Simd>(
        &mut self,
        simd: S,
        weights: &Weights,
        tokens: &[u32],
        targets: &[f32],
        gradient: &mut Weights,
        word_errors: &mut Matrix,
    ) {
        let Self { context, hidden, outputs, output_errors, hidden_errors, transposed } = self;
        output_errors.reset(tokens.len(), weights.shape.outputs);
        for (time, targets) in targets.chunks_exact(weights.shape.outputs).enumerate() {
            for (strip, targets) in targets.chunks(PANEL).enumerate() {
                let pairs = outputs[(time, strip)].0.iter().zip(targets);
                for (error, (output, target)) in
                    output_errors[(time, strip)].0.iter_mut().zip(pairs)
                {
                    *error = if *target < 0.0 { 0.0 } else { output - target };
                }
            }
        }

        hidden_errors.reset(tokens.len(), weights.shape.hidden);
        weights.output.transpose_into(transposed);
        add_product(simd, hidden_errors, output_errors, transposed);
        turn(simd, weights.shape, hidden_errors);
        weights.recurrent.transpose_into(transposed);
        for step in (0..tokens.len()).rev() {
            for strip in 0..hidden.strips() {
                let mut error = hidden_errors[(step, strip)].load(simd);
                if weights.shape.recurrent && step + 1 < tokens.len() {
                    error = error.plus(transposed.times_row(
                        simd,
                        hidden_errors,
                        step + 1,
                        strip,
                        linked(weights.shape, strip),
                    ));
                }
                let active = context[(step + 1, strip)].load(simd);
                hidden_errors[(step, strip)].store(error.times_slope(active));
            }
        }
        transposed_product(simd, &mut gradient.recurrent, context, hidden_errors);
        if weights.shape.both_ways {
            keep_halves_apart(simd, &mut gradient.recurrent);
        }
        turn(simd, weights.shape, hidden_errors);

        for strip in 0..hidden.strips() {
            for (error, &token) in hidden_errors.strip(strip).iter().zip(tokens) {
                let sum = &mut word_errors[(token as usize, strip)];
                sum.store(sum.load(simd).plus(error.load(simd)));
            }
        }
        transposed_product(simd, &mut gradient.output, hidden, output_errors);
        sum_rows(simd, &mut gradient.output_bias, output_errors);
        sum_rows(simd, &mut gradient.hidden_bias, hidden_errors);
    }
}

/// The strips of hidden units that have recurrent weights to or from those of `strip`.
#[inline(always)]
fn linked(shape: Shape, strip: usize) -> Range<usize> {
    let (half, all) = (shape.hidden / 2, shape.hidden.div_ceil(PANEL));
    match shape.both_ways {
        true if (strip + 1) * PANEL <= half => 0..half.div_ceil(PANEL),
        true if strip * PANEL >= half => half / PANEL..all,
        _ => 0..all,
    }
}

/// Between rows for tokens and rows for steps, which differ for the units that read backwards.
#[inline(always)]
fn turn<S: Simd>(simd: S, shape: Shape, units: &mut Matrix) {
    if shape.both_ways {
        units.flip_columns(simd, shape.hidden / 2);
    }
}

#[inline(always)]
fn keep_halves_apart<S: Simd>(simd: S, recurrent: &mut Matrix) {
    let (half, zero) = (recurrent.columns / 2, Lanes::zero(simd));
    for strip in 0..recurrent.strips() {
        let forward = half.saturating_sub(strip * PANEL);
        for (source, panel) in recurrent.strip_mut(strip).iter_mut().enumerate() {
            let lanes = panel.load(simd);
            panel.store(if source < half {
                lanes.first_then(forward, zero)
            } else {
                zero.first_then(forward, lanes)
            });
        }
    }
}

#[inline(always)]
fn sum_rows<S: Simd>(simd: S, sums: &mut Matrix, matrix: &Matrix) {
    for strip in 0..matrix.strips() {
        let mut sum = Lanes::zero(simd);
        for panel in matrix.strip(strip) {
            sum = sum.plus(panel.load(simd));
        }
        sums[(0, strip)].store(sum);
    }
}
