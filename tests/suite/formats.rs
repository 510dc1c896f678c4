//! Files stored by a release keep opening. The folders under `formats` are never edited.

use std::path::Path;

use egtlab::{RunOptions, Scenario};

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
