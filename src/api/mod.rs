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
mod threads;

pub use game::Game;
pub use graph::{Arena, ArenaSolution, Evaluation, solve_by_attractor, solve_by_minimax};
pub use options::RunOptions;
pub use ranges::SweepCollector;
pub use rational::Rational;
pub use report::{Report, Value};
pub use scenario::{ExportFormat, Scenario};
#[cfg(feature = "serve")]
pub(crate) use threads::STACK_BYTES;
