//! How likely each span of a sentence is to be each of a frame's elements.
//!
//! The model is a semi-Markov CRF: spans do not overlap, and a word outside them scores 0. With a
//! role's query `q`, a span from `i` to `j` scores
//!
//! `opening + q.opens[i] + q.closes[j] + firsts[i].lasts[j] + sum of limited(q.inside[k])`
//!
//! over its words `k`. Running sums fold the last term into the first two, so each role's odds are
//! one factor for the start times one for the end. Doubles have the range to need no logs.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*};
use semframe_runtime::{Progress, Result, simd};

use crate::{LANES, require, sentences};
use semframe_runtime::activation::logistic;

/// The search takes time and memory with the square of this.
const MOST_WORDS: usize = 512;

/// A word's row is `opens`, `closes` and `inside`, each `query` wide, then `firsts` and `lasts`.
pub struct Scoring {
    pub query: usize,
    pub pair: usize,
    /// What `limited` stays within.
    pub inside: f32,
    pub opening: f32,
}

/// The target, the role among the target's, the first and the last word, and the probability.
pub type Span = (usize, usize, usize, usize, f64);

impl Scoring {
    /// The spans whose likeliest role has a probability over `least`.
    ///
    /// `starts` divides the rows of `words` among the targets, and `roles` has each target's rows
    /// of `queries`.
    pub fn likely(
        &self,
        (words, starts): (&[f32], &[usize]),
        (queries, roles): (&[f32], &[Range<usize>]),
        least: f64,
        progress: &Progress,
    ) -> Result<Vec<Span>> {
        let is_wide = |width: usize| (1..1 << 16).contains(&width) && width.is_multiple_of(LANES);
        require(is_wide(self.query) && is_wide(self.pair), "widths must be multiples of 16")?;
        let width = 3 * self.query + 2 * self.pair;
        let (targets, mut found) = (sentences(starts, words.len() / width)?, Vec::new());
        let is_known =
            |own: &Range<usize>| own.start <= own.end && own.end <= queries.len() / self.query;
        require(targets.len() == roles.len() && roles.iter().all(is_known), "no such roles")?;
        require(targets.iter().all(|own| own.len() <= MOST_WORDS), "over 512 words in a sentence")?;
        for (target, (rows, roles)) in targets.into_iter().zip(roles).enumerate() {
            progress.check()?;
            let words: Vec<_> =
                words.chunks_exact(width).skip(rows.start).take(rows.len()).collect();
            let queries = &queries[roles.start * self.query..roles.end * self.query];
            if !queries.is_empty() {
                dispatch!(simd::level(), simd => self.search(simd, &words, queries, least, target, &mut found));
            }
        }
        Ok(found)
    }

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        words: &[&[f32]],
        queries: &[f32],
        least: f64,
        target: usize,
        found: &mut Vec<Span>,
    ) {
        let (length, roles) = (words.len(), queries.len() / self.query);
        let (mut opens, mut closes, mut so_far) = (Vec::new(), Vec::new(), vec![0.0; roles]);
        let mut inside = vec![0.0; roles.next_multiple_of(LANES)];
        for word in words {
            for (inside, query) in inside.iter_mut().zip(queries.chunks_exact(self.query)) {
                *inside = dot(simd, query, &word[2 * self.query..]);
            }
            for part in inside.chunks_exact_mut(LANES) {
                let squashed = logistic(f32x16::from_slice(simd, part) * (2.0 / self.inside));
                squashed.mul_add(2.0 * self.inside, -self.inside).store_slice(part);
            }
            for (role, query) in queries.chunks_exact(self.query).enumerate() {
                opens.push(f64::from(dot(simd, query, word) + self.opening - so_far[role]).exp());
                so_far[role] += inside[role];
                closes.push(f64::from(dot(simd, query, &word[self.query..]) + so_far[role]).exp());
            }
        }
        let of_roles = |first: usize, last: usize| {
            opens[first * roles..][..roles].iter().zip(&closes[last * roles..]).map(|(a, b)| a * b)
        };

        // `after[i]` sums the odds of all ways to label the words from `i` on, `before[i]` up to it.
        let (mut odds, mut after) = (vec![0.0; length * length], vec![1.0; length + 1]);
        for first in (0..length).rev() {
            after[first] = after[first + 1];
            let firsts = &words[first][3 * self.query..][..self.pair];
            for last in first..length {
                let pair = dot(simd, firsts, &words[last][3 * self.query + self.pair..]);
                let own = of_roles(first, last).sum::<f64>() * f64::from(pair).exp();
                odds[first * length + last] = own;
                after[first] += own * after[last + 1];
            }
        }
        let mut before = vec![0.0; length + 1];
        before[0] = 1.0 / after[0];
        for first in 0..length {
            before[first + 1] += before[first];
            for last in first..length {
                let reached = before[first] * odds[first * length + last];
                before[last + 1] += reached;
                if reached * after[last + 1] > least {
                    let best = of_roles(first, last).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
                    let (role, own) = best.unwrap_or_default();
                    let probability =
                        reached * after[last + 1] * (own / of_roles(first, last).sum::<f64>());
                    if probability > least {
                        found.push((target, role, first, last, probability));
                    }
                }
            }
        }
    }
}

/// Over the length of `left`.
#[inline(always)]
fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (left, right) in left.chunks_exact(LANES).zip(right.chunks_exact(LANES)) {
        sum = f32x16::from_slice(simd, left).mul_add(f32x16::from_slice(simd, right), sum);
    }
    sum.reduce_sum()
}
