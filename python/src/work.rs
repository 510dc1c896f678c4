//! Long work from Python: its options, its errors, its progress, and Ctrl-C.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use egtlab::{ErrorKind, RunOptions};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pyo3::create_exception!(egtlab, ScenarioError, PyValueError, "Bad input, with the command line's message.");

pub fn raised(error: egtlab::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input | ErrorKind::Limit => ScenarioError::new_err(error.to_string()),
        ErrorKind::Output => PyOSError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

#[pyclass(frozen)]
pub struct Options {
    options: RunOptions,
    watch: Option<Py<PyAny>>,
}

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (out=None, threads=0, resume=false, watch=None))]
    fn new(out: Option<PathBuf>, threads: usize, resume: bool, watch: Option<Py<PyAny>>) -> Self {
        let options = out.into_iter().fold(RunOptions::new(), RunOptions::output);
        Self { options: options.threads(threads).resume(resume), watch }
    }
}

impl Options {
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&RunOptions) -> Result<T, egtlab::Error> + Send,
    ) -> PyResult<T> {
        interruptible(py, self.options.clone(), self.watch.as_ref(), work)
    }
}

/// Does the work on another thread, without the GIL, while this one listens for Ctrl-C.
/// Meanwhile `watch` is told the task, its units done and its units in all, and may stop the work by raising.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    options: RunOptions,
    watch: Option<&Py<PyAny>>,
    work: impl FnOnce(&RunOptions) -> Result<T, egtlab::Error> + Send,
) -> PyResult<T> {
    let (cancelled, latest) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new((String::new(), 0, 0))));
    let (is_wanted, mut options) = (Arc::new(AtomicBool::new(false)), options.cancel_on(cancelled.clone()));
    if watch.is_some() {
        let (is_wanted, latest) = (is_wanted.clone(), latest.clone());
        // Progress is told very often, so it is noted only once after each look.
        options = options.on_progress(move |task, done, total| {
            if is_wanted.load(Relaxed)
                && is_wanted.swap(false, Relaxed)
                && let Ok(mut latest) = latest.lock()
            {
                *latest = (task.to_owned(), done, total);
            }
        });
    }
    let look = |py: Python<'_>| {
        py.check_signals()?;
        let progress = latest.lock().map(|latest| latest.clone()).unwrap_or_default();
        is_wanted.store(true, Relaxed);
        watch.map_or(Ok(()), |watch| watch.call1(py, progress).map(drop))
    };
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
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(look).inspect_err(|_| cancelled.store(true, Relaxed))?;
                    }
                }
            }
        })
    })
}
