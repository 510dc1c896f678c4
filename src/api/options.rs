use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::threads;
use crate::control::Control;
use crate::error::Result;

/// How to run. By default: all cores, with charts, and no files written.
///
/// ```
/// let options = egtlab::RunOptions::new().threads(1).charts(false);
/// let report = egtlab::Scenario::example("chicken")?.run(&options)?;
/// assert_eq!(report.file_names(), ["frequencies.csv", "report.json"]);
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct RunOptions {
    pub(crate) output: Option<PathBuf>,
    pub(crate) skips_charts: bool,
    pub(crate) resumes: bool,
    pub(crate) control: Control,
    /// The most bytes of one file of a run that has no output folder.
    pub(crate) memory_limit: Option<usize>,
    threads: usize,
    tick: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl RunOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes the results to `folder/<the scenario's name>/`.
    pub fn output(self, folder: impl Into<PathBuf>) -> Self {
        Self { output: Some(folder.into()), ..self }
    }

    /// Whether the report has charts and a page. Without an output folder, each is drawn only when
    /// [`Report::file`](crate::Report::file) asks for it.
    pub fn charts(self, with_charts: bool) -> Self {
        Self { skips_charts: !with_charts, ..self }
    }

    /// Whether a sweep goes on from the checkpoint in the output folder.
    pub fn resume(self, resumes: bool) -> Self {
        Self { resumes, ..self }
    }

    /// The number of threads; 0 means one for each core. No result depends on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Stops the work soon after `flag` is set. The report then says that it is not complete.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.control.cancelled = flag;
        self
    }

    /// Calls `listener`, from any thread, with a task's name, its units done and its units in all (0 if unknown).
    pub fn on_progress(mut self, listener: impl Fn(&str, u64, u64) + Send + Sync + 'static) -> Self {
        self.control.listener = Some(Arc::new(listener));
        self
    }

    /// Calls `tick` about 20 times a second, on the thread that waits for the work. An interpreter can look for Ctrl-C there.
    pub fn while_waiting(self, tick: impl Fn() + Send + Sync + 'static) -> Self {
        Self { tick: Some(Arc::new(tick)), ..self }
    }

    pub(crate) fn on_threads<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        threads::on_threads(self.threads, || self.tick.iter().for_each(|tick| tick()), work)
    }
}

impl std::fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RunOptions")
            .field("output", &self.output)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
