//! The work that algebra may take.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use crate::control::Control;

/// Charges work to a run, so that an operation gives `None` once that is cancelled or past its allowance.
#[derive(Clone, Default)]
pub struct Meter(Option<Arc<Account>>);

struct Account {
    control: Control,
    left: AtomicI64,
}

impl Meter {
    pub fn new(control: &Control) -> Self {
        Self::limited(control, i64::MAX)
    }

    /// One that also stops after `units` of its own, for an attempt whose failure need not end the run.
    pub fn limited(control: &Control, units: i64) -> Self {
        Self(Some(Arc::new(Account { control: control.clone(), left: AtomicI64::new(units) })))
    }

    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.0.is_some() { self } else { other }
    }

    /// Work that would pass the meter's own limit is refused, and is not charged.
    pub fn spend(&self, units: usize) -> Option<()> {
        let Some(account) = &self.0 else { return Some(()) };
        let cost = i64::try_from(units).ok()?;
        account.left.fetch_update(Relaxed, Relaxed, |left| (left >= cost).then(|| left - cost)).ok()?;
        account.control.spend(units).ok()
    }

    /// What is left of its own limit.
    pub fn left(&self) -> i64 {
        self.0.as_ref().map_or(i64::MAX, |account| account.left.load(Relaxed))
    }

    /// For a step that checks for cancelling by itself.
    pub fn control(&self) -> Control {
        self.0.as_ref().map(|account| account.control.quiet()).unwrap_or_default()
    }
}
