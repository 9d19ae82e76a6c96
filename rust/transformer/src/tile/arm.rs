//! NEON with `sdot`, which all of Apple's processors and most Arm servers have.
//!
//! It multiplies signed bytes. So 128 is taken from each input, and each sum starts from 128 times
//! its column's weights.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::cast;

use super::{COLUMNS, Inputs, ROWS, Sums, Weights};

/// The sums of all rows would not leave enough registers for the inputs and the weights.
const HALF: usize = ROWS / 2;

#[target_feature(enable = "dotprod")]
pub(super) fn dotprod(
    inputs: &[Inputs],
    weights: &[Weights],
    totals: &[i32; COLUMNS],
    sums: &mut Sums,
) {
    for (panel, weights) in weights.chunks_exact(inputs.len()).enumerate() {
        let start: [int32x4_t; 4] = cast(totals.as_chunks::<16>().0[panel].map(|sum| 128 * sum));
        for (half, sums) in sums.as_chunks_mut::<HALF>().0.iter_mut().enumerate() {
            let mut own = [start; HALF];
            for (group, weights) in inputs.iter().zip(weights) {
                let mut rows = [vdupq_n_s8(i8::MIN); HALF];
                for (row, &bytes) in rows.iter_mut().zip(&group.as_chunks::<HALF>().0[half]) {
                    *row = veorq_s8(*row, cast(bytes));
                }
                add_step::<0>(&mut own, rows, weights);
                add_step::<1>(&mut own, rows, weights);
                add_step::<2>(&mut own, rows, weights);
                add_step::<3>(&mut own, rows, weights);
            }
            for (sums, own) in sums.iter_mut().zip(own) {
                sums.as_chunks_mut::<16>().0[panel] = cast(own);
            }
        }
    }
}

/// In assembly, because the intrinsic is not in stable Rust.
#[inline]
#[target_feature(enable = "dotprod")]
#[allow(unsafe_code)]
fn add_step<const STEP: usize>(
    sums: &mut [[int32x4_t; 4]; HALF],
    rows: [int8x16_t; HALF],
    weights: &Weights,
) {
    let weights: [int8x16_t; 4] = cast(weights.0[STEP]);
    for (sums, row) in sums.iter_mut().zip(rows) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            // SAFETY: it touches only these registers, and the function requires the instruction.
            unsafe {
                asm!(
                    "sdot {:v}.4s, {:v}.16b, {:v}.4b[{}]",
                    inout(vreg) *sum, in(vreg) weights, in(vreg) row, const STEP,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
    }
}
