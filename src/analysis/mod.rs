//! Exact analysis of games.

mod cone;
pub mod ess;
mod face;
pub mod rest_points;
pub mod stability;
#[cfg(test)]
mod tests;
pub mod verdict;
