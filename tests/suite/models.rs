//! Repeated play, groups, traits and two populations.

use egtlab::Value;

use crate::messages::refusals;
use crate::{holds, run};

const DILEMMA: &str = "[game]\nstrategies = [\"C\", \"D\"]\npayoffs = [[3, 0], [5, 1]]\n[repeated]\n";

#[test]
fn repeated_payoffs_have_their_known_values() {
    for (table, expectation) in [
        // A periodic chain, and a reducible one.
        ("strategies = [\"TFT\", \"STFT\", \"WSLS\"]", "TFT.STFT = 2.5\ngame.payoffs.WSLS.STFT = 2"),
        (
            "strategies = [\"GRIM\", { name = \"M\", first = 0.25, after = [1, 0, 0, 0] }]",
            "M.GRIM = \"3/4 + 3/4\"",
        ),
        ("strategies = [\"TFT\", \"ALLD\"]\nrounds = 1000000", "ALLD.TFT = 1.000004"),
        (
            "strategies = [\"ALLC\", \"ALLD\"]\nrounds = 7\nnoise = 0.1",
            "ALLD.ALLC = \"0.09*3 + 0.81*5 + 0.09\"",
        ),
        // Press and Dyson's extortioner takes three times its partner's surplus.
        (
            "strategies = [\"ALLC\", { name = \"E\", first = 1, after = [\"11/13\", \"1/2\", \"7/26\", 0] }]",
            "E.ALLC = \"1 + 3*10/11\"",
        ),
    ] {
        let report = holds(&format!("{DILEMMA}{table}\n[expect]\ngame.payoffs.{expectation}"));
        assert_eq!(report.get("rounded"), Some(Value::Null));
    }
}

#[test]
fn a_million_noisy_rounds_are_rounded_and_say_so() {
    let report = holds(&format!(
        "{DILEMMA}strategies = [\"TFT\", \"WSLS\"]\nrounds = 1e6\nnoise = 0.01\n[expect]\ngame.payoffs.TFT.TFT = {{ near = 2.25, within = 1e-4 }}"
    ));
    assert!(report.warnings()[0].contains("rounded"));
}

#[test]
fn an_automaton_equals_the_memory_one_strategy_that_it_spells_and_has_formulas() {
    let grim = "{ name = \"A\", states = [{ name = \"a\", cooperate = 1, next = [\"a\", \"b\", \"b\", \"b\"] }, { name = \"b\", cooperate = 0, next = [\"b\", \"b\", \"b\", \"b\"] }] }";
    let scenario = |strategy: &str| {
        format!("parameters.d = 0.9\n{DILEMMA}continuation = \"d\"\nstrategies = [{strategy}, \"ALLD\"]")
    };
    assert_eq!(run(&scenario(grim)).get("game.payoffs"), run(&scenario("\"GRIM\"")).get("game.payoffs"));
    assert_eq!(
        run(&scenario(grim)).get("analysis.rest_points.1.formulas.0"),
        Some(Value::Text("(1 - d)/(3*d - 1)".into()))
    );
}

/// It defects once the other has defected `states - 1` times in a row.
fn patient(name: &str, states: usize) -> String {
    let state = |k: usize| {
        let (cooperate, next) = (u8::from(k + 1 < states), (k + 1).min(states - 1));
        format!("{{ name = '{k}', cooperate = {cooperate}, next = ['0', '{next}', '0', '{next}'] }}")
    };
    format!("{{ name = '{name}', states = [{}] }}", (0..states).map(state).collect::<Vec<_>>().join(", "))
}

#[test]
fn the_largest_automata_play_with_and_without_noise() {
    for (settings, expectation) in [
        ("rounds = 1e12", "ALLD.P = '1 + 31*4/1e12'"),
        ("continuation = 0.5", "P.ALLD = '0.5^31'"),
        // With this much noise every move is a coin toss, yet all 1,024 joint states occur.
        ("noise = 0.5", "P.P = 2.25"),
        ("noise = 0.5\nrounds = 1e9", "P.P = 2.25"),
    ] {
        let strategies = format!("strategies = ['ALLD', {}]", patient("P", 32));
        holds(&format!("{DILEMMA}{strategies}\n{settings}\n[expect]\ngame.payoffs.{expectation}"));
    }
}

#[test]
fn two_hundred_strategies_play_and_too_many_large_ones_are_refused() {
    let reactive = |k: usize| format!("{{ name = 's{k}', first = 1, after = [1, '{k}/200', 1, '{k}/200'] }}");
    let strategies: Vec<String> = (0..200).map(reactive).collect();
    holds(&format!(
        "{DILEMMA}strategies = ['ALLD', {}]\n[analysis]\ncompute = []\n[expect]\ngame.payoffs.ALLD.s50 = 2",
        strategies.join(", ")
    ));
    let strategies: Vec<String> = (0..14).map(|k| patient(&format!("p{k}"), 32)).collect();
    let error = crate::try_run(&format!("{DILEMMA}noise = 0.1\nstrategies = [{}]", strategies.join(", ")))
        .unwrap_err();
    assert!(error.message().contains("joint states"), "{error}");
}

#[test]
fn a_group_of_two_moves_as_the_matrix_game_does() {
    for rule in [
        "replicator\"",
        "discrete\"\nbaseline = 2",
        "logit\"\ntemperature = 1",
        "smith\"",
        "bnn\"",
        "replicator-mutator\"\nmutation = 0.1\nbaseline = 2",
    ] {
        let end = |game: &str| {
            run(&format!("{game}\nstrategies = [\"H\", \"D\"]\n[dynamics]\ninitial = [0.1, 0.9]\ntime = 2\nkind = \"{rule}")).get("dynamics.final.H")
        };
        let ends = (
            end("[group]\nsize = 2\npayoffs = [\"if(H == 2, -1, 2)\", \"D - 1\"]"),
            end("[game]\npayoffs = [[-1, 2], [0, 1]]"),
        );
        assert!(
            matches!(ends, (Some(Value::Float(a)), Some(Value::Float(b))) if (a - b).abs() < 1e-9),
            "{rule}: {ends:?}"
        );
    }
}

#[test]
fn group_rest_points_include_double_roots_and_large_groups() {
    // The gains 1, -2, 4 make the gradient (1 - 3x)^2.
    holds(
        "[group]\nsize = 3\nstrategies = [\"A\", \"B\"]\npayoffs = [\"(-2)^(A - 1)\", 0]\n[expect]\nanalysis.rest_points = [{ x = [0, 1] }, { x = [\"1/3\", \"2/3\"], stability = \"unstable\" }, { x = [1, 0], stability = \"stable\" }]",
    );
    holds(
        "[group]\nsize = 1000\nstrategies = [\"V\", \"W\"]\npayoffs = [0.9, \"V > 0\"]\n[expect]\nanalysis.rest_points = { contains = [{ x.W = { near = \"0.1^(1/999)\", within = 1e-12 }, stability = \"stable\" }] }",
    );
}

#[test]
fn singular_points_are_classed_alike_by_algebra_and_by_floats() {
    for (payoff, points) in [
        ("-x^2 + 3*x*y", "{ value = 0, class = \"garden-of-eden\" }"),
        ("x*(2 - y^2)", "{ value = \"sqrt(2)\", condition = 2 }"),
        ("(x - y)^4 - x*y", "{ value = 0, class = \"undecided\", is_convergence_stable = true }"),
        ("x*(y - 1)^2 - (x - y)^2", "{ value = 1, is_convergence_stable = false }"),
        (
            "x*(y - 1)*(y - 1.0001) + (x - y)^2",
            "{ value = 1, class = \"branching\" }, { value = 1.0001, class = \"repellor\" }",
        ),
        ("x^4/4 - x^2/2 - x^6/100", "{ value = 0, is_global_ess = false }, { class = \"repellor\" }"),
    ] {
        for (factor, is_exact) in [("1", true), ("exp(y/9)", false)] {
            holds(&format!(
                "[trait]\npayoff = \"({payoff})*{factor}\"\nrange = [-0.9, 2]\n[expect.trait]\nsingular_points = [{points}]\nis_exact = {is_exact}"
            ));
        }
    }
}

#[test]
fn gradients_that_underflow_or_dwarf_each_other_mislead_nobody() {
    for (payoff, range, value) in [
        ("exp(-(x - 0.3)^2/0.01)", "[-3, 3]", "0.3"),
        ("x*exp(-x)", "[0, 1000]", "1"),
        ("2*x - exp(x)", "[0, 40]", "ln(2)"),
    ] {
        holds(&format!(
            "[trait]\npayoff = \"{payoff}\"\nrange = {range}\n[expect]\ntrait.singular_points = [{{ value = \"{value}\", class = \"css\" }}]"
        ));
    }
}

#[test]
fn each_of_two_roles_mutates_within_itself() {
    holds(
        r#"game = { rows = ["a", "b"], columns = ["x", "y", "z"], payoffs = [[1, 1, 1], [1, 1, 1]], column_payoffs = [[1, 1, 1], [1, 1, 1]] }
        dynamics = { kind = "replicator-mutator", mutation = 0.1, column_initial = [1, 0, 0] }
        expect.dynamics.column_final = ["1/3", "1/3", "1/3"]"#,
    );
}

#[test]
fn an_even_start_stops_on_the_saddle_and_says_so() {
    let report = egtlab::Scenario::example("chicken-two-queues")
        .unwrap()
        .run(&egtlab::RunOptions::new().charts(false))
        .unwrap();
    assert!(report.summary().contains("stopped on a saddle") && report.warnings()[0].contains("unstable"));
}

#[test]
fn errors() {
    let repeated = [
        "strategies = [\"TFT\"]\nrounds = 2\ncontinuation = 0.5",
        "strategies = [\"TFT\"]\nnoise = 1.5",
        "strategies = [\"TTF\"]",
    ];
    let others = [
        "[game]\nstrategies = [\"a\", \"b\"]\npayoffs = [[1, 1], [1, 1]]\n[dynamics]\nkind = \"replicator-mutator\"\nmutation = [[0.9, 0.1], [0.2, 0.9]]",
        "[group]\nsize = 3\nstrategies = [\"C\", \"D\"]\npayoffs = [\"1/D\", 0]",
        "[group]\nsize = 3\nstrategies = [\"C\"]\npayoffs = [1]\n[analysis]\ncompute = [\"ess\"]",
        "[trait]\npayoff = \"x/(y - 1/7)^2\"\nrange = [0, 1]",
        "[trait]\npayoff = \"sqrt((x - 0.3)^2 - 0.00001)\"\nrange = [0, 1]",
        "[trait]\npayoff = \"ln(x)\"\nrange = [-1, 1]",
        "[trait]\npayoff = \"abs(x - y)\"\nrange = [0, 1]",
    ];
    insta::assert_snapshot!(refusals(
        repeated.iter().map(|table| format!("{DILEMMA}{table}")).chain(others.map(str::to_owned))
    ));
}

#[test]
fn a_pole_behind_abs_is_found() {
    let error = crate::try_run("[trait]\npayoff = 'ln(abs(x - 1/3))'\nrange = [0, 1]").unwrap_err();
    assert!(error.message().contains("0.333"), "{error}");
}

#[test]
fn a_group_game_that_rests_everywhere_lists_one_inner_point() {
    let report = crate::run("[group]\nsize = 3\nstrategies = ['A', 'B', 'C']\npayoffs = [1, 1, 1]");
    assert!(report.get("analysis.rest_points.3").is_some() && report.get("analysis.rest_points.4").is_none());
    assert!(report.summary().contains("continuum"));
}
