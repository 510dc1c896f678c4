//! Changes to a group game that must leave its rest points as they are.

use egtlab::Value;

use crate::run;

/// The rest points among A, B and C, each as text with its rounded frequencies and its stability.
fn rest_points(strategies: &[&str], payoff: impl Fn(&str) -> String) -> Vec<String> {
    let payoffs: Vec<String> = strategies.iter().map(|name| payoff(name)).collect();
    let report = run(&format!("group = {{ size = 5, strategies = {strategies:?}, payoffs = {payoffs:?} }}"));
    let describe = |k: usize| {
        let share = |name: &str| {
            let place = strategies.iter().position(|other| *other == name).unwrap();
            match report.get(&format!("analysis.rest_points.{k}.x.{place}")) {
                Some(Value::Float(share)) => share,
                other => panic!("{other:?}"),
            }
        };
        let (x, stability) =
            (["A", "B", "C"].map(share), report.get(&format!("analysis.rest_points.{k}.stability")));
        (x.iter().sum::<f64>() > 0.999_999).then(|| format!("{x:.5?} {stability:?}"))
    };
    let Some(Value::List(points)) = report.get("analysis.rest_points") else { panic!("no rest points") };
    let mut found: Vec<String> = (0..points.len()).filter_map(describe).collect();
    found.sort();
    found
}

#[test]
fn scaling_relabelling_and_a_hopeless_strategy_keep_the_rest_points() {
    let games =
        [["-A^2", "-2*B", "-3*C + B/2"], ["A^2", "2*B + 1", "3*C"], ["2*B - C", "2*C - A + 1/3", "2*A - B"]];
    for payoffs in games {
        let payoff =
            |name: &str| ["A", "B", "C"].iter().position(|n| *n == name).map_or("-1e30", |i| payoffs[i]);
        let plain = rest_points(&["A", "B", "C"], |name| payoff(name).into());
        assert!(plain.len() > 3, "{plain:?}");
        assert_eq!(rest_points(&["A", "B", "C"], |name| format!("({})*1e-40", payoff(name))), plain);
        assert_eq!(rest_points(&["C", "A", "B"], |name| payoff(name).into()), plain);
        assert_eq!(rest_points(&["Z", "A", "B", "C"], |name| payoff(name).into()), plain);
    }
}
