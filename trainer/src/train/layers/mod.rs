//! The parts of a network in training, each with its backward pass. Matrices are row-major.

mod linear;
mod parameters;
mod vector;

pub use linear::{Linear, Matrix, multiply};
pub use parameters::{Layout, Role, Tensor};
pub use vector::{add_scaled, dot, exp, in_lanes, sigmoid, tanh, vectorized};

/// The generator behind all of training. Its sequence is fixed, so a seed always means the same.
pub type Random = rand_pcg::Pcg64Mcg;
