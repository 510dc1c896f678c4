//! Each result reaches the right place: its own section, a sweep's warnings, and one quantity in a chart.

use egtlab::{RunOptions, Scenario, Value};

use crate::{HAWK_DOVE, run, text_of};

fn with_charts(text: &str) -> egtlab::Report {
    Scenario::from_toml(text).unwrap().run(&RunOptions::new()).unwrap()
}

#[test]
fn a_sweep_warns_once_of_populations_that_stop_at_unstable_points() {
    let sweep = |settings: &str| {
        run(&format!(
            "{HAWK_DOVE}[dynamics]\n{settings}\n[sweep.grid]\nR = {{ from = 1, to = 4, count = 30 }}"
        ))
    };
    for settings in ["initial = [0, 1]", "initial = [0, 1]\nkind = 'discrete'\nbaseline = 9"] {
        let report = sweep(settings);
        let [warning] = report.warnings() else { panic!("{:?}", report.warnings()) };
        assert!(warning.contains("unstable rest point (an absent strategy earns more)"), "{warning}");
    }
    assert!(sweep("initial = [0.1, 0.9]").warnings().is_empty());
}

#[test]
fn a_sweep_warns_of_an_unstable_end_without_the_analysis_too() {
    let report = run(&format!(
        "{HAWK_DOVE}[analysis]\ncompute = []\n[dynamics]\ninitial = [1, 0]\n[sweep.grid]\nR = [1, 2]"
    ));
    assert!(report.warnings().concat().contains("unstable rest point"), "{:?}", report.warnings());
}

#[test]
fn the_caveat_on_a_noisy_rule_stands_with_the_dynamics() {
    let summary =
        with_charts(&format!("{HAWK_DOVE}[dynamics]\nkind = 'logit'\ntemperature = 0.5\nstarts = 20"))
            .summary();
    let places = ["follow the logit rule", "searched for numerically", "Basins of attraction"]
        .map(|text| summary.find(text).unwrap());
    assert!(places.is_sorted(), "{summary}");
}

#[test]
fn a_sweep_charts_one_quantity_where_a_point_happens_to_be_zero_sum() {
    // At c = 0 the two payoffs always sum to 14, and the game's value of 7 is no frequency. The second game has no ESS there.
    for (payoffs, at_zero) in [("[['7 - c', 8], [6, 7]]", "1"), ("[['7 - c', '7 + c'], [7, 7]]", "-")] {
        let game = format!("parameters.c = 1\ngame = {{ strategies = ['A', 'B'], payoffs = {payoffs} }}");
        for values in ["[0, 2, 4]", "[2, 4, 0]"] {
            let report = run(&format!("{game}\nsweep.grid.c = {values}"));
            assert_eq!(report.get("sweep.plot"), Some(Value::Text("analysis.ess.A".into())));
            let summary = report.summary();
            let rows: Vec<Vec<&str>> =
                summary.lines().map(|line| line.split_whitespace().collect()).collect();
            assert!(rows.contains(&vec!["0", at_zero]) && rows.contains(&vec!["2", "0.5"]), "{summary}");
        }
    }
}

#[test]
fn log_y_is_applied_or_else_reported() {
    let is_reported = |scenario: &str| {
        with_charts(&format!("charts.log_y = true\n{scenario}"))
            .warnings()
            .concat()
            .contains("`log_y` was not applied")
    };
    assert!(is_reported(HAWK_DOVE));
    assert!(is_reported("tree.leaves = [[1, 2], [3, 4]]"));
    assert!(!is_reported("game = { strategies = ['A', 'B'], payoffs = [[1, 20], [300, 4]] }"));
    assert!(!is_reported(&format!("{HAWK_DOVE}[dynamics]")));
}

#[test]
fn a_bifurcation_diagram_of_two_populations_under_mutation_has_no_branch_of_one() {
    let dynamics = "kind = 'replicator-mutator'\nmutation = 0.01\nbaseline = 9\ncolumn_initial = [0.2, 0.8]";
    let report = with_charts(&format!("{HAWK_DOVE}[dynamics]\n{dynamics}\n[sweep.grid]\nR = [1, 2]"));
    assert_eq!(report.chart_names(), ["sweep"]);
    assert!(text_of(&report, "sweep.svg").contains("final frequency of Hawk"));
}
