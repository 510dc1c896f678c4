//! From an exact game and a rule to the floats that are integrated.

use std::collections::BTreeMap;
use std::ops::Range;

use super::flow::{Flow, Law};
use super::payoffs::Payoffs;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::game::{Game, GroupGame};
use crate::math::rational::{dot, scale_of, support};
use crate::math::{Matrix, Q, Real};
use crate::named::named_enum;

/// The time scale is kept within this factor of 1, so that any time allowed stays a float.
const MAX_TIME_SCALE: f64 = 1e280;
/// A payoff below this, relative to the largest, or a chance below it, is too small for floats to follow.
const SMALLEST_ENTRY: f64 = 1.0 / MAX_TIME_SCALE;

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

named_enum! {
    pub enum RuleKind {
        Replicator = "replicator",
        Discrete = "discrete",
        Mutator = "replicator-mutator",
        Logit = "logit",
        Smith = "smith",
        Bnn = "bnn",
    }
}

impl Rule {
    pub fn kind(&self) -> RuleKind {
        match self {
            Self::Replicator => RuleKind::Replicator,
            Self::Discrete { .. } => RuleKind::Discrete,
            Self::Mutator { .. } => RuleKind::Mutator,
            Self::Logit { .. } => RuleKind::Logit,
            Self::Smith => RuleKind::Smith,
            Self::Bnn => RuleKind::Bnn,
        }
    }

    pub fn is_discrete(&self) -> bool {
        self.kind() == RuleKind::Discrete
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

pub struct System {
    pub rule: Rule,
    pub flow: Flow,
    /// Units of the flow's time per unit of the user's. The flow's rates are of order 1.
    pub time_scale: f64,
    /// Whether the payoffs were too large or small for the time scale to be the true one.
    pub is_time_scale_clipped: bool,
    /// Whether a payoff or a chance is too small, beside the others, for a float to hold it.
    pub has_underflow: bool,
    /// The flow's table of payoffs, before rounding and scaling.
    exact: Matrix<Q>,
    scale: Q,
}

/// Two roles as one matrix [[0, A], [B, 0]], in which each meets only the other.
fn off_diagonal_blocks(rows: &Matrix<Q>, columns: &Matrix<Q>) -> Matrix<Q> {
    let (m, size) = (rows.rows(), rows.rows() + columns.rows());
    Matrix::from_fn(size, size, |i, j| match (i < m, j < m) {
        (true, false) => rows[(i, j - m)].clone(),
        (false, true) => columns[(i - m, j)].clone(),
        _ => Q::ZERO,
    })
}

/// A column's offset does not affect selection, so it goes before rounding. What is taken off must be the
/// payoff of a strategy that persists, or it would drown the differences among those that do. Where players
/// can take up any strategy, that is the best reply. Otherwise it is the `resident` of that column.
fn without_offsets(a: &Matrix<Q>, rule: &Rule, resident: impl Fn(usize) -> usize) -> Matrix<Q> {
    let persisting = |k: usize| match rule {
        Rule::Logit { .. } | Rule::Smith | Rule::Bnn => {
            (0..a.rows()).max_by_key(|&i| &a[(i, k)]).unwrap_or(0)
        }
        _ => resident(k),
    };
    let rows: Vec<usize> = (0..a.columns()).map(persisting).collect();
    Matrix::from_fn(a.rows(), a.columns(), |i, k| &a[(i, k)] - &a[(rows[k], k)])
}

/// The other role's strategy does not tell who is resident in this one, so the median stands in.
fn role_without_offsets(a: &Matrix<Q>, rule: &Rule) -> Matrix<Q> {
    without_offsets(a, rule, |k| {
        let mut rows: Vec<usize> = (0..a.rows()).collect();
        *rows.select_nth_unstable_by_key(a.rows() / 2, |&i| &a[(i, k)]).1
    })
}

fn commonest_co_player(game: &GroupGame, k: usize) -> usize {
    (0..game.strategies.len()).max_by_key(|&j| (game.others[(k, j)], &game.payoffs[(k, j)])).unwrap_or(0)
}

/// The rows of [`Payoffs::table`], exact and unscaled.
fn exact_table(game: &Game, rule: &Rule) -> Matrix<Q> {
    let selection = match game {
        Game::Matrix(game) => without_offsets(&game.payoffs, rule, |j| j),
        Game::Group(game) => {
            without_offsets(&game.payoffs.transpose(), rule, |k| commonest_co_player(game, k))
        }
        Game::TwoRoles(game) => off_diagonal_blocks(
            &role_without_offsets(&game.payoffs, rule),
            &role_without_offsets(&game.column_payoffs.transpose(), rule),
        ),
    };
    let Some(baseline) = rule.baseline() else { return selection };
    let raised = |a: &Matrix<Q>| a.map(|payoff| payoff + baseline);
    let fitness = match game {
        Game::Matrix(game) => raised(&game.payoffs),
        Game::Group(game) => raised(&game.payoffs).transpose(),
        Game::TwoRoles(game) => {
            off_diagonal_blocks(&raised(&game.payoffs), &raised(&game.column_payoffs).transpose())
        }
    };
    Matrix::new(2 * fitness.rows(), fitness.columns(), [selection.entries(), fitness.entries()].concat())
}

fn underflows(exact: &[Q], rounded: &[f64]) -> bool {
    exact.iter().zip(rounded).any(|(exact, rounded)| rounded.abs() < SMALLEST_ENTRY && !exact.is_zero())
}

/// The strategies of each role, with the columns numbered after the rows.
fn populations(game: &Game) -> Vec<Range<usize>> {
    let first = game.strategies().len();
    let all = first + game.columns().map_or(0, |columns| columns.len());
    [0..first, first..all].into_iter().filter(|block| !block.is_empty()).collect()
}

/// What row `i` earns against a `class` in its proportions at `x`: sum a_ij x_j / sum x_j.
fn payoff_against(a: &Matrix<Q>, x: &[Q], i: usize, class: &[usize]) -> Q {
    let (gain, mass) =
        class.iter().fold((Q::ZERO, Q::ZERO), |(gain, mass), &j| (gain + &a[(i, j)] * &x[j], mass + &x[j]));
    gain / mass
}

/// Partition refinement: splits the `classes` until the members of each earn the same against every class.
fn refine(
    a: &Matrix<Q>,
    x: &[Q],
    mut classes: Vec<Vec<usize>>,
    control: &Control,
) -> Result<Vec<Vec<usize>>> {
    loop {
        let mut refined = Vec::new();
        for class in &classes {
            let mut parts = BTreeMap::<Vec<Q>, Vec<usize>>::new();
            for &i in class {
                control.check()?;
                let others = classes.iter().filter(|_| class.len() > 1);
                parts
                    .entry(others.map(|other| payoff_against(a, x, i, other)).collect())
                    .or_default()
                    .push(i);
            }
            refined.extend(parts.into_values());
        }
        if refined.len() == classes.len() {
            return Ok(classes);
        }
        classes = refined;
    }
}

impl System {
    pub fn new(game: &Game, rule: Rule) -> Self {
        let exact = exact_table(game, &rule);
        let scale = scale_of(exact.entries());
        let clipped = |value: &Q| value.float().clamp(1.0 / MAX_TIME_SCALE, MAX_TIME_SCALE);
        let table = exact.map(|entry| (entry / &scale).float());
        let mut has_underflow = underflows(exact.entries(), table.entries());
        let (law, time_scale) = match &rule {
            Rule::Replicator => (Law::Replicator, clipped(&scale)),
            Rule::Discrete { .. } => (Law::Replicator, 1.0),
            Rule::Mutator { mutation, .. } => {
                let n = mutation.rows();
                let changes =
                    Matrix::from_fn(n, n, |i, j| (&mutation[(i, j)] - Q::from(u8::from(i == j))).float());
                has_underflow |= underflows(mutation.entries(), mutation.map(Q::float).entries());
                (Law::Mutator(changes), clipped(&scale))
            }
            Rule::Logit { temperature } => (Law::Logit { beta: clipped(&(&scale / temperature)) }, 1.0),
            Rule::Smith => (Law::Smith, clipped(&scale)),
            Rule::Bnn => (Law::Bnn, clipped(&scale)),
        };
        let payoffs = match game {
            Game::Group(game) => Payoffs::of_groups(game, table),
            _ => Payoffs::of_pairs(table),
        };
        let flow = Flow { law, payoffs, populations: populations(game) };
        Self {
            rule,
            flow,
            time_scale,
            is_time_scale_clipped: time_scale == MAX_TIME_SCALE || time_scale == 1.0 / MAX_TIME_SCALE,
            has_underflow,
            exact,
            scale,
        }
    }

    /// The entries of the table's rows of fitness; none under a rule without a baseline.
    fn fitnesses(&self) -> &[Q] {
        &self.exact.entries()[self.flow.len() * self.exact.columns()..]
    }

    pub fn can_have_negative_fitness(&self) -> bool {
        self.fitnesses().iter().any(Q::is_below_zero)
    }

    pub(super) fn fitness_error(&self, what: &str, clock: f64) -> Error {
        let when = if self.rule.is_discrete() {
            format!("generation {clock}")
        } else {
            format!("time {:.3}", clock / self.time_scale)
        };
        let lowest = self.fitnesses().iter().min().cloned().unwrap_or_default();
        let enough = Q::from((self.rule.baseline().cloned().unwrap_or_default() - lowest).floor()) + Q::ONE;
        Error::input(format!("{what} at {when}, but fitness counts offspring"))
            .help(format!("set `baseline = {enough}` in [dynamics]; it is added to every payoff"))
    }

    /// A flow in which the strategies that provably keep their ratio from `start` on have identical
    /// payoffs. Rounding then cannot push a population off a saddle that it should stay on.
    pub(super) fn lumped(&self, start: &[Q], control: &Control) -> Result<Option<Flow>> {
        if !self.rule.is_imitative() || !self.flow.payoffs.is_of_pairs() {
            return Ok(None);
        }
        let a = &self.exact;
        let present = support(start);
        let earn = |i: usize| control.check().map(|()| dot(a.row(i), start));
        let earned = (0..start.len()).map(earn).collect::<Result<Vec<Q>>>()?;
        if !present.iter().any(|&i| present.iter().any(|&j| j < i && earned[i] == earned[j])) {
            return Ok(None);
        }
        let in_population =
            |block: &Range<usize>| present.iter().copied().filter(|i| block.contains(i)).collect();
        let classes = refine(a, start, self.flow.populations.iter().map(in_population).collect(), control)?;
        if classes.len() == present.len() {
            return Ok(None);
        }
        let mut table = a.map(|_| 0.0);
        for class in &classes {
            control.check()?;
            for i in (0..a.rows()).filter(|row| !start[row % start.len()].is_zero()) {
                let entry = (payoff_against(a, start, i, class) / &self.scale).float();
                for &j in class {
                    table[(i, j)] = entry;
                }
            }
        }
        Ok(Some(Flow { payoffs: Payoffs::of_pairs(table), ..self.flow.clone() }))
    }
}
