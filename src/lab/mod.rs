//! Runs a scenario: calls the engines, checks the expectations and fills the report.

mod analysis;
mod arena;
mod bench;
mod board;
mod dynamics;
mod equilibria;
mod expect;
mod game;
mod portraits;
mod series;
mod timeline;
mod tree;
mod verdicts;

use bench::Bench;

use crate::control::Control;
use crate::dynamics::{Model, Rule};
use crate::error::{Error, Result};
use crate::expr::ROUNDED_DIGITS;
use crate::math::random::Seed;
use crate::report::table::Store;
use crate::report::{Document, FORMAT, Section, Value, prose, record};
use crate::scenario::parameters::Scope;
use crate::scenario::{Checked, Template};

pub struct Settings<'a> {
    pub control: &'a Control,
    pub store: &'a Store,
    pub with_charts: bool,
}

pub struct Findings {
    pub document: Document,
    pub has_failed_expectation: bool,
    /// Why the work is not complete, if it is not.
    pub stopped: Option<Error>,
    /// Whether the work ended before its end, so that it must not replace earlier results.
    pub is_cut_short: bool,
}

pub fn run(template: &Template, settings: &Settings) -> Result<Findings> {
    let scope = template.parameters.scope(&[])?;
    // 53 bits survive a reader that takes every JSON number for a float.
    let seed = template.stated_seed(&scope)?.unwrap_or_else(|| rand::random::<u64>() >> 11);
    let checked = template.bind(&scope)?;
    expect::check_tables(checked.root)?;
    let mut bench = Bench::new(settings.control, Seed(seed), checked.root);
    bench.store = Some(settings.store);
    bench.with_charts = settings.with_charts;
    bench.document = Document {
        title: template.text("title").unwrap_or(&template.stem).to_owned(),
        description: template.text("description").map(str::to_owned),
        style: template.style(&scope)?,
        warnings: checked.warnings.clone(),
        ..Document::default()
    };
    let mut data = heading(&mut bench, &scope, seed);
    let stopped = match run_engines(&mut bench, &checked, &mut data) {
        Err(error) if error.is_bad_input() => return Err(error),
        other => other.err(),
    };
    let verdict = if stopped.is_none() { Some(expect::check(checked.root, &data)?) } else { None };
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
    if !names.is_empty() {
        let settings =
            names.iter().zip(&scope.values).map(|(name, value)| format!("{name} = {}", prose::exact(value)));
        section.text(prose::joined(settings, ", "));
        bench.document.sections.push(section);
    }
    let rounded = scope.rounded();
    if !rounded.is_empty() {
        bench.warn(format!(
            "irrational values in `{}` were rounded to {ROUNDED_DIGITS} significant digits; what is called exact is exact for the rounded values",
            rounded.join("`, `")
        ));
    }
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
        let known = bench
            .section("analysis", data, |bench, out| analysis::run(bench, game, &checked.analysis, out))?;
        if let Some(request) = &checked.dynamics {
            bench.section("dynamics", data, |bench, out| dynamics::run(bench, game, request, &known, out))?;
        } else if bench.with_charts {
            portraits::draw(bench, game, &Model::new(game, Rule::Replicator), &known, None)?;
        }
    }
    if let Some(request) = &checked.arena {
        bench.section("arena", data, |bench, out| arena::run(bench, request, out))?;
    }
    if let Some(request) = &checked.tree {
        data.put("tree", tree::run(bench, request));
    }
    if let Some(request) = &checked.board {
        bench.section("board", data, |bench, out| board::run(bench, request, out))?;
    }
    Ok(())
}
