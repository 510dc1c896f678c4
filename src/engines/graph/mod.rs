//! Games on graphs: reachability by attractors, and minimax where the graph is too large.

pub mod arena;
pub mod attractor;
pub mod boards;
pub mod minimax;
mod pages;
pub mod rules;
pub mod stretches;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod unfold;
