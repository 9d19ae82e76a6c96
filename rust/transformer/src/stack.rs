//! A norm and then layers, as in BERT.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use semframe_runtime::{Progress, Result, simd};

use crate::attention::Attention;
use crate::linear::{Linear, Quantised};
use crate::{LANES, require, sentences};

/// About this many rows go through all layers together: enough to pay for fetching the weights,
/// and few enough to stay in the cache.
const ROWS_TOGETHER: usize = 132;

pub struct Norm {
    pub gains: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

pub struct Layer {
    pub attend: Linear,
    pub mix: Linear,
    pub mix_norm: Norm,
    pub widen: Linear,
    pub narrow: Linear,
    pub narrow_norm: Norm,
}

pub struct Stack {
    norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
    pub width: usize,
}

#[derive(Default)]
struct Scratch {
    bytes: Quantised,
    attention: Attention,
    parts: Vec<f32>,
    inner: Vec<f32>,
    mixed: Vec<f32>,
    change: Vec<f32>,
}

impl Norm {
    /// Adds `change` to `states`, and normalises each row.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, states: &mut [f32], change: &[f32]) {
        let (width, zero) = (self.gains.len(), f32x16::splat(simd, 0.0));
        let load = |values: &[f32; LANES]| f32x16::from_slice(simd, values);
        for (row, change) in states.chunks_exact_mut(width).zip(change.chunks_exact(width)) {
            let (row, mut sum, mut squares) = (row.as_chunks_mut().0, zero, zero);
            for (part, change) in row.iter_mut().zip(change.as_chunks().0) {
                let value = load(part) + load(change);
                value.store_slice(part);
                (sum, squares) = (sum + value, value.mul_add(value, squares));
            }
            let mean = sum.reduce_sum() / width as f32;
            let variance = (squares.reduce_sum() / width as f32 - mean * mean).max(0.0);
            let scale = 1.0 / (variance + self.epsilon).sqrt();
            let own = self.gains.as_chunks().0.iter().zip(self.bias.as_chunks().0);
            for (part, (gains, bias)) in row.iter_mut().zip(own) {
                ((load(part) - mean) * scale).mul_add(load(gains), load(bias)).store_slice(part);
            }
        }
    }
}

impl Stack {
    pub fn new(norm: Norm, layers: Vec<Layer>, heads: usize) -> Result<Self> {
        let width = norm.gains.len();
        let fits = |norm: &Norm| norm.gains.len() == width && norm.bias.len() == width;
        let shape = |linear: &Linear| (linear.inputs, linear.outputs);
        let is_whole = |layer: &Layer| {
            let inner = layer.widen.outputs;
            [&layer.attend, &layer.mix, &layer.widen, &layer.narrow].map(shape)
                == [(width, 3 * width), (width, width), (width, inner), (inner, width)]
                && fits(&layer.mix_norm)
                && fits(&layer.narrow_norm)
        };
        require(
            fits(&norm) && !layers.is_empty() && layers.iter().all(is_whole),
            "the layers do not fit together",
        )?;
        require(
            (1..=width).contains(&heads) && width.is_multiple_of(heads * LANES),
            "the width of an attention head must be a multiple of 16",
        )?;
        Ok(Self { norm, layers, heads, width })
    }

    /// For each row of `inputs`, the sum of the `last` layers' outputs.
    pub fn run(
        &self,
        inputs: &[f32],
        starts: &[usize],
        last: usize,
        progress: &Progress,
    ) -> Result<Vec<f32>> {
        require(inputs.len().is_multiple_of(self.width), "the rows do not fit the layers")?;
        let (level, mut scratch) = (simd::level(), Scratch::default());
        let (mut result, mut states) = (vec![0.0; inputs.len()], Vec::new());
        let all = sentences(starts, inputs.len() / self.width)?;
        let mut rest = &all[..];
        while let Some(&Range { start, .. }) = rest.first() {
            let count = rest.iter().take_while(|own| own.end - start <= ROWS_TOGETHER).count();
            let group;
            (group, rest) = rest.split_at(count.max(1));
            let values = start * self.width..group[group.len() - 1].end * self.width;
            states.clear();
            states.resize(values.len(), 0.0);
            dispatch!(level, simd => self.norm.apply(simd, &mut states, &inputs[values.clone()]));
            for (number, layer) in self.layers.iter().enumerate() {
                progress.check()?;
                self.apply(level, layer, &mut states, group, &mut scratch);
                if self.layers.len() - number <= last {
                    result[values.clone()]
                        .iter_mut()
                        .zip(&states)
                        .for_each(|(sum, own)| *sum += own);
                }
            }
        }
        Ok(result)
    }

    fn apply(
        &self,
        level: Level,
        layer: &Layer,
        states: &mut [f32],
        group: &[Range<usize>],
        scratch: &mut Scratch,
    ) {
        let Scratch { bytes, attention, parts, inner, mixed, change } = scratch;
        layer.attend.apply_into::<false>(level, states, bytes, parts);
        mixed.resize(states.len(), 0.0);
        for rows in group {
            let (start, size) =
                ((rows.start - group[0].start) * self.width, rows.len() * self.width);
            let (parts, mixed) = (&parts[3 * start..][..3 * size], &mut mixed[start..][..size]);
            dispatch!(level, simd => attention.mix(simd, parts, self.width, self.heads, mixed));
        }
        layer.mix.apply_into::<false>(level, mixed, bytes, change);
        dispatch!(level, simd => layer.mix_norm.apply(simd, states, change));
        layer.widen.apply_into::<true>(level, states, bytes, inner);
        layer.narrow.apply_into::<false>(level, inner, bytes, change);
        dispatch!(level, simd => layer.narrow_norm.apply(simd, states, change));
    }
}
