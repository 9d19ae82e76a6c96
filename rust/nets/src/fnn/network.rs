use fearless_simd::Simd;
use fearless_simd_macros::simd;
use semframe_runtime::{Result, require};

use super::rows::{Line, Rows};

#[derive(Clone, Copy)]
pub struct Shape {
    pub inputs: usize,
    pub hidden: usize,
    pub classes: usize,
    /// λ. At 0 the network has no hidden layer, and at 1 no direct connection.
    pub mix: f32,
}

/// `a = λ (U tanh(W x + d) + b) + (1 - λ) V x`, with the latest batch's activities.
pub struct Network {
    pub(super) shape: Shape,
    /// The rows of `V` and then those of `W`, so that one pass over `x` serves both.
    first: Rows,
    direct_rows: usize,
    hidden_bias: Vec<f32>,
    output: Rows,
    output_bias: Vec<f32>,
    /// For each example, `V x` and then `W x`; on the way back, their steps.
    sums: Vec<f32>,
    active: Vec<f32>,
    active_rows: Rows,
    /// For each example, a probability for each class.
    pub(super) probabilities: Vec<f32>,
}

impl Network {
    /// `values` holds `V`, `W`, `d`, `U` and `b`, each with a row for a unit, less those that λ
    /// leaves unused.
    pub fn from_flat(mut shape: Shape, mut values: &[f32]) -> Result<Self> {
        let Shape { inputs, classes, mix, .. } = shape;
        let (direct_rows, outputs) =
            (if mix < 1.0 { classes } else { 0 }, if mix > 0.0 { classes } else { 0 });
        shape.hidden = if mix > 0.0 { shape.hidden } else { 0 };
        let (hidden, rows) = (shape.hidden, direct_rows.saturating_add(shape.hidden));
        let sizes = [rows.saturating_mul(inputs), hidden, outputs.saturating_mul(hidden), outputs];
        require(
            inputs.min(classes).min(rows) > 0
                && (0.0..=1.0).contains(&mix)
                && (outputs == 0 || hidden > 0)
                && sizes.into_iter().fold(0, usize::saturating_add) == values.len(),
            "the weights do not fit the network's shape",
        )?;
        let [first, hidden_bias, output, output_bias] =
            sizes.map(|size| values.split_off(..size).unwrap_or_default());
        let (sums, active, active_rows, probabilities) = Default::default();
        Ok(Self {
            shape,
            first: Rows::from_row_major(first, rows, inputs),
            direct_rows,
            hidden_bias: hidden_bias.into(),
            output: Rows::from_row_major(output, outputs, hidden),
            output_bias: output_bias.into(),
            sums,
            active,
            active_rows,
            probabilities,
        })
    }

    pub fn to_flat(&self) -> Vec<f32> {
        let mut values = Vec::from_iter(self.first.to_row_major());
        values.extend(&self.hidden_bias);
        values.extend(self.output.to_row_major());
        values.extend(&self.output_bias);
        values
    }

    #[simd]
    pub(super) fn forward<S: Simd>(&mut self, simd: S, batch: &[&[Line]]) {
        let Shape { hidden, classes, mix, .. } = self.shape;
        self.first.dots(simd, batch, &mut self.sums);
        if hidden > 0 {
            self.active.clear();
            for sums in self.sums.chunks(self.first.count) {
                let nets = sums[self.direct_rows..].iter().zip(&self.hidden_bias);
                self.active.extend(nets.map(|(sum, bias)| (sum + bias).tanh()));
            }
            self.active_rows.assign(&self.active, batch.len(), hidden);
            let active =
                Vec::from_iter((0..batch.len()).map(|example| self.active_rows.row(example)));
            self.output.dots(simd, &active, &mut self.probabilities);
        } else {
            self.probabilities.clear();
            self.probabilities.resize(batch.len() * classes, 0.0);
        }
        for (scores, sums) in
            self.probabilities.chunks_mut(classes).zip(self.sums.chunks(self.first.count))
        {
            scores
                .iter_mut()
                .zip(&self.output_bias)
                .for_each(|(score, bias)| *score = mix * (*score + bias));
            scores
                .iter_mut()
                .zip(&sums[..self.direct_rows])
                .for_each(|(score, sum)| *score += (1.0 - mix) * sum);
            softmax(scores);
        }
    }

    /// One step down the batch's mean negative log likelihood plus `l2 (|U|² + |V|² + |W|²)`,
    /// after [`Self::forward`]. With `e = (probabilities - truth) / batch size`, the derivatives are
    /// `(1 - λ) e` by `V x`, `λ e` by `U h + b`, and `(1 - h²) ⊙ Uᵀ λ e` by `W x + d`.
    #[simd]
    pub(super) fn step<S: Simd>(
        &mut self,
        simd: S,
        batch: &[&[Line]],
        truths: &[u32],
        rate: f32,
        l2: f32,
    ) {
        let Shape { hidden, classes, mix, .. } = self.shape;
        let (keep, scale) = (1.0 - 2.0 * rate * l2, -rate / batch.len() as f32);
        let examples =
            self.probabilities.chunks_mut(classes).zip(self.sums.chunks_mut(self.first.count));
        for (example, (errors, steps)) in examples.enumerate() {
            errors[truths[example] as usize] -= 1.0;
            let (direct_steps, hidden_steps) = steps.split_at_mut(self.direct_rows);
            direct_steps
                .iter_mut()
                .zip(&*errors)
                .for_each(|(step, error)| *step = (1.0 - mix) * scale * error);
            if hidden == 0 {
                continue;
            }
            hidden_steps.fill(0.0);
            for (class, error) in errors.iter_mut().enumerate() {
                *error *= mix * scale;
                self.output_bias[class] += *error;
                hidden_steps
                    .iter_mut()
                    .zip(self.output.values(class))
                    .for_each(|(step, weight)| *step += *error * weight);
            }
            let units = self.active[example * hidden..].iter().zip(&mut self.hidden_bias);
            for (step, (active, bias)) in hidden_steps.iter_mut().zip(units) {
                *step *= 1.0 - active * active;
                *bias += *step;
            }
        }
        if hidden > 0 {
            let active =
                Vec::from_iter((0..batch.len()).map(|example| self.active_rows.row(example)));
            self.output.update(simd, &active, &self.probabilities, keep);
        }
        self.first.update(simd, batch, &self.sums, keep);
    }
}

/// Probabilities stop at e^-40 of the largest: smaller ones would make subnormal steps.
fn softmax(scores: &mut [f32]) {
    let largest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - largest).clamp(-40.0, 0.0).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}
