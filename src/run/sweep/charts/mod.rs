//! Which charts a sweep gets.

mod bifurcation;
mod curves;
mod maps;
mod multiples;
mod overlay;
mod parts;

pub use multiples::multiples;

use super::gather::Totals;
use super::layout::{CURVES, Layout, REGIMES};
use super::plan::Plan;
use super::sample::Sample;
use crate::models::common::ChartSetup;
use crate::models::common::plotted::Kind;
use crate::report::Document;
use crate::report::chart::Chart;
use crate::scenario::node::Node;
use crate::sorting::Sorting;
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
        maps.order_by_key(|map| is_of_equilibrium && map.name != REGIMES);
        charts.extend(maps);
    }
    for chart in &mut charts {
        chart.panel_columns = Layout::panel_columns(&plan.grid, layout.panels.iter().copied());
    }
    charts.order_by_key(|chart| layout.chart.as_deref() != Some(chart.name));
    charts
}

/// Says so if what the scenario asks for is not drawn, or may have gone to another chart than was meant.
pub fn warning(
    Plan { layout, grid, .. }: &Plan,
    sweep: &Node,
    Document { charts, style, .. }: &Document,
) -> Option<String> {
    let wanted = layout.chart.as_deref().or(layout.stated_lines.map(|_| CURVES));
    let is_missing = wanted.map_or(charts.is_empty(), |name| charts.iter().all(|chart| chart.name != name));
    if let Some(key) = ["panels", "lines"].into_iter().find(|key| is_missing && sweep.get(key).is_some()) {
        return Some(format!(
            "`sweep.{key}` has no effect, because the results give it nothing to draw; `sweep.plot` chooses a result"
        ));
    }
    // A scenario from before there were curves meant its labels for the map.
    let is_labelled = style.x_label.is_some() || style.y_label.is_some();
    let lines = layout.lines.filter(|_| {
        is_labelled && wanted.is_none() && charts.first().is_some_and(|first| first.name == CURVES)
    })?;
    Some(format!(
        "the axis labels in [charts] went to the curves; under [sweep], `lines = \"{}\"` keeps them there, and `lines = false` gives them to the map",
        grid.axes[lines].name
    ))
}
