//! Files stored by a release keep opening. The folders under `formats` are never edited.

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

/// Fails if a key of the stored value is gone from the new one, or holds another kind of value.
fn keeps_its_keys(stored: &Value, new: &Value, path: &str) {
    assert_eq!(std::mem::discriminant(stored), std::mem::discriminant(new), "{path}");
    match (stored, new) {
        (Value::Table(stored), Value::Table(new)) => stored.iter().for_each(|(key, value)| {
            let found = new.iter().find(|entry| entry.0 == *key).unwrap_or_else(|| panic!("{path}.{key}"));
            keeps_its_keys(value, &found.1, &format!("{path}.{key}"));
        }),
        (Value::List(stored), Value::List(new)) => {
            stored.iter().zip(new).for_each(|(stored, new)| keeps_its_keys(stored, new, path));
        }
        _ => {}
    }
}

#[test]
fn a_report_of_format_1_opens_and_its_keys_remain() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1");
    let stored = Report::open(&folder).unwrap();
    assert_eq!(stored.get("analysis.ess.0.0"), Some(Value::Exact("2/5".parse().unwrap())));
    assert_eq!(stored.get("game.strategies.0"), Some(Value::Text("1".into())));
    assert!(stored.is_complete() && stored.expectations_hold() && stored.file("sweep.csv").is_some());
    let new = crate::holds(&std::fs::read_to_string(folder.join("reported.toml")).unwrap());
    keeps_its_keys(&stored.get("").unwrap(), &new.get("").unwrap(), "");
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
