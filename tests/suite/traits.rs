//! Continuous traits: hard payoffs, and changes to a model that must change no verdict.

use egtlab::{Report, Value};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{holds, run, try_run};

fn scenario(payoff: &str, range: &str) -> String {
    format!("[trait]\npayoff = '{payoff}'\nrange = {range}\n")
}

#[track_caller]
fn expect(payoff: &str, range: &str, expectation: &str) -> Report {
    holds(&format!("description = '{payoff}'\n{}[expect.trait]\n{expectation}", scenario(payoff, range)))
}

/// The same payoff, written so that it is not analysed exactly.
fn in_floats(payoff: &str) -> String {
    format!("({payoff})*exp(1)")
}

#[test]
fn a_kink_is_classed_only_if_both_sides_agree() {
    for (payoff, class) in [
        ("50*x*(2 - 7*y) - (7*x - 2)^2 + 3*max(7*x - 2, 0)^2", "undecided"),
        ("50*x*(2 - 7*y) - (7*x - 2)^2 + 3*min(7*x - 2, 0)^2", "undecided"),
        ("-(7*x - 2)^2 - 3*max(7*x - 2, 0)^2", "css"),
        ("-(7*x - 2)^2 + if(7*x > 2, 1, 0)", "undecided"),
        ("-(7*x - 2)^2 + (7*x == 2)*(-1)", "undecided"),
        ("-abs(7*x - 2)", "undecided"),
        ("-sqrt(abs(7*x - 2))", "undecided"),
        ("x*(2 - 7*y) + (x - y)^2*if(7*y < 2, 1, -1)", "undecided"),
        ("x*(2 - 7*y) + (x - y)*abs(x - y)", "undecided"),
        ("x*(2 - 7*y) + (x - y)^2 - abs(x - y)^3", "branching"),
        ("x*(2 - 7*y) - (x - y)^2 + abs(x - y)^2.5", "css"),
        ("x*(2 - 7*y) - (x - y)^2 + abs(x - y)^1.5", "undecided"),
        ("x*(2 - 7*y) + ((x - y)^2)^0.6", "undecided"),
    ] {
        let point = format!("{{ value = '2/7', class = '{class}', is_convergence_stable = true }}");
        expect(payoff, "[0, 1]", &format!("singular_points = [{point}]\nhas_neutral_stretch = false"));
    }
    expect("-abs(x - 1/2)", "[0, 1]", "singular_points = [{ value = 0.5, class = 'undecided' }]");
    expect(
        "-min((x - 1/4)^2, (x - 3/4)^2)",
        "[0, 1]",
        "singular_points = [{ is_global_ess = false }, { value = 0.5 }, { is_global_ess = false }]",
    );
    expect("max(x, 3*x - 1)", "[0, 1]", "singular_points = []\nattracting_ends = [1]");
}

#[test]
fn a_payoff_without_a_slope_is_refused_however_it_is_written() {
    for payoff in [
        "5*x + abs(x - y)",
        "sqrt((x - y)^2)",
        "x + (x > y)",
        "x + (x == y)",
        "abs(exp(x) - exp(y))^0.9",
        "min(x/y, 1)",
    ] {
        let error = try_run(&scenario(payoff, "[1, 2]")).unwrap_err();
        assert!(error.message().contains("no slope"), "{payoff}: {error}");
    }
}

#[test]
fn rounding_makes_neither_roots_nor_neutral_stretches() {
    for payoff in ["ln(1 + exp(2*x)) - 2*x", "(exp(x) - exp(-x))/(exp(x) + exp(-x))*(-1)"] {
        let report = expect(
            payoff,
            "[-9, 60]",
            "singular_points = []\nhas_neutral_stretch = false\nattracting_ends = [-9]\nunresolved = [{ to = 60 }]",
        );
        assert!(report.summary().contains("undecided from"));
    }
    expect("ln(1 + exp(x)) - x", "[50, 60]", "singular_points = []\nhas_neutral_stretch = { null = true }");
    expect("sqrt((x - 1/2)^2) + x", "[0, 1]", "has_neutral_stretch = { null = true }");
    expect("-exp(-x)", "[0, 5000]", "singular_points = []\nattracting_ends = [5000]\nunresolved = []");
    expect(
        "exp(-1000*x^2) + exp(-1000*(x - 5)^2)",
        "[-1, 7]",
        "singular_points = [{ value = 0, class = 'css' }, { value = 2.5, class = 'repellor' }, { value = 5, class = 'css' }]",
    );
}

#[test]
fn true_neutral_stretches_are_found() {
    for payoff in ["exp(-(x - y)^2)", "ln(x) - x/y", "max(x - 1.7, 0)", "min(x, 1.3)^2", "abs(x - y)^1.5"] {
        expect(payoff, "[1, 2]", "has_neutral_stretch = true\nsingular_points = []");
    }
}

#[test]
fn a_point_is_found_at_any_scale_of_the_range() {
    for (payoff, range, value) in [
        ("sqrt(x) - 2*x", "[0, 1e12]", "1/16"),
        ("sqrt(-x) + 2*x", "[-1e30, 0]", "-1/16"),
        ("if(x == 0, 0, -x*ln(x))", "[0, 1e15]", "exp(-1)"),
        ("ln(x) - 1e15*x", "[1e-30, 1]", "1e-15"),
        ("-(x^2 - 2)^2", "[0, 1e40]", "sqrt(2)"),
        ("exp(-1e14*(x - 0.777)^2)", "[0, 1]", "0.777"),
    ] {
        let point =
            format!("{{ value = {{ near = '{value}', within = 'abs({value})*1e-12' }}, class = 'css' }}");
        expect(payoff, range, &format!("singular_points = [{point}]\nattracting_ends = []"));
    }
}

#[test]
fn exact_signs_are_exact_however_small() {
    for (offset, class) in [("-1e-90", "css"), ("1e-90", "branching")] {
        for gradient in ["(2 - 7*y)", "(1/2 - y^2)"] {
            let payoff = format!("x*{gradient} + (x - y)^2*({gradient} + {offset})");
            expect(
                &payoff,
                "[0, 1]",
                &format!("is_exact = true\nsingular_points = [{{ class = '{class}' }}]"),
            );
        }
    }
}

#[test]
fn a_distant_tie_goes_to_the_second_condition() {
    let is_global = |payoff: &str, value: &str, verdict: &str| {
        expect(
            payoff,
            "[-1, 1]",
            &format!(
                "singular_points = {{ contains = [{{ value = '{value}', is_global_ess = {verdict} }}] }}"
            ),
        );
    };
    for (payoff, value, verdict) in [
        ("-(7*x - 1)^2*(7*x - 5)^2 + x*(7*y - 1)^3", "1/7", "false"),
        ("-(7*x - 1)^2*(7*x - 5)^2 - x*(7*y - 1)^3", "1/7", "true"),
        ("-(7*x - 1)^2*(7*x - 5)^2", "1/7", "false"),
        ("-(7*x - 1)^2*(1 - x) + x*(7*y - 1)^3", "1/7", "false"),
        ("-(3*x^2 - 1)^2", "sqrt(1/3)", "false"),
        ("-(3*x^2 - 1)^2 + x*(3*y^2 - 1)^2*y", "sqrt(1/3)", "false"),
        ("-((2*x^2 - 1)*(3*x^2 - 1)*(5*x^2 - 1))^2", "sqrt(1/3)", "false"),
        ("-x*y*(3*y - 2)^2", "0", "false"),
        ("-x*y*((3*y - 2)^2 + 1e-6)", "0", "true"),
        ("-x^2 + x^4/(1 + 1e12*(x - 0.777)^2)*2", "0", "false"),
    ] {
        is_global(payoff, value, verdict);
        is_global(&in_floats(payoff), value, verdict);
    }
    is_global("-(3*x^2 - 1)^2*(x^2 + 1e-50)", "sqrt(1/3)", "false");
    is_global("-(2*x^2 - 1)^2 - 1e-50*(x - y)^2", "sqrt(1/2)", "true");
    is_global("-x^2 + 9*(x == 1)", "0", "false");
    is_global("-x^2 + 9*(x == 0.3)", "0", "{ null = true }");
}

/// The singular points, and all other verdicts as text.
fn verdicts(payoff: &str, range: &str) -> (Vec<f64>, String) {
    let report = run(&scenario(payoff, range));
    let get = |key: &str| report.get(&format!("trait.{key}"));
    let (mut values, mut text) =
        (Vec::new(), format!("{:?} {:?}", get("has_neutral_stretch"), get("attracting_ends.1").is_some()));
    while let Some(Value::Float(value)) = get(&format!("singular_points.{}.value", values.len())) {
        for key in ["class", "condition", "is_convergence_stable", "is_global_ess"] {
            text += &format!(" {:?}", get(&format!("singular_points.{}.{key}", values.len())));
        }
        values.push(value);
    }
    (values, text + &format!("{:?}", get("attracting_ends.0").is_some()))
}

/// Small coefficients, so that double roots, flat payoffs and ties are common.
fn polynomials(count: usize) -> impl Iterator<Item = String> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..count).map(move |_| {
        let mut term = |_| {
            let (x, y) = (generator.random_range(1..4), generator.random_range(0..3));
            format!("({})*X^{x}*Y^{y}", generator.random_range(-3..=3))
        };
        (0..3).map(&mut term).collect::<Vec<_>>().join(" + ")
    })
}

#[track_caller]
fn assert_alike(
    found: (Vec<f64>, String),
    expected: &(Vec<f64>, String),
    restore: impl Fn(f64) -> f64,
    payoff: &str,
) {
    assert_eq!((found.0.len(), &found.1), (expected.0.len(), &expected.1), "{payoff}");
    assert!(
        found.0.iter().zip(&expected.0).all(|(a, b)| (restore(*a) - b).abs() < 1e-5),
        "{payoff}: {found:?}"
    );
}

#[test]
fn floats_agree_with_algebra_on_polynomials() {
    let mut points = 0;
    for template in polynomials(150) {
        let payoff = template.to_lowercase();
        let exact = verdicts(&payoff, "[-1, 2]");
        assert_alike(verdicts(&in_floats(&payoff), "[-1, 2]"), &exact, |value| value, &payoff);
        points += exact.0.len();
    }
    assert!(points > 100);
}

#[test]
fn units_and_baselines_change_no_verdict() {
    for (k, template) in polynomials(24).enumerate() {
        let template = [template.clone(), format!("({template})*exp(Y/3)"), format!("exp(({template})/50)")]
            [k % 3]
            .clone();
        let with = |x: &str| template.replace('X', x).replace('Y', &x.replace('x', "y"));
        let (payoff, plain) = (with("x"), verdicts(&with("x"), "[-1, 2]"));
        for changed in [
            "1e-200*(G)",
            "1e200*(G)",
            "G + 1e30",
            "3*(G - 1e30*y^2)/7",
            "G + 1e20*exp(y) + sqrt(y + 1) + abs(y)",
        ] {
            let changed = changed.replace('G', &payoff);
            assert_alike(verdicts(&changed, "[-1, 2]"), &plain, |value| value, &changed);
        }
        for (x, range, shift, scale) in [
            ("(x - 100)", "[99, 102]", 100.0, 1.0),
            ("(x*1e12)", "[-1e-12, 2e-12]", 0.0, 1e12),
            ("(-x/3e9)", "[-6e9, 3e9]", 0.0, -1.0 / 3e9),
        ] {
            let (mut found, mut expected) = (verdicts(&with(x), range), plain.clone());
            if scale < 0.0 {
                // The points come in the opposite order.
                found.0.reverse();
                for text in [&mut found.1, &mut expected.1] {
                    let mut words: Vec<&str> = text.split_inclusive([' ', ')']).collect();
                    words.sort_unstable();
                    *text = words.concat();
                }
            }
            assert_alike(found, &expected, |value| (value - shift) * scale, &with(x));
        }
    }
}

#[test]
fn a_jump_in_the_payoff_is_reported() {
    for (payoff, jumps) in [
        ("if(x <= 0.7, x, x - 0.4)", "[0.7]"),
        ("3*(x + y >= 0.5) - x", "[0.25]"),
        ("if(x + y <= 1.2, x, 0)", "[0.6]"),
        ("min(x, 0.3) - x^2", "[]"),
        ("x*if(y < 0.5, 1, 2)", "[]"),
    ] {
        let report = expect(payoff, "[0, 1]", &format!("jumps = {jumps}"));
        assert_eq!(
            report.warnings().iter().any(|warning| warning.contains("jumps")),
            jumps != "[]",
            "{payoff}"
        );
    }
}

#[test]
fn a_singular_point_has_a_formula_where_its_equation_is_linear() {
    let with = |payoff: &str, points: &str| {
        crate::holds(&format!(
            "parameters = {{ b = 3, c = 2, k = 'b + c' }}\ntrait = {{ payoff = '{payoff}', range = [0.1, 2] }}\n\
            [expect]\ntrait.singular_points = [{points}]"
        ))
    };
    for (payoff, formulas) in [
        ("x*(b - k*y)", &["b/(b + c)"][..]),
        ("(1 - x)/(1 - y + 2*y^2) + x/(1 - y + 2*y^2)*c*y", &["1/c"]),
        ("x*(1 - x - y)", &["1/3"]),
        ("x*(b*y - 1)*(b*y - b + 1)*(y^2 + 1)", &["1/b", "1 - 1/b"]),
        ("b*ln(x + y) - c*x", &["b/(2*c)"]),
        ("1 - exp(-(x - y)^2)*exp(b*(x - 1/c)^2 - b*(y - 1/c)^2)", &["1/c"]),
        ("x^b*(3 - x)^c", &["3*b/k"]),
    ] {
        let points: Vec<String> =
            formulas.iter().map(|x| format!("{{ formula = '{x}', value = '{x}' }}")).collect();
        with(payoff, &points.join(", "));
    }
    // The first root is irrational, the second depends on a branch, and two formulas meet at the third.
    for payoff in ["x*(c - y^2)", "x*(min(b, c) - 3*y)", "x*(y - b/3)*(y - c/2)"] {
        with(payoff, "{ formula.null = true }");
    }
    assert!(with("x*(1 - x - y)", "{ formula = '1/3' }").summary().contains("exactly 1/3"));
}
