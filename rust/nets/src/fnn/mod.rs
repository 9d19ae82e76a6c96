//! The feedforward network of Feng, Xu and Yu (2016), trained by stochastic gradient descent.

mod network;
mod rows;

use fearless_simd::{Level, dispatch};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use semframe_runtime::{Progress, Result, require, simd};

pub use self::network::{Network, Shape};
use self::rows::Rows;

const EXAMPLES_AT_ONCE: usize = 10;

pub struct Schedule {
    pub max_epochs: usize,
    pub batch_size: usize,
    /// The rate of the first epoch and of the last. It moves evenly between them.
    pub rates: [f32; 2],
    pub l2: f32,
    pub stop_when_fitted: bool,
    pub seed: u64,
}

/// `x` has a row for each of `truths`. Returns how many epochs it took.
pub fn fit(
    network: &mut Network,
    x: &[f32],
    truths: &[u32],
    schedule: &Schedule,
    progress: &Progress,
) -> Result<usize> {
    let &Schedule { max_epochs, batch_size, rates, l2, .. } = schedule;
    let Shape { inputs, classes, .. } = network.shape;
    require(
        batch_size > 0
            && x.len() == truths.len() * inputs
            && truths.iter().all(|&truth| (truth as usize) < classes),
        "the training data does not fit the network",
    )?;
    let (x, level) = (Rows::from_row_major(x, truths.len(), inputs), simd::level());
    let (mut order, mut random) =
        (Vec::from_iter(0..x.count), Xoshiro256PlusPlus::seed_from_u64(schedule.seed));
    let (mut batch, mut batch_truths) = (Vec::new(), Vec::new());
    for epoch in 0..max_epochs {
        let rate = rates[0] + (rates[1] - rates[0]) * epoch as f32 / (max_epochs - 1).max(1) as f32;
        order.shuffle(&mut random);
        for examples in order.chunks(batch_size) {
            batch.clear();
            batch.extend(examples.iter().map(|&example| x.row(example)));
            batch_truths.clear();
            batch_truths.extend(examples.iter().map(|&example| truths[example]));
            dispatch!(level, simd => {
                network.forward(simd, &batch);
                network.step(simd, &batch, &batch_truths, rate, l2);
            });
            progress.check()?;
        }
        progress.advance(1);
        if schedule.stop_when_fitted && is_fitted(level, network, &x, truths, &order, progress)? {
            return Ok(epoch + 1);
        }
    }
    Ok(max_epochs)
}

/// Stops at the first error, which is likeliest among the examples that were trained on first.
fn is_fitted(
    level: Level,
    network: &mut Network,
    x: &Rows,
    truths: &[u32],
    order: &[usize],
    progress: &Progress,
) -> Result<bool> {
    for examples in order.chunks(EXAMPLES_AT_ONCE) {
        let batch = Vec::from_iter(examples.iter().map(|&example| x.row(example)));
        dispatch!(level, simd => network.forward(simd, &batch));
        let mut rows = network.probabilities.chunks(network.shape.classes).zip(examples);
        let are_right = rows.all(|(probabilities, &example)| {
            // As in predicting, the first of equal classes wins.
            let (earlier, later) = probabilities.split_at(truths[example] as usize);
            earlier.iter().all(|&other| other < later[0])
                && later.iter().all(|&other| other <= later[0])
        });
        if !are_right {
            return Ok(false);
        }
        progress.check()?;
    }
    Ok(true)
}

/// A row of class probabilities for each row of `x`.
pub fn probabilities(network: &mut Network, x: &[f32], progress: &Progress) -> Result<Vec<f32>> {
    let inputs = network.shape.inputs;
    require(x.len().is_multiple_of(inputs), "the input does not fit the network")?;
    let (mut rows, mut probabilities) = (Rows::default(), Vec::new());
    for values in x.chunks(EXAMPLES_AT_ONCE * inputs) {
        rows.assign(values, values.len() / inputs, inputs);
        let batch = Vec::from_iter((0..rows.count).map(|example| rows.row(example)));
        dispatch!(simd::level(), simd => network.forward(simd, &batch));
        probabilities.extend(&network.probabilities);
        progress.check()?;
    }
    Ok(probabilities)
}
