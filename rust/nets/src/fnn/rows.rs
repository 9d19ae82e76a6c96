//! Products of a few long rows with a few others, as in a layer with thousands of inputs.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

const LINE: usize = 16;
/// Examples that go through a layer together: the paper's batch, and with two units' sums, as
/// many as AVX's registers hold.
const GROUP: usize = 5;
/// This many cache lines of each example stay in the fastest cache while all units visit them.
const BLOCK: usize = 48;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Line([f32; LINE]);

/// Rows padded with zeros to whole cache lines.
#[derive(Default)]
pub(super) struct Rows {
    lines: Vec<Line>,
    stride: usize,
    pub count: usize,
    pub width: usize,
}

impl Rows {
    pub fn from_row_major(values: &[f32], count: usize, width: usize) -> Self {
        let mut rows = Self::default();
        rows.assign(values, count, width);
        rows
    }

    pub fn assign(&mut self, values: &[f32], count: usize, width: usize) {
        (self.count, self.width, self.stride) = (count, width, width.div_ceil(LINE));
        self.lines.clear();
        self.lines.reserve(count * self.stride);
        for row in 0..count {
            let (whole, rest) = values[row * width..][..width].as_chunks();
            self.lines.extend(whole.iter().map(|&values| Line(values)));
            if !rest.is_empty() {
                self.lines
                    .push(Line(std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0))));
            }
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Line] {
        &self.lines[row * self.stride..][..self.stride]
    }

    pub fn values(&self, row: usize) -> impl Iterator<Item = f32> {
        self.row(row).iter().flat_map(|line| line.0).take(self.width)
    }

    pub fn to_row_major(&self) -> impl Iterator<Item = f32> {
        (0..self.count).flat_map(|row| self.values(row))
    }

    /// Sets `sums[example * units + unit]` to each example's product with each row.
    #[simd]
    pub fn dots<S: Simd>(&self, simd: S, examples: &[&[Line]], sums: &mut Vec<f32>) {
        sums.clear();
        sums.resize(examples.len() * self.count, 0.0);
        for (group, examples) in examples.chunks(GROUP).enumerate() {
            for start in (0..self.stride).step_by(BLOCK) {
                let length = BLOCK.min(self.stride - start);
                let x = fill_group(examples, start, length);
                for unit in (0..self.count).step_by(2) {
                    let units = 2.min(self.count - unit);
                    let (first, last) = (self.row(unit), self.row(unit + units - 1));
                    let found =
                        dots(simd, x, [&first[start..][..length], &last[start..][..length]]);
                    for (example, found) in (group * GROUP..).zip(&found[..examples.len()]) {
                        let sums = &mut sums[example * self.count + unit..][..units];
                        sums.iter_mut().zip(found).for_each(|(sum, part)| *sum += part);
                    }
                }
            }
        }
    }

    /// `row[unit] = keep * row[unit] + Σ scales[example * units + unit] * example`
    #[simd]
    pub fn update<S: Simd>(&mut self, simd: S, examples: &[&[Line]], scales: &[f32], keep: f32) {
        for (group, examples) in examples.chunks(GROUP).enumerate() {
            let keep = if group == 0 { keep } else { 1.0 };
            let scales_of = |unit: usize| -> [f32; GROUP] {
                let own = &scales[group * GROUP * self.count + unit..];
                std::array::from_fn(|example| own.get(example * self.count).copied().unwrap_or(0.0))
            };
            for start in (0..self.stride).step_by(BLOCK) {
                let length = BLOCK.min(self.stride - start);
                let x = fill_group(examples, start, length);
                for (pair, rows) in self.lines.chunks_mut(2 * self.stride).enumerate() {
                    let (first, second) = rows.split_at_mut(self.stride);
                    let first = &mut first[start..][..length];
                    match second.get_mut(start..start + length) {
                        Some(second) => update(
                            simd,
                            x,
                            [first, second],
                            [scales_of(2 * pair), scales_of(2 * pair + 1)],
                            keep,
                        ),
                        None => update(simd, x, [first], [scales_of(2 * pair)], keep),
                    }
                }
            }
        }
    }
}

/// One block of each example. A short group repeats its last, whose results are not used.
#[inline(always)]
fn fill_group<'a>(examples: &[&'a [Line]], start: usize, length: usize) -> [&'a [Line]; GROUP] {
    let mut group = [&[][..]; GROUP];
    for (index, block) in group.iter_mut().enumerate() {
        *block = &examples[index.min(examples.len() - 1)][start..][..length];
    }
    group
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line, lane: usize) -> S::f32s {
    S::f32s::from_slice(simd, &line.0[lane..lane + S::f32s::LEN])
}

#[inline(always)]
fn dots<S: Simd>(simd: S, x: [&[Line]; GROUP], weights: [&[Line]; 2]) -> [[f32; 2]; GROUP] {
    let mut sums = [[S::f32s::splat(simd, 0.0); 2]; GROUP];
    for (line, (first, second)) in weights[0].iter().zip(weights[1]).enumerate() {
        for part in 0..LINE / S::f32s::LEN {
            let lane = part * S::f32s::LEN;
            let (first, second) = (load(simd, first, lane), load(simd, second, lane));
            for (sums, x) in sums.iter_mut().zip(x) {
                let x = load(simd, &x[line], lane);
                *sums = [x.mul_add(first, sums[0]), x.mul_add(second, sums[1])];
            }
        }
    }
    let mut totals = [[0.0; 2]; GROUP];
    for (total, sums) in totals.iter_mut().zip(sums) {
        *total = [sums[0].reduce_sum(), sums[1].reduce_sum()];
    }
    totals
}

#[inline(always)]
fn update<S: Simd, const N: usize>(
    simd: S,
    x: [&[Line]; GROUP],
    rows: [&mut [Line]; N],
    scales: [[f32; GROUP]; N],
    keep: f32,
) {
    for line in 0..x[0].len() {
        for part in 0..LINE / S::f32s::LEN {
            let (lane, mut weights) = (part * S::f32s::LEN, [S::f32s::splat(simd, 0.0); N]);
            for unit in 0..N {
                weights[unit] = load(simd, &rows[unit][line], lane) * keep;
            }
            for (example, x) in x.iter().enumerate() {
                let x = load(simd, &x[line], lane);
                for unit in 0..N {
                    weights[unit] = x.mul_add(scales[unit][example], weights[unit]);
                }
            }
            for unit in 0..N {
                weights[unit].store_slice(&mut rows[unit][line].0[lane..lane + S::f32s::LEN]);
            }
        }
    }
}
