//! Equilibria of two-role games against their definitions.

use std::collections::BTreeSet;

use super::dominance::{dominated, eliminate, pareto_optima};
use super::nash::extreme_equilibria;
use super::zero_sum::{optimum_from_floats, solve_zero_sum};
use crate::control::Control;
use crate::game::TwoRoleGame;
use crate::math::linear::solve_unique;
use crate::math::random::{Generator, Seed};
use crate::math::rational::{dot, ratio, sum, unit};
use crate::math::{Matrix, Q, Real};
use crate::testing::{matrix, names, random_matrix};

fn random_game(m: usize, n: usize, spread: i64, generator: &mut Generator) -> TwoRoleGame {
    let [payoffs, column_payoffs] = [(); 2].map(|()| random_matrix(m, n, spread, generator));
    TwoRoleGame { rows: names(m), columns: names(n), payoffs, column_payoffs }
}

/// The mixes y at which enough of "y_j = 0" and "row i is a best reply" hold to pin them down.
fn plain_vertices(a: &Matrix<Q>) -> BTreeSet<Vec<Q>> {
    let (m, n) = (a.rows(), a.columns());
    let vertex = |mask: usize| {
        let labels: Vec<usize> = (0..m + n).filter(|label| mask >> label & 1 == 1).collect();
        let equation = |k: usize, j: usize| match labels.get(k) {
            None => Q::from(u8::from(j < n)),
            Some(&i) if i < m => a.row(i).get(j).cloned().unwrap_or(Q::NEG_ONE),
            Some(&label) => Q::from(u8::from(label - m == j)),
        };
        let mut y = solve_unique(&Matrix::from_fn(n + 1, n + 1, equation), &unit(n + 1, n))?;
        let best = y.pop()?;
        (!y.iter().any(Q::is_below_zero) && a.times(&y).iter().all(|payoff| *payoff <= best)).then_some(y)
    };
    (0..1usize << (m + n)).filter(|mask| mask.count_ones() as usize == n).filter_map(vertex).collect()
}

fn is_best_reply(a: &Matrix<Q>, own: &[Q], other: &[Q]) -> bool {
    let payoffs = a.times(other);
    payoffs.iter().max() == Some(&dot(own, &payoffs))
}

#[test]
fn reverse_search_finds_every_extreme_equilibrium() {
    let mut generator = Seed(1).generator();
    for round in 0..700 {
        // The large spreads need wide and then big integers.
        let spread = [0, 1, 1, 1, 2, 1 << 30, 1 << 62][round % 7];
        let mut game = random_game(1 + round % 4, 1 + round / 4 % 5, spread, &mut generator);
        if round % 11 == 0 {
            game.column_payoffs = game.column_payoffs.map(|entry| entry * entry * entry);
        }
        if round % 3 == 0 {
            // Ties are broken by amounts that floats can barely see, or cannot.
            for a in [&mut game.payoffs, &mut game.column_payoffs] {
                let nudges = random_matrix(a.rows(), a.columns(), 1, &mut generator);
                let nudged =
                    |i, j| &a[(i, j)] + &nudges[(i, j)] * ratio(1, 10u64.pow(10 + round as u32 % 10));
                *a = Matrix::from_fn(a.rows(), a.columns(), nudged);
            }
        }
        let (a, b) = (&game.payoffs, game.column_payoffs.transpose());
        let (xs, ys) = (plain_vertices(&b), plain_vertices(a));
        let all = xs.iter().flat_map(|x| ys.iter().map(move |y| (x.clone(), y.clone())));
        let expected: Vec<_> =
            all.filter(|(x, y)| is_best_reply(a, x, y) && is_best_reply(&b, y, x)).collect();
        let found = extreme_equilibria(&game, &Control::default()).unwrap();
        assert_eq!(found.into_iter().map(|e| (e.row, e.column)).collect::<Vec<_>>(), expected, "{game:?}");
    }
}

#[test]
fn a_coordination_game_has_an_equilibrium_on_every_support() {
    let identity = Matrix::from_fn(10, 10, |i, j| Q::from(u8::from(i == j)));
    let game = TwoRoleGame {
        rows: names(10),
        columns: names(10),
        payoffs: identity.clone(),
        column_payoffs: identity,
    };
    assert_eq!(extreme_equilibria(&game, &Control::default()).unwrap().last().unwrap().component, 1023);
}

#[track_caller]
fn assert_value_is_proved(a: &Matrix<Q>) {
    let solved = solve_zero_sum(a, &Control::default()).unwrap();
    assert_eq!(a.times(&solved.column_strategy).iter().max(), Some(&solved.value));
    assert_eq!(a.transpose().times(&solved.row_strategy).iter().min(), Some(&solved.value));
    let is_mix = |x: &Vec<Q>| sum(x).is_one() && !x.iter().any(Q::is_below_zero);
    assert!(is_mix(&solved.row_strategy) && is_mix(&solved.column_strategy));
}

#[test]
fn optimal_strategies_prove_the_value() {
    let mut generator = Seed(2).generator();
    for round in 0..300 {
        assert_value_is_proved(&random_matrix(
            1 + round % 7,
            1 + round % 5,
            [100, 1, 2][round % 3],
            &mut generator,
        ));
    }
}

fn floats_suffice(a: &Matrix<Q>) -> bool {
    let solved = solve_zero_sum(a, &Control::default()).unwrap();
    optimum_from_floats(a, [&solved.maximin, &solved.minimax], &Control::default()).unwrap().is_some()
}

#[test]
fn floats_find_the_optimum_of_large_games_with_ties_fractions_or_hopeless_strategies() {
    let mut generator = Seed(4).generator();
    let mut games = Vec::new();
    for (m, n, spread) in [(40, 40, 100), (60, 25, 1), (25, 60, 1), (30, 30, 1 << 62)] {
        let a = random_matrix(m, n, spread, &mut generator);
        let hopeless = |i: usize, j: usize| Q::from(1_000_000_000 * (i64::from(j == 3) - i64::from(i == 2)));
        games.push(Matrix::from_fn(m, n, |i, j| &a[(i, j)] + hopeless(i, j)));
        games.push(Matrix::from_fn(m, n, |i, j| &a[(i, j)] * ratio(1, 1 + (i + j) as u64 % 7)));
        games.push(Matrix::from_fn(m, n, |i, j| a[(i / 2, j / 2)].clone()));
        games.push(a.map(|entry| entry / Q::from(10).pow(400)));
    }
    for (number, a) in games.iter().enumerate() {
        assert_value_is_proved(a);
        assert!(floats_suffice(a), "game {number}");
    }
}

#[test]
fn integers_take_over_where_digits_beyond_floats_decide() {
    let mut generator = Seed(5).generator();
    let [large, small] = [(); 2].map(|()| random_matrix(24, 24, 9, &mut generator));
    let a = Matrix::from_fn(24, 24, |i, j| &large[(i / 2, j / 2)] * Q::from(10).pow(30) + &small[(i, j)]);
    assert!(!floats_suffice(&a));
    assert_value_is_proved(&a);
}

#[test]
fn pareto_optima_and_elimination_meet_their_definitions() {
    let mut generator = Seed(3).generator();
    for round in 0..200 {
        let game = random_game(1 + round % 4, 3, 2, &mut generator);
        let cells = || (0..game.rows.len()).flat_map(|i| (0..3).map(move |j| (i, j)));
        let pair = |cell: (usize, usize)| (&game.payoffs[cell], &game.column_payoffs[cell]);
        let beats = |c, d| pair(c) != pair(d) && pair(c).0 >= pair(d).0 && pair(c).1 >= pair(d).1;
        assert_eq!(
            pareto_optima(&game),
            cells().filter(|&d| !cells().any(|c| beats(c, d))).collect::<Vec<_>>()
        );
        let [rows, _] = eliminate(&game, &Control::default()).unwrap().survivors;
        for found in extreme_equilibria(&game, &Control::default()).unwrap() {
            assert!((0..game.rows.len()).all(|i| found.row[i].is_zero() || rows.contains(&i)));
        }
    }
}

#[test]
fn mixes_can_dominate_where_no_pure_strategy_does() {
    let found =
        dominated(&matrix(&[[4, 0, 1], [0, 4, 1], [1, 1, 0], [2, 1, 1]]), &Control::default()).unwrap();
    assert_eq!(found.iter().map(|d| (d.strategy, d.is_strict)).collect::<Vec<_>>(), [(2, true), (3, false)]);
}
