//! Threads that live for one call. Rayon's global pool would hang a forked child.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Error, Result};

/// Runs `work` with a pool of its own behind rayon's parallel iterators.
pub fn with_pool<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| Error::Input(format!("cannot start {threads} threads: {cause}")))?
        .install(work)
}

/// Runs `work` once on each thread of the current pool, which passes its number.
pub fn on_each<T: Send>(work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    rayon::broadcast(|thread| work(thread.index())).into_iter().collect()
}

/// Hands out the numbers `0..end` in order, each to one thread.
pub struct Tickets {
    next: AtomicUsize,
    end: usize,
}

impl Tickets {
    pub fn new(end: usize) -> Self {
        Self { next: AtomicUsize::new(0), end }
    }

    pub fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&ticket| ticket < self.end)
    }
}

/// Cuts `slice` into consecutive parts of the given lengths, for threads to fill.
pub fn split_lengths<T>(
    mut slice: &mut [T],
    lengths: impl IntoIterator<Item = usize>,
) -> Vec<&mut [T]> {
    let parts = lengths.into_iter().map(|length| slice.split_off_mut(..length));
    parts.map(|part| part.expect("the lengths fit in the slice")).collect()
}
