//! Decides what is computed, and calls the engines.

use std::sync::Arc;

use super::closed_forms::{self, ClosedForms};
use super::distribution::Distribution;
use super::framing::Framing;
use super::input::{Input, Part};
use super::output::{Dominance, Fragile, MOST_EXPLAINED, Output, TwoRoles};
use super::roles::{Request, Roles};
use crate::control::Control;
use crate::engines::analysis::classify::classify_all;
use crate::engines::analysis::dominance::{dominated, eliminate, pareto_optima};
use crate::engines::analysis::ess::all_ess;
use crate::engines::analysis::float_noise::{decides_ess, decides_nash, hides_constant_sum};
use crate::engines::analysis::nash::extreme_equilibria;
use crate::engines::analysis::rest_points::MAX_STRATEGIES;
use crate::engines::analysis::verdict::{invades, judge};
use crate::engines::analysis::zero_sum::solve_zero_sum;
use crate::engines::dynamics::Rule;
use crate::engines::dynamics::field::{self, FieldSystem};
use crate::engines::dynamics::search::{self, MAX_GROUP_STRATEGIES};
use crate::error::Result;
use crate::game::{FieldGame, Game, GroupGame, MatrixGame, RoleGame, TwoRoleGame};
use crate::math::rational::unit;
use crate::math::{Matrix, Q};
use crate::models::common::planner::{
    MOST_CELLS_FOR_NASH, MOST_STRATEGIES_FOR_ESS, Planner, QUICK_WORK, SMALL_GAME,
};
use crate::models::common::{Context, Partial, keeping};

/// By default, a result is not tried on a larger game than these.
const MOST_STRATEGIES_FOR_FORMULAS: usize = 4;
const MOST_CELLS_FOR_DOMINANCE: usize = 400;
const MOST_CELLS_FOR_PARETO: usize = 10_000;
const MOST_STRATEGIES_IN_GROUPS: usize = 6;
/// The payoffs of a group game, times about the number of its faces.
const MOST_PAYOFFS_SEARCHED: usize = 200_000;

pub fn solve(input: &Input, context: &Context) -> Partial<Output> {
    let game = input.game();
    let is_small = game.most_strategies() <= SMALL_GAME && !matches!(game, Game::Field(_));
    let planner = Planner::new(input.compute.as_deref(), context.control, is_small);
    let framing = if context.has_text() { Framing::new(input, context) } else { Framing::default() };
    let mut solver = Solver { input, context, planner, output: Output { framing, ..Output::default() } };
    let work = match game {
        Game::Matrix(game) => solver.symmetric(game),
        Game::TwoRoles(game) => solver.rows_and_columns(game),
        Game::Roles(game) => solver.named_roles(game),
        Game::Field(game) => solver.field(game),
        Game::Group(group) => solver.group(group),
    };
    let plan = work.is_ok().then_some(solver.planner.plan);
    keeping(Output { plan, ..solver.output }, work)
}

struct Solver<'a> {
    input: &'a Input,
    context: &'a Context<'a>,
    planner: Planner<'a, Part>,
    output: Output,
}

impl<'a> Solver<'a> {
    fn symmetric(&mut self, game: &MatrixGame) -> Result<()> {
        self.ess(&game.payoffs)?;
        if self.context.has_charts() {
            self.output.distribution = Distribution::new(self.context.root)?;
        }
        let verdicts = self.input.tests.iter().map(|x| judge(&game.payoffs, x, self.context.control));
        self.output.tests = Some(verdicts.collect::<Result<_>>()?);
        self.rest_points(game)?;
        let is_wanted = self.input.compute.is_none() || self.input.asks_for(Part::is_of_two_roles);
        if is_wanted && self.input.definition.assortment.is_none() {
            self.two_roles(game.in_two_roles().into(), true)?;
        }
        Ok(())
    }

    fn ess(&mut self, a: &Matrix<Q>) -> Result<()> {
        let (n, context) = (a.rows(), self.context);
        let found =
            self.planner.run(Part::Ess, n <= MOST_STRATEGIES_FOR_ESS, |control| all_ess(a, control))?;
        let Some(ess) = found else { return Ok(()) };
        let ess = &*self.output.ess.insert(ess);
        if is_fragile(context, |control| decides_ess(a, ess, control))? {
            self.output.decided_by_last_digits.push(Fragile::Ess);
        }
        if n <= SMALL_GAME && context.wanted.has_any(&["invasions", "protected_polymorphisms"]) {
            let pairs = (0..n).flat_map(|i| (0..n).map(move |j| (i, j)));
            self.output.invasions = Some(pairs.filter(|&(i, j)| invades(a, i, j)).collect());
        }
        if context.has_text() {
            let pure = (0..if n <= SMALL_GAME { n } else { 0 }).map(|i| unit(n, i));
            let states = pure.filter(|x| !ess.contains(x)).chain(ess.iter().take(MOST_EXPLAINED).cloned());
            let judged = states.map(|x| judge(a, &x, context.control).map(|verdict| (x, verdict)));
            self.output.explained = Some(judged.collect::<Result<_>>()?);
            if let Some(first) = self.output.framing.mixed.first() {
                self.output.hidden_by_mixed_types =
                    hidden_by_mixed_types(a, first.index, ess, context.control)?;
            }
        }
        Ok(())
    }

    fn rest_points(&mut self, game: &MatrixGame) -> Result<()> {
        let (n, context, planner) = (game.strategies.len(), self.context, &mut self.planner);
        if n > MAX_STRATEGIES {
            planner.rule_out(Part::RestPoints, format!("{MAX_STRATEGIES} strategies"));
        }
        self.output.rest_points =
            planner.run(Part::RestPoints, n <= SMALL_GAME, |control| classify_all(&game.payoffs, control))?;
        let Some(found) = &self.output.rest_points else { return Ok(()) };
        let is_quick = n <= MOST_STRATEGIES_FOR_FORMULAS;
        // A large game without parameters has no formulas worth mentioning as skipped.
        let is_relevant = is_quick || !context.root.scope.values.is_empty();
        if planner.is_named(Part::Formulas)
            || is_relevant && context.wanted.has_any_inside(&closed_forms::REPORT_KEYS)
        {
            self.output.closed_forms = planner.run(Part::Formulas, is_quick, |control| {
                ClosedForms::derive(self.input, game, &found.points, &Context { control, ..*context })
            })?;
        }
        Ok(())
    }

    fn two_roles(&mut self, game: Arc<TwoRoleGame>, is_symmetric: bool) -> Result<()> {
        let (cells, context, planner) = (game.payoffs.entries().len(), self.context, &mut self.planner);
        let empty =
            TwoRoles { game, is_symmetric, nash: None, pareto: None, dominance: None, zero_sum: None };
        let found = self.output.two_roles.insert(empty);
        let game = &found.game;
        found.nash = planner
            .run(Part::Nash, cells <= MOST_CELLS_FOR_NASH, |control| extreme_equilibria(game, control))?;
        found.pareto =
            planner.run(Part::Pareto, cells <= MOST_CELLS_FOR_PARETO, |_| Ok(pareto_optima(game)))?;
        if let Some(nash) = &found.nash
            && is_fragile(context, |control| decides_nash(game, nash, control))?
        {
            self.output.decided_by_last_digits.push(Fragile::Nash);
        }
        if planner.is_named(Part::Dominance) || context.wanted.has("dominance") {
            found.dominance = planner.run(Part::Dominance, cells <= MOST_CELLS_FOR_DOMINANCE, |control| {
                dominance(game, control)
            })?;
        }
        if is_fragile(context, |_| Ok(hides_constant_sum(game)))? {
            self.output.decided_by_last_digits.push(Fragile::NotZeroSum);
        }
        if game.constant_sum().is_some() {
            found.zero_sum =
                planner.run(Part::ZeroSum, true, |control| solve_zero_sum(&game.payoffs, control))?;
        }
        Ok(())
    }

    fn request(context: &Context<'a>, is_drawn: bool) -> Request<'a> {
        let Context { root, inputs, wanted, control, .. } = *context;
        Request { root, inputs, wanted, is_drawn, control }
    }

    fn rows_and_columns(&mut self, game: &Arc<TwoRoleGame>) -> Result<()> {
        self.two_roles(game.clone(), false)?;
        let request = Self::request(self.context, false);
        if self.input.asks_for(|part| !part.is_of_two_roles()) {
            return self
                .output
                .roles
                .insert(Roles::new(game.by_outcomes()))
                .solve(&mut self.planner, request);
        }
        let keys = ["ess", "pure_states", "rest_points", "equations"];
        if self.input.compute.is_some() || !self.context.wanted.has_any(&keys) {
            return Ok(());
        }
        // These come unasked, so they stay out of `compute` and `skipped`, which programs may compare whole.
        let mut planner =
            Planner::new(None, request.control, self.input.game().most_strategies() <= SMALL_GAME);
        if game.payoffs.entries().len() <= MOST_CELLS_FOR_PARETO {
            self.output.roles.insert(Roles::new(game.by_outcomes())).solve(&mut planner, request)?;
        } else {
            planner.run(Part::Ess, false, |_| Ok(()))?;
            planner.run(Part::PureStates, false, |_| Ok(()))?;
        }
        self.output.extras = Some(planner.plan);
        Ok(())
    }

    fn named_roles(&mut self, game: &RoleGame) -> Result<()> {
        let request = Self::request(self.context, self.context.is_in_bifurcation_diagram());
        let found = self.output.roles.insert(Roles::new(game.clone()));
        found.solve(&mut self.planner, request)?;
        let strict = found.ess.as_ref();
        self.output.ess = strict.map(|all| all.iter().map(|&outcome| game.outcomes.state(outcome)).collect());
        game.as_two_roles().map_or(Ok(()), |pair| self.two_roles(pair.into(), false))
    }

    fn field(&mut self, game: &FieldGame) -> Result<()> {
        if !game.depends_on_time() {
            self.output.field = self.planner.run(Part::RestPoints, true, |control| {
                field::search::rest_points(&FieldSystem::new(game, Rule::Replicator, 0.0, control)?, control)
            })?;
        }
        Ok(())
    }

    fn group(&mut self, group: &GroupGame) -> Result<()> {
        let n = group.strategies.len();
        if n > MAX_GROUP_STRATEGIES {
            self.planner.rule_out(Part::RestPoints, format!("{MAX_GROUP_STRATEGIES} strategies"));
        }
        let is_quick = n <= 2
            || n <= MOST_STRATEGIES_IN_GROUPS
                && group.payoffs.entries().len() << (n - 3) <= MOST_PAYOFFS_SEARCHED;
        self.output.group = self
            .planner
            .run(Part::RestPoints, is_quick, |control| search::of_group(self.input.game(), group, control))?;
        Ok(())
    }
}

/// The ESS of the first `pure` strategies that are not among the `ess` of all, as far as they are quick to find.
/// A mixed type adds no new behaviour, so it can spoil an ESS only by offering a second way to play it.
fn hidden_by_mixed_types(
    a: &Matrix<Q>,
    pure: usize,
    ess: &[Vec<Q>],
    control: &Control,
) -> Result<Vec<Vec<Q>>> {
    let first: Vec<usize> = (0..pure).collect();
    let found = control.within(QUICK_WORK, |control| all_ess(&a.select(&first, &first), control))?;
    let is_hidden = |x: &Vec<Q>| !ess.iter().any(|kept| kept[..pure] == x[..]);
    Ok(found.into_iter().flatten().filter(is_hidden).take(MOST_EXPLAINED).collect())
}

/// Whether a quick `check` shows that the payoffs' last digits decide a result. A sweep does not spend time on it.
fn is_fragile(context: &Context, check: impl FnOnce(&Control) -> Result<bool>) -> Result<bool> {
    Ok(context.has_text() && context.control.within(QUICK_WORK / 2, check)? == Some(true))
}

fn dominance(game: &TwoRoleGame, control: &Control) -> Result<Dominance> {
    Ok(Dominance {
        dominated: [
            dominated(&game.payoffs, control)?,
            dominated(&game.column_payoffs.transpose(), control)?,
        ],
        elimination: eliminate(game, control)?,
    })
}
