//! A laboratory for evolutionary game theory: exact ESS verdicts, dynamics and charts from one scenario.
//!
//! ```
//! use egtlab::{RunOptions, Scenario};
//!
//! let mut scenario = Scenario::example("hawk-dove")?;
//! scenario.set_parameter("R", "3")?;
//! let report = scenario.run(&RunOptions::new().charts(false))?;
//! assert!(report.summary().contains("3/5 Hawk + 2/5 Dove is an ESS"));
//! # Ok::<(), egtlab::Error>(())
//! ```
//!
//! The scenario format and the report's keys are described in the `docs` folder of the source.

mod adaptive;
mod analysis;
mod api;
mod cli;
mod control;
mod coup;
mod dynamics;
mod error;
mod expr;
mod game;
mod graph;
mod lab;
mod math;
mod output;
mod population;
mod report;
mod scenario;
#[cfg(test)]
mod testing;

pub use api::{
    Arena, ArenaSolution, Evaluation, ExportFormat, Game, Rational, Report, RunOptions, Scenario, Value,
    solve_by_attractor, solve_by_minimax,
};
pub use cli::run_command_line;
pub use error::{Error, ErrorKind};
pub use graph::rules::{Outcome, Rules};
