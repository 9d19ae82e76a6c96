//! One thread's walk over the windows of its blocks.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use semframe_corpus::LINE_BREAK;
use semframe_runtime::{Progress, Result};

use super::replica::{Copies, Replica};
use super::sampling::{Negatives, Sampling};
use super::shared::{Row, SharedMatrix};
use super::update::{INPUTS, OUTPUTS, Outputs, update};
use super::{Model, Settings};

/// The rows that belong to one thread.
pub(super) struct Workspace {
    inputs: Copies,
    outputs: Copies,
    scratch: SharedMatrix,
}

const MEAN: u32 = 0;
const MEAN_BEFORE: u32 = 1;
const FILLER: u32 = 2;

impl Workspace {
    pub fn new(words: usize, settings: &Settings) -> Option<Self> {
        let copies = || Copies::new(words, settings.dimensions, settings.threads);
        let scratch = SharedMatrix::zeros(FILLER as usize + 1, settings.dimensions)?;
        Some(Self { inputs: copies()?, outputs: copies()?, scratch })
    }
}

pub(super) struct Worker<'a> {
    settings: &'a Settings,
    sampling: &'a Sampling,
    random: Xoshiro256PlusPlus,
    inputs: Replica<'a>,
    outputs: Replica<'a>,
    scratch: &'a SharedMatrix,
    negatives: Negatives,
    /// The output and the input row that the next window brings in.
    upcoming: [Row<'a>; 2],
}

impl<'a> Worker<'a> {
    pub fn new(
        model: &'a Model,
        settings: &'a Settings,
        workspace: &'a Workspace,
        mut random: Xoshiro256PlusPlus,
    ) -> Self {
        Self {
            settings,
            sampling: &model.sampling,
            inputs: Replica::new(&model.inputs, &workspace.inputs),
            outputs: Replica::new(&model.outputs, &workspace.outputs),
            scratch: &workspace.scratch,
            negatives: Negatives::new(settings.negative, &model.sampling, &mut random),
            upcoming: [workspace.scratch.row(FILLER); 2],
            random,
        }
    }

    /// Brings this thread's copies and the shared rows into line.
    #[simd]
    pub fn exchange<S: Simd>(&mut self, simd: S) {
        self.inputs.exchange_all(simd);
        self.outputs.exchange_all(simd);
    }

    /// The rate falls evenly from `rates[0]` to `rates[1]` over the block.
    #[simd]
    pub fn train<S: Simd>(
        &mut self,
        simd: S,
        block: &mut Vec<u32>,
        rates: [f32; 2],
        progress: &Progress,
    ) -> Result<()> {
        self.sampling.thin(block, &mut self.random);
        let (window, slope) = (self.settings.window, (rates[1] - rates[0]) / block.len() as f32);
        let (mut done, mut contexts) = (0, Vec::new());
        for line in block.split(|&code| code == LINE_BREAK) {
            for (place, &word) in line.iter().enumerate() {
                self.negatives.advance(self.sampling, &mut self.random);
                self.inputs.note_use(simd, word);
                let ahead = |distance: usize| line[(place + distance).min(line.len() - 1)];
                self.upcoming = [self.outputs.row(ahead(1)), self.inputs.row(ahead(1 + window))];

                // A random reach makes near words count for more, as in word2vec.
                let reach = self.random.random_range(1..=window as u32) as usize;
                let (start, end) = (place.saturating_sub(reach), line.len().min(place + 1 + reach));
                contexts.clear();
                for side in [&line[start..place], &line[place + 1..end]] {
                    contexts.extend(side.iter().map(|&word| self.inputs.row(word)));
                }
                let rate = rates[0] + slope * done as f32;
                if self.settings.cbow {
                    self.predict_from_mean(simd, &contexts, word, rate);
                } else {
                    self.predict(simd, &contexts, word, rate);
                }
                done += 1;
                progress.check()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn predict<S: Simd>(&mut self, simd: S, inputs: &[Row], word: u32, rate: f32) {
        for first in (0..=self.settings.negative).step_by(OUTPUTS) {
            let rows = [self.scratch.row(FILLER); OUTPUTS];
            let mut outputs = Outputs { rows, labels: [0.0; OUTPUTS], rates: [0.0; OUTPUTS] };
            for (slot, index) in (0..OUTPUTS).zip(first..=self.settings.negative) {
                let output = if index == 0 { word } else { self.negatives.get(index - 1) };
                if index == 0 || output != word {
                    self.outputs.note_use(simd, output);
                    outputs.rows[slot] = self.outputs.row(output);
                    outputs.labels[slot] = f32::from(index == 0);
                    outputs.rates[slot] = rate;
                }
            }
            let negative = self.outputs.row(self.negatives.upcoming(first));
            for inputs in inputs.chunks(INPUTS) {
                update(simd, inputs, &outputs, [self.upcoming[0], self.upcoming[1], negative]);
            }
        }
    }

    /// CBOW. As in word2vec, each context word takes the whole of the mean's step.
    #[inline(always)]
    fn predict_from_mean<S: Simd>(&mut self, simd: S, contexts: &[Row], word: u32, rate: f32) {
        if contexts.is_empty() {
            return;
        }
        let (mean, before) = (self.scratch.row(MEAN), self.scratch.row(MEAN_BEFORE));
        let share = 1.0 / contexts.len() as f32;
        // Rows hold an even number of cells, and two at a time halves the loops' overhead.
        for cell in (0..mean.len()).step_by(2) {
            let mut sums = [f32x8::splat(simd, 0.0); 2];
            for context in contexts {
                let pair = &context[cell..cell + 2];
                sums = [sums[0] + pair[0].load(simd), sums[1] + pair[1].load(simd)];
            }
            for (cell, sum) in (cell..).zip(sums) {
                mean[cell].store(sum * share);
                before[cell].store(sum * share);
            }
        }
        self.predict(simd, &[mean], word, rate);
        for cell in (0..mean.len()).step_by(2) {
            let first = mean[cell].load(simd) - before[cell].load(simd);
            let second = mean[cell + 1].load(simd) - before[cell + 1].load(simd);
            for context in contexts {
                let pair = &context[cell..cell + 2];
                pair[0].store(pair[0].load(simd) + first);
                pair[1].store(pair[1].load(simd) + second);
            }
        }
    }
}
