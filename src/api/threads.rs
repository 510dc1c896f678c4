//! Pools of threads. Starting one takes as long as a small run, so a few idle ones are kept.

use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

const MAX_THREADS: usize = 1024;
const MOST_IDLE_POOLS: usize = 4;
const TICK: Duration = Duration::from_millis(50);
pub const STACK_BYTES: usize = 16 << 20;

struct Idle {
    pool: ThreadPool,
    /// As they were asked for.
    threads: usize,
    /// A forked process has the list of pools, but none of their threads.
    process: u32,
}

/// It is only ever tried, since a fork may have left it locked.
static IDLE: Mutex<Vec<Idle>> = Mutex::new(Vec::new());

/// Does the work on a pool that nothing else uses meanwhile. 0 `threads` means one for each core.
/// The calling thread waits, and calls `tick` now and then.
pub fn on_threads<T: Send>(
    threads: usize,
    tick: impl Fn(),
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    if threads > MAX_THREADS {
        return Err(Error::limit(format!("{threads} threads"), MAX_THREADS));
    }
    // A browser's worker is one thread, and cannot start others.
    if cfg!(target_arch = "wasm32") {
        return work();
    }
    let process = std::process::id();
    let pool = match take_idle(threads, process) {
        Some(pool) => pool,
        None => ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().map_err(
            |cause| Error::unfinished(format!("cannot start the threads: {cause}")).help("ask for fewer"),
        )?,
    };
    let (sender, receiver) = channel();
    let outcome = pool.in_place_scope(|scope| {
        scope.spawn(move |_| _ = sender.send(work()));
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => tick(),
                // The scope passes the panic on.
                Err(RecvTimeoutError::Disconnected) => return Err(Error::unfinished("the work stopped")),
            }
        }
    });
    if let Ok(mut idle) = IDLE.try_lock() {
        // Dropping a pool wakes its threads, which a forked process must not wait for.
        idle.extract_if(.., |own| own.process != process).for_each(std::mem::forget);
        idle.insert(0, Idle { pool, threads, process });
        idle.truncate(MOST_IDLE_POOLS);
    }
    outcome
}

fn take_idle(threads: usize, process: u32) -> Option<ThreadPool> {
    let mut idle = IDLE.try_lock().ok()?;
    let place = idle.iter().position(|own| (own.threads, own.process) == (threads, process))?;
    Some(idle.remove(place).pool)
}
