//! The geometry of a phase portrait: orbits, separatrices, speeds, the flow on the edges, and basins.
//!
//! It is computed in floats, to the accuracy of a picture. No verdict comes from here.

pub mod basins;
pub mod edges;
pub mod line;
pub mod orbit;
pub mod phase;
mod plane;
mod sketch;
mod spread;
#[cfg(test)]
mod tests;

pub use plane::Plane;
pub use sketch::Sketch;
