//! Exact and floating-point tools that know nothing of games.

pub mod algebraic;
mod complex_roots;
pub mod conditions;
pub mod contour;
pub mod eigen;
pub mod extended;
pub mod factor;
pub mod float;
pub mod float_simplex;
pub mod float_tableau;
pub mod formula;
pub mod integer;
pub mod interval;
pub mod lanes;
pub mod lifting;
pub mod linear;
pub mod matrix;
pub mod meter;
pub mod multivariate;
pub mod partition;
pub mod point;
pub mod polynomial;
pub mod random;
pub mod rational;
mod roots;
pub mod sampling;
pub mod scalar;
pub mod simplex;
pub mod tableau;
pub mod wide;

pub use matrix::Matrix;
pub use rational::{Q, Real};
