//! Weights that all threads read and write at once, without locks.
//!
//! The values are atomics, so a race can lose an update, which training tolerates, but is never
//! undefined behaviour. Rust has no atomic SIMD access, and plain vector loads of racing memory
//! would be undefined. So with AVX or NEON each access is one line of assembly: the compiler cannot
//! see into it, and it behaves exactly as relaxed accesses to each of the atomics would, since the
//! processor never tears an aligned `f32`. This is all of training's unsafe code.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{f32x8, prelude::*};

pub(super) const WIDTH: usize = 8;

/// Eight neighbouring values of a row.
#[derive(Default)]
#[repr(C, align(32))]
pub(super) struct Cell([AtomicU64; WIDTH / 2]);

impl Cell {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = simd.level().as_avx2() {
            return f32x8::load_array(simd, bytemuck::cast(avx::load(token, self)));
        }
        #[cfg(target_arch = "aarch64")]
        if simd.level().as_neon().is_some() {
            return f32x8::load_array(simd, bytemuck::cast(neon::load(self)));
        }
        f32x8::load_array(simd, self.get())
    }

    #[inline(always)]
    pub fn store<S: Simd>(&self, values: f32x8<S>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = values.simd.level().as_avx2() {
            return avx::store(token, self, bytemuck::cast(values.to_array()));
        }
        #[cfg(target_arch = "aarch64")]
        if values.simd.level().as_neon().is_some() {
            return neon::store(self, bytemuck::cast(values.to_array()));
        }
        self.set(values.to_array());
    }

    #[inline(always)]
    fn get(&self) -> [f32; WIDTH] {
        bytemuck::cast(self.0.each_ref().map(|pair| pair.load(Relaxed)))
    }

    #[inline(always)]
    fn set(&self, values: [f32; WIDTH]) {
        for (pair, bits) in self.0.iter().zip(bytemuck::cast::<_, [u64; WIDTH / 2]>(values)) {
            pair.store(bits, Relaxed);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx {
    use std::arch::asm;
    use std::arch::x86_64::__m256;

    use super::Cell;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn load(_token: Avx2, cell: &Cell) -> __m256 {
            let values;
            // SAFETY: the token proves AVX, and `cell` is 32 aligned bytes of atomics.
            unsafe {
                asm!("vmovaps {}, [{}]", out(ymm_reg) values, in(reg) cell, options(nostack, readonly, preserves_flags));
            }
            values
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn store(_token: Avx2, cell: &Cell, values: __m256) {
            // SAFETY: as for `load`. Atomics may be written through a shared reference.
            unsafe {
                asm!("vmovaps [{}], {}", in(reg) cell, in(ymm_reg) values, options(nostack, preserves_flags));
            }
        }
    );
}

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon {
    use std::arch::aarch64::float32x4_t;
    use std::arch::asm;

    use super::Cell;

    #[inline(always)]
    pub fn load(cell: &Cell) -> [float32x4_t; 2] {
        let (low, high);
        // SAFETY: `cell` is 32 aligned bytes of atomics.
        unsafe {
            asm!("ldp {:q}, {:q}, [{}]", out(vreg) low, out(vreg) high, in(reg) cell, options(nostack, readonly, preserves_flags));
        }
        [low, high]
    }

    #[inline(always)]
    pub fn store(cell: &Cell, [low, high]: [float32x4_t; 2]) {
        // SAFETY: as for `load`. Atomics may be written through a shared reference.
        unsafe {
            asm!("stp {:q}, {:q}, [{}]", in(vreg) low, in(vreg) high, in(reg) cell, options(nostack, preserves_flags));
        }
    }
}

pub(super) type Row<'a> = &'a [Cell];

/// Rows padded with zeros to whole cache lines, so that no two share one.
pub(super) struct SharedMatrix {
    cells: Vec<Cell>,
    first: usize,
    stride: usize,
    columns: usize,
}

impl SharedMatrix {
    /// `None` if there is not enough memory.
    pub fn zeros(rows: usize, columns: usize) -> Option<Self> {
        let (mut cells, stride) = (Vec::new(), columns.div_ceil(2 * WIDTH) * 2);
        cells.try_reserve_exact(rows.checked_mul(stride)? + 1).ok()?;
        cells.resize_with(rows * stride + 1, Cell::default);
        let first = usize::from(!cells.as_ptr().addr().is_multiple_of(64));
        Some(Self { cells, first, stride, columns })
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> Row<'_> {
        &self.cells[self.first + row as usize * self.stride..][..self.stride]
    }

    pub fn fill_row(&self, row: u32, mut value: impl FnMut() -> f32) {
        for (cell, start) in self.row(row).iter().zip((0..).step_by(WIDTH)) {
            cell.set(std::array::from_fn(
                |lane| if start + lane < self.columns { value() } else { 0.0 },
            ));
        }
    }

    pub fn values(&self, row: u32) -> impl Iterator<Item = f32> {
        self.row(row).iter().flat_map(Cell::get).take(self.columns)
    }
}
