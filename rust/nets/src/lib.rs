//! semframe's neural networks.
//!
//! Each kernel is written once, generic over the SIMD level, and compiled for every level.
//! Weights come in and go out as plain row-major arrays, and the caller draws the random numbers.

mod activation;
pub mod elman;
mod panels;
