//! The engine for Python. What users call is in the package beside this crate.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use egtlab::{ErrorKind, ExportFormat, RunOptions, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pyo3::create_exception!(egtlab, ScenarioError, PyValueError, "Bad input, with the command line's message.");

fn raised(error: egtlab::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input | ErrorKind::Limit => ScenarioError::new_err(error.to_string()),
        ErrorKind::Output => PyOSError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// Does the work on another thread, without the GIL, while this one listens for Ctrl-C.
fn interruptible<T: Send>(
    py: Python<'_>,
    options: RunOptions,
    work: impl FnOnce(&RunOptions) -> Result<T, egtlab::Error> + Send,
) -> PyResult<T> {
    let cancelled = Arc::new(AtomicBool::new(false));
    let options = options.cancel_on(cancelled.clone());
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move || sender.send(work(&options)).is_ok());
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(result) => return result.map_err(raised),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("the engine stopped"));
                    }
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| cancelled.store(true, Relaxed))?,
                }
            }
        })
    })
}

/// `exact` makes a `Fraction` of a rational's text.
fn to_python<'py>(value: Value, exact: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = exact.py();
    match value {
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Integer(integer) => integer.into_bound_py_any(py),
        Value::Exact(rational) => exact.call1((rational.to_string(),)),
        Value::Float(float) => float.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::List(items) => items
            .into_iter()
            .map(|item| to_python(item, exact))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        Value::Table(entries) => {
            let table = PyDict::new(py);
            entries.into_iter().try_for_each(|(key, item)| table.set_item(key, to_python(item, exact)?))?;
            Ok(table.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

#[pyclass(frozen)]
struct Report(egtlab::Report);

#[pymethods]
impl Report {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| egtlab::Report::open(path)).map(Self).map_err(raised)
    }

    fn data<'py>(&self, exact: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        to_python(self.0.get("").unwrap_or(Value::Null), exact)
    }

    fn summary(&self) -> String {
        self.0.summary()
    }

    fn expectations_hold(&self) -> bool {
        self.0.expectations_hold()
    }

    fn chart_names(&self) -> Vec<&str> {
        self.0.chart_names()
    }

    fn chart_svg(&self, py: Python<'_>, name: &str) -> Option<String> {
        py.detach(|| self.0.chart_svg(name))
    }

    fn has_folder(&self) -> bool {
        self.0.folder().is_some()
    }

    fn file_names(&self) -> Vec<String> {
        self.0.file_names().to_vec()
    }

    /// Without the GIL, since the file may have to be drawn.
    fn file(&self, py: Python<'_>, name: &str) -> Option<Vec<u8>> {
        py.detach(|| self.0.file(name))
    }
}

#[pyclass]
struct Scenario(egtlab::Scenario);

fn options(out: Option<PathBuf>) -> RunOptions {
    out.into_iter().fold(RunOptions::new(), RunOptions::output)
}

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

    fn pack(&self) -> PyResult<Vec<u8>> {
        self.0.pack().map_err(raised)
    }

    fn sweep_points(&self) -> PyResult<u64> {
        self.0.sweep_points().map_err(raised)
    }

    fn run(&self, py: Python<'_>, out: Option<PathBuf>) -> PyResult<Report> {
        interruptible(py, options(out), |options| self.0.run(options)).map(Report)
    }

    /// On one thread, since a worker runs as many tasks as it has threads.
    fn run_sweep_range(&self, py: Python<'_>, start: u64, stop: u64) -> PyResult<Vec<u8>> {
        interruptible(py, RunOptions::new().threads(1), |options| {
            self.0.run_sweep_range(start..stop, options)
        })
    }

    fn merge_sweep(&self, py: Python<'_>, parts: Vec<Vec<u8>>, out: Option<PathBuf>) -> PyResult<Report> {
        interruptible(py, options(out), |options| self.0.merge_sweep(parts, options)).map(Report)
    }
}

#[pyfunction]
fn ess(py: Python<'_>, rows: Vec<Vec<String>>) -> PyResult<Vec<Vec<String>>> {
    let found = interruptible(py, RunOptions::new(), |options| {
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
    use super::{Report, Scenario, ScenarioError, ess, run_command_line};
}
