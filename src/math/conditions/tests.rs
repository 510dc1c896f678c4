use rand::RngExt;

use super::*;
use crate::expr::{Expr, Symbolic};
use crate::math::Real;
use crate::math::formula::Formula;
use crate::math::multivariate::Meter;
use crate::math::random::{Generator, Seed};
use crate::math::rational::ratio;
use crate::math::scalar::Scalar;

const EFFORT: i64 = 100_000_000;

fn names() -> Vec<String> {
    ('a'..='z').map(String::from).collect()
}

fn formula(expr: &Expr) -> Formula {
    let variable =
        |name: &str| Ok(Formula::variable(usize::from(name.as_bytes()[0] - b'a'), &Meter::default()));
    expr.evaluate(&Symbolic(variable)).unwrap()
}

/// Comparisons that are separated by commas.
fn conditions(text: &str) -> Vec<Condition> {
    let condition = |text: &str| match Expr::parse(text).unwrap() {
        Expr::Compare(sides, comparison) => Condition::new(
            formula(&sides[0]).minus(&formula(&sides[1])),
            Signs::such_that(|sign| comparison.holds(sign)),
        ),
        _ => panic!("{text}"),
    };
    text.split(',').filter(|text| !text.is_empty()).map(condition).collect()
}

fn simplifier(assumed: &str, effort: i64) -> Simplifier {
    Simplifier::new(&conditions(assumed), &[], effort, &Control::default()).unwrap()
}

/// Alternatives that are separated by bars.
fn simplified(assumed: &str, text: &str) -> String {
    let alternatives: Vec<_> = text.split('|').map(conditions).collect();
    let found = simplifier(assumed, EFFORT).any_of(&alternatives).unwrap();
    assert!(found.iter().all(|all| all.is_proved_possible), "{text}");
    let written: Vec<String> =
        found.iter().map(|all| all.written(&names(), &[5, 2, 1].map(Q::from)).join(", ")).collect();
    if found.is_empty() { "never".to_owned() } else { written.join(" | ") }
}

#[test]
fn conditions_become_short() {
    for (assumed, text, expected) in [
        ("", "a > 1, 2*a > 1", "a > 1"),
        ("a > 0, b > 0", "a*b > 0, a + b > 0", ""),
        ("a > 0, b > 0", "a^2 > b^2", "a > b"),
        ("a > 0", "(b - c)/a < 0", "b < c"),
        ("", "(b - c)/a < 0", "a*b < a*c"),
        ("", "1/a >= 0", "a > 0"),
        ("", "a*d - b*d - c*d - a > 0", "d*(a - b - c) > a"),
        ("", "4*a*c^2 - 4*a*c + a > b", "a*(2*c - 1)^2 > b"),
        ("", "(a - b)^2 > 0", "a != b"),
        ("a >= 0", "a*(b - 1) > 0", "a > 0, b > 1"),
        ("a == b", "a > c, b > c", "a > c"),
        ("a*b == 1, a > 1", "b < 1", ""),
        ("a > 0, a < 1", "(b - c)*(1 - 2*a + 2*a^2) > 0", "b > c"),
        ("", "(a - b)*(a + b - 3)*(a - 2*b) > 0, a > b, a > 2*b", "a > 2*b, a + b > 3"),
        ("a > 0", "a > b | a == b, a > 0", "a >= b"),
        ("", "a > 0, b > 0 | a > 0, b <= 0", "a > 0"),
        ("", "a > 1 | a > 2 | a <= 1", ""),
    ] {
        let sorted =
            |text: &str| text.split(", ").map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
        assert_eq!(sorted(&simplified(assumed, text)), sorted(expected), "{text}");
    }
}

#[test]
fn what_is_impossible_is_refuted_and_what_is_barely_possible_is_kept() {
    for (text, is_possible) in [
        ("a > 1, 2*a < 1", false),
        ("a >= b, b >= c, c >= a, a != c", false),
        ("a^2 == 2, a^3 > 2.8284", true),
        ("a^2 == 2, a^3 > 2.8285", false),
        ("a^2 + b^2 < 1, a + b > 1.41421", true),
        ("a^2 + b^2 < 1, a + b > 1.41422", false),
        ("a^2 + b^2 <= 2, a + b >= 2", true),
        ("a^2 + b^2 == 3, a > b, b > 1", true),
        ("a^2 + b^2 == 1, a > b, b > 1", false),
        ("a*b == c, a == 0, c > 0", false),
        ("a^2 == 2, b > a, a*b < 2.1, b > 1.48, a > 0", true),
        ("a^2 == 2, b > a, a*b < 2.1, b > 1.49, a > 0", false),
        ("a^2 + 1 == a*b^2, b < c", true),
        ("a^2 + b^2 + c^2 < a*b + b*c + a*c", false),
        ("a > 0, b > 0, c > 0, a*b*c > 1, a + b + c < 3", false),
        ("a > 0, b > 0, c > 0, a*b*c > 1, a + b + c < 3.0001", true),
        ("a > b, c > d, b > 0, d > 0, a*c < b*d", false),
    ] {
        assert_eq!(
            simplifier("", EFFORT).is_possible(&conditions(text)).unwrap(),
            Some(is_possible),
            "{text}"
        );
    }
}

#[test]
fn what_takes_too_long_is_kept_and_flagged() {
    let hard = conditions("a^6 + b^6 + c^6 + d^6 + e^6 + f^6 + 1 < 6*a*b*c*d*e*f + a");
    let harder = conditions("a^6 + b^6 + c^6 + d^6 + e^6 + f^6 + 9 < 6*a*b*c*d*e*f + a");
    assert!(simplifier("", 0).all_of(&hard).unwrap().is_some());
    assert!(!simplifier("", 0).all_of(&harder).unwrap().unwrap().is_proved_possible);
    let stopped =
        Control::default().within(1000, |control| Simplifier::new(&[], &[], EFFORT, control)?.all_of(&hard));
    assert!(stopped.unwrap().is_none());
}

#[test]
fn a_chain_of_twenty_parameters_is_decided_without_effort() {
    let chain: Vec<String> = names()[..20].windows(2).map(|pair| pair.join(" > ")).collect();
    let mut simplifier = simplifier(&chain.join(","), 0);
    assert!(simplifier.all_of(&conditions("t > a")).unwrap().is_none());
    let found = simplifier.all_of(&conditions("a > t, c > 0, s > 0")).unwrap().unwrap();
    assert_eq!(found.written(&names(), &[5, 2, 1].map(Q::from)), ["s > 0"]);
}

fn random_comparisons(count: usize, generator: &mut Generator) -> String {
    const TERMS: [&str; 9] = ["1", "a", "b", "c", "a", "b", "a*b", "a^2", "b*c"];
    let comparison = |_| {
        let [p, q, r] = [(); 3].map(|()| {
            let mut term =
                || format!("{}*{}", generator.random_range(-2..=2), TERMS[generator.random_range(0..9)]);
            format!("({} + {} + {})", term(), term(), term())
        });
        let side = [p.clone(), p.clone(), format!("{p}*{q}"), format!("{p}*{r}/(a - 1)")];
        let symbol = ["<", ">", "<", ">", "<=", ">=", "==", "!="][generator.random_range(0..8)];
        format!("{} {symbol} 0", side[generator.random_range(0..4)])
    };
    (0..count).map(comparison).collect::<Vec<_>>().join(",")
}

#[test]
fn simplifying_changes_the_truth_at_no_point() {
    let (mut generator, mut refuted) = (Seed(1).generator(), 0);
    let holds = |all: &[Condition], x: &[Q]| {
        all.iter().all(|one| one.formula.at(x).is_some_and(|value| one.signs.allows(value.signum_order())))
    };
    for case in 0..120 {
        let assumed = ["", "a > 0, b > 0", "a > b, c >= 0", "a + b == 1"][case % 4];
        let texts: Vec<String> = (0..1 + case % 3).map(|_| random_comparisons(3, &mut generator)).collect();
        let (given, assumptions): (Vec<_>, _) =
            (texts.iter().map(|text| conditions(text)).collect(), conditions(assumed));
        let found = simplifier(assumed, EFFORT / 10).any_of(&given).unwrap();
        let written: Vec<_> = found
            .iter()
            .map(|all| conditions(&all.written(&names(), &[5, 2, 1].map(Q::from)).join(",")))
            .collect();
        refuted += usize::from(found.is_empty());
        for _ in 0..150 {
            let x = [(); 3].map(|()| ratio(generator.random_range(-4..=4), 2));
            if holds(&assumptions, &x) {
                let truth = given.iter().any(|all| holds(all, &x));
                assert_eq!(found.iter().any(|all| all.holds_at(&x)), truth, "{texts:?} at {x:?}");
                assert_eq!(written.iter().any(|all| holds(all, &x)), truth, "{texts:?} at {x:?}");
            }
        }
    }
    assert!(refuted > 5);
}

#[test]
fn resultants_and_factors_are_the_known_ones() {
    let polynomial = |text: &str| formula(&Expr::parse(text).unwrap()).parts().unwrap().0.clone();
    let meter = Meter::default();
    for (p, q, expected) in [
        ("a^3 + b*a + c", "3*a^2 + b", "4*b^3 + 27*c^2"),
        ("b*a^2 + c*a + d", "2*b*a + c", "b*(c^2 - 4*b*d)"),
        ("a^4 + b", "a^4 + a + c", "(b - c)^4 + b"),
        ("(a - b)*(a + 1)", "(a - b)*(a - c)", "0"),
    ] {
        let found = polynomial(p).resultant(&polynomial(q), 0, &meter).unwrap();
        assert!([found.negated(), found].contains(&polynomial(expected)), "{p}");
    }
    let parts = ["a - b + 2", "3*a + b - 1", "a*b - 1", "a*b + a + 3", "c"];
    let mut factors = crate::math::factor::Factors::default();
    factors.include(&polynomial(&format!("6*c*({})", parts.join(")*("))), 1, &meter).unwrap();
    let found = factors.refined([].iter(), &meter).unwrap().0;
    assert_eq!(found.len(), parts.len());
    assert!(parts.iter().all(|part| found.contains(&(polynomial(part), 1 + u32::from(*part == "c")))));
}
