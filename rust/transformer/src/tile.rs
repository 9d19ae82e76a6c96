//! The integer products of a few rows and 64 columns, which is where the time goes.
//!
//! Weights are quantised so that eight of them (two neighbours from each step of a group) sum to
//! at most 128 in either direction. Their products with bytes then fit 16 bits, which lets
//! processors without a dot-product instruction widen once a group, and not once a step. Every
//! level gives the same integers.

use fearless_simd::Level;

pub(crate) const ROWS: usize = 6;
pub(crate) const COLUMNS: usize = 64;
/// Inputs in a group, which is four steps of four.
pub(crate) const GROUP: usize = 16;

/// A group's inputs in each row.
pub(crate) type Inputs = [[u8; GROUP]; ROWS];
pub(crate) type Sums = [[i32; COLUMNS]; ROWS];

/// A group's weights for 16 columns: for each step, four weights for each column.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Weights(pub [[i8; 64]; 4]);

/// `weights` has all groups of the first 16 columns, then those of the next.
#[inline(always)]
pub(crate) fn multiply(level: Level, inputs: &[Inputs], weights: &[Weights], sums: &mut Sums) {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(token) => x86::avx512(token, inputs, weights, sums),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(token) => x86::avx2(token, inputs, weights, sums),
        _ => portable(inputs, weights, sums),
    }
}

/// Laid out so that the compiler makes 16-bit vector products of it, on NEON and SSE.
#[inline(never)]
fn portable(inputs: &[Inputs], weights: &[Weights], sums: &mut Sums) {
    for (panel, weights) in weights.chunks_exact(inputs.len()).enumerate() {
        let mut totals = [[0i32; 64]; ROWS];
        for (group, weights) in inputs.iter().zip(weights) {
            let mut wide = [[0i16; 64]; 4];
            for (wide, &weight) in wide.as_flattened_mut().iter_mut().zip(weights.0.as_flattened())
            {
                *wide = weight.into();
            }
            for (row, totals) in group.iter().zip(&mut totals) {
                let steps: [[i16; 8]; 4] = std::array::from_fn(|step| {
                    std::array::from_fn(|lane| row[4 * step + lane % 4].into())
                });
                let mut short = [0i16; 64];
                for (step, wide) in steps.iter().zip(&wide) {
                    for (short, wide) in short.chunks_exact_mut(8).zip(wide.chunks_exact(8)) {
                        for lane in 0..8 {
                            short[lane] =
                                short[lane].wrapping_add(step[lane].wrapping_mul(wide[lane]));
                        }
                    }
                }
                for (total, short) in totals.iter_mut().zip(short) {
                    *total += i32::from(short);
                }
            }
        }
        for (sums, totals) in sums.iter_mut().zip(&totals) {
            for (sum, four) in sums[16 * panel..].iter_mut().zip(totals.chunks_exact(4)) {
                *sum = four.iter().sum();
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::*;

    fearless_simd::kernel!(
        pub(super) fn avx2(_token: Avx2, inputs: &[Inputs], weights: &[Weights], sums: &mut Sums) {
            let ones = _mm256_set1_epi16(1);
            for (panel, weights) in weights.chunks_exact(inputs.len()).enumerate() {
                let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
                for (group, weights) in inputs.iter().zip(weights) {
                    let weights: [[__m256i; 2]; 4] = cast(weights.0);
                    for (row, totals) in group.iter().zip(&mut totals) {
                        let mut short = [_mm256_setzero_si256(); 2];
                        for (four, weights) in row.as_chunks().0.iter().zip(weights) {
                            let four = _mm256_set1_epi32(i32::from_ne_bytes(*four));
                            for (short, weights) in short.iter_mut().zip(weights) {
                                let products = _mm256_maddubs_epi16(four, weights);
                                *short = _mm256_add_epi16(*short, products);
                            }
                        }
                        for (total, short) in totals.iter_mut().zip(short) {
                            *total = _mm256_add_epi32(*total, _mm256_madd_epi16(short, ones));
                        }
                    }
                }
                for (sums, totals) in sums.iter_mut().zip(totals) {
                    sums.as_chunks_mut::<16>().0[panel] = cast(totals);
                }
            }
        }
    );

    fearless_simd::kernel!(
        pub(super) fn avx512(
            _token: Avx512,
            inputs: &[Inputs],
            weights: &[Weights],
            sums: &mut Sums,
        ) {
            let mut totals = [[_mm512_setzero_si512(); 4]; ROWS];
            for (number, group) in inputs.iter().enumerate() {
                let panels = [0, 1, 2, 3].map(|panel| &weights[panel * inputs.len() + number]);
                for step in 0..4 {
                    for (row, totals) in group.iter().zip(&mut totals) {
                        let four = _mm512_set1_epi32(i32::from_ne_bytes(row.as_chunks().0[step]));
                        for (total, panel) in totals.iter_mut().zip(panels) {
                            *total = _mm512_dpbusd_epi32(*total, four, cast(panel.0[step]));
                        }
                    }
                }
            }
            *sums = cast(totals);
        }
    );
}
