use fearless_simd::{f32x16, i32x16, prelude::*};

/// `1 / (1 + e^-x)`, to within a few units in the last place.
#[inline(always)]
pub fn logistic<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    f32x16::splat(x.simd, 1.0) / (exp(-x) + 1.0)
}

/// `e^x`, with `x` held within ±30: past that no activation changes, and products of the
/// results would be subnormal, which is slow.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // e^x = 2^n e^r with |r| <= ln(2) / 2, where a short Taylor series is exact enough.
    let x = x.max(-30.0).min(30.0);
    let n = (x * std::f32::consts::LOG2_E).round_ties_even();
    let r = n.mul_add(-std::f32::consts::LN_2, x);
    let mut series = f32x16::splat(x.simd, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(r, coefficient);
    }
    let power = (n.to_int::<i32x16<S>>() + 127) << 23;
    series * power.bitcast::<f32x16<S>>()
}
