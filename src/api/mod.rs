//! The public types: a thin face over the rest.

mod game;
mod graph;
mod options;
mod origin;
mod ranges;
mod rational;
mod report;
mod scenario;
mod tables;

pub use game::Game;
pub use graph::{Arena, ArenaSolution, Evaluation, solve_by_attractor, solve_by_minimax};
pub use options::RunOptions;
#[cfg(feature = "serve")]
pub(crate) use options::STACK_BYTES;
pub use ranges::SweepCollector;
pub use rational::Rational;
pub use report::{Report, Value};
pub use scenario::{ExportFormat, Scenario};
