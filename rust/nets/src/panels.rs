//! Matrices for networks with a few dozen units, where a row's sums can stay in registers.

use std::ops::{Index, IndexMut, Range};

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use semframe_runtime::activation::logistic;

pub(crate) const PANEL: usize = 32;

/// 32 neighbouring values of a row.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Panel(pub [f32; PANEL]);

/// A [`Panel`] in registers.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>([f32x16<S>; 2]);

impl Panel {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        let (low, high) = self.0.split_at(16);
        Lanes([f32x16::from_slice(simd, low), f32x16::from_slice(simd, high)])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lanes: Lanes<S>) {
        let (low, high) = self.0.split_at_mut(16);
        lanes.0[0].store_slice(low);
        lanes.0[1].store_slice(high);
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); 2])
    }

    #[inline(always)]
    pub fn logistic(self) -> Self {
        Self([logistic(self.0[0]), logistic(self.0[1])])
    }

    /// `self` times the slope of the logistic units that gave `active`.
    #[inline(always)]
    pub fn times_slope(self, active: Self) -> Self {
        let [low, high] = active.0;
        Self([self.0[0] * (low - low * low), self.0[1] * (high - high * high)])
    }

    #[inline(always)]
    pub fn scaled(self, scale: f32) -> Self {
        Self([self.0[0] * scale, self.0[1] * scale])
    }

    /// Zeros values under about 1e-23, which would go on to be subnormal and slow, by letting
    /// rounding lose them.
    #[inline(always)]
    pub fn without_tiny(self) -> Self {
        Self([self.0[0] + 1e-16 - 1e-16, self.0[1] + 1e-16 - 1e-16])
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        (self.0[0] + self.0[1]).reduce_sum()
    }

    /// `self + left * right`
    #[inline(always)]
    pub fn plus_product(self, left: Self, right: Self) -> Self {
        Self([left.0[0].mul_add(right.0[0], self.0[0]), left.0[1].mul_add(right.0[1], self.0[1])])
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }

    /// The first `count` values of `self`, and then those of `rest`.
    #[inline(always)]
    pub fn first_then(self, count: usize, rest: Self) -> Self {
        let lanes = f32x16::from_fn(self.0[0].simd, |lane| lane as f32);
        Self([
            lanes.simd_lt(count as f32).select(self.0[0], rest.0[0]),
            lanes.simd_lt(count as f32 - 16.0).select(self.0[1], rest.0[1]),
        ])
    }

    /// `self + scale * other`
    #[inline(always)]
    pub fn plus_scaled(self, scale: f32, other: Self) -> Self {
        Self([other.0[0].mul_add(scale, self.0[0]), other.0[1].mul_add(scale, self.0[1])])
    }
}

/// A matrix stored as strips of 32 columns, padded with zeros to whole strips and an even height.
/// Index it with `(row, strip)`.
#[derive(Clone, Default)]
pub(crate) struct Matrix {
    pub rows: usize,
    pub columns: usize,
    panels: Vec<Panel>,
}

impl Index<(usize, usize)> for Matrix {
    type Output = Panel;

    #[inline(always)]
    fn index(&self, (row, strip): (usize, usize)) -> &Panel {
        &self.panels[strip * self.height() + row]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline(always)]
    fn index_mut(&mut self, (row, strip): (usize, usize)) -> &mut Panel {
        let height = self.height();
        &mut self.panels[strip * height + row]
    }
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reset(rows, columns);
        matrix
    }

    /// Makes this a matrix of zeros, in the memory that it has.
    #[inline(always)]
    pub fn reset(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.panels.clear();
        self.panels.resize(self.height() * self.strips(), Panel::default());
    }

    pub fn from_row_major(values: &[f32], columns: usize) -> Self {
        let mut matrix = Self::zeros(values.len() / columns, columns);
        for (row, values) in values.chunks_exact(columns).enumerate() {
            matrix.set_row(row, values);
        }
        matrix
    }

    pub fn append_row_major(&self, values: &mut Vec<f32>) {
        for row in 0..self.rows {
            for strip in 0..self.strips() {
                values.extend(self.values(row, strip));
            }
        }
    }

    /// Becomes the given rows of a row-major table.
    #[inline(always)]
    pub fn gather(&mut self, table: &[f32], width: usize, rows: &[u32]) {
        self.reset(rows.len(), width);
        for (own, &row) in rows.iter().enumerate() {
            self.set_row(own, &table[row as usize * width..][..width]);
        }
    }

    #[inline(always)]
    fn set_row(&mut self, row: usize, values: &[f32]) {
        let (whole, rest) = values.as_chunks::<PANEL>();
        for (strip, values) in whole.iter().enumerate() {
            self[(row, strip)].0 = *values;
        }
        if !rest.is_empty() {
            self[(row, whole.len())].0[..rest.len()].copy_from_slice(rest);
        }
    }

    #[inline(always)]
    fn height(&self) -> usize {
        self.rows.next_multiple_of(2)
    }

    #[inline(always)]
    pub fn strips(&self) -> usize {
        self.columns.div_ceil(PANEL)
    }

    /// How many columns of a strip are not padding.
    #[inline(always)]
    pub fn strip_width(&self, strip: usize) -> usize {
        PANEL.min(self.columns - strip * PANEL)
    }

    /// A panel without its padding.
    #[inline(always)]
    pub fn values(&self, row: usize, strip: usize) -> &[f32] {
        &self[(row, strip)].0[..self.strip_width(strip)]
    }

    #[inline(always)]
    pub fn strip(&self, strip: usize) -> &[Panel] {
        &self.panels[strip * self.height()..][..self.height()]
    }

    #[inline(always)]
    pub fn strip_mut(&mut self, strip: usize) -> &mut [Panel] {
        let height = self.height();
        &mut self.panels[strip * height..][..height]
    }

    pub fn panels(&self) -> &[Panel] {
        &self.panels
    }

    pub fn panels_mut(&mut self) -> &mut [Panel] {
        &mut self.panels
    }

    pub fn transpose_into(&self, transposed: &mut Self) {
        transposed.reset(self.columns, self.rows);
        for strip in 0..self.strips() {
            for row in 0..self.rows {
                let targets = &mut transposed.strip_mut(row / PANEL)[strip * PANEL..];
                for (target, &value) in targets.iter_mut().zip(self.values(row, strip)) {
                    target.0[row % PANEL] = value;
                }
            }
        }
    }

    /// Turns the columns from `first` on upside down.
    #[inline(always)]
    pub fn flip_columns<S: Simd>(&mut self, simd: S, first: usize) {
        let rows = self.rows;
        for strip in first / PANEL..self.strips() {
            let (kept, panels) = (first.saturating_sub(strip * PANEL), self.strip_mut(strip));
            for (top, bottom) in (0..rows / 2).zip((0..rows).rev()) {
                let (upper, lower) = (panels[top].load(simd), panels[bottom].load(simd));
                panels[top].store(upper.first_then(kept, lower));
                panels[bottom].store(lower.first_then(kept, upper));
            }
        }
    }

    /// One strip of `vectors[row] · self`, from the strips `parts` of `vectors`.
    #[inline(always)]
    pub fn times_row<S: Simd>(
        &self,
        simd: S,
        vectors: &Self,
        row: usize,
        strip: usize,
        parts: Range<usize>,
    ) -> Lanes<S> {
        // Two sums halve the chain of additions that wait for each other. The odd one out meets
        // the zeros that pad `self` to an even height.
        let mut sums = [Lanes::zero(simd); 2];
        for (part, panels) in
            self.strip(strip).chunks(PANEL).enumerate().take(parts.end).skip(parts.start)
        {
            let scales = vectors[(row, part)].0.as_chunks::<2>().0;
            for (scales, panels) in scales.iter().zip(panels.as_chunks::<2>().0) {
                sums[0] = sums[0].plus_scaled(scales[0], panels[0].load(simd));
                sums[1] = sums[1].plus_scaled(scales[1], panels[1].load(simd));
            }
        }
        sums[0].plus(sums[1])
    }
}

/// `product += left · right`, two rows at a time.
#[simd]
pub(crate) fn add_product<S: Simd>(simd: S, product: &mut Matrix, left: &Matrix, right: &Matrix) {
    for strip in 0..product.strips() {
        for (pair, targets) in
            product.strip_mut(strip).as_chunks_mut::<2>().0.iter_mut().enumerate()
        {
            let mut sums = [targets[0].load(simd), targets[1].load(simd)];
            for (part, panels) in right.strip(strip)[..right.rows].chunks(PANEL).enumerate() {
                let scales = left[(2 * pair, part)].0.iter().zip(&left[(2 * pair + 1, part)].0);
                for ((&first, &second), panel) in scales.zip(panels) {
                    let lanes = panel.load(simd);
                    sums = [sums[0].plus_scaled(first, lanes), sums[1].plus_scaled(second, lanes)];
                }
            }
            targets[0].store(sums[0]);
            targets[1].store(sums[1]);
        }
    }
}

/// `product = leftᵀ · right`, two rows at a time. The padding of `left` must be zero.
#[simd]
pub(crate) fn transposed_product<S: Simd>(
    simd: S,
    product: &mut Matrix,
    left: &Matrix,
    right: &Matrix,
) {
    for strip in 0..product.strips() {
        let panels = &right.strip(strip)[..right.rows];
        for (pair, targets) in
            product.strip_mut(strip).as_chunks_mut::<2>().0.iter_mut().enumerate()
        {
            let (part, lane) = (2 * pair / PANEL, 2 * pair % PANEL);
            let mut sums = [Lanes::zero(simd); 2];
            for (scales, panel) in left.strip(part).iter().zip(panels) {
                let (first, second, lanes) = (scales.0[lane], scales.0[lane + 1], panel.load(simd));
                sums = [sums[0].plus_scaled(first, lanes), sums[1].plus_scaled(second, lanes)];
            }
            targets[0].store(sums[0]);
            targets[1].store(sums[1]);
        }
    }
}

#[inline(always)]
pub(crate) fn sum_of_squares<S: Simd>(simd: S, panels: &[Panel]) -> f32 {
    let mut sums = Lanes::zero(simd);
    for panel in panels {
        sums = sums.plus_product(panel.load(simd), panel.load(simd));
    }
    sums.sum()
}
