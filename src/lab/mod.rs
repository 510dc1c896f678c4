//! Runs a scenario: calls the engines, checks the expectations and fills the report.

mod adaptive;
mod analysis;
mod arena;
mod basins;
mod bench;
mod bluff;
mod bluff_advice;
mod board;
mod coup;
mod dynamics;
mod equilibria;
mod expect;
mod formulas;
mod game;
mod known;
mod marks;
mod network;
mod planner;
mod population;
mod population_charts;
mod portraits;
mod runs;
mod series;
pub mod sweep;
mod timeline;
mod tree;
mod verdicts;

use std::path::Path;

use bench::Bench;
use sweep::{Checkpoint, Header, Sweep};

use crate::control::Control;
use crate::dynamics::{Model, Rule};
use crate::error::{Error, Result};
use crate::expr::ROUNDED_DIGITS;
use crate::game::Game;
use crate::math::random::Seed;
use crate::report::table::Store;
use crate::report::{Document, FORMAT, Section, Value, prose, record};
use crate::scenario::parameters::Scope;
use crate::scenario::sweep::Grid;
use crate::scenario::{self, Checked, Template};

pub struct Settings<'a> {
    pub control: &'a Control,
    pub store: &'a Store,
    pub with_charts: bool,
    /// Where a sweep keeps its checkpoint.
    pub folder: Option<&'a Path>,
    pub resumes: bool,
}

pub struct Findings {
    pub document: Document,
    pub has_failed_expectation: bool,
    /// Why the work is not complete, if it is not.
    pub stopped: Option<Error>,
    /// Whether the work ended before its end, so that it must not replace earlier results.
    pub is_cut_short: bool,
}

/// A seed for a scenario that states none. 53 bits survive a reader that takes every JSON number for a float.
pub fn drawn_seed() -> u64 {
    rand::random::<u64>() >> 11
}

fn bench_for<'a>(
    template: &'a Template,
    scope: &'a Scope<'a>,
    seed: u64,
    settings: &Settings<'a>,
) -> Result<Bench<'a>> {
    let mut bench = Bench::new(settings.control, Seed(seed), template.field(scope));
    bench.store = Some(settings.store);
    bench.with_charts = settings.with_charts;
    bench.document = Document {
        title: template.text("title").unwrap_or(&template.stem).to_owned(),
        description: template.text("description").map(str::to_owned),
        style: template.style(scope)?,
        ..Document::default()
    };
    Ok(bench)
}

pub fn run(template: &Template, settings: &Settings) -> Result<Findings> {
    let scope = template.parameters.scope(&[])?;
    expect::check_tables(template.field(&scope))?;
    match template.field(&scope).optional("sweep", scenario::sweep::read)? {
        Some(grid) => run_sweep(template, &scope, &grid, settings),
        None => run_once(template, &scope, settings),
    }
}

fn run_sweep(template: &Template, scope: &Scope, grid: &Grid, settings: &Settings) -> Result<Findings> {
    let (stated, fingerprint) = (template.stated_seed(scope)?, template.fingerprint()?);
    let resumed = settings
        .folder
        .filter(|_| settings.resumes)
        .map(|folder| Checkpoint::resume(folder, &fingerprint, stated))
        .transpose()?
        .flatten();
    let seed =
        resumed.as_ref().map(|checkpoint| checkpoint.header.seed).or(stated).unwrap_or_else(drawn_seed);
    let mut bench = bench_for(template, scope, seed, settings)?;
    if settings.resumes && resumed.is_none() {
        bench.warn("there is no checkpoint to resume, so the sweep starts from its beginning");
    }
    let header = Header { format: FORMAT, fingerprint, seed };
    let checkpoint = resumed
        .map_or_else(|| Checkpoint::start(header, settings.folder, &mut bench.document.warnings), Ok)?;
    let data = heading(&mut bench, scope, seed);
    sweep::run(bench, &Sweep { template, grid, seed: Seed(seed) }, checkpoint, data, settings)
}

/// Reports a sweep whose points were computed apart.
pub fn merge(template: &Template, parts: &[&[u8]], settings: &Settings) -> Result<Findings> {
    let (scope, grid) = (template.parameters.scope(&[])?, sweep::ranges::grid(template)?);
    let checkpoint = sweep::ranges::join(parts, sweep::ranges::header(template)?, grid.points)?;
    let seed = checkpoint.header.seed;
    let mut bench = bench_for(template, &scope, seed, settings)?;
    let data = heading(&mut bench, &scope, seed);
    sweep::run(bench, &Sweep { template, grid: &grid, seed: Seed(seed) }, checkpoint, data, settings)
}

fn run_once(template: &Template, scope: &Scope, settings: &Settings) -> Result<Findings> {
    let seed = template.stated_seed(scope)?.unwrap_or_else(drawn_seed);
    let checked = template.bind(scope)?;
    let mut bench = bench_for(template, scope, seed, settings)?;
    checked.warnings.iter().for_each(|warning| bench.warn(warning));
    if settings.resumes {
        bench.warn("only a sweep can be resumed, so the scenario runs from its beginning");
    }
    let mut data = heading(&mut bench, scope, seed);
    let (verdict, stopped) = match run_engines(&mut bench, &checked, &mut data)
        .and_then(|()| expect::check(checked.root, &data))
    {
        Ok(verdict) => (Some(verdict), None),
        Err(error) => (None, Some(error)),
    };
    if settings.with_charts
        && stopped.is_none()
        && checked.root.get("charts").is_some()
        && bench.document.charts.is_empty()
    {
        bench.warn("[charts] has no effect, since nothing in this scenario is drawn");
    }
    data.put("expect", verdict.as_ref().map(expect::Verdicts::value));
    bench.document.sections.extend(verdict.as_ref().and_then(expect::Verdicts::section));
    let has_failed_expectation = verdict.is_some_and(|verdict| !verdict.failures.is_empty());
    Ok(Findings {
        document: Document { data, ..bench.document },
        has_failed_expectation,
        is_cut_short: stopped.is_some(),
        stopped,
    })
}

fn heading(bench: &mut Bench, scope: &Scope, seed: u64) -> Value {
    let names = &scope.parameters.names;
    let mut section = Section::new("");
    let is_fixed =
        |name: &String| bench.root.get("sweep").and_then(|sweep| sweep.get("grid")?.get(name)).is_none();
    if names.iter().any(is_fixed) {
        let settings = names
            .iter()
            .zip(&scope.values)
            .filter(|(name, _)| is_fixed(name))
            .map(|(name, value)| format!("{name} = {}", prose::exact(value)));
        section.text(prose::joined(settings, ", "));
        bench.document.sections.push(section);
    }
    let rounded = scope.rounded();
    bench.warn_of_rounding();
    record! {
        "version" => env!("CARGO_PKG_VERSION"),
        "format" => FORMAT,
        "title" => &bench.document.title,
        "description" => bench.document.description.clone(),
        "seed" => seed,
        "parameters" => parameters(scope),
        "rounded" => (!rounded.is_empty()).then(|| record! {
            "digits" => ROUNDED_DIGITS,
            "keys" => Value::list(rounded.iter().map(|key| &**key)),
        }),
    }
}

fn parameters(scope: &Scope) -> Value {
    Value::Record(
        scope
            .parameters
            .names
            .iter()
            .zip(&scope.values)
            .map(|(name, value)| (name.clone().into(), value.into()))
            .collect(),
    )
}

/// Adds a section to `data` for each table of the scenario, as far as the work gets.
fn run_engines(bench: &mut Bench, checked: &Checked, data: &mut Value) -> Result<()> {
    if let Some(game) = &checked.game {
        data.put("game", game::describe(bench, game));
        if let (Some(play), Game::Matrix(game)) = (&checked.repeated, game) {
            data.put("repeated", game::describe_repeated(bench, play, game));
        }
        let known = bench.section("analysis", data, |bench, out| analysis::run(bench, checked, game, out))?;
        if let Some(request) = &checked.dynamics {
            let game = request.in_two_roles.as_ref().unwrap_or(game);
            bench.section("dynamics", data, |bench, out| dynamics::run(bench, game, request, &known, out))?;
        }
        if let Some(request) = &checked.population {
            bench.section("population", data, |bench, out| {
                population::run(bench, game, request, &known, out)
            })?;
        }
        if let Some(request) = &checked.network {
            bench.section("network", data, |bench, out| network::run(bench, request, out))?;
        }
        if bench.with_charts && checked.dynamics.is_none() {
            portraits::draw(bench, game, &Model::new(game, Rule::Replicator), &known, None, None)?;
        }
    }
    if let Some(request) = &checked.continuous {
        bench.section("trait", data, |bench, out| adaptive::run(bench, request, out))?;
    }
    if let Some(request) = &checked.arena {
        bench.section("arena", data, |bench, out| arena::run(bench, request, out))?;
    }
    if let Some(request) = &checked.tree {
        data.put("tree", tree::run(bench, request));
    }
    if let Some(request) = &checked.coup {
        bench.section("coup", data, |bench, out| coup::run(bench, request, out))?;
    }
    if let Some(request) = &checked.board {
        bench.section("board", data, |bench, out| board::run(bench, request, out))?;
    }
    Ok(())
}
