use rand::RngExt;

use super::rounds::Precision;
use super::*;
use crate::control::Control;
use crate::math::linear::solve;
use crate::math::random::{Generator, Seed};
use crate::math::rational::{normalised, ratio};
use crate::math::{Q, Real};

/// Most moves are sure, so that many chains are periodic or have several closed classes.
fn random_chain(most_states: usize, generator: &mut Generator) -> Chain<Q> {
    let noise = if generator.random_bool(0.3) { ratio(1, 10) } else { Q::ZERO };
    let mut player = || {
        let n = generator.random_range(1..=most_states);
        let state = |own: usize| State {
            cooperates: ratio([0, 0, 1, 2, 3, 3][generator.random_range(0..6)], 3),
            next: std::array::from_fn(|_| generator.random_range(own.saturating_sub(1)..n)),
        };
        Player::new(&(0..n).map(state).collect(), &noise)
    };
    Chain::new(&player(), &player())
}

fn chains(count: usize, most_states: usize) -> impl Iterator<Item = Chain<Q>> {
    let mut generator = Seed(1).generator();
    (0..count).map(move |_| random_chain(most_states, &mut generator))
}

/// The long-run mean g solves g = Pg and g + h = r + Ph (Puterman 1994, section 8.2).
fn plain_long_run(chain: &Chain<Q>, outcome: usize) -> Q {
    let n = chain.states();
    let step = |i: usize, j: usize| {
        chain.steps[i].iter().find(|step| step.0 == j).map_or(Q::ZERO, |step| step.1.clone())
    };
    let entry = |i: usize, j: usize| match (i < n, j < n) {
        (true, false) => Q::ZERO,
        (false, true) => u8::from(i - n == j).into(),
        _ => Q::from(u8::from(i == j)) - step(i % n, j % n),
    };
    let gains: Vec<Q> =
        vec![Q::ZERO; n].into_iter().chain(chain.outcomes.iter().map(|o| o[outcome].clone())).collect();
    solve(&Matrix::from_fn(2 * n, 2 * n, entry), &gains).unwrap().point.swap_remove(0)
}

#[test]
fn the_long_run_agrees_with_the_equations_of_gain_and_bias() {
    let mut reducible = 0;
    for chain in chains(300, 4) {
        reducible += usize::from(chain.closed_classes().len() > 1);
        let plain = [0, 1, 2, 3].map(|outcome| plain_long_run(&chain, outcome));
        for solver in [Chain::eliminate, Chain::lift] {
            assert_eq!(normalised(&chain.long_run(solver, &Control::default()).unwrap()), plain);
        }
    }
    assert!(reducible > 0);
}

#[test]
fn lifting_agrees_with_elimination_even_if_its_prime_divides_a_pivot() {
    for continuation in [ratio(9, 10), ratio(1, (1 << 57) - 13), ratio(1, (1 << 57) - 12)] {
        for (first, second) in chains(30, 6).zip(chains(30, 6)) {
            assert_eq!(
                first.discounted(&continuation, Chain::lift, &Control::default()).unwrap(),
                second.discounted(&continuation, Chain::eliminate, &Control::default()).unwrap()
            );
        }
    }
}

#[test]
fn powers_agree_with_playing_round_by_round() {
    let control = Control::default();
    for (chain, rounds) in chains(60, 5).zip([1, 2, 7, 64, 171].into_iter().cycle()) {
        let plain =
            normalised(&Chain::prolonged(&chain.opening(rounds, &control).unwrap().0, &rounds.into()));
        let found = |precision| normalised(&chain.over_rounds(rounds, precision, &control).unwrap().unwrap());
        assert_eq!(found(Precision::Exact(8000)), plain);
        for (rounded, exact) in found(Precision::Rounded(320)).iter().zip(&plain) {
            assert!((rounded - exact).float().abs() < 1e-55);
        }
    }
}

#[test]
fn a_very_long_match_comes_close_to_the_long_run() {
    let control = Control::default();
    for chain in chains(40, 5) {
        let long = chain.over_rounds(1_000_000_000_000, Precision::Rounded(320), &control).unwrap().unwrap();
        let limit = chain.long_run(Chain::solve, &control).unwrap();
        for (a, b) in normalised(&long).iter().zip(normalised(&limit)) {
            assert!((a - b).float().abs() < 1e-8);
        }
    }
}
