use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// A line between a running kernel and its caller: work done goes out, a wish to stop comes in.
/// Clones share their state.
#[derive(Clone, Default)]
pub struct Progress(Arc<State>);

#[derive(Default)]
struct State {
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Returns how much was done before.
    pub fn advance(&self, amount: usize) -> u64 {
        self.0.done.fetch_add(amount as u64, Relaxed)
    }

    pub fn done(&self) -> u64 {
        self.0.done.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Kernels call this every few milliseconds and pass its error up.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
