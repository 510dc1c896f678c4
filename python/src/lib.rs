//! The engine for Python. What users call is in the package beside this crate.

mod columns;
mod report;
mod scenario;
mod work;

use std::ffi::OsString;

use egtlab::RunOptions;
use pyo3::prelude::*;

use work::interruptible;

#[pyfunction]
fn ess(py: Python<'_>, rows: Vec<Vec<String>>, threads: usize) -> PyResult<Vec<Vec<String>>> {
    let found = interruptible(py, RunOptions::new().threads(threads), None, |options| {
        let parsed =
            rows.iter().map(|row| row.iter().map(|entry| entry.parse::<egtlab::Rational>()).collect());
        egtlab::Game::new(parsed.collect::<Result<Vec<Vec<_>>, _>>()?)?.ess(options)
    })?;
    Ok(found.iter().map(|x| x.iter().map(ToString::to_string).collect()).collect())
}

#[pyfunction]
fn run_command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| egtlab::run_command_line(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        columns::text_columns,
        ess,
        report::Report,
        run_command_line,
        scenario::{Collector, Scenario},
        work::{Options, ScenarioError},
    };
}
