//! The fast algorithms against plain ones, on small games full of ties.

use rand::RngExt;

use super::ess::all_ess;
use super::rest_points::{all_rest_points, embed, on_support};
use super::stability::{Stability, linearise};
use super::verdict::judge;
use crate::control::Control;
use crate::math::linear::solve_unique;
use crate::math::random::Seed;
use crate::math::rational::{dot, ratio, unit};
use crate::math::{Matrix, Q, Real};
use crate::testing::{matrix, random_matrix};

fn subsets(n: usize) -> impl Iterator<Item = Vec<usize>> {
    (1..1usize << n).map(move |mask| (0..n).filter(|i| mask >> i & 1 == 1).collect())
}

/// (is an ESS, is neutrally stable), straight from the definition: the largest advantage
/// y.Ay - x.Ay over best replies y is taken at a stationary point of some face.
fn plain_verdict(a: &Matrix<Q>, x: &[Q]) -> (bool, bool) {
    let (n, payoffs) = (x.len(), a.times(x));
    let mean = dot(x, &payoffs);
    if payoffs.iter().any(|payoff| *payoff > mean) {
        return (false, false);
    }
    let against_x = a.transpose().times(x);
    let mut verdict = (true, true);
    for face in subsets(n).filter(|face| face.iter().all(|&i| payoffs[i] == mean)) {
        let gradient =
            |i: usize, j: usize| &a[(face[i], face[j])] + &a[(face[j], face[i])] - &against_x[face[i]];
        let system = Matrix::from_fn(face.len(), face.len(), |i, j| {
            if i == 0 { Q::ONE } else { gradient(i, j) - gradient(0, j) }
        });
        let Some(weights) = solve_unique(&system, &unit(face.len(), 0)) else { continue };
        let y = embed(n, &face, weights);
        if y != x && !y.iter().any(Q::is_below_zero) {
            let advantage = dot(&y, &a.times(&y)) - dot(&against_x, &y);
            verdict = (verdict.0 && advantage.is_below_zero(), verdict.1 && !advantage.is_above_zero());
        }
    }
    verdict
}

fn candidates(a: &Matrix<Q>) -> Vec<Vec<Q>> {
    let point = |face: Vec<usize>| {
        let found = on_support(a, &face)
            .filter(|s| s.directions.is_empty() && s.point.iter().all(Q::is_above_zero))?;
        Some(embed(a.rows(), &face, found.point))
    };
    let mut points: Vec<Vec<Q>> = subsets(a.rows()).filter_map(point).collect();
    points.sort();
    points
}

fn plain_ess(a: &Matrix<Q>) -> Vec<Vec<Q>> {
    candidates(a).into_iter().filter(|x| plain_verdict(a, x).0).collect()
}

#[test]
fn search_finds_what_enumeration_finds() {
    let mut generator = Seed(1).generator();
    let mut found = 0;
    for round in 0..3000 {
        let n = if round % 30 == 0 { 7 } else { 1 + round % 5 };
        let mut a = random_matrix(n, n, [1, 1, 2, 9][round % 4], &mut generator);
        // A heavy diagonal makes large concave faces.
        let penalty = Q::from([0, 0, 1, 2, 4, 8, 12][round % 7]);
        (0..n).for_each(|i| a[(i, i)] -= &penalty);
        let ess = all_ess(&a, &Control::default()).unwrap();
        assert_eq!(ess, plain_ess(&a), "{a:?}");
        found += ess.len();
    }
    assert!(found > 2000);
}

#[test]
fn verdicts_and_invaders_meet_the_definition() {
    let mut generator = Seed(2).generator();
    for round in 0..1500 {
        let n = 2 + round % 5;
        let mut a = random_matrix(n, n, 1 + round as i64 % 3, &mut generator);
        if round % 2 == 0 {
            // Every strategy ties against the first, so the whole cone has to be searched.
            (0..n)
                .for_each(|i| (a[(i, 0)], a[(0, i)], a[(i, i)]) = (Q::ZERO, Q::ZERO, -a[(i, i)].magnitude()));
            a[(0, 0)] = Q::ZERO;
        }
        for x in candidates(&a) {
            let verdict = judge(&a, &x, &Control::default()).unwrap();
            assert_eq!((verdict.is_ess(), verdict.is_neutrally_stable), plain_verdict(&a, &x), "{a:?} {x:?}");
            let Some(y) = verdict.invader else { continue };
            let gains = |p: &[Q]| (dot(p, &a.times(&x)), dot(p, &a.times(&y)));
            assert!(y != x && !y.iter().any(Q::is_below_zero) && dot(&y, &vec![Q::ONE; n]).is_one());
            assert!(if verdict.is_neutrally_stable { gains(&y) == gains(&x) } else { gains(&y) > gains(&x) });
        }
    }
}

fn classes(a: &Matrix<Q>) -> Vec<(Vec<Q>, bool, Option<u8>, Stability)> {
    let control = Control::default();
    let classify = |point: super::rest_points::RestPoint| {
        let verdict = judge(a, &point.x, &control).unwrap();
        let stability = linearise(a, &point.x, &verdict, &control).unwrap().stability;
        (point.x, point.is_isolated, verdict.condition, stability)
    };
    all_rest_points(a, &control).unwrap().points.into_iter().map(classify).collect()
}

#[test]
fn scaling_and_shifting_columns_change_no_verdict() {
    let mut generator = Seed(3).generator();
    let huge: Q = crate::expr::parse_number("7e40/3").unwrap();
    for round in 0..200 {
        let n = 2 + round % 4;
        let a = random_matrix(n, n, 2, &mut generator);
        let shifts: Vec<Q> = (0..n).map(|_| Q::from(generator.random_range(-9..9)) * &huge).collect();
        let scale = if round % 2 == 0 { huge.clone() } else { Q::ONE / &huge };
        let b = Matrix::from_fn(n, n, |i, j| &a[(i, j)] * &scale + &shifts[j]);
        assert_eq!(classes(&a), classes(&b));
        assert_eq!(all_ess(&a, &Control::default()).unwrap(), all_ess(&b, &Control::default()).unwrap());
    }
}

#[test]
fn big_integers_take_over_from_words() {
    let mut generator = Seed(4).generator();
    for spread in [1 << 12, 1 << 20, 1 << 40, 1 << 62] {
        for _ in 0..10 {
            let mut a = random_matrix(7, 7, spread, &mut generator);
            (0..7).for_each(|i| a[(i, i)] -= Q::from(spread));
            assert_eq!(all_ess(&a, &Control::default()).unwrap(), plain_ess(&a));
        }
    }
}

#[test]
fn a_concave_game_does_not_cost_all_its_supports() {
    let mut a = random_matrix(40, 40, 9, &mut Seed(5).generator());
    (0..40).for_each(|i| (a[(i, i)], a[(i, 0)]) = (Q::from(-100), Q::from(-(i as i64) * 5)));
    // One strategy that spoils every face must not undo the short cut.
    a[(39, 39)] = Q::from(10_000);
    let ess = Control::default()
        .within(100_000_000, |control| all_ess(&a, control))
        .unwrap()
        .expect("too much work");
    assert!(!ess.is_empty() && ess.iter().all(|x| judge(&a, x, &Control::default()).unwrap().is_ess()));
}

#[test]
fn a_cyclic_game_has_its_published_number_of_ess() {
    // Bomze, Schachinger and Ullrich (2018): 4,410 ESS among 21 strategies.
    let row = [0, 15, 15, 7, 15, 15, 7, 7, 15, 7, 15];
    let a = Matrix::from_fn(21, 21, |i, j| Q::from(row[i.abs_diff(j).min(21 - i.abs_diff(j))]));
    assert_eq!(all_ess(&a, &Control::default()).unwrap().len(), 4410);
}

#[test]
fn second_order_terms_decide_zero_eigenvalues() {
    let stability = |a: &Matrix<Q>, x: &[Q]| classes(a).into_iter().find(|point| point.0 == x).unwrap().3;
    let mix = [ratio(1, 2), ratio(1, 2), Q::ZERO];
    assert_eq!(stability(&matrix(&[[0, 1, 0], [1, 0, 0], [1, 0, 1]]), &mix), Stability::Unstable);
    // No ESS, since a mix with the third invades; yet the third dies out once the residents rebalance.
    let fading = matrix(&[[0, 1, 0], [1, 0, -8], [1, 0, -9]]);
    assert!(!judge(&fading, &mix, &Control::default()).unwrap().is_ess());
    assert_eq!(stability(&fading, &mix), Stability::Stable);
}

#[test]
fn a_branch_from_the_middle_of_an_edge_joins_its_component() {
    let points =
        all_rest_points(&matrix(&[[0, 0, 0], [0, 0, 0], [1, -1, 0]]), &Control::default()).unwrap().points;
    assert_eq!(points.len(), 4);
    assert!(points.iter().all(|point| point.component == 1 && !point.is_isolated));
}

#[test]
fn a_game_that_is_concave_but_not_strictly_is_quick_too() {
    let mut generator = Seed(6).generator();
    for (round, n) in [13, 13, 13, 13, 40].into_iter().enumerate() {
        let (factors, bonus) = (
            random_matrix(n, 3, 5, &mut generator),
            random_matrix(n, 1, 20 * (round as i64 % 2), &mut generator),
        );
        let a = Matrix::from_fn(n, n, |i, j| &bonus[(i, 0)] - dot(factors.row(i), factors.row(j)));
        let ess = Control::default()
            .within(100_000_000, |control| all_ess(&a, control))
            .unwrap()
            .expect("too much work");
        if n == 13 {
            let small = subsets(n)
                .filter(|face| face.len() <= 4)
                .filter_map(|face| Some(embed(n, &face, on_support(&a, &face)?.point)));
            let is_ess = |x: &Vec<Q>| {
                !x.iter().any(Q::is_below_zero) && judge(&a, x, &Control::default()).unwrap().is_ess()
            };
            assert_eq!(ess, Vec::from_iter(small.filter(is_ess).take(1)));
        }
    }
}
