use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use semframe_runtime::{Progress, Result, require, simd};

use super::inputs::Words;
use super::pass::Pass;
use super::{Sentences, Shape, Table, Weights, gram};
use crate::panels::{Matrix, Panel, sum_of_squares};

/// One step for each sentence number in `order`, with what LENS calls Doug's momentum:
/// `step = momentum * previous step - rate * g / max(1, |g|)`, with one norm over all weights.
pub struct Schedule<'a> {
    pub order: &'a [usize],
    /// The rate of the first step and of the last. It moves evenly between them.
    pub rates: [f32; 2],
    pub momentum: f32,
    /// Random numbers to add to a dense table's vectors, afresh at each step. It may be empty.
    pub noise: &'a [f32],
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
    let takes_noise = matches!(table, &Table::Dense { width, .. } if width <= schedule.noise.len());
    require(takes_noise || schedule.noise.is_empty(), "noise can be added only to a dense table")?;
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
        let &Schedule { order, rates, momentum, noise } = schedule;
        let Some(&first) = order.first() else { return Ok(()) };
        let (mut steps, mut random) =
            (Weights::zeros(weights.shape), Xoshiro256PlusPlus::seed_from_u64(0));
        self.begin(simd, weights, first);
        for (index, &sentence) in order.iter().enumerate() {
            let rate = rates[0] + (rates[1] - rates[0]) * index as f32 / order.len() as f32;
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
            if !noise.is_empty() {
                self.words.add_noise(noise, &mut random);
            }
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
