//! A matrix from an expression, and assortment.

use crate::{HAWK_DOVE, holds, try_run};

#[test]
fn a_matrix_from_an_expression_has_its_names_and_its_formulas() {
    let game = "parameters = { V = 2, C = 5 }\n[game]\npayoff = 'V*(1 + x - y)/2 - C*x*y/2'";
    for values in ["[1, 0]", "{ from = 1, to = 0, count = 2 }"] {
        holds(&format!(
            "{game}\nvalues = {values}
            [expect]
            game = {{ strategies = ['x=1', 'x=0'], payoffs = [[-1.5, 2], [0, 1]] }}
            analysis.rest_points = {{ contains = [{{ formulas = ['V/C', '1 - V/C'] }}] }}"
        ));
    }
    holds(&format!(
        "{game}\nvalues = [1, 0]\nstrategies = ['Hawk', 'Dove']\n[expect]\nanalysis.ess = [{{ Hawk = 0.4 }}]"
    ));
}

#[test]
fn assortment_gives_hamiltons_rule_after_repeated_play_and_mixed_types() {
    let donation = "parameters = { b = 4, c = 1, r = 0.3 }
        [game]\nstrategies = ['C', 'D']\npayoffs = [['b - c', '-c'], ['b', 0]]\nassortment = 'r'";
    let report = holds(&format!(
        "{donation}\n[analysis]\nassume = ['b > 0']
        [expect.analysis]\ness_conditions = [{{ x = [1, 0], when = [['r*b > c']] }}, {{ x = [0, 1], when = [['r*b < c']] }}]"
    ));
    assert!(report.summary().contains("shares of pure types"));
    // A mixed type meets its own kind, which mixes too.
    holds(&format!(
        "{donation}\nmixed.Half = [1, 1]\n[expect]\ngame.payoffs.Half.D = 'r*(b - c)/2 - (1 - r)*c/2'"
    ));
}

#[test]
fn slips_name_their_cure() {
    for (text, words) in [
        ("game = { payoff = 'x - y' }".to_owned(), "needs `values`"),
        ("game = { payoff = 'x - z', values = [1] }".to_owned(), "unknown name `z`"),
        ("game = { payoff = '1/(x - y)', values = [1, 2] }".to_owned(), "at x = 1, y = 1"),
        ("game = { payoff = 'x', values = [1, '2/2'] }".to_owned(), "is there twice"),
        ("game = { payoff = 'x', values = { from = 0, to = 1, count = 1e9 } }".to_owned(), "limit of 1000"),
        ("parameters.y = 1\ngame = { payoff = 'x', values = [1] }".to_owned(), "rename the parameter"),
        (HAWK_DOVE.replace("payoffs", "payoff"), "did you mean `payoffs`?"),
        (format!("{HAWK_DOVE}assortment = 1.5"), "between 0 and 1"),
        (
            "game = { rows = ['a'], columns = ['b'], payoffs = [[1]], zero_sum = true, assortment = 0 }"
                .to_owned(),
            "symmetric",
        ),
    ] {
        let error = try_run(&text).map(|_| ()).expect_err(&text);
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn assortment_keeps_to_one_population() {
    let game = "game = { strategies = ['A', 'B'], payoffs = [[3, 0], [5, 1]], assortment = 0.5 }\n";
    assert!(crate::run(game).get("analysis.nash").is_none());
    for rest in ["analysis.compute = ['nash']", "dynamics.column_initial = [0.5, 0.5]"] {
        let error = try_run(&format!("{game}{rest}")).map(|_| ()).unwrap_err();
        assert!(error.to_string().contains("pairs the members of one"), "{error}");
    }
}
