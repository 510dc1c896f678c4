//! egtlab as its users meet it. One test program links faster than many.

mod command_line;
mod coup;
mod equilibria;
mod files;
mod formats;
mod graphs;
mod input;
mod lessons;
mod messages;
mod models;
mod outcomes;
mod pairings;
mod populations;
mod sweeps;

use egtlab::{Report, RunOptions, Scenario, Value};

const HAWK_DOVE: &str = r#"
[parameters]
R = 2
P = 5

[game]
strategies = ["Hawk", "Dove"]
payoffs = [["(R-P)/2", "R"], [0, "R/2"]]
"#;

fn try_run(text: &str) -> Result<Report, egtlab::Error> {
    Scenario::from_toml(text)?.run(&RunOptions::new().charts(false)).inspect(opens_whole)
}

/// Every report that the tests make must read back with the same values, of the same kinds.
fn opens_whole(report: &Report) {
    let desk = Desk::new();
    let opened = Report::open(desk.write("r.json", report.to_json()).path("r.json")).unwrap();
    assert_eq!(opened.get(""), report.get(""));
    let status =
        |report: &Report| (report.is_complete(), report.expectations_hold(), report.warnings().to_vec());
    assert_eq!(status(&opened), status(report));
}

#[track_caller]
fn run(text: &str) -> Report {
    try_run(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Runs a scenario that checks itself.
#[track_caller]
fn holds(text: &str) -> Report {
    let report = run(text);
    assert!(
        report.is_complete() && report.expectations_hold(),
        "{}{:?}",
        report.summary(),
        report.stopped_by()
    );
    assert_ne!(report.get("expect.checked"), Some(Value::Integer(0)), "the scenario expects nothing");
    report
}

fn text_of(report: &Report, file: &str) -> String {
    String::from_utf8(report.file(file).unwrap_or_else(|| panic!("no {file}"))).unwrap()
}

/// A scratch folder to run the program in.
struct Desk(tempfile::TempDir);

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn egtlab(&self, arguments: &str) -> Outcome {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_egtlab"));
        let output = command.args(arguments.split(' ')).current_dir(self.0.path()).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Runs a scenario beside one data file.
    fn with_file(name: &str, contents: impl AsRef<[u8]>, scenario: &str) -> Result<Report, egtlab::Error> {
        let desk = Self::new();
        desk.write(name, contents).write("s.toml", scenario);
        Scenario::from_path(desk.path("s.toml"))?.run(&RunOptions::new().charts(false))
    }
}
