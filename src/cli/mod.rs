//! The command line: arguments, printing and exit codes.

mod arguments;
mod new;
mod progress;
#[cfg(feature = "serve")]
mod serve;
mod signals;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use arguments::{Arguments, Command, Format, Overrides, RunArguments};
use clap::{CommandFactory, Parser};
use signals::Listening;

use crate::api::{ExportFormat, Report, RunOptions, Scenario};
use crate::error::{Error, ErrorKind, Result, printable};
use crate::report::formats::ChartFormat;
use crate::run::json_schema;
use crate::sorting::Sorting;

const DONE: u8 = 0;
const EXPECTATION_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNFINISHED: u8 = 3;

/// Runs the `egtlab` command, and gives its exit code. The first argument is the program's name.
/// It prints to the standard streams, and `run` takes over Ctrl-C and SIGTERM while it lasts.
///
/// ```
/// assert_eq!(egtlab::run_command_line(["egtlab", "export", "chicken", "--to", "nfg"]), 0);
/// ```
pub fn run_command_line(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let command = match Arguments::try_parse_from(arguments.into_iter().map(Into::into)) {
        Ok(arguments) => arguments.command,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { BAD_INPUT } else { DONE };
        }
    };
    let result = match command {
        Command::Run(arguments) => run(&arguments),
        #[cfg(feature = "serve")]
        Command::Serve(arguments) => serve::run(&arguments, print).map(|()| DONE),
        Command::Export { scenario, to, overrides } => export(scenario, to, &overrides).map(|()| DONE),
        Command::New { example: None } => print(&new::list()).map(|()| DONE),
        Command::New { example: Some(name) } => {
            new::write(&name).and_then(|text| print(&text)).map(|()| DONE)
        }
        Command::Schema => print(&json_schema::text()).map(|()| DONE),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "egtlab", &mut script);
            print(&String::from_utf8_lossy(&script)).map(|()| DONE)
        }
    };
    result.unwrap_or_else(|error| complain(&error))
}

fn note(label: &str, message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{label}: {message}");
}

fn complain(error: &Error) -> u8 {
    note("error", error);
    if error.is_bad_input() { BAD_INPUT } else { UNFINISHED }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::output("to standard output", cause))
        }
        _ => Ok(()),
    }
}

fn open(path: &PathBuf, overrides: &Overrides) -> Result<Scenario> {
    let mut scenario = Scenario::open(path)?;
    overrides.set.iter().try_for_each(|(name, value)| scenario.set_parameter(name, value))?;
    Ok(scenario)
}

fn run(arguments: &RunArguments) -> Result<u8> {
    let scenarios: Vec<Result<Scenario>> =
        arguments.scenarios.iter().map(|path| open(path, &arguments.overrides)).collect();
    // Some file systems take names that differ in case for the same.
    let mut names: Vec<String> =
        scenarios.iter().flatten().map(|scenario| scenario.name().to_lowercase()).collect();
    names.order();
    if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::input(format!(
            "two scenarios have the same name `{}`, and would share an output folder",
            pair[0]
        ))
        .help("rename one, or run them apart with different --out"));
    }
    let signals = Listening::start(UNFINISHED);
    let mut code = DONE;
    for (index, scenario) in scenarios.into_iter().enumerate() {
        let shown = scenario
            .and_then(|scenario| run_one(scenario, arguments, &signals))
            .and_then(|report| show(&report, arguments, index));
        code = code.max(shown.unwrap_or_else(|error| complain(&error)));
        if signals.is_interrupted() && index + 1 < arguments.scenarios.len() {
            return Err(Error::new(ErrorKind::Cancelled, "the remaining scenarios were not run"));
        }
    }
    Ok(code)
}

fn run_one(mut scenario: Scenario, arguments: &RunArguments, signals: &Listening) -> Result<Report> {
    if let Some(seed) = arguments.seed {
        scenario.set_seed(seed);
    }
    let options = RunOptions::new()
        .output(&arguments.out)
        .charts(!arguments.no_charts)
        .resume(arguments.resume)
        .threads(arguments.threads.map_or(0, usize::from))
        .cancel_on(signals.flag());
    scenario.run(&progress::shown(options))
}

fn show(report: &Report, arguments: &RunArguments, index: usize) -> Result<u8> {
    if arguments.json {
        print(&(report.to_json() + "\n"))?;
    } else {
        print(&format!(
            "{}{}{}",
            if index > 0 { "\n" } else { "" },
            if arguments.details { report.summary() } else { report.brief_summary() },
            where_to_look(report)
        ))?;
    }
    for warning in report.warnings().iter() {
        note("warning", printable(warning));
    }
    if let Some(error) = report.stopped_by() {
        note("error", error);
        return Ok(UNFINISHED);
    }
    if !report.expectations_hold() && arguments.json {
        note("error", "an expectation fails; the report says which");
    }
    Ok(if report.expectations_hold() { DONE } else { EXPECTATION_FAILED })
}

fn where_to_look(report: &Report) -> String {
    let Some(folder) = report.folder() else { return String::new() };
    let path = |name: &str| printable(&folder.join(name).display().to_string());
    // A PNG or a PDF opens with a double click on more machines than an SVG does.
    let file_of = |chart: &&str| {
        let files =
            [ChartFormat::Png, ChartFormat::Pdf, ChartFormat::Svg].map(|format| format.file_name(chart));
        files.into_iter().find(|file| report.file_names().contains(file))
    };
    match report.chart_names().first().and_then(file_of) {
        Some(file) => format!("\nChart: {}   All results: {}\n", path(&file), path("report.html")),
        None => format!("\nResults in {}: {}\n", path(""), report.file_names().join(", ")),
    }
}

fn export(path: PathBuf, format: Format, overrides: &Overrides) -> Result<()> {
    print(&open(&path, overrides)?.export(match format {
        Format::Nfg => ExportFormat::Nfg,
        Format::Csv => ExportFormat::Csv,
        Format::Latex => ExportFormat::Latex,
    })?)
}
