//! Closed forms, held against the exact analysis at other values; and expectations, true and false.

use egtlab::{Report, Value};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{HAWK_DOVE, holds, run, try_run};

const PAIR: &str = "[game]\nstrategies = ['C', 'D']\npayoffs = ";
const DONATION: &str = "[['b - c', '-c'], ['b', 0]]";

fn count(report: &Report, list: &str) -> usize {
    (0..).take_while(|k| report.get(&format!("{list}.{k}")).is_some()).count()
}

fn texts(report: &Report, list: &str) -> Vec<String> {
    let text = |k: usize| match report.get(&format!("{list}.{k}")) {
        Some(Value::Text(text)) => text,
        other => panic!("{list}: {other:?}"),
    };
    (0..count(report, list)).map(text).collect()
}

fn is_true(parameters: &str, comparisons: &[String]) -> bool {
    let product: String = comparisons.iter().map(|comparison| format!("*({comparison})")).collect();
    let game = "[game]\nstrategies = ['a']\npayoffs = [[0]]\n[analysis]\ncompute = ['ess']";
    run(&format!("{parameters}truth = '1{product}'\n{game}\n[expect]\nparameters.truth = 1"))
        .expectations_hold()
}

/// Values on a coarse grid, so that ties and the ends of the chances are common.
fn random_parameters(generator: &mut Xoshiro256PlusPlus) -> String {
    let [b, c] = [(); 2].map(|()| generator.random_range(-2..6));
    let [e, p] = [(); 2].map(|()| generator.random_range(0..=4));
    let (d, m) = (generator.random_range(0..4), generator.random_range(1..6));
    format!("[parameters]\nb = {b}\nc = {c}\ne = '{e}/4'\np = '{p}/4'\nd = '{d}/4'\nm = {m}\nk = 'b + 2*c'\n")
}

#[test]
fn formulas_and_conditions_agree_with_the_analysis_at_other_values() {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    let generous = "{ name = 'G', first = 1, after = [1, 'p', 1, 'p'] }";
    let repeated = |strategies: &str, settings: &str| {
        format!("{DONATION}\n[repeated]\nstrategies = [{strategies}]\n{settings}")
    };
    for game in [
        DONATION.to_owned(),
        "[['k', 'b*c'], ['c^2', '1/m']]".to_owned(),
        repeated("'TFT', 'ALLD'", "rounds = 'm'"),
        repeated("'GRIM', 'STFT'", "rounds = 'm'\ncooperate = 'C'"),
        repeated("'WSLS', 'ALLD'", "rounds = 3\nnoise = 'e'"),
        repeated("'TFT', 'WSLS'", "noise = 'e'\ncooperate = 'C'"),
        repeated("'GRIM', 'ALLD'", "continuation = 'd'\nnoise = 'e'"),
        repeated(&format!("{generous}, 'STFT'"), "cooperate = 'C'"),
        repeated(&format!("{generous}, 'ALLD'"), "noise = 'e'"),
        repeated("'TFT'", "noise = 0.1\n[game.mixed]\nM = ['m']"),
    ] {
        let game = format!("{PAIR}{game}\n");
        let general = run(&format!(
            "[parameters]\nb = 5\nc = 1\ne = 0.1\np = 0.3\nd = 0.9\nm = 9\nk = 'b + 2*c'\n{game}"
        ));
        assert_eq!(general.get("analysis.formulas_note"), Some(Value::Null), "{game}");
        let (provisos, mut covered) = (texts(&general, "analysis.formulas_hold_if"), 0);
        for _ in 0..30 {
            let parameters = random_parameters(&mut generator);
            let entries = (0..count(&general, "analysis.ess_conditions"))
                .map(|k| format!("analysis.ess_conditions.{k}"));
            let is_predicted = |entry: &String| {
                (0..count(&general, &format!("{entry}.when")))
                    .any(|k| is_true(&parameters, &texts(&general, &format!("{entry}.when.{k}"))))
            };
            let ess: Vec<_> =
                entries.filter(is_predicted).map(|entry| texts(&general, &format!("{entry}.x"))).collect();
            if is_true(&parameters, &provisos) {
                holds(&format!("{parameters}{game}[expect]\nanalysis.ess = {ess:?}"));
                covered += 1;
            } else {
                assert!(ess.is_empty(), "{parameters}{game}");
            }
        }
        assert!(covered > 5, "{game}");
    }
}

#[test]
fn the_formulas_of_three_strategies_follow_weights_and_rounds() {
    for game in [
        "[[-1, 'b'], [0, 1]]\nmixed.M = [1, 'm']".to_owned(),
        format!("{DONATION}\n[repeated]\nstrategies = ['TFT', 'ALLD', 'ALLC']\nrounds = 'm'"),
    ] {
        let scenario = |b: u32, m: u32| format!("parameters = {{ b = {b}, c = 1, m = {m} }}\n{PAIR}{game}\n");
        let general = run(&scenario(3, 7));
        let points = (0..count(&general, "analysis.rest_points"))
            .map(|k| texts(&general, &format!("analysis.rest_points.{k}.formulas")));
        let expected: Vec<String> =
            points.filter(|x| !x.is_empty()).map(|x| format!("{{ x = {x:?} }}")).collect();
        assert!(expected.len() >= 2, "the isolated rest points have formulas: {game}");
        holds(&format!(
            "{}[expect]\nanalysis.rest_points.contains = [{}]",
            scenario(4, 5),
            expected.join(", ")
        ));
    }
}

#[test]
fn the_threshold_for_reciprocity_has_the_rounds_in_it() {
    holds(&format!(
        "parameters = {{ b = 3, c = 1, m = 6 }}\n{PAIR}{DONATION}\n[repeated]\ncooperate = 'C'\nstrategies = ['TFT', 'ALLD']\nrounds = 'm'\n\
        [expect.analysis]\nformulas_hold_if = []\ness_conditions.contains = [{{ x = [1, 0], when.contains = [['m*(b - c) > b']] }}]\n\
        rest_points.contains = [{{ formulas.TFT = 'c/((m - 1)*(b - c))' }}]"
    ));
}

#[test]
fn what_has_no_formula_gets_a_note() {
    let repeated = |settings: &str| format!("[[3, 0], [5, 1]]\n[repeated]\n{settings}");
    for (game, cause) in [
        ("[['2^m', 0], [5, 1]]".to_owned(), "rational"),
        ("[['if(m > 2, 3, 4)', 0], [5, 1]]".to_owned(), "rational"),
        ("[['abs(m)', 0], [5, 'max(m, e)']]".to_owned(), "rational"),
        (repeated("strategies = ['TFT', 'ALLD']\nrounds = '2^m'"), "rational"),
        (repeated("strategies = ['TFT', 'STFT']\nrounds = 'm'"), "keep changing"),
        (repeated("strategies = ['TFT', 'GRIM']\nnoise = 'e'"), "e > 0"),
        (repeated("strategies = ['TFT', 'WSLS']\nnoise = 'e + 0.1'\nrounds = 1e6"), ""),
    ] {
        let report = run(&format!("parameters = {{ m = 3, e = 0 }}\n{PAIR}{game}"));
        assert_eq!(report.get("analysis.ess_conditions"), Some(Value::Null), "{game}");
        assert!(
            matches!(report.get("analysis.formulas_note"), Some(Value::Text(note)) if note.contains(cause)),
            "{game}"
        );
    }
    // Without memory nothing jumps where the noise ends.
    holds(&format!(
        "parameters.e = 0\n{PAIR}{}\n[expect]\nanalysis.ess_conditions.contains = [{{ x = [0, 1] }}]",
        repeated("strategies = ['ALLC', 'ALLD']\nnoise = 'e'")
    ));
}

#[track_caller]
fn judge(scenario: &str, true_claims: &[&str], false_claims: &[&str]) {
    for (claims, is_true) in [(true_claims, true), (false_claims, false)] {
        for claim in claims {
            let report = run(&format!("{scenario}\n[expect]\n{claim}"));
            assert!(
                report.is_complete() && report.expectations_hold() == is_true,
                "{claim}\n{:?}",
                report.stopped_by()
            );
        }
    }
}

#[test]
fn equal_formulas_and_conditions_match() {
    let when = |comparisons: &str| {
        format!("analysis.ess_conditions.contains = [{{ x.Hawk = '2*R/(P + P)', when = [[{comparisons}]] }}]")
    };
    judge(
        HAWK_DOVE,
        &[
            &when("'0 < R', 'P > R'"),
            &when("'R/2 > 0', '(R - P)/2 < 0'"),
            "analysis.ess_conditions.contains = [{ x = [1, 0], when = [['P - R = 0', 'R > 0'], ['R > P']] }]",
        ],
        &[
            &when("'0 < R', 'P >= R'"),
            &when("'0 < R', 'P < R'"),
            &when("'R > 0', 'R/P < 1'"),
            &when("'R > 0'"),
            "analysis.ess_conditions.contains = [{ x = [0.4, 0.6] }]",
        ],
    );
    // A name stays a name, whatever its key is called.
    judge(
        "[game]\nstrategies = ['formulas', 'x']\npayoffs = [[1, 1], [0, 0]]",
        &["game.strategies = ['formulas', 'x']"],
        &[],
    );
}

#[test]
fn a_swept_parameter_is_a_letter_whatever_its_definition() {
    let sweep = format!(
        "{}[analysis]\ncompute = ['formulas']\n[sweep.grid]\nP = [4, 7]",
        HAWK_DOVE.replace("P = 5", "P = '2*R'")
    );
    let claim =
        |formula: &str| format!("analysis.rest_points.contains = [{{ formulas.Hawk = '{formula}' }}]");
    for sweep in [sweep.replace("compute = ['formulas']", ""), sweep] {
        judge(&sweep, &[&claim("1 - (P - R)/P")], &[&claim("1/2")]);
    }
}

#[test]
fn rounding_excuses_only_its_own_error() {
    let with = |r: &str| HAWK_DOVE.replace("R = 2", &format!("R = '{r}'"));
    for size in ["1e-45", "1e-20", "1"] {
        judge(
            &with(&format!("sqrt(2)*{size}")),
            &[
                &format!("analysis.ess = [{{ Hawk = 'sqrt(0.08)*{size}' }}]"),
                &format!("parameters.R.between = ['2/sqrt(2)*{size}', 9]"),
            ],
            &["analysis.ess = [{ Hawk = 0 }]", "analysis.ess = [{ Hawk = 'R/P*(1 + 1e-20)' }]"],
        );
    }
    judge(
        &with("sqrt(2)").replace("[0,", "['R^2 - 2',"),
        &["game.payoffs.Dove.Hawk = 0"],
        &["game.payoffs.Dove.Hawk = 1e-30"],
    );
    judge(
        HAWK_DOVE,
        &["game.payoffs.Dove.Hawk = 'sqrt(2)^2 - 2'"],
        &["parameters.R = 'sqrt(2)^2'\nparameters.P = '5 + 1e-30'"],
    );
}

#[test]
fn approximate_values_are_compared_at_their_own_size() {
    // The share of A is 1/(1 + e^t), and the eigenvalues are the difference in payoff.
    let game = |gap: &str| format!("[game]\nstrategies = ['A', 'B']\npayoffs = [[0, 0], [{gap}, {gap}]]\n");
    let share = |value: &str| format!("dynamics.final.A = {value}");
    judge(
        &(game("1") + "[dynamics]\ninitial = [0.5, 0.5]\ntime = 16"),
        &[&share("0"), &share("1.1e-7"), &share("{ near = 1e-12, within = 1e-6 }")],
        &[
            &share("1e-12"),
            &share("9e-7"),
            &share("-1.1e-7"),
            &share("{ near = 1e-12 }"),
            &share("1e-400"),
            &share("1e400"),
        ],
    );
    let eigenvalue =
        |value: &str| format!("analysis.rest_points.contains = [{{ eigenvalues = [{{ re = {value} }}] }}]");
    judge(&game("'1e20/7'"), &[&eigenvalue("'1e20/7 + 9999'")], &[&eigenvalue("'1.000001e20/7'")]);
}

#[test]
fn operators_nest_and_none_is_vacuous() {
    judge(
        HAWK_DOVE,
        &["analysis.ess = { near = { contains = [[0.41, 0.59]] }, within = 0.01 }"],
        &[
            "analysis.ess.contains = [[0.4, 0.6], [0.4, 0.6]]",
            "analysis.ess = { near = [[0.41, 0.59]], within = 0.009 }",
        ],
    );
    for claim in [
        "rounded = {}",
        "rounded.contains = []",
        "analysis.rest_points.contains = [{}]",
        "analysis.rest_points.contains = [{ y = 1 }]",
    ] {
        let stopped =
            try_run(&format!("{HAWK_DOVE}[expect]\n{claim}")).map_or(true, |report| !report.is_complete());
        assert!(stopped, "{claim}");
    }
}
