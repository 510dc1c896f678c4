//! The exact results for roles, against the payoffs at plain states and against the flow in floats.

use rand::RngExt;

use super::corners::{corners, strict_equilibria};
use super::equations::advantage;
use crate::control::Control;
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::role_search::mixed_rest_points;
use crate::engines::dynamics::{Rule, System};
use crate::game::{Game, RoleGame};
use crate::math::random::{Generator, Seed};
use crate::math::rational::{dot, floats, normalised};
use crate::math::{Q, Real};
use crate::testing::{matrix, names, random_roles};

const SHAPES: [&[usize]; 5] = [&[2, 2], &[3, 3], &[2, 3, 2], &[1, 2, 2], &[2, 2, 2, 2]];

fn random_state(game: &RoleGame, generator: &mut Generator) -> Vec<Q> {
    let mut mix =
        |count: usize| normalised(&Vec::from_iter((0..count).map(|_| generator.random_range(1..9).into())));
    game.strategies.iter().flat_map(|names| mix(names.len())).collect()
}

/// Straight from the definition: over all outcomes with this strategy, the payoff times the others' frequencies.
fn plain_payoff(game: &RoleGame, x: &[Q], strategy: usize) -> Q {
    let (all, (role, choice)) = (&game.outcomes, game.outcomes.owner(strategy));
    let term = |k: usize| {
        all.played(k).filter(|&i| i != strategy).fold(game.payoffs[(k, role)].clone(), |term, i| term * &x[i])
    };
    (0..all.count()).filter(|&k| all.choice(k, role) == choice).fold(Q::ZERO, |sum, k| sum + term(k))
}

#[test]
fn the_payoffs_the_equations_and_the_flow_meet_the_definition() {
    let mut generator = Seed(1).generator();
    for shape in SHAPES {
        let game = random_roles(shape, 9, &mut generator);
        let (x, system) =
            (random_state(&game, &mut generator), System::new(&Game::Roles(game.clone()), Rule::Replicator));
        let earned: Vec<Q> = (0..x.len()).map(|i| plain_payoff(&game, &x, i)).collect();
        assert_eq!(game.outcomes.expected(&game.payoffs, &x), earned);
        let velocity = system.flow.velocity(&floats(&x));
        for block in &game.outcomes.populations {
            for i in block.clone() {
                let terms = advantage(&game.outcomes, &game.payoffs, i).into_iter();
                let values = terms
                    .map(|term| term.strategies.iter().fold(term.coefficient, |value, &j| value * &x[j]));
                assert_eq!(
                    values.fold(Q::ZERO, |sum, value| sum + value),
                    &earned[i] - &earned[block.end - 1]
                );
                let rate = &x[i] * (&earned[i] - dot(&x[block.clone()], &earned[block.clone()]));
                assert!((velocity[i] * system.time_scale - rate.float()).abs() < 1e-13);
            }
        }
    }
}

#[test]
fn rest_points_rest_and_their_exact_stability_is_that_of_the_flow() {
    let (mut generator, control, mut mixed) = (Seed(2).generator(), Control::default(), 0);
    for (shape, spread) in SHAPES[..4].iter().flat_map(|shape| [1, 2, 9, 9, 9].map(|spread| (shape, spread)))
    {
        let game = random_roles(shape, spread, &mut generator);
        let system = System::new(&Game::Roles(game.clone()), Rule::Replicator);
        let check = |x: &[f64], stability: Stability| {
            assert!(system.flow.velocity(x).iter().all(|rate| rate.abs() < 1e-12));
            let in_floats = system.stability(x).unwrap();
            assert!(
                in_floats == stability || in_floats == Stability::Undecided && stability != Stability::Stable
            );
        };
        let found = corners(&game, &control).unwrap();
        for (outcome, corner) in found.iter().enumerate() {
            check(&floats(&game.outcomes.state(outcome)), corner.stability);
        }
        let strict: Vec<usize> = (0..found.len()).filter(|&k| found[k].is_strict()).collect();
        assert_eq!(strict_equilibria(&game, &control).unwrap(), strict);
        for found in mixed_rest_points(&game, false, &control).unwrap().points {
            check(&found.point.x, found.point.stability.unwrap());
            mixed += 1;
        }
    }
    assert!(mixed > 40);
}

#[test]
fn tied_mutants_of_two_roles_spread_only_if_one_gains_and_the_other_does_not_lose() {
    for (together, stability) in [
        ([1, 1], Stability::Unstable),
        ([1, 0], Stability::Unstable),
        ([1, -1], Stability::Neutral),
        ([-1, -1], Stability::Neutral),
    ] {
        let game = RoleGame::new(names(2), vec![names(2); 2], matrix(&[[0, 0], [0, 0], [0, 0], together]));
        assert_eq!(corners(&game, &Control::default()).unwrap()[0].stability, stability);
    }
}
