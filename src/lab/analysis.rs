//! `[analysis]`: decides what is computed, and reports the ESS and the rest points.

use rayon::prelude::*;

use super::bench::Bench;
use super::marks::{self, Mark};
use super::{equilibria, formulas, verdicts};
use crate::analysis::ess::all_ess;
use crate::analysis::rest_points::{RestPoint, all_rest_points};
use crate::analysis::stability::{Linearisation, linearise};
use crate::analysis::verdict::{Verdict, invades, judge};
use crate::control::Control;
use crate::error::Result;
use crate::game::{Game, MatrixGame};
use crate::math::Q;
use crate::math::rational::unit;
use crate::report::{Value, record};
use crate::scenario::Checked;
use crate::scenario::analysis::TWO_ROLE_PARTS;

/// Up to this many strategies, everything is computed by default.
pub const SMALL_GAME: usize = 8;
const MOST_STRATEGIES_FOR_FORMULAS: usize = 4;
/// The work that a result of a larger game may take by default: about a second.
const QUICK_WORK: i64 = 300_000_000;

pub struct ClassifiedPoint {
    pub point: RestPoint,
    pub verdict: Verdict,
    pub linearisation: Linearisation,
    pub formulas: Option<Vec<String>>,
}

/// What later parts of the run may draw on.
#[derive(Default)]
pub struct Known {
    pub ess: Vec<Vec<Q>>,
    pub rest_points: Vec<ClassifiedPoint>,
    /// Sets of rest points, each by its vertices among `rest_points`.
    pub continua: Vec<Vec<usize>>,
    pub group_points: Vec<Mark>,
}

/// Chooses between what was asked for, what is quick, and what is skipped.
pub struct Planner<'a> {
    compute: Option<&'a [&'a str]>,
    control: &'a Control,
    is_small: bool,
    pub computed: Vec<&'static str>,
    pub skipped: Vec<&'static str>,
}

impl<'a> Planner<'a> {
    pub fn new(compute: Option<&'a [&'a str]>, control: &'a Control, is_small: bool) -> Self {
        Self { compute, control, is_small, computed: Vec::new(), skipped: Vec::new() }
    }

    pub fn is_named(&self, part: &str) -> bool {
        self.compute.is_some_and(|parts| parts.contains(&part))
    }

    /// Computes `part` if it was named, or by default if it is `worth_trying` and turns out quick.
    pub fn run<T>(
        &mut self,
        part: &'static str,
        worth_trying: bool,
        work: impl FnOnce(&Control) -> Result<T>,
    ) -> Result<Option<T>> {
        let result = match self.compute {
            Some(_) if !self.is_named(part) => return Ok(None),
            None if !worth_trying => None,
            None if !self.is_small => self.control.within(QUICK_WORK, work)?,
            _ => Some(work(self.control)?),
        };
        if result.is_some() { &mut self.computed } else { &mut self.skipped }.push(part);
        Ok(result)
    }

    pub fn report(self, bench: &mut Bench, table: &str, out: &mut Value) {
        if !self.skipped.is_empty() {
            let wanted: Vec<String> =
                self.computed.iter().chain(&self.skipped).map(|part| format!("\"{part}\"")).collect();
            bench.tell("Skipped", |section| {
                section.text(format!(
                    "Not quick at this size: {}. To wait for it, write `compute = [{}]` under [{table}].",
                    self.skipped.join(", "),
                    wanted.join(", ")
                ));
            });
        }
        if bench.wants(table, "compute") {
            out.put("compute", Value::set(self.computed));
        }
        if bench.wants(table, "skipped") || !self.skipped.is_empty() {
            out.put("skipped", Value::set(self.skipped));
        }
    }
}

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

pub fn classify(game: &MatrixGame, point: RestPoint, control: &Control) -> Result<ClassifiedPoint> {
    control.check()?;
    let verdict = judge(&game.payoffs, &point.x, control)?;
    let linearisation = linearise(&game.payoffs, &point.x, &verdict, control)?;
    Ok(ClassifiedPoint { point, verdict, linearisation, formulas: None })
}

fn rest_points(
    bench: &mut Bench,
    checked: &Checked,
    game: &MatrixGame,
    planner: &mut Planner,
    known: &mut Known,
    out: &mut Value,
) -> Result<()> {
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
