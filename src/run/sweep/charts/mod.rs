//! Which charts a sweep gets.

mod bifurcation;
mod curves;
mod maps;
mod multiples;
mod overlay;
mod parts;

pub use multiples::multiples;

use super::gather::Totals;
use super::layout::{CURVES, REGIMES};
use super::plan::Plan;
use super::sample::Sample;
use crate::models::common::ChartSetup;
use crate::models::common::plotted::Kind;
use crate::report::chart::Chart;
use parts::View;

/// The main one comes first.
pub fn all(setup: &ChartSetup, plan: &Plan, totals: &Totals) -> Vec<Chart> {
    let (view, layout) =
        (View { grid: &plan.grid, layout: &plan.layout, totals, style: setup.style }, &plan.layout);
    let has = |test: fn(&Sample) -> bool| totals.samples.iter().any(test);
    let (is_simulated, is_of_equilibrium) =
        (totals.kind() == Some(Kind::FinalState), totals.kind().is_some_and(Kind::is_of_equilibrium));
    let title = if is_simulated || is_of_equilibrium { setup.well_mixed_title } else { setup.title };
    let (has_values, has_branches) =
        (!totals.quantities.is_empty(), has(|sample| !sample.branches.is_empty()));
    let mut charts = Vec::new();
    if let Some(across) = layout.across {
        let is_in_diagram =
            has_branches && (is_simulated || is_of_equilibrium) && layout.chart.as_deref() != Some(CURVES);
        if has_values && !is_in_diagram {
            charts.push(curves::chart(title, view, across));
        }
        if has_branches {
            charts.push(bifurcation::chart(setup.well_mixed_title, view, across, is_simulated));
        }
    }
    if let Some(sides) = layout.map {
        let mut maps = Vec::from_iter(has_values.then(|| maps::heat_map(title, view, sides)));
        maps.extend(
            has(|sample| sample.regime.is_some()).then(|| maps::regimes(setup.well_mixed_title, view, sides)),
        );
        // The map of regimes leads, unless something was simulated or chosen.
        maps.sort_by_key(|map| is_of_equilibrium && map.name != REGIMES);
        // Labels go to the first chart, and a scenario from before there were curves meant them for its map.
        let is_labelled = setup.style.x_label.is_some() || setup.style.y_label.is_some();
        let has_formula =
            totals.quantities.len() > 1 || totals.quantities.iter().any(|quantity| quantity.is_formula);
        let place = if is_labelled && !has_formula { 0 } else { charts.len() };
        charts.splice(place..place, maps);
    }
    charts.sort_by_key(|chart| layout.chart.as_deref() != Some(chart.name));
    charts
}

/// Says so if the scenario asks for a chart that the results do not give.
pub fn warning(Plan { layout, .. }: &Plan, charts: &[Chart]) -> Option<String> {
    let (key, name) = match (&layout.chart, layout.stated_lines) {
        (Some(chart), _) => ("panels", chart.as_str()),
        (None, lines) => ("lines", lines.map(|_| CURVES)?),
    };
    charts.iter().all(|chart| chart.name != name).then(|| {
        format!("`sweep.{key}` has no effect, because the results give nothing to draw in the chart `{name}`; `sweep.plot` chooses a result")
    })
}
