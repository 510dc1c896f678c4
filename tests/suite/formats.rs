//! Files stored by a release keep opening. The files under `formats` are never edited.

use std::mem::discriminant;
use std::path::Path;

use egtlab::{Report, RunOptions, Scenario, Value};

use crate::Desk;

#[test]
fn a_checkpoint_of_format_1_resumes() {
    let (desk, stored) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1"));
    std::fs::create_dir_all(desk.path("outputs/stored")).unwrap();
    std::fs::copy(stored.join("stored.toml"), desk.path("stored.toml")).unwrap();
    std::fs::copy(stored.join("sweep.checkpoint"), desk.path("outputs/stored/sweep.checkpoint")).unwrap();
    let outcome = desk.egtlab("run stored.toml --resume --json");
    assert!(outcome.code == 0 && outcome.out.contains("\"seed\":7,"), "{}", outcome.err);
    assert_eq!(
        desk.read("outputs/stored/sweep.csv"),
        std::fs::read_to_string(stored.join("sweep.csv")).unwrap()
    );
}

/// The lines that say how today's value breaks with the stored one: a key or an item is gone, or holds another
/// kind of value, or another value.
fn differences(stored: &Value, new: &Value, path: &str) -> Vec<String> {
    /// Relative to the stored number, or to 1 if that is smaller.
    const TOLERANCE: f64 = 1e-7;
    let is_kept = match (stored, new) {
        (Value::Table(stored), Value::Table(new)) => {
            let of_entry = |(key, value): &(String, Value)| match new.iter().find(|entry| entry.0 == *key) {
                Some((_, found)) => differences(value, found, &format!("{path}{key}.")),
                None => vec![format!("{path}{key} is gone")],
            };
            return stored.iter().flat_map(of_entry).collect();
        }
        (Value::List(stored), Value::List(new)) if stored.len() == new.len() => {
            let items = stored.iter().zip(new);
            return items.flat_map(|(stored, new)| differences(stored, new, path)).collect();
        }
        (Value::List(_), _) => false,
        _ if path == "version." => discriminant(stored) == discriminant(new),
        (Value::Float(stored), Value::Float(new)) => {
            (stored - new).abs() <= TOLERANCE * stored.abs().max(1.0)
        }
        _ => stored == new,
    };
    if is_kept { Vec::new() } else { vec![format!("{path} was {stored:?}, and is {new:?}")] }
}

#[track_caller]
fn assert_kept(stored: &Report, scenario: &Path) {
    let new = Scenario::from_path(scenario).unwrap().run(&RunOptions::new().charts(false)).unwrap();
    let found = differences(&stored.get("").unwrap(), &new.get("").unwrap(), "");
    assert!(found.is_empty(), "{}:\n{}", scenario.display(), found.join("\n"));
    let status = |report: &Report| (report.is_complete(), report.expectations_hold());
    assert_eq!(status(stored), status(&new), "{}", scenario.display());
}

#[test]
fn a_report_of_format_1_opens_and_its_keys_remain() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1");
    let stored = Report::open(&folder).unwrap();
    assert_eq!(stored.get("analysis.ess.0.0"), Some(Value::Exact("2/5".parse().unwrap())));
    assert_eq!(stored.get("game.strategies.0"), Some(Value::Text("1".into())));
    assert!(stored.is_complete() && stored.expectations_hold() && stored.file("sweep.csv").is_some());
    assert_kept(&stored, &folder.join("reported.toml"));
}

/// Many names in these scenarios look like fractions. A fresh run knows which strings are exact quantities
/// and which are text, so the comparison shows that opening tells them apart as well.
#[test]
fn each_models_report_of_format_1_opens_whole_and_its_values_remain() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1/models");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let reports: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
    assert_eq!(reports.len(), 14);
    for file in reports {
        let stored = Report::open(&file).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(stored.to_json(), std::fs::read_to_string(&file).unwrap().trim_end());
        assert_kept(&stored, &file.with_extension("toml"));
    }
}

#[test]
fn a_newer_or_damaged_report_is_refused() {
    for (text, fault) in [
        (r#"{"format": 2, "complete": 5}"#, "has format 2, which is newer"),
        (r#"{"format": 1, "comp"#, "at line 1 column 19"),
        (r#"{"format": 1}"#, "no key `complete`"),
        (r#"{"format": 1, "complete": true, "tree": {"value": "1/0"}}"#, "`tree.value` holds"),
    ] {
        let desk = Desk::new();
        let error = Report::open(desk.write("report.json", text).path("")).unwrap_err();
        assert!(error.message().contains(fault), "{error}");
    }
}

#[test]
fn the_schema_in_the_manual_is_current() {
    let published =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scenario.schema.json"))
            .unwrap();
    assert!(published == Desk::new().egtlab("schema").out, "run: egtlab schema > docs/scenario.schema.json");
}

#[test]
fn parts_that_miss_or_double_a_point_are_refused() {
    let (mut scenario, options) = (Scenario::example("hawk-dove-bifurcation").unwrap(), RunOptions::new());
    scenario.set_seed(1);
    let part = |points| scenario.run_sweep_range(points, &options).unwrap();
    for (parts, fault) in [
        ([part(0..9), part(10..160)], "point 9 of the sweep is missing"),
        ([part(0..11), part(10..160)], "point 10 of the sweep is doubled"),
    ] {
        assert_eq!(scenario.merge_sweep(parts, &options).unwrap_err().message(), fault);
    }
}
