//! A run of a scenario that has no sweep.

use super::expect::{self, Verdicts};
use super::findings::{Findings, Settings, chart_setup, heading, rounding_warning};
use super::solve::Executor;
use super::template::Template;
use crate::error::Result;
use crate::math::random::Seed;
use crate::models::common::Purpose;
use crate::models::job::Solved;
use crate::report::Document;
use crate::scenario::parameters::Scope;

pub fn run(template: &Template, scope: &Scope, settings: &Settings) -> Result<Findings> {
    let (seed, checked) = (template.seed_or_drawn(scope)?, template.bind(scope)?);
    let mut document = heading(template, scope, seed)?;
    document.warn(&checked.warnings);
    if settings.resumes {
        document.warn(["only a sweep can be resumed, so the scenario runs from its beginning"]);
    }
    document.warn(rounding_warning(scope));
    let executor = Executor {
        purpose: Purpose::Report { store: settings.store, with_charts: settings.with_charts },
        control: settings.control,
        seed: Seed(seed),
        shared_seed: Seed(seed),
    };
    let mut data = std::mem::take(&mut document.data);
    let work = executor
        .solve_all(&checked, &mut data, |_, solved| present(solved, template, &mut document, settings));
    let (verdicts, stopped) = match work.and_then(|()| expect::check(checked.root, &data)) {
        Ok(verdicts) => (Some(verdicts), None),
        Err(error) => (None, Some(error)),
    };
    let is_styled = settings.with_charts && checked.root.get("charts").is_some();
    if is_styled && stopped.is_none() && document.charts.is_empty() {
        document.warn(["[charts] has no effect, since nothing in this scenario is drawn"]);
    }
    data.put("expect", verdicts.as_ref().map(Verdicts::value));
    for section in verdicts.iter().flat_map(Verdicts::sections) {
        document.add(section);
    }
    Ok(Findings {
        document: Document { data, ..document },
        has_failed_expectation: verdicts.is_some_and(|verdicts| !verdicts.failures.is_empty()),
        is_cut_short: stopped.is_some(),
        stopped,
    })
}

fn present(
    solved: &dyn Solved,
    template: &Template,
    document: &mut Document,
    settings: &Settings,
) -> Result<()> {
    document.warn(solved.warnings());
    for section in solved.text() {
        document.add(section);
    }
    if settings.with_charts {
        let charts = solved.charts(&chart_setup(template, document));
        document.charts.extend(charts);
        document.animations.extend(solved.animations());
        document.game = document.game.take().or_else(|| solved.playable());
    }
    solved.files(settings.store, settings.control)
}
