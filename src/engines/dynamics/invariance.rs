//! Scaling the payoffs, relabelling the strategies and adding a hopeless one change no verdict,
//! under every rule and in every kind of game.

use rand::RngExt;

use super::*;
use crate::control::Control;
use crate::engines::analysis::stability::Stability;

use crate::game::{Game, GroupGame, TwoRoleGame, compositions};
use crate::math::float::{distance, exponentials};
use crate::math::random::{Generator, Seed};
use crate::math::rational::{normalised, ratio};
use crate::math::{Matrix, Q};
use crate::testing::{game, names, random_matrix};

const GROUP_SIZE: usize = 4;
/// The games tried for each kind and rule.
const ROUNDS: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Matrix,
    TwoRoles,
    Group,
}

/// A game of three strategies, in each role, and how it is to be changed.
#[derive(Clone, Debug)]
struct Case {
    kind: Kind,
    rule: &'static str,
    /// Enough payoffs for any kind of game; the first few are used.
    payoffs: Matrix<Q>,
    weights: Vec<Q>,
    scale: Q,
    /// Which of the original strategies stands at each place; 3 is the hopeless one.
    order: Vec<usize>,
    hopeless_payoff: Q,
    hopeless_weight: Q,
}

impl Case {
    fn random(kind: Kind, rule: &'static str, generator: &mut Generator) -> Self {
        Self {
            kind,
            rule,
            payoffs: random_matrix(6, 16, 9, generator),
            weights: (0..6).map(|_| generator.random_range(1..100).into()).collect(),
            scale: Q::ONE,
            order: vec![0, 1, 2],
            hopeless_payoff: Q::ZERO,
            hopeless_weight: Q::ZERO,
        }
    }

    fn payoff(&self, role: usize, i: usize, encounter: usize) -> Q {
        match self.order[i] {
            3 => self.hopeless_payoff.clone(),
            i => &self.payoffs[(3 * role + i, encounter)] * &self.scale,
        }
    }

    fn game(&self) -> Game {
        let n = self.order.len();
        let pairs = |role: usize| Matrix::from_fn(n, n, |i, j| self.payoff(role, i, self.order[j]));
        match self.kind {
            Kind::Matrix => game(pairs(0)),
            Kind::TwoRoles => Game::TwoRoles(
                TwoRoleGame {
                    rows: names(n),
                    columns: names(n),
                    payoffs: pairs(0),
                    column_payoffs: pairs(1).transpose(),
                }
                .into(),
            ),
            Kind::Group => {
                let others = compositions(GROUP_SIZE - 1, n);
                let count = |k: usize, original: usize| {
                    (0..n)
                        .filter(|&j| self.order[j] == original)
                        .map(|j| others[(k, j)] as usize)
                        .sum::<usize>()
                };
                let payoffs = Matrix::from_fn(others.rows(), n, |k, i| {
                    self.payoff(0, i, 4 * count(k, 0) + count(k, 1))
                });
                Game::Group(GroupGame { size: GROUP_SIZE, strategies: names(n), others, payoffs })
            }
        }
    }

    fn roles(&self) -> usize {
        if self.kind == Kind::TwoRoles { 2 } else { 1 }
    }

    fn rule(&self) -> Rule {
        let (n, baseline) = (self.order.len(), Q::from(30) * &self.scale);
        // No mutant is hopeless.
        let chance = |i: usize, j: usize| match (self.order[i % n], self.order[j % n]) {
            _ if i / n != j / n => Q::ZERO,
            (3, to) => Q::from(u8::from(to == 3)),
            (_, 3) => Q::ZERO,
            (from, to) => ratio(if from == to { 998 } else { 1 }, 1000),
        };
        match self.rule {
            "discrete" => Rule::Discrete { baseline },
            "mutator" => Rule::Mutator {
                baseline,
                mutation: Matrix::from_fn(n * self.roles(), n * self.roles(), chance),
            },
            "logit" => Rule::Logit { temperature: &self.scale / Q::from(4) },
            "smith" => Rule::Smith,
            "bnn" => Rule::Bnn,
            _ => Rule::Replicator,
        }
    }

    /// What a run with no `time` finds, with the strategies back in their first order; `None` if rounding decides it.
    fn verdict(&self) -> Option<(Outcome, Vec<f64>, Option<Stability>)> {
        let weight =
            |role: usize, i: usize| if i == 3 { &self.hopeless_weight } else { &self.weights[3 * role + i] };
        let start: Vec<Q> = (0..self.roles())
            .flat_map(|role| {
                normalised(&self.order.iter().map(|&i| weight(role, i).clone()).collect::<Vec<_>>())
            })
            .collect();
        let (system, control) = (System::new(&self.game(), self.rule()), Control::default());
        let schedule = Schedule { time: None, ..Schedule::until(0.0, 1e-10) };
        let end = run(&system, &start, &schedule, None, &control).unwrap();
        if perturbed_end(&system, &start, &schedule, &end, &control).unwrap().is_some() {
            return None;
        }
        let (x, n) = (exponentials(&end.logs), self.order.len());
        let rests = system
            .flow
            .rest_points_from(vec![x.iter().map(|&x| if x < 1e-6 { 0.0 } else { x }).collect()], &control);
        let stability = rests.unwrap().first().and_then(|point| system.stability(point));
        let place = |k: usize| k / 3 * n + self.order.iter().position(|&i| i == k % 3).unwrap();
        Some((end.outcome, (0..3 * self.roles()).map(|k| x[place(k)]).collect(), stability))
    }
}

fn holds_for_all(change: impl Fn(&Case, u64) -> Case) {
    let (mut compared, mut tried) = (0, 0);
    for kind in [Kind::Matrix, Kind::TwoRoles, Kind::Group] {
        for rule in ["replicator", "discrete", "mutator", "logit", "smith", "bnn"] {
            for round in 0..ROUNDS {
                tried += 1;
                let case = Case::random(kind, rule, &mut Seed(tried).generator());
                let changed = change(&case, round);
                let (Some(before), Some(after)) = (case.verdict(), changed.verdict()) else { continue };
                let is_same = before.0 == after.0
                    && (before.0 != Outcome::Settled
                        || distance(&before.1, &after.1) < 1e-5 && before.2 == after.2);
                assert!(is_same, "{before:?} became {after:?} in {changed:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > tried * 3 / 4, "only {compared} of {tried} ends could be trusted");
}

#[test]
fn the_unit_of_payoff_changes_nothing() {
    holds_for_all(|case, round| Case {
        scale: ratio(7, 3).pow([40, -40][round as usize % 2]),
        ..case.clone()
    });
}

#[test]
fn the_order_of_strategies_changes_nothing() {
    holds_for_all(|case, round| Case {
        order: [[2, 0, 1], [1, 0, 2]][round as usize % 2].into(),
        ..case.clone()
    });
}

#[test]
fn a_hopeless_strategy_changes_nothing() {
    holds_for_all(|case, round| {
        let mut order = vec![0, 1, 2];
        order.insert(round as usize % 4, 3);
        // A fitness may not be negative, and under BNN those who play it drag down the mean for everyone.
        let is_played = round % 3 != 0 && ["replicator", "logit", "smith"].contains(&case.rule);
        Case {
            order,
            hopeless_payoff: -Q::from(10).pow([9, 30][round as usize % 2]),
            hopeless_weight: if is_played { ratio(1, 1_000_000_000) } else { Q::ZERO },
            ..case.clone()
        }
    });
}
