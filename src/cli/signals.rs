//! Ctrl-C and SIGTERM ask the work to stop and report. A hang-up is left alone, so that `nohup` works.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Default)]
struct Flags {
    interrupted: Arc<AtomicBool>,
    /// Handlers cannot be removed, so between runs they do what the system would.
    is_idle: Arc<AtomicBool>,
}

static FLAGS: OnceLock<Flags> = OnceLock::new();

/// The signals are heard for as long as this lives.
pub struct Listening(&'static Flags);

impl Listening {
    /// A second Ctrl-C ends the process with `exit_code`. A second SIGTERM does not, since `timeout`
    /// and schedulers send it both to the process and to its group.
    pub fn start(exit_code: u8) -> Self {
        let flags = FLAGS.get_or_init(|| {
            let flags = Flags::default();
            // Where a handler is refused, the signal ends the process as it did before.
            for signal in [SIGINT, SIGTERM] {
                let _ = flag::register_conditional_default(signal, flags.is_idle.clone());
            }
            let _ = flag::register_conditional_shutdown(SIGINT, exit_code.into(), flags.interrupted.clone());
            for signal in [SIGINT, SIGTERM] {
                let _ = flag::register(signal, flags.interrupted.clone());
            }
            flags
        });
        flags.interrupted.store(false, SeqCst);
        flags.is_idle.store(false, SeqCst);
        Self(flags)
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.interrupted.clone()
    }

    pub fn is_interrupted(&self) -> bool {
        self.0.interrupted.load(SeqCst)
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.0.is_idle.store(true, SeqCst);
    }
}
