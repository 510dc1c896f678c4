//! egtlab as its users meet it. One test program links faster than many.

mod charts;
mod command_line;
mod conditions;
mod control;
mod coup;
mod derived_games;
mod edge_lists;
mod equilibria;
mod fields;
mod figures;
mod files;
mod formats;
mod formulas;
mod generated;
mod graphs;
mod handout;
mod input;
mod invariance;
mod latex;
mod lessons;
mod matrices;
mod messages;
mod models;
mod networks;
mod outcomes;
mod pairings;
mod populations;
mod presentation;
mod roles;
mod server;
mod studies;
mod sweeps;
mod traits;
mod wording;

use egtlab::{ErrorKind, Report, RunOptions, Scenario, Value};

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

/// Fails unless the error blames the input, points at a line that one of the named `files` has, and quotes it.
#[track_caller]
fn assert_located(error: &egtlab::Error, files: &[(&str, &[u8])]) {
    /// A longer line is quoted only in part.
    const SHORT_LINE: usize = 40;
    assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit), "{error}");
    let (Some(file), Some(number)) = (error.file(), error.line()) else { panic!("no place: {error}") };
    let found = files.iter().find(|(name, _)| file.ends_with(name));
    let (_, bytes) = found.unwrap_or_else(|| panic!("in another file: {error}"));
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let line = text.split('\n').nth(number - 1).unwrap_or_else(|| panic!("past the end: {error}"));
    if line.len() <= SHORT_LINE && line.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
        assert!(error.to_string().contains(format!("{number} | {line}").trim_end()), "{line:?}: {error}");
    }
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
