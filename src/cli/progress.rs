//! Progress on standard error: a bar on a terminal, a line now and then in a log.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::api::RunOptions;

const QUIET_START: Duration = Duration::from_millis(400);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

struct Display {
    is_terminal: bool,
    due: Instant,
    bar: Option<ProgressBar>,
}

impl Display {
    fn update(&mut self, task: &str, done: u64, total: u64) {
        let now = Instant::now();
        if now < self.due {
            return;
        }
        self.due = now + if self.is_terminal { BAR_INTERVAL } else { LOG_INTERVAL };
        if !self.is_terminal {
            let of = if total > 0 { format!(" of {total}") } else { String::new() };
            let _ = writeln!(std::io::stderr(), "{task}: {done}{of}");
            return;
        }
        self.bar.take_if(|bar| bar.message() != task || bar.length() != Some(total));
        let bar = self.bar.get_or_insert_with(|| {
            let template = if total > 0 {
                "{msg} {wide_bar} {percent}%, {eta} left"
            } else {
                "{spinner} {msg}: {human_pos}"
            };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(total).with_style(style).with_position(done);
            bar.with_message(task.to_owned()).with_finish(ProgressFinish::AndClear)
        });
        bar.set_position(done);
    }
}

/// The options, with progress shown for as long as they live.
pub fn shown(options: RunOptions) -> RunOptions {
    let is_terminal = std::io::stderr().is_terminal();
    let due = Instant::now() + if is_terminal { QUIET_START } else { Duration::from_secs(2) };
    let display = Mutex::new(Display { is_terminal, due, bar: None });
    options.on_progress(move |task, done, total| {
        if let Ok(mut display) = display.try_lock() {
            display.update(task, done, total);
        }
    })
}
