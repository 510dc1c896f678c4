//! The picture's geometry against what is known in closed form.

use super::edges::{Edges, Pull};
use super::line::PayoffCurves;
use super::{Plane, Sketch, basins};
use crate::control::Control;
use crate::engines::dynamics::basins::{Basins, RandomStarts};
use crate::engines::dynamics::{Rule, Schedule, System};
use crate::math::contour::area;
use crate::math::point::distance;
use crate::math::random::Seed;
use crate::math::rational::ratio;
use crate::testing::{game, matrix};

const ROCK_PAPER_SCISSORS: [[i64; 3]; 3] = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]];
/// The rays x_i a_i = x_j a_j divide the basins of its three corners.
const COORDINATION: [[i64; 3]; 3] = [[1, 0, 0], [0, 2, 0], [0, 0, 3]];

fn replicator(payoffs: &[[i64; 3]; 3]) -> System {
    System::new(&game(matrix(payoffs)), Rule::Replicator)
}

fn sketch(system: &System, rest_points: &[&[f64]]) -> Sketch {
    Sketch::new(system, Plane::SIMPLEX, rest_points, &[], 0.04, &Control::default()).unwrap()
}

#[test]
fn closed_orbits_close_and_keep_their_constant_of_motion() {
    let orbits = sketch(&replicator(&ROCK_PAPER_SCISSORS), &[&[1.0 / 3.0; 3]]).orbits;
    assert!((2..8).contains(&orbits.len()), "{}", orbits.len());
    for orbit in orbits {
        let product = |&place| Plane::SIMPLEX.state(place).iter().product::<f64>();
        assert!(orbit.iter().all(|place| (product(place) / product(&orbit[0]) - 1.0).abs() < 5e-3));
        assert!(orbit.len() > 20 && distance(orbit[0], orbit[orbit.len() - 1]) < 1e-3);
    }
}

#[test]
fn a_separatrix_runs_from_the_source_into_its_saddle() {
    let (saddle, source) = ([2.0 / 3.0, 1.0 / 3.0, 0.0], [6.0 / 11.0, 3.0 / 11.0, 2.0 / 11.0]);
    let found = sketch(&replicator(&COORDINATION), &[&saddle, &source, &[1.0, 0.0, 0.0]]).separatrices;
    let [line] = &found[..] else { panic!("{} separatrices", found.len()) };
    assert!(line.iter().map(|&place| Plane::SIMPLEX.state(place)).all(|x| (x[0] - 2.0 * x[1]).abs() < 1e-4));
    assert!(distance(line[0], Plane::SIMPLEX.place(&source)) < 0.005);
    assert!(distance(line[line.len() - 1], Plane::SIMPLEX.place(&saddle)) < 0.001);
}

#[test]
fn orbits_stay_in_the_simplex_under_every_rule() {
    for rule in [Rule::Replicator, Rule::Smith, Rule::Bnn, Rule::Logit { temperature: ratio(1, 10) }] {
        let orbits = sketch(&System::new(&game(matrix(&COORDINATION)), rule), &[]).orbits;
        assert!(
            orbits.len() > 5 && orbits.concat().iter().all(|&place| Plane::SIMPLEX.depth(place) > -1e-12)
        );
    }
}

#[test]
fn discrete_generations_get_arrows_and_not_the_orbits_of_the_flow() {
    let system = System::new(&game(matrix(&ROCK_PAPER_SCISSORS)), Rule::Discrete { baseline: ratio(2, 1) });
    let Sketch { orbits, arrows, speeds, .. } = sketch(&system, &[]);
    assert!(orbits.is_empty() && speeds.is_none() && arrows.len() > 50);
}

#[test]
fn an_edge_of_rest_points_repels_where_the_third_strategy_gains() {
    // Among the first two, which tie, the third gains 3 x_0 - x_1.
    let system = replicator(&[[0, 0, 1], [0, 0, 2], [3, -1, 0]]);
    let edges = Edges::new(&system, &Plane::SIMPLEX.edges(), &Control::default()).unwrap();
    assert_eq!(
        edges.at_rest.iter().map(|part| part.pull).collect::<Vec<_>>(),
        [Pull::Repels, Pull::Attracts]
    );
    assert!((edges.at_rest[0].ends[1][0] - 0.25).abs() < 1e-4, "{:?}", edges.at_rest);
    assert_eq!(edges.arrows.len(), 3);
    for (x, direction) in &edges.arrows {
        assert!(system.flow.velocity(x).iter().zip(direction).all(|(a, b)| a * b >= 0.0));
    }
}

#[test]
fn basins_have_the_areas_that_their_borders_enclose() {
    let (system, control, mut tally) = (replicator(&COORDINATION), Control::default(), Basins::default());
    let schedule = Schedule { time: None, ..Schedule::until(0.0, 1e-8) };
    let starts = RandomStarts { dynamics: &system, schedule: &schedule, seed: Seed(1), count: 100 };
    starts.run(&mut tally, &control, |(), _, _| {}, |()| Ok(())).unwrap();
    let regions =
        basins::regions(&system, true, &schedule, Plane::SIMPLEX, &tally, &[0, 1, 2], &control).unwrap();
    // The chance that a_i x_i is the largest, when the x_i are independent and exponential.
    let shares = [
        1.0 - 2.0 / 3.0 - 3.0 / 4.0 + 6.0 / 11.0,
        1.0 - 1.0 / 3.0 - 3.0 / 5.0 + 3.0 / 11.0,
        1.0 - 1.0 / 4.0 - 2.0 / 5.0 + 2.0 / 11.0,
    ];
    for (basin, region) in tally.basins.iter().zip(&regions) {
        let corner = basin.x.iter().position(|&share| share > 0.9).unwrap();
        assert!((area(region) / area(&[Plane::SIMPLEX.corners().to_vec()]) - shares[corner]).abs() < 2e-3);
    }
}

#[test]
fn all_doves_earn_more_than_the_mix() {
    let curves = PayoffCurves::new(&game(matrix(&[[-3, 4], [0, 2]])));
    let values =
        [curves.at(0.4)[0], curves.at(0.4)[1], curves.mean_at(0.4), curves.mean_at(0.0), curves.mean_at(1.0)];
    assert!(
        values.iter().zip([1.2, 1.2, 1.2, 2.0, -3.0]).all(|(found, known)| (found - known).abs() < 1e-12)
    );
}
