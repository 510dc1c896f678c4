//! The integrator against closed forms, a library solver and theorems.

use ivp::ivp::FirstOrderSystem;
use ivp::methods::DOP853;
use ivp::solout::{ControlFlag, SolOut};

use super::basins::final_states;
use super::integrate::run_from_logs;
use super::*;
use crate::control::Control;
use crate::engines::analysis::ess::all_ess;
use crate::expr::parse_number;
use crate::math::Matrix;
use crate::math::float::{distance, exponentials, normalise_logs};
use crate::math::random::Seed;
use crate::math::rational::{floats, ratio};
use crate::math::{Q, Real};
use crate::testing::{game, matrix, random_matrix};

pub fn until(time: f64) -> Schedule {
    Schedule::until(time, 1e-10)
}

fn end(a: Matrix<Q>, rule: Rule, start: &[&str], time: f64) -> End {
    let start: Vec<Q> = start.iter().map(|share| parse_number(share).unwrap()).collect();
    let end = run(&System::new(&game(a), rule), &start, &until(time), None, &Control::default()).unwrap();
    assert!(end.stopped.is_none());
    end
}

/// Each rule as the textbook writes it, on raw frequencies.
struct Plain(Matrix<f64>, Rule, std::cell::RefCell<Vec<f64>>);

impl FirstOrderSystem for Plain {
    fn derivative(&self, _: f64, x: &[f64], out: &mut [f64]) {
        let sum = |term: &dyn Fn(usize) -> f64| (0..x.len()).map(term).sum::<f64>();
        let f: Vec<f64> = (0..x.len()).map(|i| sum(&|j| self.0[(i, j)] * x[j])).collect();
        let m = sum(&|i| x[i] * f[i]);
        for i in 0..x.len() {
            out[i] = match &self.1 {
                Rule::Mutator { baseline, mutation } => {
                    sum(&|j| x[j] * (baseline.float() + f[j]) * mutation[(j, i)].float())
                        - x[i] * (baseline.float() + m)
                }
                Rule::Logit { temperature } => {
                    1.0 / sum(&|j| ((f[j] - f[i]) / temperature.float()).exp()) - x[i]
                }
                Rule::Smith => sum(&|j| x[j] * (f[i] - f[j]).max(0.0) - x[i] * (f[j] - f[i]).max(0.0)),
                Rule::Bnn => (f[i] - m).max(0.0) - x[i] * sum(&|j| (f[j] - m).max(0.0)),
                _ => x[i] * (f[i] - m),
            };
        }
    }
}

impl SolOut for &Plain {
    fn solout(
        &mut self,
        _: f64,
        _: &mut f64,
        x: &mut [f64],
        _: Option<&ivp::dense::StepInterpolant<'_>>,
    ) -> ControlFlag {
        self.2.replace(x.to_vec());
        ControlFlag::Continue
    }
}

#[test]
fn every_rule_agrees_with_a_library_solver_on_its_plain_equation() {
    let mut generator = Seed(1).generator();
    let mutation =
        Matrix::from_fn(4, 4, |i, j| ratio(if i == j { 7 } else { [2, 1, 0][(j + 3 - i) % 4] }, 10));
    let mutator = Rule::Mutator { baseline: 3.into(), mutation };
    for rule in [Rule::Replicator, mutator, Rule::Logit { temperature: ratio(1, 3) }, Rule::Smith, Rule::Bnn]
    {
        for _ in 0..20 {
            let a = random_matrix(4, 4, 3, &mut generator);
            let plain = Plain(a.map(Q::float), rule.clone(), Default::default());
            DOP853::builder()
                .build()
                .solve(&plain, 0.0, &[0.1, 0.0, 0.3, 0.6], 2.0, 1e-13.into(), 1e-13.into(), Some(&mut &plain))
                .unwrap();
            let ours = exponentials(&end(a, rule.clone(), &["0.1", "0", "0.3", "0.6"], 2.0).logs);
            assert!(distance(&ours, &plain.2.borrow()) < 1e-7, "{rule:?}: {ours:?} against {:?}", plain.2);
        }
    }
}

#[test]
fn an_ess_attracts() {
    let mut generator = Seed(2).generator();
    for round in 0..200 {
        let n = 2 + round % 4;
        let a = random_matrix(n, n, 5, &mut generator);
        for ess in all_ess(&a, &Control::default()).unwrap() {
            let near: Vec<Q> =
                ess.iter().map(|share| share * ratio(9999, 10000) + ratio(1, 10000 * n as u64)).collect();
            let end = run(
                &System::new(&game(a.clone()), Rule::Replicator),
                &near,
                &until(1e9),
                None,
                &Control::default(),
            )
            .unwrap();
            assert!(distance(&exponentials(&end.logs), &floats(&ess)) < 1e-6, "{a:?} {ess:?} {:?}", end.logs);
            assert_eq!(end.outcome, Outcome::Settled, "{a:?} {:?}", end.logs);
            assert!(end.steps < 50_000, "{} steps for {a:?}", end.steps);
        }
    }
}

#[test]
fn a_mutant_far_below_the_smallest_float_invades_on_time() {
    let found = end(matrix(&[[1, 1], [0, 0]]), Rule::Replicator, &["1e-1000", "1"], 1000.0 * 10f64.ln());
    assert!(distance(&exponentials(&found.logs), &[0.5, 0.5]) < 1e-8);
    assert!((found.mean[0] * found.time - 2f64.ln()).abs() < 1e-7);
}

#[test]
fn a_mutant_invades_a_stiff_equilibrium_on_time() {
    let a = matrix(&[[0, 2_000_000, 0], [2_000_000, 0, 0], [1_000_001, 1_000_001, 0]]);
    let found = end(a, Rule::Replicator, &["0.2", "0.8", "1e-400"], 500.0);
    assert!((found.logs[2] - (500.0 - 400.0 * 10f64.ln() + 0.223)).abs() < 1.0, "{:?}", found.logs);
    assert_eq!(found.outcome, Outcome::Moving);
    assert!(found.steps < 20_000);
}

#[test]
fn huge_payoffs_take_few_steps() {
    for scale in ["1e6", "1e30", "1e400"] {
        let a =
            matrix(&[[-3, 4, 9], [0, 2, 9], [-9, -9, 0]]).map(|entry| entry * parse_number(scale).unwrap());
        let found = end(a, Rule::Replicator, &["0.1", "0.8", "0.1"], 1000.0);
        assert!(
            distance(&exponentials(&found.logs), &[0.4, 0.6, 0.0]) < 1e-9 && found.steps < 3000,
            "{scale}: {}",
            found.steps
        );
    }
}

#[test]
fn rounding_does_not_push_a_population_off_a_saddle() {
    let found = end(matrix(&[[2, 0], [0, 1]]), Rule::Replicator, &["1/3", "2/3"], 1000.0);
    assert!(distance(&exponentials(&found.logs), &[1.0 / 3.0, 2.0 / 3.0]) < 1e-12);
    let found = end(
        matrix(&[[7, 1, 0], [1, -9, 1], [0, 1, 7]]).map(|v| v / Q::from(7)),
        Rule::Replicator,
        &["0.1", "0.8", "0.1"],
        1000.0,
    );
    assert!(distance(&exponentials(&found.logs), &[0.5, 0.0, 0.5]) < 1e-9);
}

#[test]
fn outcomes_tell_cycles_from_spirals() {
    let outcome = |win: i64, time: f64| {
        end(
            matrix(&[[0, -10, win], [win, 0, -10], [-10, win, 0]]),
            Rule::Replicator,
            &["0.5", "0.3", "0.2"],
            time,
        )
        .outcome
    };
    let found =
        [outcome(10, 10.0), outcome(5, 200.0), outcome(11, 10.0), outcome(11, 200.0), outcome(10, 0.1)];
    assert_eq!(
        found,
        [Outcome::Cycling, Outcome::Cycling, Outcome::Moving, Outcome::Settled, Outcome::Moving]
    );
}

#[test]
fn generations_follow_the_exact_recursion() {
    let a = matrix(&[[-1, 2], [0, 1]]);
    let mut x = vec![ratio(9, 10), ratio(1, 10)];
    for _ in 0..8 {
        let weights: Vec<Q> = a.times(&x).iter().zip(&x).map(|(f, share)| (f + Q::from(2)) * share).collect();
        x = weights.iter().map(|weight| weight / (&weights[0] + &weights[1])).collect();
    }
    let found = end(a, Rule::Discrete { baseline: 2.into() }, &["0.9", "0.1"], 8.0);
    assert!(distance(&exponentials(&found.logs), &floats(&x)) < 1e-14);
}

#[test]
fn a_type_that_earns_only_among_its_own_kind_is_not_rounded_away() {
    let found = end(matrix(&[[1, 1], [0, 1]]), Rule::Discrete { baseline: Q::ZERO }, &["0.5", "0.5"], 30.0);
    assert!(found.logs[1].is_finite() && found.logs[1] < -1e8);
}

#[test]
fn a_run_with_no_time_stops_soon_after_it_settles_or_plainly_cycles() {
    let open_ended = |a: Matrix<Q>, start: [i64; 3]| {
        let (start, schedule) =
            (start.map(|share| ratio(share, 1000)), Schedule { time: None, ..until(0.0) });
        let end = run(&System::new(&game(a), Rule::Replicator), &start, &schedule, None, &Control::default())
            .unwrap();
        (end.outcome, end.time)
    };
    let cases = [
        (
            matrix(&[[0, 1, 0], [1, 0, 0], [-1_000_000, -1_000_000, -1_000_000]]),
            [100, 900, 0],
            Outcome::Settled,
            100.0,
        ),
        (matrix(&[[-6, 8, 1], [0, 4, 2], [-3, 6, 4]]), [400, 599, 1], Outcome::Settled, 1000.0),
        (matrix(&[[0, -2, 1], [1, 0, -2], [-2, 1, 0]]), [500, 300, 200], Outcome::Cycling, 2000.0),
        (matrix(&[[0, -1, 1], [1, 0, -1], [-1, 1, 0]]), [500, 300, 200], Outcome::Cycling, 300.0),
    ];
    for (a, start, outcome, latest) in cases {
        let found = open_ended(a, start);
        assert!(found.0 == outcome && found.1 < latest, "{found:?}");
    }
    assert_ne!(
        open_ended(matrix(&[[0, -1000, 1001], [1001, 0, -1000], [-1000, 1001, 0]]), [500, 300, 200]).0,
        Outcome::Cycling
    );
}

#[test]
fn a_lane_ends_where_the_single_run_does() {
    let mut generator = Seed(3).generator();
    let control = Control::default();
    for (round, rule) in [Rule::Replicator, Rule::Smith, Rule::Logit { temperature: ratio(1, 2) }]
        .into_iter()
        .cycle()
        .take(12)
        .enumerate()
    {
        let system = System::new(&game(random_matrix(4, 4, 5, &mut generator)), rule);
        let start = |_| {
            random_matrix(1, 4, 30, &mut generator)
                .entries()
                .iter()
                .map(|log| log.float() / 10.0)
                .collect::<Vec<f64>>()
        };
        let mut starts: Vec<Vec<f64>> = (0..37).map(start).collect();
        starts.iter_mut().for_each(|logs| normalise_logs(logs));
        let schedule = until(if round < 9 { 3.0 } else { 300.0 });
        for (start, landing) in
            starts.iter().zip(final_states(&system, &starts, &schedule, &control).unwrap())
        {
            let single = run_from_logs(&system, &system, start.clone(), &schedule, None, &control).unwrap();
            // A single run of many steps rescales its state on the way, which moves the last bits.
            let allowed = if single.steps <= continuous::STEPS_BETWEEN_CHECKS { 0.0 } else { 1e-6 };
            assert!(distance(&landing.x, &exponentials(&single.logs)) <= allowed, "round {round}");
        }
    }
}

fn chance_matrix(n: usize, mutation: &str) -> Matrix<Q> {
    let chance = parse_number(mutation).unwrap();
    Matrix::from_fn(n, n, |i, j| if i == j { Q::ONE - &chance * Q::from(n - 1) } else { chance.clone() })
}

/// Each strategy is a pair, of a move in a slow game and one in a fast game. Under the replicator
/// equation the two halves are independent, so the slow one must run as if it were alone.
#[test]
fn a_stiff_run_keeps_its_accuracy_and_its_cycle() {
    let (slow, fast) = (matrix(&[[0, -2, 2], [2, 0, -2], [-2, 2, 0]]), matrix(&[[0, 3], [1, 0]]));
    let alone = exponentials(&end(slow.clone(), Rule::Replicator, &["0.5", "0.3", "0.2"], 40.0).logs);
    for (speed, allowed) in [(1_000, 1e-7), (1_000_000, 1e-6), (1_000_000_000, 1e-3)] {
        let both =
            Matrix::from_fn(6, 6, |i, j| &slow[(i / 2, j / 2)] + &fast[(i % 2, j % 2)] * Q::from(speed));
        let found = end(both, Rule::Replicator, &["0.25", "0.25", "0.15", "0.15", "0.1", "0.1"], 40.0);
        let x: Vec<f64> = exponentials(&found.logs).chunks(2).map(|pair| pair[0] + pair[1]).collect();
        assert!(distance(&x, &alone) < allowed, "at {speed}: {x:?} against {alone:?}");
        assert_eq!(found.outcome, Outcome::Cycling, "at {speed}");
    }
}

#[test]
fn a_rare_share_keeps_its_digits_under_every_rule() {
    let mutator = |chance| Rule::Mutator { baseline: Q::ONE, mutation: chance_matrix(2, chance) };
    let logit = |temperature| Rule::Logit { temperature: ratio(1, temperature) };
    // The first strategy always earns 2 less.
    let cases = [
        (Rule::Smith, 300.0, 0.5f64.ln() - 600.0),
        (Rule::Bnn, 1e15, -(2e15f64 + 2.0).ln()),
        (logit(1000), 200.0, 0.5f64.ln() - 200.0),
        (logit(100), 1e6, -200.0),
        (mutator("0"), 100.0, -200.0),
        (mutator("1e-100"), 1e6, 1.5e-100f64.ln()),
    ];
    for (rule, time, log) in cases {
        let found = end(matrix(&[[0, 0], [2, 2]]), rule.clone(), &["0.5", "0.5"], time);
        assert!((found.logs[0] - log).abs() < 1e-5, "{rule:?}: {} against {log}", found.logs[0]);
        assert_eq!(found.outcome, Outcome::Settled, "{rule:?}");
    }
}

#[test]
fn a_rare_share_fades_on_time_beside_a_stiff_equilibrium() {
    let a = matrix(&[[0, 20_000, 0], [20_000, 0, 0], [0, 0, 0]]);
    let found = end(a, Rule::Logit { temperature: Q::ONE }, &["0.25", "0.25", "0.5"], 60.0);
    assert!((found.logs[2] - (0.5f64.ln() - 60.0)).abs() < 1e-5, "{:?}", found.logs);
}

#[test]
fn switching_rules_take_few_steps_to_rest_on_their_kink() {
    for rule in [Rule::Smith, Rule::Bnn] {
        let a = matrix(&[[0, 3, 1], [2, 0, 1], [-1, -1, 0]]);
        let found = end(a, rule, &["0.2", "0.3", "0.5"], 1e10);
        assert!(distance(&exponentials(&found.logs), &[0.6, 0.4, 0.0]) < 1e-8, "{:?}", found.logs);
        assert!(found.outcome == Outcome::Settled && found.steps < 50_000, "{} steps", found.steps);
    }
}

#[test]
fn a_rare_type_that_spreads_at_all_is_not_at_rest() {
    let cases = [
        // It ties with the resident, and gains only among its own kind.
        (matrix(&[[0, 0], [0, 1]]), vec!["0.99999999", "1e-8"]),
        // Its gain is a billionth of the terms that it is made of.
        (
            matrix(&[[0, 2, 0], [2, 0, 0], [1, 1, 0]]).map(|v| v * Q::from(1_000_000_000)),
            vec!["0.5", "0.5", "1e-30"],
        ),
    ];
    for (index, (mut a, start)) in cases.into_iter().enumerate() {
        a[(start.len() - 1, 0)] += Q::from(index);
        assert_eq!(end(a, Rule::Replicator, &start, 1.0).outcome, Outcome::Moving, "case {index}");
    }
}

#[test]
fn the_series_keeps_a_constant_of_motion_at_and_between_its_long_steps() {
    let system = System::new(&game(matrix(&[[0, -1, 1], [1, 0, -1], [-1, 1, 0]])), Rule::Replicator);
    for start in [[5, 3, 2], [98, 1, 1], [10_001, 10_000, 10_000]] {
        let start = start.map(|share| ratio(share, start.iter().sum::<i64>() as u64));
        let (constant, mut drift) = (start.iter().map(Q::log).sum::<f64>(), 0.0f64);
        let mut observer = |from: f64, to: f64, logs_at: Interpolant| {
            for logs in logs_at(&[from, 0.7 * from + 0.3 * to, to]) {
                drift = drift.max((logs.iter().sum::<f64>() - constant).abs());
            }
            Ok(())
        };
        let end = run(&system, &start, &until(1000.0), Some(&mut observer), &Control::default()).unwrap();
        assert!(drift < 1e-8 && end.steps < 1500, "{drift} after {} steps", end.steps);
        assert_eq!(end.outcome, Outcome::Cycling);
    }
}

#[test]
fn a_thinned_curve_is_as_fine_at_its_start_as_at_its_end() {
    let system = System::new(&game(matrix(&[[0, -1, 1], [1, 0, -1], [-1, 1, 0]])), Rule::Replicator);
    let (mut curve, control) = (Curve::new(200.0, false, 3, 1000), Control::default());
    let mut observer = |from: f64, to: f64, logs_at: Interpolant| curve.follow(from, to, logs_at, &control);
    run(&system, &[8, 1, 1].map(|share| ratio(share, 10)), &until(200.0), Some(&mut observer), &control)
        .unwrap();
    let early = curve.points.iter().filter(|point| point.0 < 50.0).count();
    assert!(curve.points.len() <= 200 && 7 * early > curve.points.len(), "{early} of {}", curve.points.len());
}
