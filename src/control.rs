//! Progress, cancelling and work allowances for long computations.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};

/// Told a task's name, the units done, and the units in all (0 if unknown).
pub(crate) type Listener = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Control {
    pub cancelled: Arc<AtomicBool>,
    pub listener: Option<Listener>,
    allowance: Option<Arc<AtomicI64>>,
}

impl Control {
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "the run was interrupted"));
        }
        Ok(())
    }

    /// The same control without progress, for work inside a larger task.
    pub fn quiet(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    /// Runs `work`, and gives `None` if it spends more than `units`. Counting work and not
    /// seconds makes the outcome the same on every machine.
    pub fn within<T>(&self, units: i64, work: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        let allowance = Arc::new(AtomicI64::new(units));
        match work(&Self { allowance: Some(allowance.clone()), ..self.clone() }) {
            Err(_) if allowance.load(Relaxed) < 0 => self.check().map(|()| None),
            other => other.map(Some),
        }
    }

    /// Charges work to the allowance. A unit is about one operation on machine integers.
    pub fn spend(&self, units: usize) -> Result<()> {
        match &self.allowance {
            Some(left) if left.fetch_sub(units as i64, Relaxed) < units as i64 => {
                Err(Error::unfinished("the work is past its allowance"))
            }
            _ => self.check(),
        }
    }

    pub fn task(&self, name: &'static str, total: u64) -> Task<'_> {
        Task { control: self, name, total, done: AtomicU64::new(0) }
    }
}

/// One stretch of work, which several threads may advance.
pub(crate) struct Task<'a> {
    control: &'a Control,
    name: &'static str,
    total: u64,
    done: AtomicU64,
}

impl Task<'_> {
    /// Reports progress, and fails if the run was cancelled.
    pub fn advance(&self, units: u64) -> Result<()> {
        if let Some(listener) = &self.control.listener {
            listener(self.name, self.done.fetch_add(units, Relaxed) + units, self.total);
        }
        self.control.check()
    }
}
