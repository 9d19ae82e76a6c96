//! The integer products of a few rows and 64 columns, which is where the time goes.
//!
//! Weights are quantised so that eight of them (two neighbours from each step of a group) sum to
//! at most 128 in either direction. Their products with bytes then fit 16 bits, which lets
//! processors without a dot-product instruction widen once a group, and not once a step. Every
//! level gives the same integers.

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "x86_64")]
mod x86;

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

/// `weights` has all groups of the first 16 columns, then those of the next. `totals` has each
/// column's weights summed.
#[inline(always)]
#[cfg_attr(not(target_arch = "aarch64"), expect(unused_variables))]
pub(crate) fn multiply(
    level: Level,
    inputs: &[Inputs],
    weights: &[Weights],
    totals: &[i32; COLUMNS],
    sums: &mut Sums,
) {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(token) => x86::avx512(token, inputs, weights, sums),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(token) => x86::avx2(token, inputs, weights, sums),
        #[cfg(target_arch = "aarch64")]
        #[allow(unsafe_code)]
        _ if std::arch::is_aarch64_feature_detected!("dotprod") => {
            // SAFETY: the guard has found the instructions that it needs.
            unsafe { arm::dotprod(inputs, weights, totals, sums) }
        }
        _ => portable(inputs, weights, sums),
    }
}

/// Laid out so that the compiler makes 16-bit vector products of it, on SSE and older Arm.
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

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    fn check(groups: usize, input: impl Fn(usize) -> u8, weight: impl Fn(usize) -> i8) {
        let width = groups * GROUP;
        let input = |row: usize, at: usize| input(row * width + at);
        let weight = |column: usize, at: usize| weight(column * width + at);
        let product = |row, column, at| i32::from(input(row, at)) * i32::from(weight(column, at));
        let wanted: Sums =
            from_fn(|row| from_fn(|column| (0..width).map(|at| product(row, column, at)).sum()));
        let totals = from_fn(|column| (0..width).map(|at| i32::from(weight(column, at))).sum());

        let inputs: Vec<Inputs> = (0..groups)
            .map(|group| from_fn(|row| from_fn(|at| input(row, group * GROUP + at))))
            .collect();
        let pack = |number: usize| {
            let (column, at) = (number / groups * 16, number % groups * GROUP);
            Weights(from_fn(|step| from_fn(|i| weight(column + i / 4, at + 4 * step + i % 4))))
        };
        let weights: Vec<_> = (0..COLUMNS / 16 * groups).map(pack).collect();

        let mut sums = [[-1; COLUMNS]; ROWS];
        portable(&inputs, &weights, &mut sums);
        assert_eq!(sums, wanted, "portable");
        for (name, level) in semframe_runtime::simd::levels() {
            sums = [[-1; COLUMNS]; ROWS];
            multiply(level, &inputs, &weights, &totals, &mut sums);
            assert_eq!(sums, wanted, "{name}");
        }
    }

    #[test]
    fn every_level_gives_the_integers_of_a_plain_loop() {
        let scatter =
            |index: usize| (index as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
        for groups in [1, 2, 7, 24] {
            check(groups, |index| scatter(index + 1) as u8, |index| scatter(index) as i8 % 17);
        }
    }

    #[test]
    fn the_largest_weights_do_not_overflow() {
        let lone = |weight| move |index: usize| if index % GROUP == 5 { weight } else { 0 };
        for byte in [0, 255] {
            check(3, |_| byte, |_| 16);
            check(3, |_| byte, |_| -16);
            check(3, |_| byte, lone(i8::MAX));
            check(3, |_| byte, lone(i8::MIN));
        }
    }
}
