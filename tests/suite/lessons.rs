//! Every shipped scenario, and every scenario in the manual.

use std::fs;
use std::path::Path;

use egtlab::{RunOptions, Scenario, Value};
use pages::Manual;

#[path = "../../examples/manual/pages.rs"]
mod pages;

/// These have nothing to draw, or too much. Every other lesson has a chart.
const WITHOUT_CHARTS: [&str; 7] =
    ["chomp", "connect-four", "nim", "tic-tac-toe", "zero-sum-1", "zero-sum-2", "zero-sum-3"];

fn files(folder: &str) -> Vec<std::path::PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn every_scenario_is_built_in() {
    let mut stems: Vec<String> =
        files("scenarios").iter().map(|path| path.file_stem().unwrap().to_str().unwrap().into()).collect();
    stems.sort();
    assert_eq!(stems, Scenario::example_names().collect::<Vec<_>>());
}

#[test]
fn the_list_has_every_lesson_once_and_starts_with_the_first_to_teach() {
    let list = crate::Desk::new().egtlab("new").out;
    let mut names: Vec<&str> =
        list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert_eq!(names[0], "hawk-dove");
    names.sort();
    assert_eq!(names, Scenario::example_names().collect::<Vec<_>>());
}

#[test]
fn every_example_checks_itself_and_draws_its_charts() {
    for name in Scenario::example_names() {
        let report = Scenario::example(name)
            .unwrap()
            .run(&RunOptions::new())
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(report.is_complete() && report.expectations_hold(), "{name}: {}", report.summary());
        assert!(
            matches!(report.get("expect.checked"), Some(Value::Integer(1..)))
                || report.summary().contains("holds at all"),
            "{name} expects nothing"
        );
        assert!(
            matches!(report.get("description"), Some(Value::Text(text)) if text.contains("\n\nTry `egtlab ")),
            "{name} suggests nothing to try"
        );
        crate::opens_whole(&report);
        assert_eq!(report.chart_names().is_empty(), WITHOUT_CHARTS.contains(&name), "the charts of {name}");
        for chart in report.chart_names() {
            let svg = crate::text_of(&report, &format!("{chart}.svg"));
            assert!(svg.contains("</text>") && svg.trim_end().ends_with("</svg>"), "{name}: {chart}");
            assert!(
                report.file(&format!("{chart}.png")).is_some_and(|png| png.len() > 5000),
                "{name}: {chart}"
            );
        }
    }
}

/// A `toml` block of the manual is a whole scenario, or else tables to add to hawk-dove.
#[test]
fn every_scenario_in_the_manual_runs() {
    let mut count = 0;
    for (path, page) in Manual::read().unwrap().pages {
        for block in page.split("```toml\n").skip(1) {
            let text = block.split("```").next().unwrap();
            let report = crate::try_run(text)
                .or_else(|_| crate::try_run(&format!("{}{text}", crate::HAWK_DOVE)))
                .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            assert!(
                report.is_complete() && report.expectations_hold(),
                "{}: {}",
                path.display(),
                report.summary()
            );
            count += 1;
        }
    }
    assert!(count >= 5);
}

#[test]
fn the_manual_quotes_what_the_program_prints() {
    let manual = Manual::read().unwrap();
    for (path, page) in &manual.pages {
        let current = manual.requoted(page).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert!(current == *page, "{} is out of date; run: cargo run --example manual", path.display());
    }
}

/// The name by which a link points at a heading, as GitHub makes it.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
}

#[test]
fn every_link_and_figure_in_the_manual_exists() {
    for (path, page) in Manual::read().unwrap().pages {
        for link in pages::links(&page).filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: `{link}` leads to no file", path.display());
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                assert!(
                    text.lines().any(|line| line.starts_with('#') && anchor(line) == heading),
                    "{}: `{link}` leads to no heading",
                    path.display()
                );
            }
        }
    }
}
