//! Which tokens are kept, and which words are drawn as negatives.

use rand::{Rng, distr::Distribution};
use rand_distr::weighted::WeightedAliasIndex;
use semframe_corpus::LINE_BREAK;
use semframe_runtime::{Error, Result};

pub(super) struct Sampling {
    /// A token is kept if a random `u32` is at most its word's limit.
    limits: Vec<u32>,
    negatives: WeightedAliasIndex<f64>,
}

impl Sampling {
    /// Words with more than the share `subsample` of the tokens are thinned, unless it is zero.
    pub fn new(frequencies: &[f64], subsample: f64) -> Result<Self> {
        let threshold = subsample * frequencies.iter().sum::<f64>();
        let limit = |frequency: &f64| {
            let ratio = if subsample > 0.0 { threshold / frequency } else { 1.0 };
            ((ratio.sqrt() + ratio) * f64::from(u32::MAX)) as u32
        };
        let weights = frequencies.iter().map(|frequency| frequency.powf(0.75)).collect();
        let negatives = WeightedAliasIndex::new(weights).map_err(|cause| {
            Error::Input(format!("the words' frequencies are unusable: {cause}"))
        })?;
        Ok(Self { limits: frequencies.iter().map(limit).collect(), negatives })
    }

    /// Keeps line breaks and some of the words. Codes outside the vocabulary go.
    pub fn thin(&self, codes: &mut Vec<u32>, random: &mut impl Rng) {
        let mut kept = 0;
        for index in 0..codes.len() {
            let code = codes[index];
            let limit = self.limits[(code as usize).min(self.limits.len() - 1)];
            let is_word = (code as usize) < self.limits.len();
            codes[kept] = code;
            kept += usize::from(is_word & (random.next_u32() <= limit) | (code == LINE_BREAK));
        }
        codes.truncate(kept);
    }

    fn negative(&self, random: &mut impl Rng) -> u32 {
        self.negatives.sample(random) as u32
    }
}

/// The negatives for one window after another.
///
/// Fetching a row from memory costs as much as training on it, so each draw serves several
/// windows while it is in the cache. Those lie apart: when neighbours, which have the same
/// context words, shared their negatives, the vectors solved fewer analogies.
pub(super) struct Negatives {
    /// The draws of the last `RING` windows, `lanes` for each.
    drawn: Vec<u32>,
    lanes: usize,
    now: usize,
}

const USES: usize = 5;
const GAP: usize = 16;
const RING: usize = 256;
/// Drawing many at once lets the sampler's own cache misses overlap.
const AHEAD: usize = 64;

impl Negatives {
    pub fn new(count: usize, sampling: &Sampling, random: &mut impl Rng) -> Self {
        let lanes = count.div_ceil(USES);
        Self {
            drawn: (0..RING * lanes).map(|_| sampling.negative(random)).collect(),
            lanes,
            now: 0,
        }
    }

    #[inline(always)]
    pub fn advance(&mut self, sampling: &Sampling, random: &mut impl Rng) {
        self.now = (self.now + 1) % RING;
        if self.now.is_multiple_of(AHEAD) {
            let later = &mut self.drawn[(self.now + AHEAD) % RING * self.lanes..];
            later[..AHEAD * self.lanes].fill_with(|| sampling.negative(random));
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u32 {
        self.drawn[(self.now + RING - index % USES * GAP) % RING * self.lanes + index / USES]
    }

    /// What `get(index)` will be in the next window, for an index that is then a new draw.
    #[inline(always)]
    pub fn upcoming(&self, index: usize) -> u32 {
        self.drawn[(self.now + 1) % RING * self.lanes + (index / USES).min(self.lanes - 1)]
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn shares_follow_word2vec_s_formulas() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        let sampling = Sampling::new(&[81.0, 1.0], 1.0 / 82.0).unwrap();
        let share =
            |codes: &[u32], code| codes.iter().filter(|&&own| own == code).count() as f64 / 1e5;

        let mut codes = [0, 1, 2, LINE_BREAK].repeat(100_000);
        sampling.thin(&mut codes, &mut random);
        assert!((share(&codes, 0) - 10.0 / 81.0).abs() < 0.005);
        assert_eq!([1, 2, LINE_BREAK].map(|code| share(&codes, code)), [1.0, 0.0, 1.0]);

        let drawn: Vec<_> = (0..100_000).map(|_| sampling.negative(&mut random)).collect();
        assert!((share(&drawn, 1) - 1.0 / 28.0).abs() < 0.005);
    }
}
