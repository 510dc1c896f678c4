//! The conditions for each ESS, as they are written in the report and in the summary.

use egtlab::{Report, RunOptions, Scenario, Value};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{HAWK_DOVE, holds, run};

const BOURGEOIS: &str = "[['(a-b)/2', 'a', '3*a/4 - b/4'], [0, 'a/2', 'a/4'], ['(a-b)/4', '3*a/4', 'a/2']]";
const DONATION: &str = "[['a - b', '-b'], ['a', 0]]";
const POSITIVE: &str = "'a > 0', 'b > 0'";

fn game(payoffs: &str) -> String {
    let n = payoffs.lines().next().unwrap().matches('[').count() - 1;
    format!("[game]\nstrategies = {:?}\npayoffs = {payoffs}\n", &["A", "B", "C", "D"][..n])
}

fn scenario(payoffs: &str, assumed: &str) -> String {
    format!("[parameters]\na = 5\nb = 2\ne = 0.1\n{}[analysis]\nassume = [{assumed}]\n", game(payoffs))
}

/// The paths of the items of a list.
fn items(report: &Report, list: &str) -> Vec<String> {
    (0..).map(|k| format!("{list}.{k}")).take_while(|path| report.get(path).is_some()).collect()
}

fn texts(report: &Report, list: &str) -> Vec<String> {
    let text = |path: String| match report.get(&path) {
        Some(Value::Text(text)) => text,
        other => panic!("{path}: {other:?}"),
    };
    items(report, list).into_iter().map(text).collect()
}

#[track_caller]
fn says(report: &Report, phrases: &[&str]) {
    let summary = report.summary().split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(summary.contains(phrase), "no `{phrase}` in:\n{}", report.summary());
    }
}

#[test]
fn the_written_conditions_predict_the_ess_and_each_alternative_occurs() {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    let repeated = |settings: &str| format!("{DONATION}\n[repeated]\n{settings}");
    for (payoffs, assumed) in [
        (BOURGEOIS.to_owned(), ""),
        (format!("{BOURGEOIS}\nmixed.M = ['e', '1 - e', 0]"), POSITIVE),
        ("[[0, '-a', 'b'], ['b', 0, '-a'], ['-a', 'b', 0]]".to_owned(), ""),
        ("[['1/a', 0, 1], [0, 'b/(a - 1)', 0], [1, 1, '8*e - 5']]".to_owned(), ""),
        ("[[0, 0, 0], [0, -1, 'a'], [0, 'b', -1]]".to_owned(), ""),
        ("[[0, 0, 0, 0], [0, -2, 'a', 'b'], [0, 'a', -2, 1], [0, 'b', 1, -2]]".to_owned(), ""),
        ("[[0, 1, 0, 0], [1, 0, 0, 0], [1, 0, 'a', 'b'], [0, 1, 'b', -2]]".to_owned(), ""),
        (repeated("strategies = ['ALLC', 'ALLD', 'WSLS']\nnoise = 'e'"), POSITIVE),
        (repeated("strategies = ['GRIM', 'ALLD', 'STFT']\ncontinuation = 'e'\ncooperate = 'A'"), ""),
    ] {
        let general = run(&scenario(&payoffs, assumed));
        assert_eq!(general.get("analysis.formulas_note"), Some(Value::Null), "{payoffs}");
        // Each alternative and each share becomes a parameter, so that egtlab evaluates what it wrote.
        let (mut definitions, mut candidates) = (String::new(), Vec::new());
        for (k, entry) in items(&general, "analysis.ess_conditions").iter().enumerate() {
            assert!(items(&general, &format!("{entry}.may_be_impossible")).is_empty(), "{payoffs}");
            let mut tests = Vec::new();
            for (j, all) in items(&general, &format!("{entry}.when")).iter().enumerate() {
                let product: String = texts(&general, all).iter().map(|text| format!("*({text})")).collect();
                definitions += &format!("when_{k}_{j} = '1{product}'\n");
                tests.push(format!("when_{k}_{j}"));
            }
            for (i, share) in texts(&general, &format!("{entry}.x")).iter().enumerate() {
                definitions += &format!("x_{k}_{i} = 'if({}, {share}, 0)'\n", tests.join(" + "));
            }
            candidates.push(tests);
        }
        let mut unmet = candidates.concat();
        let provisos = texts(&general, "analysis.formulas_hold_if");
        for _ in 0..200 {
            let lowest = if assumed.is_empty() { -40_000 } else { 1 };
            let [a, b] = [(); 2].map(|()| generator.random_range(lowest..40_000));
            let values = format!(
                "a = '{a}/10007'\nb = '{b}/10009'\ne = '{}/10037'",
                generator.random_range(1..10_037)
            );
            let covered: String = provisos.iter().map(|text| format!("*({text})")).collect();
            let text = format!(
                "[parameters]\n{values}\nzero = 0\ncovered = '1{covered}'\n{definitions}{}[analysis]\ncompute = ['ess']",
                game(&payoffs)
            );
            let report = Scenario::from_toml(&text).unwrap().run(&RunOptions::new().charts(false)).unwrap();
            let value = |name: &str| report.get(&format!("parameters.{name}"));
            let is_true = |name: &String| value(name) != value("zero");
            unmet.retain(|name| !is_true(name));
            let shares = |path: &String| items(&report, path).iter().map(|share| report.get(share)).collect();
            let truth: Vec<Vec<_>> = items(&report, "analysis.ess").iter().map(shares).collect();
            let predicted: Vec<usize> =
                (0..candidates.len()).filter(|&k| candidates[k].iter().any(is_true)).collect();
            assert_eq!(predicted.len(), if is_true(&"covered".into()) { truth.len() } else { 0 }, "{text}");
            for k in predicted {
                let x: Vec<_> = (0..truth[0].len()).map(|i| value(&format!("x_{k}_{i}"))).collect();
                assert!(truth.contains(&x), "{text}");
            }
        }
        assert!(unmet.is_empty(), "{unmet:?} in {definitions}");
    }
}

#[test]
fn the_answer_has_the_conditions_if_they_are_short() {
    says(
        &run(&scenario(BOURGEOIS, POSITIVE).replace("b = 2", "b = 7")),
        &[
            "In terms of the parameters, C is the ESS if a < b, and A if a > b. This assumes that a > 0 and b > 0.",
            "B is never an ESS, and nor is any mix.",
            "There is a rest point at A = a/b and B = (b - a)/b.",
        ],
    );
    says(
        &run(&scenario(DONATION, POSITIVE)),
        &["B is the ESS whatever their values.", "B is always an ESS."],
    );
    says(
        &run(&scenario("[['a', 'a'], ['a', 'a']]", "")),
        &["No values of the parameters give the game an ESS."],
    );
    let without_letters = run(&game("[[0, 1, 0], [1, 0, 0], [0, 0, 1]]"));
    assert_eq!(items(&without_letters, "analysis.ess_conditions").len(), 2);
    assert!(!without_letters.summary().contains("parameter"));
}

#[test]
fn boundaries_that_are_left_out_are_declared() {
    // At a = b, the first strategy is an ESS by the second condition.
    let text = scenario("[['a', 1, 1], ['b', 0, 0], [0, 0, 0]]", POSITIVE);
    let report = holds(&format!("{text}[expect]\nanalysis.ess_conditions_omit_boundaries = true"));
    says(&report, &["Boundary values, at which", "These conditions leave out the boundary values"]);
    // An assumption can make that tie hold at all values.
    holds(&format!(
        "{}[expect.analysis]\ness_conditions_omit_boundaries = false\ness_conditions = [{{ x = [1, 0, 0], when = [[]] }}]",
        text.replace("b = 2", "b = 5").replace("'b > 0'", "'a == b'")
    ));
}

#[test]
fn two_strategies_keep_their_comparisons_until_something_is_assumed() {
    let expect = |assumed: &str, mix: &str, first: &str| {
        holds(&format!(
            "{}[expect]\nanalysis.ess_conditions.contains = [{{ x.A = '(a - 1)/(3*a - 2)', when = {mix} }}, {{ x.A = 1, when = {first} }}]",
            scenario("[[0, 'a - 1'], ['2*a - 1', 0]]", assumed)
        ))
    };
    says(&expect("", "[['a > 1', '2*a > 1']]", "[['2*a < 1']]"), &["is an ESS if a > 1."]);
    expect("'a > 0'", "[['a > 1']]", "[['2*a < 1']]");
}

#[test]
fn assumptions_are_echoed_and_never_repeated() {
    let report = holds(&format!(
        "{}[analysis]\nassume = ['R > 0', 'gap >= 1', 'sqrt(P) > 2']\n[expect.analysis]\n\
        assume = ['R > 0', 'gap >= 1', 'sqrt(P) > 2']\nassume_unused = ['sqrt(P) > 2']\n\
        ess_conditions = [{{ x.Hawk = 'R/P', when = [[]] }}]",
        HAWK_DOVE.replace("P = 5", "P = 5\ngap = 'P - R'")
    ));
    says(&report, &["assumes that R > 0, gap >= 1 and sqrt(P) > 2.", "sqrt(P) > 2 could not be used"]);
    let noisy = format!("{DONATION}\n[repeated]\nstrategies = ['TFT', 'WSLS']\nnoise = 'e'");
    let provisos = |assumed: &str| texts(&run(&scenario(&noisy, assumed)), "analysis.formulas_hold_if");
    assert!(provisos("").contains(&"a > b".to_owned()));
    assert!(provisos("'a > 2*b', 'b > 0', 'e > 0', 'e < 0.5'").is_empty());
}

#[test]
fn a_condition_without_a_witness_says_so() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let lead =
        format!("8*{} + a - 9 - {}", names.join("*"), names.map(|name| format!("{name}^8")).join(" - "));
    let report = run(&format!(
        "[parameters]\n{}\n{}",
        names.map(|name| format!("{name} = 1")).join("\n"),
        game(&format!("[['{lead}', 0, 0], [0, 1, 1], [-1, 0, 0]]"))
    ));
    let entries = items(&report, "analysis.ess_conditions");
    assert!(entries.iter().any(|entry| report.get(&format!("{entry}.may_be_impossible.0")).is_some()));
    says(&report, &["(which may be impossible)", "neither values that meet it nor a proof"]);
}

#[test]
fn the_conditions_for_few_strategies_are_kept_if_the_others_grow_too_large() {
    let report = holds(&format!(
        "{}[expect.analysis]\ness_conditions.null = true\n\
        partial_ess_conditions = {{ most_strategies = 1, ess.contains = [{{ x = [0, 0, 1], when = [['e > 1']] }}] }}",
        scenario("[[0, 'a^90*a^90', 1], ['b', 0, 0], ['a^90*a^90', 0, 'e']]", "")
    ));
    says(&report, &["a mix of 2 or more strategies could not be derived", "grew too large"]);
}
