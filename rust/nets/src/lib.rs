//! semframe's neural networks, and the linear algebra that they share.
//!
//! Each kernel is written once, generic over the SIMD level, and compiled for every level.

pub mod elman;
pub mod fnn;
mod panels;
pub mod sparse_products;
pub mod word2vec;
