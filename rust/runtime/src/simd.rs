//! Which SIMD instructions the kernels use. They ask once for each batch of work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::Level;

use crate::{Error, Result};

static CHOSEN: AtomicUsize = AtomicUsize::new(0);

/// The levels that this processor can run, with their names, the fastest first.
pub fn levels() -> Vec<(&'static str, Level)> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let best = Level::new();
    let candidates = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_avx512().map(|token| ("avx512", Level::Avx512(token))),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_avx2().map(|token| ("avx2", Level::Avx2(token))),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_sse4_2().map(|token| ("sse4.2", Level::Sse4_2(token))),
        // SSE2 on x86-64, NEON on 64-bit Arm, scalar code elsewhere.
        Some(("baseline", Level::baseline())),
    ];
    candidates.into_iter().flatten().collect()
}

/// The level in use: the fastest, unless another was chosen.
pub fn level() -> Level {
    match CHOSEN.load(Relaxed) {
        0 => Level::new(),
        chosen => levels()[chosen].1,
    }
}

/// Makes every kernel in this process use the level of that name.
pub fn choose(name: &str) -> Result<()> {
    let names: Vec<_> = levels().iter().map(|(name, _)| *name).collect();
    let position = names.iter().position(|known| *known == name).ok_or_else(|| {
        Error::Input(format!("this processor has no SIMD level {name:?}, only {names:?}"))
    })?;
    CHOSEN.store(position, Relaxed);
    Ok(())
}

/// Hints that the cache line at the start of `value` will be read soon.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no state and cannot fault, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no state and cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
