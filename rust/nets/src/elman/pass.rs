//! One sentence forward and backward, above the input layer.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Weights;
use crate::panels::{Lanes, Matrix, PANEL, add_product, transposed_product};

const FIRST_CONTEXT: f32 = 0.5;

/// A row for each token. The memory is kept from one sentence to the next.
#[derive(Default)]
pub(super) struct Pass {
    /// The hidden layer before each token, and after it.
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
        context.reset(tokens.len() + 1, weights.shape.hidden);
        hidden.reset(tokens.len(), weights.shape.hidden);
        outputs.reset(tokens.len(), weights.shape.outputs);
        for strip in 0..hidden.strips() {
            context[(0, strip)].0[..hidden.strip_width(strip)].fill(FIRST_CONTEXT);
        }
        for (time, &token) in tokens.iter().enumerate() {
            for strip in 0..hidden.strips() {
                let input = projected[(token as usize, strip)].load(simd);
                let net = input
                    .plus(weights.hidden_bias[(0, strip)].load(simd))
                    .plus(weights.recurrent.times_row(simd, context, time, strip));
                let active = net.logistic().keep_first(simd, hidden.strip_width(strip));
                hidden[(time, strip)].store(active);
                context[(time + 1, strip)].store(active);
            }
        }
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
                    *error = output - target;
                }
            }
        }

        hidden_errors.reset(tokens.len(), weights.shape.hidden);
        weights.output.transpose_into(transposed);
        add_product(simd, hidden_errors, output_errors, transposed);
        weights.recurrent.transpose_into(transposed);
        for (time, &token) in tokens.iter().enumerate().rev() {
            for strip in 0..hidden.strips() {
                let mut error = hidden_errors[(time, strip)].load(simd);
                if weights.shape.recurrent && time + 1 < tokens.len() {
                    error = error.plus(transposed.times_row(simd, hidden_errors, time + 1, strip));
                }
                let active = hidden[(time, strip)].load(simd);
                error = error.times_slope(active);
                hidden_errors[(time, strip)].store(error);
                let word_error = &mut word_errors[(token as usize, strip)];
                word_error.store(word_error.load(simd).plus(error));
            }
        }

        transposed_product(simd, &mut gradient.output, hidden, output_errors);
        transposed_product(simd, &mut gradient.recurrent, context, hidden_errors);
        sum_rows(simd, &mut gradient.output_bias, output_errors);
        sum_rows(simd, &mut gradient.hidden_bias, hidden_errors);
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
