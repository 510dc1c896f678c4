//! Long passes over nodes or edges, cut into stretches between which the run can be interrupted.

use std::ops::Range;

use crate::control::Task;
use crate::error::Result;

/// Some milliseconds of scattered memory accesses.
pub const STRETCH: usize = 1 << 16;
const BATCH: usize = 1 << 13;

/// Gives `work` the numbers below `count`, `length` at a time, and advances the task by them.
#[inline]
pub fn in_stretches(
    count: usize,
    length: usize,
    task: &Task,
    mut work: impl FnMut(Range<usize>),
) -> Result<()> {
    for first in (0..count).step_by(length) {
        let end = count.min(first + length);
        work(first..end);
        task.advance((end - first) as u64)?;
    }
    Ok(())
}

/// Gives `work` each item, and advances the task by one for each.
#[inline]
pub fn each<T>(mut items: impl Iterator<Item = T>, task: &Task, mut work: impl FnMut(T)) -> Result<()> {
    // A plain loop over a batch lets the processor overlap the cache misses of `work`.
    let mut batch = Vec::with_capacity(BATCH);
    loop {
        let _ = items.try_for_each(|item| {
            batch.push(item);
            (batch.len() < BATCH).then_some(())
        });
        let length = batch.len();
        batch.drain(..).for_each(&mut work);
        task.advance(length as u64)?;
        if length < BATCH {
            return Ok(());
        }
    }
}
