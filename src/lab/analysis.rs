//! `[analysis]`: decides what is computed, and reports the ESS and the rest points.

use rayon::prelude::*;

use super::bench::Bench;
use super::known::{Known, classify};
use super::marks;
use super::planner::{Planner, SMALL_GAME};
use super::{equilibria, formulas, verdicts};
use crate::analysis::ess::all_ess;
use crate::analysis::rest_points::{MAX_STRATEGIES, all_rest_points};
use crate::analysis::verdict::{invades, judge};
use crate::error::Result;
use crate::game::{Game, MatrixGame};
use crate::math::Q;
use crate::math::rational::unit;
use crate::report::{Value, record};
use crate::scenario::Checked;
use crate::scenario::analysis::TWO_ROLE_PARTS;

const MOST_STRATEGIES_FOR_FORMULAS: usize = 4;

pub fn run(bench: &mut Bench, checked: &Checked, game: &Game, out: &mut Value) -> Result<Known> {
    let request = &checked.analysis;
    let size = game.strategies().len().max(game.columns().map_or(0, |columns| columns.len()));
    let mut planner = Planner::new(request.compute.as_deref(), bench.control, size <= SMALL_GAME);
    let mut known = Known::default();
    match game {
        Game::Matrix(game) => {
            stable_strategies(bench, game, &mut planner, &mut known, out)?;
            tests(bench, game, &request.tests, out)?;
            rest_points(bench, checked, game, &mut planner, &mut known, out)?;
            if request.compute.is_none() || TWO_ROLE_PARTS.iter().any(|part| planner.is_named(part)) {
                equilibria::run(bench, &game.in_two_roles(), true, &mut planner, out)?;
            }
        }
        Game::TwoRoles(game) => equilibria::run(bench, game, false, &mut planner, out)?,
        Game::Group(group) => known.group_points = marks::of_group(bench, game, group, &mut planner, out)?,
    }
    planner.report(bench, "analysis", out);
    Ok(known)
}

fn stable_strategies(
    bench: &mut Bench,
    game: &MatrixGame,
    planner: &mut Planner,
    known: &mut Known,
    out: &mut Value,
) -> Result<()> {
    let (names, a, n) = (&game.strategies, &game.payoffs, game.strategies.len());
    let Some(ess) = planner.run("ess", n <= 200, |control| all_ess(a, control))? else { return Ok(()) };
    out.put("ess", Value::set(ess.iter().map(|x| Value::vector(names, x))));
    known.ess = ess;
    let pairs = || (0..n).flat_map(|i| (0..n).map(move |j| (i, j)));
    let mut protected = Vec::new();
    if n <= SMALL_GAME
        && (bench.wants("analysis", "invasions") || bench.wants("analysis", "protected_polymorphisms"))
    {
        protected = pairs().filter(|&(i, j)| i < j && invades(a, i, j) && invades(a, j, i)).collect();
        let invasions = pairs().filter(|&(i, j)| invades(a, i, j));
        out.put(
            "invasions",
            Value::set(invasions.map(|(i, j)| record! { "invader" => &names[i], "resident" => &names[j] })),
        );
        out.put(
            "protected_polymorphisms",
            Value::set(protected.iter().map(|&(i, j)| Value::list([&names[i], &names[j]]))),
        );
    }
    if bench.is_full_run() {
        let pure =
            (0..if n <= SMALL_GAME { n } else { 0 }).map(|i| unit(n, i)).filter(|x| !known.ess.contains(x));
        let shown = pure.chain(known.ess.iter().take(verdicts::MOST_TOLD).cloned());
        let judged = shown.map(|x| Ok((judge(a, &x, bench.control)?, x))).collect::<Result<Vec<_>>>()?;
        bench.tell("Evolutionary stability", |section| {
            verdicts::tell_ess(section, game, &judged, known.ess.len(), &protected)
        });
    }
    Ok(())
}

fn tests(bench: &mut Bench, game: &MatrixGame, tests: &[Vec<Q>], out: &mut Value) -> Result<()> {
    let judged = tests.iter().map(|x| judge(&game.payoffs, x, bench.control)).collect::<Result<Vec<_>>>()?;
    if !tests.is_empty() || bench.wants("analysis", "tests") {
        out.put(
            "tests",
            Value::list(tests.iter().zip(&judged).map(|(x, verdict)| verdicts::value(game, x, verdict))),
        );
    }
    if !tests.is_empty() {
        bench.tell("Tested strategies", |section| {
            tests
                .iter()
                .zip(&judged)
                .take(verdicts::MOST_TOLD)
                .for_each(|(x, verdict)| verdicts::tell(section, game, x, verdict));
            section.more(tests.len(), verdicts::MOST_TOLD);
        });
    }
    Ok(())
}

fn rest_points(
    bench: &mut Bench,
    checked: &Checked,
    game: &MatrixGame,
    planner: &mut Planner,
    known: &mut Known,
    out: &mut Value,
) -> Result<()> {
    planner.rules_out(
        "rest_points",
        (game.strategies.len() > MAX_STRATEGIES).then(|| format!("{MAX_STRATEGIES} strategies")),
    );
    let found = planner.run("rest_points", game.strategies.len() <= SMALL_GAME, |control| {
        let set = all_rest_points(&game.payoffs, control)?;
        let points = set.points.into_par_iter().with_min_len(16).map(|point| classify(game, point, control));
        Ok((points.collect::<Result<Vec<_>>>()?, set.continua))
    })?;
    let Some(found) = found else { return Ok(()) };
    (known.rest_points, known.continua) = found;
    let mut derived = None;
    if planner.is_named("formulas") || bench.is_full_run() {
        let is_quick = game.strategies.len() <= MOST_STRATEGIES_FOR_FORMULAS;
        if is_quick || planner.is_named("formulas") || !checked.root.scope.values.is_empty() {
            derived = planner.run("formulas", is_quick, |control| {
                formulas::derive(checked, game, &mut known.rest_points, control)
            })?;
        }
    }
    out.put(
        "rest_points",
        Value::set(known.rest_points.iter().map(|point| verdicts::rest_point_value(game, point))),
    );
    bench.tell("Rest points of the continuous replicator equation", |section| {
        verdicts::tell_rest_points(section, game, &known.rest_points)
    });
    if let Some(formulas::Derived { values, section }) = derived {
        out.merge(values);
        bench.add(section);
    }
    Ok(())
}
