//! Skip-gram and CBOW with negative sampling (Mikolov et al. 2013).

mod replica;
mod sampling;
mod shared;
mod update;
mod worker;

use std::sync::Mutex;

use fearless_simd::dispatch;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semframe_corpus::Corpus;
use semframe_runtime::threads::{Tickets, on_each, with_pool};
use semframe_runtime::{Error, Progress, Result, require, simd};

use self::sampling::Sampling;
use self::shared::SharedMatrix;
use self::worker::{Worker, Workspace};

/// The rate falls to this share of its first value.
const LAST_RATE: f64 = 1e-4;

pub struct Settings {
    pub cbow: bool,
    pub dimensions: usize,
    pub window: usize,
    pub negative: usize,
    pub epochs: usize,
    pub subsample: f64,
    pub rate: f64,
    pub seed: u64,
    pub threads: usize,
}

struct Model {
    inputs: SharedMatrix,
    outputs: SharedMatrix,
    sampling: Sampling,
}

/// Trains a vector for each word that has a frequency, and returns them row by row.
///
/// Each corpus comes with a row number for each of its words, and words with a larger number
/// are dropped. `progress` advances by the tokens and line breaks read.
pub fn train(
    corpora: &[(&Corpus, &[u32])],
    frequencies: &[f64],
    settings: &Settings,
    progress: &Progress,
) -> Result<Vec<f32>> {
    let &Settings { dimensions, window, epochs, threads, .. } = settings;
    require(
        dimensions.min(settings.negative).min(threads) > 0
            && (1..=i32::MAX as usize).contains(&window)
            && corpora.iter().all(|(corpus, rows)| corpus.frequencies.len() == rows.len()),
        "the settings do not fit the corpus",
    )?;
    let words = frequencies.len();
    let too_large =
        || Error::Input(format!("{words} vectors of {dimensions} numbers do not fit in memory"));
    let zeros = || SharedMatrix::zeros(words, dimensions).ok_or_else(too_large);
    let sampling = Sampling::new(frequencies, settings.subsample)?;
    let model = Model { inputs: zeros()?, outputs: zeros()?, sampling };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
    for word in 0..words as u32 {
        model.inputs.fill_row(word, || random.random_range(-1.0..1.0) / dimensions as f32);
    }

    let sources: Vec<_> = corpora.iter().map(|(corpus, rows)| corpus.blocks(rows)).collect();
    let mut blocks: Vec<_> = sources
        .iter()
        .flat_map(|source| (0..source.count()).map(move |index| (source, index)))
        .collect();
    let length: usize = corpora.iter().map(|(corpus, _)| corpus.length()).sum();
    let rate_at = |done: u64| {
        let left = 1.0 - done as f64 / (length as f64 * epochs as f64);
        (settings.rate * left.max(LAST_RATE)) as f32
    };
    let last_exchange = Mutex::new(());
    with_pool(threads, || {
        for _ in 0..epochs {
            // A corpus that is sorted by topic would otherwise end each epoch on the same one.
            blocks.shuffle(&mut random);
            let (tickets, seed) = (Tickets::new(blocks.len()), random.random::<u64>());
            on_each(|thread| {
                let workspace = Workspace::new(words, settings).ok_or_else(too_large)?;
                let random = Xoshiro256PlusPlus::seed_from_u64(seed ^ thread as u64);
                let (mut worker, mut codes) =
                    (Worker::new(&model, settings, &workspace, random), Vec::new());
                dispatch!(simd::level(), simd => worker.exchange(simd));
                while let Some((source, index)) = tickets.take().map(|ticket| blocks[ticket]) {
                    source.read(index, 0, &mut codes)?;
                    let done = progress.advance(codes.len());
                    let rates = [rate_at(done), rate_at(done + codes.len() as u64)];
                    dispatch!(simd::level(), simd => worker.train(simd, &mut codes, rates, progress))?;
                }
                // Threads finish together, and would lose each other's changes to the same rows.
                let _turn = last_exchange.lock().unwrap();
                dispatch!(simd::level(), simd => worker.exchange(simd));
                Ok(())
            })?;
        }
        Ok(())
    })?;

    drop(model.outputs);
    let mut vectors = Vec::with_capacity(words * dimensions);
    (0..words as u32).for_each(|word| vectors.extend(model.inputs.values(word)));
    Ok(vectors)
}
