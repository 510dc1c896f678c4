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
//!
//! # Features
//!
//! All are on by default.
//!
//! - `cli`: the `egtlab` program, and `run_command_line`.
//! - `png`: a PNG file of each chart, beside its SVG.
//! - `pdf`: vector PDF files of the charts, if `[charts] formats` asks for them.
//! - `serve`: `egtlab serve`, the live laboratory. It turns on `cli`, and `live`, which is the page's engine.

// Some items serve only the command line or the live laboratory.
#![cfg_attr(not(feature = "serve"), allow(dead_code))]

mod api;
#[cfg(feature = "cli")]
mod cli;
mod control;
mod engines;
mod error;
mod expr;
mod game;
#[cfg(feature = "live")]
mod live;
mod math;
mod models;
mod named;
mod output;
mod report;
mod run;
mod scenario;
mod slips;
mod sorting;
mod stopwatch;
#[cfg(test)]
mod testing;

pub use api::{
    Arena, ArenaSolution, Evaluation, ExportFormat, Game, Rational, Report, RunOptions, Scenario,
    SweepCollector, Value, solve_by_attractor, solve_by_minimax,
};
#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use engines::graph::rules::{Outcome, Rules};
pub use error::{Error, ErrorKind};
