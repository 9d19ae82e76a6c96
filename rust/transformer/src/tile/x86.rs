use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Inputs, ROWS, Sums, Weights};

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
    pub(super) fn avx512(_token: Avx512, inputs: &[Inputs], weights: &[Weights], sums: &mut Sums) {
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
