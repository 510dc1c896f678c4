//! Deterministic dynamics of infinite populations.

pub mod basins;
mod batch;
mod butcher;
mod continuous;
mod curve;
mod discrete;
pub mod ending;
mod flow;
mod gains;
mod integrate;
#[cfg(test)]
mod invariance;
mod linearisation;
mod newton;
mod oscillation;
mod outcome;
mod payoffs;
mod rest_points;
mod run;
pub mod search;
mod sensitivity;
mod step_size;
mod stepper;
mod stiff;
mod stiff_system;
mod system;
#[cfg(test)]
mod tests;

pub use batch::final_states;
pub use curve::Curve;
pub use flow::{Flow, SMALLEST_SHARE, Workspace};
pub use integrate::run;
pub use linearisation::Instability;
pub use outcome::Outcome;
pub use run::{End, Interpolant, Introduction, Schedule};
pub use sensitivity::{perturbation_size, perturbed_end};
pub use system::{Rule, RuleKind, System};
