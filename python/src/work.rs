//! Long work from Python: its options, its errors, its progress, and Ctrl-C.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use egtlab::{ErrorKind, RunOptions};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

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

/// What the work and the thread that waits for it share.
#[derive(Default)]
struct Watch {
    /// Progress is told very often, so it is noted only once after each look.
    wants_progress: AtomicBool,
    progress: Mutex<(String, u64, u64)>,
    raised: OnceLock<PyErr>,
}

/// Does the work without the GIL, while this thread listens for Ctrl-C.
/// Meanwhile `watcher` is told the task, its units done and its units in all, and may stop the work by raising.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    options: RunOptions,
    watcher: Option<&Py<PyAny>>,
    work: impl FnOnce(&RunOptions) -> Result<T, egtlab::Error> + Send,
) -> PyResult<T> {
    let (cancelled, watch) = (Arc::new(AtomicBool::new(false)), Arc::new(Watch::default()));
    let mut options = options.cancel_on(cancelled.clone());
    if watcher.is_some() {
        let watch = watch.clone();
        options = options.on_progress(move |task, done, total| {
            if watch.wants_progress.load(Relaxed)
                && watch.wants_progress.swap(false, Relaxed)
                && let Ok(mut progress) = watch.progress.lock()
            {
                *progress = (task.to_owned(), done, total);
            }
        });
    }
    let (shared, watcher) = (watch.clone(), watcher.map(|watcher| watcher.clone_ref(py)));
    let options = options.while_waiting(move || {
        let progress = shared.progress.lock().map(|progress| progress.clone()).unwrap_or_default();
        shared.wants_progress.store(true, Relaxed);
        let look = |py: Python<'_>| {
            py.check_signals()?;
            watcher.as_ref().map_or(Ok(()), |watcher| watcher.call1(py, progress).map(drop))
        };
        if !cancelled.load(Relaxed)
            && let Err(error) = Python::attach(look)
        {
            let _ = shared.raised.set(error);
            cancelled.store(true, Relaxed);
        }
    });
    let outcome = py.detach(|| work(&options));
    match watch.raised.get() {
        Some(error) => Err(error.clone_ref(py)),
        None => outcome.map_err(raised),
    }
}
