//! From an exact game and a rule to the floats that are integrated.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::flow::{Flow, ROUNDING};
use super::law::Law;
use super::outcome::{Tolerance, presence};
use super::payoffs::Payoffs;
use super::rule::Rule;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::game::{Game, GroupGame, RoleGame};
use crate::math::rational::{dot, scale_of, support};
use crate::math::{Matrix, Q, Real};

/// The time scale is kept within this factor of 1, so that any time allowed stays a float.
const MAX_TIME_SCALE: f64 = 1e280;
/// A payoff below this, relative to the largest, or a chance below it, is too small for floats to follow.
const SMALLEST_ENTRY: f64 = 1.0 / MAX_TIME_SCALE;

/// A game with a table of payoffs, under a rule.
#[derive(Clone)]
pub struct System {
    pub rule: Rule,
    pub flow: Flow,
    /// Units of the flow's time per unit of the user's. The flow's rates are of order 1.
    pub time_scale: f64,
    /// Whether the payoffs were too large or small for the time scale to be the true one.
    pub is_time_scale_clipped: bool,
    /// Whether a payoff or a chance is too small, beside the others, for a float to hold it.
    pub has_underflow: bool,
    pub can_have_negative_fitness: bool,
    /// The flow's table of payoffs, before rounding and scaling.
    pub(super) exact: Arc<Matrix<Q>>,
    pub(super) scale: Q,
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
        Rule::Logit { .. } | Rule::Smith | Rule::Bnn | Rule::BestResponse => {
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

/// A row for each strategy, with what it would earn if its role switched to it in each outcome. `adjust` is
/// given each role's payoffs, with a column for each choice of the others.
fn by_outcome(game: &RoleGame, adjust: impl Fn(&Matrix<Q>) -> Matrix<Q>) -> Matrix<Q> {
    let outcomes = &game.outcomes;
    let of_role = |role: usize| {
        let others: Vec<usize> = outcomes.of_the_others(role).collect();
        let earned = |i: usize, k: usize| game.payoffs[(outcomes.switched(others[k], role, i), role)].clone();
        adjust(&Matrix::from_fn(outcomes.size(role), others.len(), earned))
    };
    let tables: Vec<Matrix<Q>> = outcomes.roles().map(of_role).collect();
    Matrix::from_fn(outcomes.strategies(), outcomes.count(), |strategy, outcome| {
        let (role, i) = outcomes.owner(strategy);
        tables[role][(i, outcomes.place_among_the_others(outcome, role))].clone()
    })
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
        Game::Roles(game) => by_outcome(game, |a| role_without_offsets(a, rule)),
        Game::Field(_) => unreachable!("a field has no table"),
    };
    let Some(baseline) = rule.baseline() else { return selection };
    let raised = |a: &Matrix<Q>| a.map(|payoff| payoff + baseline);
    let fitness = match game {
        Game::Matrix(game) => raised(&game.payoffs),
        Game::Group(game) => raised(&game.payoffs).transpose(),
        Game::TwoRoles(game) => {
            off_diagonal_blocks(&raised(&game.payoffs), &raised(&game.column_payoffs).transpose())
        }
        Game::Roles(game) => by_outcome(game, raised),
        Game::Field(_) => unreachable!("a field has no table"),
    };
    Matrix::new(2 * fitness.rows(), fitness.columns(), [selection.entries(), fitness.entries()].concat())
}

fn underflows(exact: &[Q], rounded: &[f64]) -> bool {
    exact.iter().zip(rounded).any(|(exact, rounded)| rounded.abs() < SMALLEST_ENTRY && !exact.is_zero())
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

/// The entries of the table's rows of fitness; none under a rule without a baseline.
fn fitnesses<'a>(exact: &'a Matrix<Q>, flow: &Flow) -> &'a [Q] {
    &exact.entries()[flow.len() * exact.columns()..]
}

impl System {
    /// The game must not be a field.
    pub fn new(game: &Game, rule: Rule) -> Self {
        if let Game::Roles(roles) = game
            && let Some(pair) = roles.as_two_roles()
        {
            return Self::new(&Game::TwoRoles(pair.into()), rule);
        }
        let exact = exact_table(game, &rule);
        let scale = scale_of(exact.entries());
        let clipped = |value: &Q| value.float().clamp(1.0 / MAX_TIME_SCALE, MAX_TIME_SCALE);
        let table = exact.map(|entry| (entry / &scale).float());
        let mut has_underflow = underflows(exact.entries(), table.entries());
        if let Rule::Mutator { mutation, .. } = &rule {
            has_underflow |= underflows(mutation.entries(), mutation.map(Q::float).entries());
        }
        let time_scale = if rule.is_paced_by_payoffs() { clipped(&scale) } else { 1.0 };
        let payoffs = match game {
            Game::Group(game) => Payoffs::of_groups(game, table),
            Game::Roles(game) => Payoffs::of_roles(&game.outcomes, table),
            _ => Payoffs::of_pairs(table),
        };
        let law = Law::new(&rule, |temperature| clipped(&(&scale / temperature)));
        let flow = Flow { law, payoffs, populations: game.populations() };
        Self {
            can_have_negative_fitness: fitnesses(&exact, &flow).iter().any(Q::is_below_zero),
            rule,
            flow,
            time_scale,
            is_time_scale_clipped: time_scale == MAX_TIME_SCALE || time_scale == 1.0 / MAX_TIME_SCALE,
            has_underflow,
            exact: Arc::new(exact),
            scale,
        }
    }

    /// Whether a run with no `time` may stop at the frequencies `x`. The `logs` tell which strategies are there.
    pub(super) fn has_settled(&self, x: &[f64], logs: &[f64]) -> bool {
        self.flow.is_at_rest(x, &presence(logs), Tolerance::FINISHED)
    }

    /// Fails if a strategy that is present has a fitness below zero by more than rounding.
    pub(super) fn check_fitness(&self, x: &[f64], logs: &[f64], clock: f64) -> Result<()> {
        if !self.can_have_negative_fitness {
            return Ok(());
        }
        let chances = self.flow.payoffs.chances(x);
        for i in (0..x.len()).filter(|&i| x[i] > 0.0 || logs[i].is_finite()) {
            let (fitness, size) = self.flow.payoffs.terms(x.len() + i, &chances);
            if fitness < -ROUNDING * size {
                return Err(self.fitness_error("a fitness is negative", clock));
            }
        }
        Ok(())
    }

    pub(super) fn fitness_error(&self, what: &str, clock: f64) -> Error {
        let when = if self.rule.is_discrete() {
            format!("generation {clock}")
        } else {
            format!("time {:.3}", clock / self.time_scale)
        };
        let lowest = fitnesses(&self.exact, &self.flow).iter().min().cloned().unwrap_or_default();
        let enough = Q::from((self.rule.baseline().cloned().unwrap_or_default() - lowest).floor()) + Q::ONE;
        Error::input(format!("{what} at {when}, but fitness counts offspring"))
            .help(format!("set `baseline = {enough}` in [dynamics]; it is added to every payoff"))
    }

    /// A system in which the strategies that provably keep their ratio from `start` on have identical
    /// payoffs. Rounding then cannot push a population off a saddle that it should stay on.
    pub(super) fn lump(&self, start: &[Q], control: &Control) -> Result<Option<Self>> {
        if !self.rule.is_imitative() || !self.flow.payoffs.is_of_pairs() {
            return Ok(None);
        }
        let a = &*self.exact;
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
        let flow = Flow { payoffs: Payoffs::of_pairs(table), ..self.flow.clone() };
        Ok(Some(Self { flow, ..self.clone() }))
    }
}
