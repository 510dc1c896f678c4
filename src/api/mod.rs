//! The public types: a thin face over the rest.

mod game;
mod options;
mod rational;
mod report;
mod scenario;

pub use game::Game;
pub use options::RunOptions;
pub use rational::Rational;
pub use report::{Report, Value};
pub use scenario::{ExportFormat, Scenario};
