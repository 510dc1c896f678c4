//! The conditions in letters, held against the exact engine at many values.

use rand::RngExt;

use super::ess::all_ess;
use super::ess_conditions::ess_conditions;
use crate::control::Control;
use crate::game::mixed_payoffs;
use crate::math::conditions::{Condition, Signs, Simplifier};
use crate::math::formula::Formula;
use crate::math::multivariate::Meter;
use crate::math::random::{Generator, Seed};
use crate::math::rational::{ratio, support};
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q, Real};

const LETTERS: usize = 3;
const CASES: usize = 140;

fn letter(index: usize) -> Formula {
    Formula::variable(index, &Meter::default())
}

/// Many entries are constants, so that ties are common.
fn random_entry(letters: usize, generator: &mut Generator) -> Formula {
    let [constant, factor] =
        [2, 1].map(|spread| Formula::of(&generator.random_range(-spread..=spread).into()));
    let [p, q] = [(); 2].map(|()| letter(generator.random_range(0..letters as u32) as usize));
    match generator.random_range(0..24) {
        0 => constant.plus(&p.times(&q)),
        1 => constant.plus(&factor.over(&letter(0))),
        _ => constant.plus(&factor.times(&p)),
    }
}

/// Each `family` has its own kind of identical ties.
fn random_game(n: usize, family: usize, letters: usize, generator: &mut Generator) -> Matrix<Formula> {
    let mut a = Matrix::from_fn(n, n, |_, _| random_entry(letters, generator));
    match family {
        // Every outsider ties against the first strategy.
        1 => (1..n).for_each(|i| a[(i, 0)] = a[(0, 0)].clone()),
        // Every outsider ties against any mix of the first two at which those two tie.
        2 => {
            for i in 2..n {
                let weight = Formula::of(&ratio(generator.random_range(-1..=3), 2));
                (0..2).for_each(|j| a[(i, j)] = a[(0, j)].plus(&weight.times(&a[(1, j)].minus(&a[(0, j)]))));
            }
        }
        // A mixed type, or a duplicate.
        3 => {
            let (pure, share) = (Vec::from_iter(0..n - 1), ratio(generator.random_range(0..2), 3));
            let weights = [Q::ONE - &share, share, Q::ZERO];
            return mixed_payoffs(
                &a.select(&pure, &pure),
                vec![weights[..n - 1].iter().map(Formula::of).collect()],
            );
        }
        _ => {}
    }
    // A cost of meeting one's own kind makes mixed ESSs, and ESSs by the second condition, common.
    for i in if family == 0 { 0 } else { family }..n {
        a[(i, i)] = a[(i, i)].minus(&Formula::of(&generator.random_range(0..5).into()));
    }
    a
}

fn supports(a: &Matrix<Formula>, values: &[Q]) -> Option<Vec<Vec<usize>>> {
    let numbers = a.try_map(|payoff| payoff.at(values).ok_or(())).ok()?;
    let mut found: Vec<_> =
        all_ess(&numbers, &Control::default()).unwrap().iter().map(|x| support(x)).collect();
    found.sort();
    Some(found)
}

#[test]
fn the_conditions_predict_every_ess_and_each_has_a_witness() {
    let (mut generator, control) = (Seed(1).generator(), Control::default());
    let (mut witnessed, mut open, mut complete) = (0, 0, 0);
    for case in 0..CASES {
        let n = [2, 3, 3, 4, 4][case % 5];
        let (family, letters) = (case % if n == 2 { 2 } else { 4 }, 1 + case / 20 % LETTERS);
        let a = random_game(n, family, letters, &mut generator);
        let mut assumed = match case % 7 {
            0..3 => Vec::new(),
            3..6 => (0..letters).map(|k| Condition::new(letter(k), Signs::POSITIVE)).collect(),
            _ => vec![Condition::new(letter(1).minus(&letter(2)), Signs::ZERO)],
        };
        assumed
            .extend(a.entries().iter().map(|payoff| Condition::new(payoff.denominator(), Signs::NOT_ZERO)));
        let mut simplifier = Simplifier::new(&assumed, &[], 150_000_000, &control).unwrap();
        let found = ess_conditions(&a, &mut simplifier, &control, |_, _| Ok(())).unwrap();
        complete += usize::from(n > 2 && !found.omits_boundaries);
        for candidate in &found.candidates {
            for alternative in &candidate.when {
                // One that is irrational, or too hard to find again, counts as missing.
                let witness = simplifier.witness(alternative, LETTERS);
                *if witness.is_some() { &mut witnessed } else { &mut open } += 1;
                assert!(
                    witness.is_none_or(|values| supports(&a, &values).unwrap().contains(&candidate.used)),
                    "case {case}"
                );
            }
        }
        for point in 0..40 {
            // A coarse grid has many boundary values, and a fine one has none.
            let parts = if point % 2 == 0 { 2 } else { 1_000_003 };
            let mut values =
                [(); LETTERS].map(|()| ratio(generator.random_range(-4 * parts..=4 * parts), parts as u64));
            match case % 7 {
                0..3 => {}
                3..6 => values = values.map(|value| value.magnitude() + ratio(1, 2)),
                _ => values[2] = values[1].clone(),
            }
            let Some(truth) = supports(&a, &values) else { continue };
            let holding =
                found.candidates.iter().filter(|one| one.when.iter().any(|all| all.holds_at(&values)));
            let mut predicted: Vec<_> = holding.map(|candidate| candidate.used.clone()).collect();
            predicted.sort();
            let may_miss = parts == 2 && found.omits_boundaries;
            assert!(
                predicted == truth || may_miss && predicted.iter().all(|used| truth.contains(used)),
                "case {case} at {values:?}: {predicted:?}, not {truth:?}"
            );
        }
    }
    assert!(
        witnessed > CASES && open * 40 < witnessed && complete > CASES / 20,
        "{witnessed}, {open}, {complete}"
    );
}
