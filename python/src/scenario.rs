//! A scenario, and a sweep whose ranges are computed elsewhere.

use std::path::PathBuf;
use std::sync::Mutex;

use egtlab::{ExportFormat, SweepCollector};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::report::Report;
use crate::work::{Options, ScenarioError, raised};

#[pyclass]
pub struct Scenario(egtlab::Scenario);

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        egtlab::Scenario::open(path).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn from_toml(text: &str) -> PyResult<Self> {
        egtlab::Scenario::from_toml(text).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn unpack(packed: &[u8]) -> PyResult<Self> {
        egtlab::Scenario::unpack(packed).map(Self).map_err(raised)
    }

    fn set_parameter(&mut self, name: &str, value: &str) -> PyResult<()> {
        self.0.set_parameter(name, value).map_err(raised)
    }

    fn set_seed(&mut self, seed: u64) {
        self.0.set_seed(seed);
    }

    fn export(&self, py: Python<'_>, to: &str) -> PyResult<String> {
        let format = match to {
            "nfg" => ExportFormat::Nfg,
            "csv" => ExportFormat::Csv,
            "latex" => ExportFormat::Latex,
            _ => {
                let message = format!("cannot export to `{to}`\n  help: choose nfg, csv or latex");
                return Err(ScenarioError::new_err(message));
            }
        };
        py.detach(|| self.0.export(format)).map_err(raised)
    }

    fn add_file(&mut self, name: &str, contents: &[u8]) {
        self.0.add_file(name, contents);
    }

    fn run(&self, py: Python<'_>, options: &Options) -> PyResult<Report> {
        options.run(py, |options| self.0.run(options)).map(Report)
    }

    fn run_sweep_range(&self, py: Python<'_>, start: u64, stop: u64, options: &Options) -> PyResult<Vec<u8>> {
        options.run(py, |options| self.0.run_sweep_range(start..stop, options))
    }

    fn collect_sweep(&self, py: Python<'_>, options: &Options) -> PyResult<Collector> {
        options
            .run(py, |options| self.0.collect_sweep(options))
            .map(|sweep| Collector(Mutex::new(Some(sweep))))
    }
}

/// It is empty once it is finished or abandoned.
#[pyclass(frozen)]
pub struct Collector(Mutex<Option<SweepCollector>>);

impl Collector {
    fn take(&self) -> Option<SweepCollector> {
        self.0.lock().ok()?.take()
    }

    fn with<T>(&self, work: impl FnOnce(&mut SweepCollector) -> Result<T, egtlab::Error>) -> PyResult<T> {
        let mut held = self.0.lock().map_err(|_| ended())?;
        work(held.as_mut().ok_or_else(ended)?).map_err(raised)
    }
}

fn ended() -> PyErr {
    PyRuntimeError::new_err("this sweep has ended")
}

#[pymethods]
impl Collector {
    fn pack(&self) -> PyResult<Vec<u8>> {
        self.with(|sweep| sweep.scenario().pack())
    }

    fn missing(&self) -> PyResult<(u64, u64)> {
        self.with(|sweep| Ok((sweep.missing().start, sweep.missing().end)))
    }

    fn add(&self, py: Python<'_>, part: &[u8]) -> PyResult<()> {
        py.detach(|| self.with(|sweep| sweep.add(part)))
    }

    fn give_up(&self, point: u64, reason: &str) -> PyResult<()> {
        self.with(|sweep| sweep.give_up(point, reason))
    }

    fn abandon(&self) {
        if let Some(sweep) = self.take() {
            sweep.abandon();
        }
    }

    fn finish(&self, py: Python<'_>, options: &Options) -> PyResult<Report> {
        let sweep = self.take().ok_or_else(ended)?;
        options.run(py, |options| sweep.finish(options)).map(Report)
    }
}
