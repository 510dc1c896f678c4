//! Stopping a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use egtlab::{ErrorKind, Report, RunOptions, Scenario};

use crate::{Desk, HAWK_DOVE};

/// Runs `s.toml`, and interrupts it once it draws. Each later step of the drawing outlasts the time left for it.
fn interrupted_in_slow_charts(desk: &Desk) -> Report {
    let flag = Arc::new(AtomicBool::new(false));
    let options = RunOptions::new().output(desk.path("outputs")).cancel_on(flag.clone());
    let options = options.on_progress(move |name, _, _| {
        if name == "drawing the charts" && flag.swap(true, Relaxed) {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
    });
    Scenario::from_path(desk.path("s.toml")).unwrap().run(&options).unwrap()
}

#[test]
fn slow_charts_are_given_up_but_the_results_are_kept() {
    let desk = Desk::new();
    desk.write("s.toml", format!("{HAWK_DOVE}[sweep.grid]\nR = [1, 2, 3]")).egtlab("run s.toml --no-charts");
    let before = desk.read("outputs/s/report.json");
    let report = interrupted_in_slow_charts(&desk);
    assert_eq!(report.stopped_by().map(egtlab::Error::kind), Some(ErrorKind::Cancelled));
    assert!(report.chart_names().is_empty());
    assert_eq!(desk.read("outputs/s/unfinished/sweep.csv"), desk.read("outputs/s/sweep.csv"));
    assert_eq!(desk.read("outputs/s/report.json"), before);
    let resumed = desk.egtlab("run s.toml --resume");
    assert_eq!((resumed.code, resumed.err.as_str()), (0, ""));
    assert!(!Report::open(desk.path("outputs/s")).unwrap().chart_names().is_empty());
}

#[test]
fn a_file_whose_reading_was_interrupted_is_read_anew() {
    let desk = Desk::new();
    let scenario = Scenario::from_path(desk.write("m.csv", "1,2\n3,4").path("m.csv")).unwrap();
    let options = RunOptions::new().charts(false);
    let stopped = scenario.run(&options.clone().cancel_on(Arc::new(true.into())));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(scenario.run(&options).unwrap().is_complete());
}

#[test]
fn computing_many_payoffs_can_be_interrupted() {
    let names: Vec<String> = (0..40).map(|k| format!("s{k}")).collect();
    let text = format!("game = {{ strategies = {names:?}, payoffs = {:?} }}", [["ln(2)"; 40]; 40]);
    let options = RunOptions::new().cancel_on(Arc::new(true.into()));
    assert_eq!(Scenario::from_toml(&text).unwrap().run(&options).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[cfg(unix)]
#[test]
fn signals_stop_a_run_with_a_report_but_a_hang_up_under_nohup_does_not() {
    use std::process::{Command, Stdio};
    for signal in ["INT", "TERM"] {
        let desk = Desk::new();
        desk.write("s.toml", format!("{HAWK_DOVE}[sweep.grid]\nR = {{ from = 1, to = 2, count = 1e8 }}"));
        let mut run = Command::new("nohup")
            .args([env!("CARGO_BIN_EXE_egtlab"), "run", "s.toml", "--no-charts", "--threads", "1"])
            .current_dir(desk.path(""))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let id = run.id();
        let send =
            |signal: &str| Command::new("sh").args(["-c", &format!("kill -{signal} {id}")]).status().unwrap();
        let mut wait_for_progress = || {
            let size =
                || std::fs::metadata(desk.path("outputs/s/sweep.checkpoint")).map_or(0, |file| file.len());
            for _ in 0..3 {
                let before = size();
                while size() == before {
                    assert_eq!(run.try_wait().unwrap(), None);
                    std::thread::sleep(std::time::Duration::from_millis(5));
                }
            }
        };
        wait_for_progress();
        send("HUP");
        wait_for_progress();
        send(signal);
        assert_eq!(run.wait().unwrap().code(), Some(3));
        assert!(!Report::open(desk.path("outputs/s")).unwrap().is_complete());
    }
}
