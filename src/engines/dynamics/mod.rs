//! Deterministic dynamics of infinite populations.

pub mod basins;
mod batch;
mod best_response;
mod butcher;
mod continuous;
mod curve;
mod discrete;
mod dormand_prince;
pub mod ending;
mod engine;
mod extrapolation;
pub mod field;
mod flow;
mod gains;
mod group_payoffs;
mod integrate;
#[cfg(test)]
mod invariance;
mod law;
mod linearisation;
mod newton;
mod oscillation;
mod outcome;
mod payoffs;
mod rest_points;
mod role_payoffs;
pub mod role_search;
mod rule;
mod run;
pub mod search;
mod sensitivity;
mod spectrum;
mod step;
mod step_size;
mod stepper;
mod stiff;
mod stiff_system;
mod system;
mod tabulated;
mod taylor;
#[cfg(test)]
mod tests;

pub use basins::final_states;
pub use curve::Curve;
pub use engine::Engine;
pub use flow::{SMALLEST_SHARE, Workspace};
pub use integrate::run;
pub use outcome::Outcome;
pub use rule::{Rule, RuleKind};
pub use run::{Dynamics, End, Interpolant, Introduction, Remark, Schedule, TIMES_AT_ONCE};
pub use sensitivity::{perturbation_size, perturbed_end};
pub use spectrum::{Instability, Signs};
pub use system::System;
