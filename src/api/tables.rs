//! Gathers what the LaTeX export shows: the payoffs as they were written, and the equilibria that are quick to find.

use crate::control::Control;
use crate::engines::analysis::classify::classify_all;
use crate::engines::analysis::ess::all_ess;
use crate::engines::analysis::float_noise::{decides_ess, decides_nash};
use crate::engines::analysis::nash::extreme_equilibria;
use crate::engines::analysis::stability::Stability;
use crate::engines::analysis::zero_sum::solve_zero_sum;
use crate::engines::dynamics::role_search::MixedPoint;
use crate::error::Result;
use crate::expr::ROUNDED_DIGITS;
use crate::game::Game;
use crate::math::rational::from_float;
use crate::math::{Matrix, Q};
use crate::models::analysis::roles::{Request, Roles};
use crate::models::common::Wanted;
use crate::models::common::planner::{MOST_CELLS_FOR_NASH, MOST_STRATEGIES_FOR_ESS, QUICK_WORK};
use crate::models::game::written::{self, Base, MOST_SHOWN, Written};
use crate::output::latex::roles::{Corner, RestPoint, RoleResults};
use crate::output::latex::{self, Contents, Equilibria, Payoffs};
use crate::report::notation::Notation;
use crate::run::Template;
use crate::scenario::game::Definition;
use crate::scenario::parameters::Scope;
use crate::scenario::typed::Typed;

/// `warnings` are those of reading the game.
pub fn latex(
    template: &Template,
    scope: &Scope,
    definition: &Definition,
    warnings: &[String],
) -> Result<String> {
    let game = &*definition.game;
    let written = written::recall(definition, template.field(scope), &template.inputs)?;
    let mut notes: Vec<String> = warnings.iter().map(|warning| format!("Warning: {warning}.")).collect();
    if !scope.rounded().is_empty() {
        notes.push(format!(
            "Some values are irrational or very long, and were rounded to {ROUNDED_DIGITS} digits."
        ));
    }
    let mut equilibria = equilibria(game, &mut notes)?;
    if let Game::Roles(game) = game {
        let (root, inputs, control) = (template.field(scope), &*template.inputs, &Control::default());
        let found =
            Roles::of(game.clone(), Request { root, inputs, wanted: Wanted::All, is_drawn: false, control })?;
        notes.extend(
            found
                .letters
                .iter()
                .flat_map(|letters| &letters.note)
                .map(|note| format!("Some formulas are left out, because {note}.")),
        );
        notes.extend(
            written
                .base
                .is_none()
                .then(|| "The payoffs are too many for a table; --to nfg exports all of them.".to_owned()),
        );
        if found.mixed.as_ref().is_some_and(|mixed| !mixed.has_all_faces) {
            notes.push("At this size, only rest points that use every strategy were sought.".to_owned());
        }
        notes.extend(found.mixed.is_none().then(|| skipped("the rest points")));
        equilibria.roles = Some(role_results(found, written.notation));
    } else if game.most_strategies() > MOST_SHOWN {
        notes.push(format!(
            "The matrix is left out, since it has more than {MOST_SHOWN} rows or columns; --to nfg exports all of it."
        ));
    }
    let typed = Typed::new(scope);
    let parameter = |(index, value): (usize, &Q)| {
        (scope.parameters.names[index].clone(), typed.echo(scope.parameters.definition(index), value))
    };
    Ok(latex::render(&Contents {
        title: template.text("title").unwrap_or(&template.stem),
        game,
        notation: written.notation,
        parameters: scope.values.iter().enumerate().map(parameter).collect(),
        payoffs: payoffs(definition, written),
        equilibria,
        notes,
    }))
}

/// The game in letters and in numbers, and then the game that repeated play, mixed types or assortment make of it.
fn payoffs(Definition { game, repeated, assortment }: &Definition, written: Written) -> Vec<Payoffs> {
    let (scope, derived_scope) = match (repeated, written.mixed.is_empty()) {
        (Some(_), _) if assortment.is_some() => {
            (" in each round", Some(" in the repeated game with assortment, as means per round"))
        }
        (None, _) if assortment.is_some() => (" of the pure strategies", Some(" with assortment")),
        (Some(_), _) => (" in each round", Some(" in the repeated game, as means per round")),
        (None, false) => (" of the pure strategies", Some(" with the mixed types")),
        (None, true) => ("", None),
    };
    let mut all = Vec::new();
    if let Some(Base { rows, columns, values, formulas }) = written.base {
        let table = |cells, are_formulas| Payoffs {
            scope,
            rows: rows.clone(),
            columns: columns.clone(),
            cells,
            are_formulas,
        };
        all.extend(formulas.map(|cells| table(cells, true)));
        all.push(table(values, false));
    }
    if let (Game::Matrix(game), Some(scope)) = (&**game, derived_scope)
        && game.strategies.len() <= MOST_SHOWN
    {
        let (rows, cells) =
            (game.strategies.clone(), vec![game.payoffs.map(|payoff| written.notation.show(payoff))]);
        all.push(Payoffs { scope, columns: rows.clone(), rows, cells, are_formulas: false });
    }
    all
}

fn equilibria(game: &Game, notes: &mut Vec<String>) -> Result<Equilibria> {
    let mut found = Equilibria::default();
    let (is_fragile, constant_sum): (_, Option<&Matrix<Q>>) = match game {
        Game::Matrix(game) => {
            let (a, n) = (&game.payoffs, game.strategies.len());
            found.ess =
                if_quick("the ESS", n <= MOST_STRATEGIES_FOR_ESS, notes, |control| all_ess(a, control))?;
            found.rest_points =
                if_quick("the rest points", n <= MOST_SHOWN, notes, |control| classify_all(a, control))?;
            let is_fragile = found.ess.as_ref().map(|ess| quickly(|control| decides_ess(a, ess, control)));
            (is_fragile, game.in_two_roles().constant_sum().map(|_| a))
        }
        Game::TwoRoles(game) => {
            let is_small = game.payoffs.entries().len() <= MOST_CELLS_FOR_NASH;
            found.nash = if_quick("the Nash equilibria", is_small, notes, |control| {
                extreme_equilibria(game, control)
            })?;
            let is_fragile =
                found.nash.as_ref().map(|nash| quickly(|control| decides_nash(game, nash, control)));
            (is_fragile, game.constant_sum().map(|_| &game.payoffs))
        }
        Game::Roles(_) | Game::Group(_) | Game::Field(_) => (None, None),
    };
    if is_fragile.transpose()?.flatten() == Some(true) {
        notes.push(
            "Warning: the last digits of the payoffs decide these equilibria; `egtlab run` says more.".into(),
        );
    }
    if let Some(a) = constant_sum {
        found.zero_sum =
            if_quick("the value of the game", true, notes, |control| solve_zero_sum(a, control))?;
    }
    Ok(found)
}

fn quickly<T>(work: impl FnOnce(&Control) -> Result<T>) -> Result<Option<T>> {
    Control::default().within(QUICK_WORK, work)
}

/// Notes that `what` was skipped, if it was.
fn if_quick<T>(
    what: &str,
    is_worth_trying: bool,
    notes: &mut Vec<String>,
    work: impl FnOnce(&Control) -> Result<T>,
) -> Result<Option<T>> {
    let result = if is_worth_trying { quickly(work)? } else { None };
    if result.is_none() {
        notes.push(skipped(what));
    }
    Ok(result)
}

fn skipped(what: &str) -> String {
    format!(
        "Skipped as too slow at this size: {what}. `egtlab run` can wait, with `compute` under [analysis]."
    )
}

fn role_results(found: Roles, notation: Notation) -> RoleResults {
    let corner = |outcome: usize| {
        Some(Corner {
            outcome,
            stability: found.corners.as_ref()?[outcome].stability,
            gains: found.gains_in_numbers(outcome, notation),
            gain_formulas: found.gains_in_letters(outcome).cloned(),
            stable_if: found.stable_if(outcome).map(|found| found.map(|found| found.all.clone())),
            may_be_impossible: found
                .stable_if(outcome)
                .flatten()
                .is_some_and(|found| found.may_be_impossible),
        })
    };
    let rest_point = |(k, MixedPoint { point, exact, .. }): (usize, &MixedPoint)| RestPoint {
        formulas: found.letters.as_ref().and_then(|letters| letters.points.get(k)?.clone()),
        x: exact.clone().unwrap_or_else(|| point.x.iter().copied().map(from_float).collect()),
        is_exact: exact.is_some(),
        stability: point.stability.unwrap_or(Stability::Undecided),
    };
    RoleResults {
        assumptions: found.letters.iter().flat_map(|letters| letters.assumptions.written.clone()).collect(),
        gain_headings: found.gain_headings(),
        corners: found.shown_corners(MOST_SHOWN).into_iter().filter_map(corner).collect(),
        rest_points: found.mixed.iter().flat_map(|mixed| &mixed.points).enumerate().map(rest_point).collect(),
        equations: found.letters.and_then(|letters| letters.equations).unwrap_or_default(),
        game: found.game,
    }
}
