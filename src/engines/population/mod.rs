//! Finite populations, well mixed or on a network (Nowak 2006; Traulsen and Hauert 2009).

pub mod alpha_rank;
mod chain;
pub mod fixation;
pub mod invasion;
mod iteration;
pub mod mean_field;
pub mod network;
mod process;
pub mod schaffer;
pub mod simulation;
pub mod stationary;
#[cfg(test)]
mod tests;

pub use process::{Fitness, Population, Process};
