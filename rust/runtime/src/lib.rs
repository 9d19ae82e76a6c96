//! What all of semframe's kernels share.

pub mod activation;
mod error;
mod progress;
pub mod simd;
mod sparse;
pub mod threads;

pub use error::{Error, Result, require};
pub use progress::Progress;
pub use sparse::{Csr, CsrView};
