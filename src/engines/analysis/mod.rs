//! Exact analysis of games.

pub mod classify;
mod concave;
mod cone;
pub mod dominance;
pub mod ess;
pub mod ess_conditions;
#[cfg(test)]
mod ess_conditions_tests;
mod face;
pub mod float_noise;
pub mod formulas;
pub mod group;
pub mod nash;
mod partners;
pub mod rest_points;
mod reverse_pivots;
pub mod roles;
pub mod stability;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod two_role_tests;
pub mod verdict;
pub mod vertices;
pub mod zero_sum;
