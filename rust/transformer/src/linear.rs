//! A linear layer with weights and inputs in eight bits.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u16x16};
use semframe_runtime::{Result, simd};

use crate::tile::{self, COLUMNS, GROUP, Inputs, ROWS, Weights};
use crate::{LANES, require};
use semframe_runtime::activation::logistic;

/// Sums over more inputs could pass 31 bits.
const MOST_INPUTS: usize = 1 << 16;
/// The rows that meet each block of weights while it is in the cache.
const BAND: usize = 24 * ROWS;

/// `scales * (weights . (gains * x + shifts)) + bias`. Gains and shifts even out the inputs.
pub struct Linear {
    pub inputs: usize,
    pub outputs: usize,
    weights: Vec<Weights>,
    /// Each output's weights summed.
    totals: Vec<[i32; COLUMNS]>,
    scales: Vec<f32>,
    bias: Vec<f32>,
    gains: Vec<f32>,
    shifts: Vec<f32>,
}

/// Rows as bytes. A value is its row's `least` plus its byte times the row's `step`.
#[derive(Default)]
pub(crate) struct Quantised {
    tiles: Vec<Inputs>,
    least_and_step: Vec<(f32, f32)>,
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn new(weights: &[i8], [scales, bias, gains, shifts]: [Vec<f32>; 4]) -> Result<Self> {
        let (inputs, outputs) = (gains.len(), scales.len());
        require(
            (inputs, outputs, inputs * outputs) == (shifts.len(), bias.len(), weights.len()),
            "a layer's arrays differ in size",
        )?;
        require(
            [inputs, outputs].iter().all(|&size| size > 0 && size % LANES == 0)
                && inputs <= MOST_INPUTS,
            "a layer's widths must be multiples of 16, up to 65,536",
        )?;
        let groups = inputs / GROUP;
        let panels = outputs.next_multiple_of(COLUMNS) / 16;
        let mut packed = vec![Weights([[0; 64]; 4]); panels * groups];
        let mut totals = vec![[0; COLUMNS]; outputs.div_ceil(COLUMNS)];
        for (output, row) in weights.chunks_exact(inputs).enumerate() {
            for (packed, group) in packed[output / 16 * groups..].iter_mut().zip(row.chunks(GROUP))
            {
                for (step, four) in packed.0.iter_mut().zip(group.as_chunks::<4>().0) {
                    step.as_chunks_mut().0[output % 16] = *four;
                }
            }
            totals.as_flattened_mut()[output] = row.iter().map(|&weight| i32::from(weight)).sum();
        }
        Ok(Self { inputs, outputs, weights: packed, totals, scales, bias, gains, shifts })
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        require(rows.len().is_multiple_of(self.inputs), "the rows do not fit the layer")?;
        let mut result = Vec::new();
        self.apply_into::<false>(simd::level(), rows, &mut Quantised::default(), &mut result);
        Ok(result)
    }

    pub(crate) fn apply_into<const GELU: bool>(
        &self,
        level: Level,
        rows: &[f32],
        bytes: &mut Quantised,
        result: &mut Vec<f32>,
    ) {
        result.resize(rows.len() / self.inputs * self.outputs, 0.0);
        let bands = rows.chunks(BAND * self.inputs).zip(result.chunks_mut(BAND * self.outputs));
        for (rows, result) in bands {
            dispatch!(level, simd => self.quantise(simd, rows, bytes));
            dispatch!(level, simd => self.multiply::<_, GELU>(simd, level, bytes, result));
        }
    }

    #[inline(always)]
    fn quantise<S: Simd>(&self, simd: S, rows: &[f32], bytes: &mut Quantised) {
        let groups = self.inputs / GROUP;
        bytes.tiles.resize((rows.len() / self.inputs).div_ceil(ROWS) * groups, Inputs::default());
        bytes.least_and_step.clear();
        let load = |values: &[f32; LANES]| f32x16::from_slice(simd, values);
        for (number, row) in rows.chunks_exact(self.inputs).enumerate() {
            let parts = || {
                let evening = self.gains.as_chunks().0.iter().zip(self.shifts.as_chunks().0);
                row.as_chunks().0.iter().zip(evening)
            };
            let (mut low, mut high) =
                (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
            for (values, (gains, shifts)) in parts() {
                let even = load(values).mul_add(load(gains), load(shifts));
                (low, high) = (low.min(even), high.max(even));
            }
            let least = low.reduce_min();
            let step = ((high.reduce_max() - least) / 255.0).max(1e-20);
            let tiles = &mut bytes.tiles[number / ROWS * groups..];
            for ((values, (gains, shifts)), tile) in parts().zip(tiles) {
                let even = load(values).mul_add(load(gains), load(shifts));
                let whole: i32x16<S> = (even - least).mul_add(1.0 / step, 0.5).to_int();
                let (first, second) = whole.split();
                let (first, second) =
                    first.saturating_narrow(second).bitcast::<u16x16<S>>().split();
                first.saturating_narrow(second).store_slice(&mut tile[number % ROWS]);
            }
            bytes.least_and_step.push((least, step));
        }
    }

    #[inline(always)]
    fn multiply<S: Simd, const GELU: bool>(
        &self,
        simd: S,
        level: Level,
        bytes: &Quantised,
        result: &mut [f32],
    ) {
        let (groups, mut sums) = (self.inputs / GROUP, [[0; COLUMNS]; ROWS]);
        for (block, weights) in self.weights.chunks_exact(COLUMNS / 16 * groups).enumerate() {
            let totals = &self.totals[block];
            let tiles = bytes.tiles.chunks_exact(groups).zip(bytes.least_and_step.chunks(ROWS));
            for ((inputs, ranges), rows) in tiles.zip(result.chunks_mut(ROWS * self.outputs)) {
                tile::multiply(level, inputs, weights, totals, &mut sums);
                for at in (block * COLUMNS..self.outputs).step_by(LANES).take(COLUMNS / LANES) {
                    let load = |values: &[f32]| f32x16::from_slice(simd, &values[at..][..LANES]);
                    let (scales, bias) = (load(&self.scales), load(&self.bias));
                    let totals: f32x16<S> =
                        i32x16::from_slice(simd, &totals[at % COLUMNS..][..LANES]).to_float();
                    for (row, (sums, &(least, step))) in sums.iter().zip(ranges).enumerate() {
                        let sums = i32x16::from_slice(simd, &sums[at % COLUMNS..][..LANES]);
                        let sums: f32x16<S> = sums.to_float();
                        let value = sums.mul_add(step, totals * least).mul_add(scales, bias);
                        let value = if GELU { gelu(value) } else { value };
                        value.store_slice(&mut rows[row * self.outputs + at..][..LANES]);
                    }
                }
            }
        }
    }
}

/// The usual approximation by tanh, written with the logistic function.
#[inline(always)]
fn gelu<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    x * logistic(x * (x * x).mul_add(0.071_354_82, 1.595_769))
}
