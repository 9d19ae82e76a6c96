use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use semframe_runtime::{Progress, Result, require, simd};

use super::inputs::Words;
use super::pass::Pass;
use super::{Sentences, Shape, Table, Weights, gram};
use crate::panels::{Matrix, Panel, sum_of_squares};

/// One step for each sentence number in `order`, with what LENS calls Doug's momentum:
/// `step = momentum * previous step - rate * g / max(1, |g|)`, with one norm over all weights.
pub struct Schedule<'a> {
    pub order: &'a [usize],
    pub rate: f32,
    pub momentum: f32,
}

/// `targets` has a row of outputs for each token. `progress` advances by one for each step.
pub fn fit(
    weights: &mut Weights,
    table: &Table,
    sentences: Sentences,
    targets: &[f32],
    schedule: &Schedule,
    progress: &Progress,
) -> Result<()> {
    let mut trainer = Trainer::new(weights, table, sentences, targets, schedule.order)?;
    if let &Table::Sparse(vectors) = table
        && gram::is_faster(vectors, sentences.words, sentences.len(), schedule.order.len())
    {
        let (shape, mut input) = (weights.shape, std::mem::take(&mut weights.input));
        let train = |table: &Table, stand_in: Matrix| {
            (weights.shape, weights.input) = (Shape { inputs: table.width(), ..shape }, stand_in);
            fit(weights, table, sentences, targets, schedule, progress)?;
            Ok(std::mem::take(&mut weights.input))
        };
        let result = dispatch!(simd::level(), simd => gram::train_through(simd, vectors, &mut input, progress, train));
        (weights.shape, weights.input) = (shape, input);
        return result;
    }
    dispatch!(simd::level(), simd => trainer.run(simd, weights, schedule, progress))
}

/// The gradient of the first sentence's loss.
pub fn gradient(
    weights: &Weights,
    table: &Table,
    sentences: Sentences,
    targets: &[f32],
) -> Result<Weights> {
    let mut trainer = Trainer::new(weights, table, sentences, targets, &[0])?;
    dispatch!(simd::level(), simd => {
        trainer.begin(simd, weights, 0);
        trainer.differentiate(simd, weights, 0)
    });
    Ok(trainer.gradient)
}

struct Trainer<'a> {
    table: &'a Table<'a>,
    sentences: Sentences<'a>,
    targets: &'a [f32],
    words: Words<'a>,
    word_errors: Matrix,
    pass: Pass,
    gradient: Weights,
}

impl<'a> Trainer<'a> {
    fn new(
        weights: &Weights,
        table: &'a Table,
        sentences: Sentences<'a>,
        targets: &'a [f32],
        order: &[usize],
    ) -> Result<Self> {
        require(
            table.width() == weights.shape.inputs
                && targets.len() == sentences.words.len() * weights.shape.outputs
                && order.iter().all(|&sentence| sentence < sentences.len()),
            "the training data does not fit the network",
        )?;
        let (word_errors, pass) = Default::default();
        let (words, gradient) = (Words::new(table), Weights::zeros(weights.shape));
        Ok(Self { table, sentences, targets, words, word_errors, pass, gradient })
    }

    #[inline(always)]
    fn select(&mut self, weights: &Weights, sentence: usize) {
        self.words
            .select(&self.sentences.words[self.sentences.span(sentence)], weights.shape.hidden);
    }

    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, weights: &Weights, sentence: usize) {
        self.select(weights, sentence);
        self.words.project(simd, &weights.input);
    }

    /// Sets the gradient for a sentence whose words are projected, and returns its length.
    #[simd]
    fn differentiate<S: Simd>(&mut self, simd: S, weights: &Weights, sentence: usize) -> f32 {
        let Self { words, word_errors, pass, gradient, .. } = self;
        let (span, outputs) = (self.sentences.span(sentence), weights.shape.outputs);
        let targets = &self.targets[span.start * outputs..span.end * outputs];
        word_errors.reset(words.projected.rows, weights.shape.hidden);
        pass.forward(simd, weights, &words.projected, &words.tokens);
        pass.backward(simd, weights, &words.tokens, targets, gradient, word_errors);
        let mut squares = words.gradient(simd, word_errors, &mut gradient.input);
        for matrix in gradient.upper() {
            squares += sum_of_squares(simd, matrix.panels());
        }
        squares.sqrt()
    }

    #[simd]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        weights: &mut Weights,
        schedule: &Schedule,
        progress: &Progress,
    ) -> Result<()> {
        let &Schedule { order, rate, momentum } = schedule;
        let Some(&first) = order.first() else { return Ok(()) };
        let mut steps = Weights::zeros(weights.shape);
        self.begin(simd, weights, first);
        for (index, &sentence) in order.iter().enumerate() {
            let scale = -rate / self.differentiate(simd, weights, sentence).max(1.0);
            let upper = weights.upper_mut().into_iter().zip(steps.upper_mut());
            for ((weights, steps), gradient) in upper.zip(self.gradient.upper()) {
                step(
                    simd,
                    weights.panels_mut(),
                    steps.panels_mut(),
                    gradient.panels(),
                    momentum,
                    scale,
                );
            }
            // The next sentence reads each block of weights while its update has it in the cache.
            self.select(weights, order.get(index + 1).copied().unwrap_or(sentence));
            for block in self.table.blocks() {
                for strip in 0..weights.input.strips() {
                    let weights = &mut weights.input.strip_mut(strip)[block.clone()];
                    let steps = &mut steps.input.strip_mut(strip)[block.clone()];
                    step(
                        simd,
                        weights,
                        steps,
                        &self.gradient.input.strip(strip)[block.clone()],
                        momentum,
                        scale,
                    );
                }
                self.words.project_block(simd, &weights.input, block);
            }
            progress.advance(1);
            progress.check()?;
        }
        Ok(())
    }
}

#[simd]
fn step<S: Simd>(
    simd: S,
    weights: &mut [Panel],
    steps: &mut [Panel],
    gradient: &[Panel],
    momentum: f32,
    scale: f32,
) {
    for ((weight, step), gradient) in weights.iter_mut().zip(steps).zip(gradient) {
        let next = step.load(simd).scaled(momentum).plus_scaled(scale, gradient.load(simd));
        step.store(next.without_tiny());
        weight.store(weight.load(simd).plus(next));
    }
}
