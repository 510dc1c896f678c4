//! When a run with no `time` stops, and what is said of where it ended.

use egtlab::{RunOptions, Scenario};

use crate::{HAWK_DOVE, holds, run, text_of};

fn game(payoffs: &[Vec<f64>]) -> String {
    let names: Vec<String> = (0..payoffs.len()).map(|k| format!("s{k}")).collect();
    format!("game = {{ strategies = {names:?}, payoffs = {payoffs:?} }}\n")
}

#[test]
fn a_cycle_does_not_end_a_run_while_a_rare_type_spreads() {
    for rule in ["", "kind = 'discrete', baseline = 30,"] {
        holds(&format!(
            "game.strategies = ['R', 'P', 'S', 'X']
            game.payoffs = [[0, -1, 1, 0], [1, 0, -1, 0], [-1, 1, 0, 0], [0.05, 0.05, 0.05, 1]]
            dynamics = {{ {rule} initial = [0.6, 0.2, 0.199999, 0.000001] }}
            expect.dynamics = {{ outcome = 'settled', final = [0, 0, 0, 1] }}"
        ));
    }
}

#[test]
fn a_start_beside_a_separatrix_still_settles() {
    holds(
        "game = { strategies = ['A', 'B', 'C'], payoffs = [[-1, -2, 2], [0, 1, -1], [0, -2, 1]] }
        dynamics.initial = [0.16666666666666666, 0.3333333333333333, 0.5]
        expect.dynamics.outcome = 'settled'",
    );
}

#[test]
fn a_stiff_rule_stops_once_it_rests() {
    holds(&format!(
        "{HAWK_DOVE}[dynamics]\nkind = 'logit'\ntemperature = 0.01\ninitial = [0.9, 0.1]
        [expect.dynamics]\noutcome = 'settled'\ntime = {{ between = [1, 100] }}"
    ));
}

#[test]
fn an_unstable_point_of_a_continuum_is_warned_of() {
    for rule in ["replicator", "discrete"] {
        let payoffs = game(&[vec![1.0, 1.0, 0.0], vec![1.0, 1.0, 0.0], vec![2.0; 3]]);
        let report = run(&format!("{payoffs}dynamics = {{ kind = '{rule}', initial = [0.5, 0.5, 0] }}"));
        assert!(report.summary().contains("continuum") && report.warnings()[0].contains("unstable"));
    }
}

#[test]
fn a_large_game_names_its_survivors_and_only_advises_what_can_be_had() {
    let row = |i: usize| (0..35).map(|j| if i < 4 { -9.0 } else { -f64::from(i == j) }).collect();
    let summary = run(&(game(&(0..35).map(row).collect::<Vec<_>>()) + "[dynamics]")).summary();
    let reached = summary.split("settled").nth(1).unwrap();
    assert!(!reached.contains("s0 ") && !reached.contains("continuum"), "{summary}");
    assert!(summary.contains("`rest_points` is past its limit") && !summary.contains("\"rest_points\""));
}

fn chart(text: &str, name: &str) -> String {
    text_of(&Scenario::from_toml(text).unwrap().run(&RunOptions::new()).unwrap(), name)
}

#[test]
fn a_bifurcation_diagram_claims_no_stability_for_discrete_generations() {
    let swept = |kind: &str| format!("{HAWK_DOVE}[dynamics]\n{kind}\n[sweep.grid]\nR = [1, 2, 3]");
    assert!(chart(&swept(""), "bifurcation.svg").contains("unstable"));
    let discrete = chart(&swept("kind = 'discrete'\nbaseline = 5"), "bifurcation.svg");
    assert!(discrete.contains("rest point") && !discrete.contains("stable"));
}

#[test]
fn a_thinned_map_still_marks_a_failure() {
    let text = format!(
        "{HAWK_DOVE}[analysis]\ncompute = ['ess']\n[sweep.grid]\nP = [500, 600]\nR = {{ from = 1, to = 300, count = 300 }}
        [expect]\nanalysis.ess = [['R/P + (R == 2)', '1 - R/P']]"
    );
    assert!(chart(&text, "regimes.svg").contains("an expectation fails"));
}
