//! From an exact game and a rule to the floats that are integrated.

use super::flow::{Flow, Law, Payoffs};
use crate::error::Error;
use crate::game::{Game, GroupGame};
use crate::math::float::log_factorial;
use crate::math::rational::{scale_of, support};
use crate::math::{Matrix, Q, Real};

/// The pace is kept within this factor of 1, so that any time allowed stays a float.
const EXTREME_PACE: f64 = 1e280;

#[derive(Clone, Debug)]
pub enum Rule {
    Replicator,
    Discrete {
        baseline: Q,
    },
    /// `mutation[j, i]` is the chance that an offspring of j is an i.
    Mutator {
        baseline: Q,
        mutation: Matrix<Q>,
    },
    Logit {
        temperature: Q,
    },
    Smith,
    Bnn,
}

impl Rule {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Replicator => "replicator",
            Self::Discrete { .. } => "discrete",
            Self::Mutator { .. } => "replicator-mutator",
            Self::Logit { .. } => "logit",
            Self::Smith => "smith",
            Self::Bnn => "bnn",
        }
    }

    pub fn baseline(&self) -> Option<&Q> {
        match self {
            Self::Discrete { baseline } | Self::Mutator { baseline, .. } => Some(baseline),
            _ => None,
        }
    }

    /// Whether its rest points lie apart from those of the replicator equation.
    pub fn has_own_rest_points(&self) -> bool {
        matches!(self, Self::Logit { .. } | Self::Mutator { .. })
    }

    /// Whether strategies only spread from those who play them, so that the absent stay absent.
    pub fn is_imitative(&self) -> bool {
        matches!(self, Self::Replicator | Self::Discrete { .. })
    }
}

pub struct Model {
    pub rule: Rule,
    pub flow: Flow,
    /// Units of the flow's time per unit of the user's. The flow's rates are of order 1.
    pub pace: f64,
    /// Whether the payoffs were too large or small for the pace to be the true one.
    pub is_pace_clipped: bool,
    /// The flow's payoffs before rounding and scaling; a column per opponent or group of co-players.
    exact: Matrix<Q>,
    scale: Q,
}

/// Two roles as one matrix, in which each meets only the other.
fn side_by_side(rows: &Matrix<Q>, columns: &Matrix<Q>) -> Matrix<Q> {
    let (m, size) = (rows.rows(), rows.rows() + columns.rows());
    Matrix::from_fn(size, size, |i, j| match (i < m, j < m) {
        (true, false) => rows[(i, j - m)].clone(),
        (false, true) => columns[(i - m, j)].clone(),
        _ => Q::ZERO,
    })
}

impl Model {
    pub fn new(game: &Game, rule: Rule) -> Self {
        // A column's offset cancels from every rule without a baseline, so it goes before rounding.
        let shifted = |a: &Matrix<Q>, has_diagonal: bool| {
            Matrix::from_fn(a.rows(), a.columns(), |i, j| match rule.baseline() {
                Some(baseline) => &a[(i, j)] + baseline,
                None => &a[(i, j)] - &a[(if has_diagonal { j } else { 0 }, j)],
            })
        };
        let exact = match game {
            Game::Matrix(game) => shifted(&game.payoffs, true),
            Game::Group(game) => shifted(&game.payoffs.transpose(), false),
            Game::TwoRoles(game) => side_by_side(
                &shifted(&game.payoffs, false),
                &shifted(&game.column_payoffs.transpose(), false),
            ),
        };
        let scale = scale_of(exact.entries());
        let clipped = |value: &Q| value.float().clamp(1.0 / EXTREME_PACE, EXTREME_PACE);
        let (law, pace) = match &rule {
            Rule::Replicator => (Law::Replicator, clipped(&scale)),
            Rule::Discrete { .. } => (Law::Replicator, 1.0),
            Rule::Mutator { mutation, .. } => (Law::Mutator(mutation.map(Q::float)), clipped(&scale)),
            Rule::Logit { temperature } => (Law::Logit { sharpness: clipped(&(&scale / temperature)) }, 1.0),
            Rule::Smith => (Law::Smith, clipped(&scale)),
            Rule::Bnn => (Law::Bnn, clipped(&scale)),
        };
        let table = exact.map(|entry| (entry / &scale).float());
        let (first, all) = (game.strategies().len(), exact.rows());
        let populations = [0..first, first..all].into_iter().filter(|block| !block.is_empty()).collect();
        let payoffs = match game {
            Game::Group(game) => group_payoffs(game, table),
            _ => Payoffs::Pairs(table),
        };
        let flow = Flow { law, payoffs, populations };
        Self {
            rule,
            flow,
            pace,
            is_pace_clipped: pace == EXTREME_PACE || pace == 1.0 / EXTREME_PACE,
            exact,
            scale,
        }
    }

    pub fn can_have_negative_fitness(&self) -> bool {
        self.rule.baseline().is_some() && self.exact.entries().iter().any(Q::is_below_zero)
    }

    pub(super) fn fitness_error(&self, what: &str, clock: f64) -> Error {
        let when = if matches!(self.rule, Rule::Discrete { .. }) {
            format!("generation {clock}")
        } else {
            format!("time {:.3}", clock / self.pace)
        };
        let lowest = self.exact.entries().iter().min().cloned().unwrap_or_default();
        let enough = Q::from((self.rule.baseline().cloned().unwrap_or_default() - lowest).floor()) + Q::ONE;
        Error::input(format!("{what} at {when}, but fitness counts offspring"))
            .help(format!("set `baseline = {enough}` in [dynamics]; it is added to every payoff"))
    }

    /// A flow in which the strategies that provably keep their ratio from `start` on have identical
    /// payoffs. Rounding then cannot push a population off a saddle that it should stay on.
    pub(super) fn lumped(&self, start: &[Q]) -> Option<Flow> {
        if !self.rule.is_imitative() || !matches!(self.flow.payoffs, Payoffs::Pairs(_)) {
            return None;
        }
        let a = &self.exact;
        let present = support(start);
        let earned = a.times(start);
        if !present.iter().any(|&i| present.iter().any(|&j| j < i && earned[i] == earned[j])) {
            return None;
        }
        let in_population =
            |block: &std::ops::Range<usize>| present.iter().copied().filter(|i| block.contains(i)).collect();
        let mut classes: Vec<Vec<usize>> = self.flow.populations.iter().map(in_population).collect();
        let against = |i: usize, class: &[usize]| {
            let (gain, mass) = class.iter().fold((Q::ZERO, Q::ZERO), |(gain, mass), &j| {
                (gain + &a[(i, j)] * &start[j], mass + &start[j])
            });
            gain / mass
        };
        loop {
            let mut refined = Vec::new();
            for class in &classes {
                let mut parts = std::collections::BTreeMap::<Vec<Q>, Vec<usize>>::new();
                for &i in class {
                    parts.entry(classes.iter().map(|other| against(i, other)).collect()).or_default().push(i);
                }
                refined.extend(parts.into_values());
            }
            if refined.len() == classes.len() {
                break;
            }
            classes = refined;
        }
        let mut table = a.map(|_| 0.0);
        for class in &classes {
            for &i in &present {
                let entry = (against(i, class) / &self.scale).float();
                class.iter().for_each(|&j| table[(i, j)] = entry);
            }
        }
        Some(Flow { payoffs: Payoffs::Pairs(table), ..self.flow.clone() })
    }
}

fn group_payoffs(game: &GroupGame, table: Matrix<f64>) -> Payoffs {
    let others = game.others.map(|&count| f64::from(count));
    let ways = |counts: &[f64]| {
        log_factorial(game.size as f64 - 1.0) - counts.iter().map(|&k| log_factorial(k)).sum::<f64>()
    };
    Payoffs::Groups { log_ways: others.each_row().map(ways).collect(), others, table }
}
