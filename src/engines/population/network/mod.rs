//! Structured populations: everyone plays, and learns from, its neighbours only (Nowak and May 1992; Ohtsuki et al. 2006).

mod evolution;
pub mod graphs;
pub mod history;
mod invasion;
mod lattice;
mod lattice_pair;
mod model;
mod sequential;
mod synchronous;
#[cfg(test)]
mod tests;

pub use evolution::evolve;
pub use invasion::invade;
pub use model::{MAX_STRATEGIES, Network, Rules, Structure, Update};
