//! When a run with no `time` stops, and what is said of where it ended.

use egtlab::{RunOptions, Scenario, Value};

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

fn is_called_sensitive(text: &str) -> bool {
    let report = run(text);
    let is_warned = report.warnings().iter().any(|warning| warning.contains("rounding"));
    assert_eq!(is_warned, report.get("dynamics.rival_final") != Some(Value::Null), "{text}");
    assert_eq!(is_warned, report.summary().contains("is nudged"), "{text}");
    is_warned
}

/// Two players of rock-paper-scissors in which ties are not neutral (Sato, Akiyama and Farmer 2002).
const CHAOS: &str = "[game]
    rows = ['R', 'P', 'S']
    columns = ['R', 'P', 'S']
    payoffs = [[0.5, -1, 1], [1, 0.5, -1], [-1, 1, 0.5]]
    zero_sum = true
    [dynamics]
    initial = [0.5, 0.01, 0.49]
    column_initial = [0.5, 0.25, 0.25]
    ";

#[test]
fn an_end_that_hangs_on_rounding_says_so() {
    let coordination = game(&[vec![3.0, 0.0], vec![0.0, 1.0]]);
    let texts = [
        format!("{CHAOS}time = 2000"),
        format!("{coordination}dynamics = {{ kind = 'smith', initial = [0.25, 0.75], time = 200 }}"),
        // The two roles mirror each other, all the way to the mixed equilibrium.
        "game = { rows = ['A', 'B'], columns = ['A', 'B'], payoffs = [[7, 0], [0, 2]], column_payoffs = [[2, 0], [0, 7]] }
        dynamics = { initial = [0.4, 0.6], column_initial = [0.6, 0.4], time = 200 }".to_owned(),
        // The start is stable, and the newcomers land exactly on the threshold.
        format!(
            "{coordination}dynamics = {{ initial = [0, 1], time = 300, introduce = [{{ time = 50, strategy = 's0', share = 0.25 }}] }}"
        ),
    ];
    for text in texts {
        assert!(is_called_sensitive(&text), "{text}");
    }
}

#[test]
fn a_sound_end_draws_no_warning() {
    let (coordination, cycle) = (
        game(&[vec![3.0, 0.0], vec![0.0, 1.0]]),
        game(&[vec![0.0, -1.0, 1.0], vec![1.0, 0.0, -1.0], vec![-1.0, 1.0, 0.0]]),
    );
    let texts = [
        format!("{CHAOS}time = 20"),
        format!("{coordination}dynamics = {{ kind = 'smith', initial = [0.2501, 0.7499], time = 200 }}"),
        format!("{coordination}dynamics = {{ initial = [0.25, 0.75], time = 200 }}"),
        format!("{cycle}dynamics = {{ initial = [0.7, 0.2, 0.1], time = 1000 }}"),
    ];
    for text in texts {
        assert!(!is_called_sensitive(&text), "{text}");
    }
}

#[test]
fn chaos_among_random_starts_is_warned_of() {
    let text =
        CHAOS.replace("initial = [0.5, 0.01, 0.49]", "").replace("column_initial = [0.5, 0.25, 0.25]", "");
    let report = run(&format!(
        "seed = 2\n{}time = 3000\nstarts = 3",
        text.replace("0.5,", "0.9,").replace("0.5]", "0.9]")
    ));
    assert!(
        report.warnings().iter().any(|warning| warning.contains("random starts")),
        "{:?}",
        report.warnings()
    );
}

#[test]
fn a_mutant_that_mutation_brings_in_is_waited_for() {
    holds(&format!(
        "{HAWK_DOVE}[dynamics]\nkind = 'replicator-mutator'\nmutation = 1e-40\nbaseline = 3\ninitial = [0, 1]
        [expect]\ndynamics.final = [0.4, 0.6]"
    ));
}

#[test]
fn a_steep_group_game_has_only_its_true_basins() {
    // A earns (1 + 2x)^29 / 4 - 1 more, which is zero at x = 0.0245.
    holds(
        "seed = 3
        group = { size = 30, strategies = ['A', 'B'], payoffs = ['3^(A - 1)/4', '1'] }
        dynamics = { initial = [0.01, 0.99], starts = 400 }
        [expect.dynamics]
        final = [0, 1]
        unsettled = 0
        basins = [{ x = [0, 1], share = { near = 0.0245, within = 0.02 } }, { x = [1, 0] }]",
    );
}

#[test]
fn payoffs_that_are_tiny_inside_the_simplex_make_no_rest_point() {
    for size in [12, 150] {
        let report = run(&format!(
            "group = {{ size = {size}, strategies = ['A', 'B', 'C'], payoffs = ['A == {size}', 'B == {size}', '0'] }}"
        ));
        assert!(matches!(report.get("analysis.rest_points"), Some(Value::List(points)) if points.len() == 4));
    }
}

#[test]
fn a_basin_that_every_start_reaches_has_an_interval() {
    // The lower end is 0.025^(1/50).
    holds(&format!(
        "{HAWK_DOVE}[dynamics]\nstarts = 50
        [expect]\ndynamics.basins = [{{ share = 1, interval = {{ near = [0.92888, 1], within = 1e-5 }} }}]"
    ));
}

#[test]
fn what_floats_cannot_hold_is_warned_of() {
    for (addition, warning) in [
        ("kind = 'smith'\ninitial = ['1e-400', '1 - 1e-400']", "counts as absent"),
        ("kind = 'discrete'\nbaseline = '1e400'\ntime = 5", "take them for zero"),
    ] {
        let report = run(&format!("{HAWK_DOVE}[dynamics]\n{addition}"));
        assert!(report.warnings().iter().any(|given| given.contains(warning)), "{addition}");
    }
}

#[test]
fn tied_strategies_that_grow_only_together_make_a_point_unstable() {
    let payoffs = game(&[vec![0.0, 2.0, 2.0], vec![0.0, 1.0, 7.0], vec![0.0, 4.0, 0.0]]);
    holds(&format!(
        "{payoffs}expect.analysis.rest_points.contains = [{{ x = [1, 0, 0], stability = 'unstable' }}]"
    ));
}

#[test]
fn continua_are_numbered_from_one() {
    let payoffs = game(&[vec![1.0, 1.0, 0.0], vec![1.0, 1.0, 0.0], vec![0.0, 0.0, 2.0]]);
    let summary = run(&payoffs).summary();
    assert!(
        summary.contains("[set 1]") && summary.contains("[set 2]") && !summary.contains("[set 3]"),
        "{summary}"
    );
}

#[test]
fn a_verdict_that_hangs_on_float_noise_is_warned_of() {
    let warnings = |payoffs: &[Vec<f64>]| run(&game(payoffs)).warnings().join("\n");
    assert!(warnings(&[vec![0.1 + 0.2, 0.0], vec![0.3, 1.0]]).contains("which strategies are an ESS"));
    assert!(warnings(&[vec![0.5, 0.55], vec![1.0 - 0.55, 0.5]]).contains("not zero-sum"));
    assert_eq!(warnings(&[vec![-1.0 / 3.0, 2.0 / 3.0], vec![0.0, 1.0 / 3.0]]), "");
    assert_eq!(warnings(&[vec![0.3, 0.0], vec![0.3, 1.0]]), "");
}
