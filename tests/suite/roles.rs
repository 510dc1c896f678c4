//! Games of named roles: their corners, equations, runs, finite populations, files and slips.

use egtlab::{ExportFormat, RunOptions, Scenario, Value};

use crate::{Desk, assert_located, holds, run, text_of, try_run};

const INSPECTION: &str = "
[parameters]
c = 1
k = 2
F = 5
h = 4

[game.roles]
State = ['Check', 'Trust']
Firm = ['Clean', 'Dirty']

[game.outcomes]
Check.Clean = ['-c', '-k']
Check.Dirty = ['F - c', '-F']
Trust.Clean = [0, '-k']
Trust.Dirty = ['-h', 0]
";

const AS_MATRICES: &str = "
[game]
rows = ['Check', 'Trust']
columns = ['Clean', 'Dirty']
payoffs = [[-1, 4], [0, -4]]
column_payoffs = [[-2, -5], [-2, 0]]
";

/// Each role's first strategy gains `lead` times the next role's first frequency, less a half.
fn ring(roles: usize, lead: i32) -> String {
    let mut text = "[game.roles]\n".to_owned();
    text.extend((0..roles).map(|role| format!("R{role} = ['a', 'b']\n")));
    text += "[game.outcomes]\n";
    for outcome in 0..1usize << roles {
        let is_first = |role: usize| outcome >> (role % roles) & 1 == 0;
        let key: Vec<&str> = (0..roles).map(|role| if is_first(role) { "a" } else { "b" }).collect();
        let earned = |role: usize| lead * i32::from(is_first(role)) * (2 * i32::from(is_first(role + 1)) - 1);
        text += &format!("{} = {:?}\n", key.join("."), Vec::from_iter((0..roles).map(earned)));
    }
    text
}

#[test]
fn the_corners_the_equations_and_the_rest_point_come_in_letters() {
    let report = holds(&format!(
        "{INSPECTION}
        [analysis]
        assume = ['c > 0', 'k > 0']
        [expect.analysis]
        ess = []
        rest_points = [{{ formulas = ['k/F', '1 - k/F', '1 - c/(F + h)', 'c/(F + h)'], stability = 'neutral' }}]
        pure_states = [
          {{ gains = [1, -3], stable_if = [] }},
          {{ gain_formulas = ['c - F - h', 'F - k'], stable_if = [['c < F + h', 'F < k']] }},
          {{ is_nash = false, stable_if = [] }},
          {{ strategies = ['Trust', 'Dirty'], stable_if = [['F + h < c']] }},
        ]
        equations = [{{ letter = 'x', rate = 'x*(1 - x)*(-(F + h)*y + F + h - c)' }}, {{ rate = 'y*(1 - y)*(F*x - k)' }}]"
    ));
    assert!(report.summary().contains("(Check, Clean) and (Trust, Clean) are never stable."));
}

#[test]
fn a_frequency_never_takes_the_name_of_a_parameter() {
    let text = INSPECTION.replace("k = 2", "x = 2").replace("-k", "-x");
    holds(&format!(
        "{text}[expect]\nanalysis.equations = {{ contains = [{{ rate = 'y*(1 - y)*(F*x_f - x)' }}] }}"
    ));
}

#[test]
fn rows_and_columns_give_the_same_results_as_named_roles() {
    let population = "[population]\nsize = 8\nprocess = 'wright-fisher'\nselection = 0.1\n";
    let named = run(&format!("{INSPECTION}{population}[dynamics]\ninitial = [0.2, 0.8, 0.7, 0.3]\ntime = 5"));
    let plain = run(&format!(
        "{AS_MATRICES}{population}[dynamics]\ninitial = [0.2, 0.8]\ncolumn_initial = [0.7, 0.3]\ntime = 5"
    ));
    for path in
        ["analysis.nash", "analysis.ess", "analysis.pure_states.1.gains", "population.small_mutation_limit"]
    {
        assert!(named.get(path).is_some() && named.get(path) == plain.get(path), "{path}");
    }
    assert_eq!(named.get("dynamics.final.2"), plain.get("dynamics.column_final.0"));
    assert!(
        text_of(&named, "frequencies.csv")
            .starts_with("run,time,State.Check,State.Trust,Firm.Clean,Firm.Dirty\n")
    );
}

#[test]
fn three_roles_have_an_interior_rest_point_and_take_newcomers_by_either_name() {
    for newcomer in ["strategy = 'R1.a'", "strategy = 'a', role = 'R1'"] {
        holds(&format!(
            "{}[dynamics]\ninitial = [1, 0, 0, 1, 1, 0]\nintroduce = [{{ time = 1, share = 0.01, {newcomer} }}]
            [expect]
            dynamics.final = [1, 0, 1, 0, 1, 0]
            analysis.ess = [[1, 0, 1, 0, 1, 0], [0, 1, 0, 1, 0, 1]]
            analysis.rest_points = {{ contains = [{{ x = [0.5, 0.5, 0.5, 0.5, 0.5, 0.5], is_exact = false, stability = 'unstable' }}] }}",
            ring(3, 1)
        ));
    }
}

#[test]
fn twelve_roles_are_analysed_and_run() {
    let start = ["0.6, 0.4"; 12].join(", ");
    let report = holds(&format!(
        "{}[dynamics]\ninitial = [{start}]\ntime = 30\n[expect]\ndynamics.final.'R11.a' = 1",
        ring(12, 1)
    ));
    assert!(
        matches!(report.get("analysis.pure_states"), Some(Value::List(corners)) if corners.len() == 4096)
    );
    assert!(matches!(report.get("analysis.ess"), Some(Value::List(ess)) if ess.len() == 2));
}

#[test]
fn a_sweep_maps_which_corners_are_stable() {
    let text = format!(
        "{INSPECTION}[sweep.grid]\nc = [1, 20]\nk = [1, 9]\n[expect]\nanalysis.pure_states = {{ contains = [{{ strategies = ['Trust', 'Dirty'], is_strict = 'c > F + h' }}] }}"
    );
    let report = Scenario::from_toml(&text).unwrap().run(&RunOptions::new()).unwrap();
    assert!(report.expectations_hold() && report.chart_svg("regimes").unwrap().contains("(Trust, Dirty)"));
    assert!(!report.summary().contains("single"));
}

#[test]
fn a_game_of_three_roles_survives_gambits_format() {
    let text = ring(3, 2).replace("R1 = ", "'Städte' = ").replace("a.a.b = [2,", "a.a.b = ['1/3',");
    let file = Scenario::from_toml(&text).unwrap().export(ExportFormat::Nfg).unwrap();
    assert!(file.is_ascii());
    let read = Desk::with_file("g.nfg", file, "game.file = 'g.nfg'").unwrap();
    assert_eq!(read.get("game"), run(&text).get("game"));
}

#[test]
fn the_latex_export_has_the_equations_and_both_tables_of_corners() {
    let tex = Scenario::from_toml(INSPECTION).unwrap().export(ExportFormat::Latex).unwrap();
    for part in [
        r"Firm & Clean & $y$ & $y (1 - y) (F x - k)$ \\",
        r"Check, Clean & $1$ & $-3$ & unstable \\",
        r"Check, Dirty & $c - F - h$ & $F - k$ &",
        r"$\frac{2}{5}$ Check $+$ $\frac{3}{5}$ Trust",
    ] {
        assert!(tex.contains(part), "{part} is not in:\n{tex}");
    }
}

#[test]
fn slips_name_their_place_and_their_cure() {
    let with = |old: &str, new: &str| INSPECTION.replace(old, new);
    let many: String = (0..15).map(|role| format!("R{role} = ['a', 'b']\n")).collect();
    for (text, words) in [
        (with("Trust.Clean = [0, '-k']", ""), "add `Trust.Clean = [0, 0]`"),
        (with("Trust.Clean", "Clean.Trust"), "in the order State, Firm"),
        (with("Trust.Clean", "'Trust.Clean'"), "quotes around a whole outcome"),
        (with("Trust.Clean", "Trust.Claen"), "did you mean `Clean`?"),
        (with("Trust.Clean", "Trust.Clean.Now"), "more strategies than there are roles"),
        (with("Trust.Clean = [0, '-k']\nTrust.Dirty", "Trust"), "fewer strategies than there are roles"),
        (with("[0, '-k']", "[0]"), "one for each role"),
        (with("[0, '-k']", "[0, true]"), "where it needs a number"),
        (with("Firm = ['Clean', 'Dirty']", ""), "at least two"),
        (format!("[game.roles]\n{many}"), "the number of outcomes is past the limit"),
        (format!("{INSPECTION}[dynamics]\ninitial = [0.5, 0.5]"), "State.Check, State.Trust, Firm.Clean"),
        (format!("{INSPECTION}[dynamics]\ninitial = [1, 0, 0, 0]"), "the weights for Firm"),
        (
            format!("{INSPECTION}[population]\nsize = 9\nprocess = 'fermi'\nselection = 1\nmutation = 0.1"),
            "single population",
        ),
        (format!("{}[analysis]\ncompute = ['nash']", ring(3, 1)), "exactly two roles"),
    ] {
        let error = try_run(&text).map(|_| ()).expect_err(&text);
        assert!(error.to_string().contains(words), "{error}");
        assert_located(&error, &[("", text.as_bytes())]);
    }
}

#[test]
fn long_outcomes_keep_every_name_and_a_payoff_without_a_formula_is_named() {
    let text = INSPECTION.replace("Trust", "Trust_the_reports").replace("Dirty", "Pollute_the_river");
    assert!(run(&text).summary().contains("Trust_the_reports.Pollute_the_river"));
    let report = run(&INSPECTION.replace("'-h'", "'-h^0.88'"));
    assert!(report.to_json().contains("the payoff is `-h^0.88`"));
}

#[test]
fn an_export_says_when_it_sought_only_some_rest_points() {
    let names = ["a", "b", "c", "d", "e", "f"];
    let row = |i: usize| (0..6).map(move |j| format!("{}.{} = [{}, {j}]\n", names[i], names[j], i * j));
    let outcomes: String = (0..6).flat_map(row).collect();
    let text = format!("[game.roles]\nOne = {names:?}\nTwo = {names:?}\n[game.outcomes]\n{outcomes}");
    let tex = Scenario::from_toml(&text).unwrap().export(ExportFormat::Latex).unwrap();
    assert!(tex.contains("only rest points that use every strategy"));
}
