//! `sweep.panels`: a model's own chart for each point of a small grid, side by side.

use rayon::prelude::*;

use super::overlay;
use crate::control::Control;
use crate::error::{Error, Result, shorten};
use crate::models::common::{ChartSetup, Purpose};
use crate::report::chart::{Axis, Chart, Frame, Layer, LegendEntry, Panel, settled};
use crate::report::table::Store;
use crate::report::{prose, record};
use crate::run::sweep::evaluate::Sweep;
use crate::run::sweep::layout::{Layout, MAX_PANELS};

/// Beside more panels than this, the labels of level lines would take the room of the plots.
const MOST_PANELS_WITH_LEVELS: usize = 6;

/// The chart that `panels` names, if it is one of a model's. Each point is run for it as in its first repeat.
pub fn multiples(sweep: &Sweep, setup: &ChartSetup, control: &Control) -> Result<Option<Chart>> {
    let (grid, layout) = (&sweep.plan.grid, &sweep.plan.layout);
    let Some(name) = layout.multiples() else { return Ok(None) };
    let (task, quiet) = (control.task("sweep panels", grid.points), control.quiet());
    let chart_at = |point: u64| {
        let charts = charts_at(sweep, point, setup, &quiet);
        task.advance(1)?;
        let mut charts = charts?;
        match charts.iter().position(|chart| chart.name == name) {
            Some(index) => Ok(charts.swap_remove(index)),
            None => {
                Err(Error::unknown("chart or swept parameter", name, charts.iter().map(|chart| chart.name)))
            }
        }
    };
    let outcomes: Vec<Result<Chart>> = (0..grid.points).into_par_iter().map(chart_at).collect();
    control.check()?;
    let field = sweep.template.root.get("sweep").and_then(|table| table.get("panels"));
    let locate = |error: Error| field.into_iter().fold(error, |error, node| node.locate(error));
    if let Some(Err(error)) = outcomes.first().filter(|_| outcomes.iter().all(Result::is_err)) {
        return Err(locate(error.clone()));
    }
    let heading = |point| grid.settings(point, |axis| Some(axis) != layout.stated_lines).join(", ");
    let charts: Vec<(String, Option<Chart>)> =
        (0..).zip(outcomes).map(|(point, chart)| (heading(point), chart.ok())).collect();
    let lacking = (0..).zip(&charts).filter(|(_, (_, chart))| chart.is_none());
    let lacking = prose::joined(lacking.map(|(point, _)| grid.settings(point, |_| true).join(", ")), "; ");
    let mut chart = match layout.stated_lines {
        Some(axis) => overlay::chart(setup.title, grid, axis, charts).map_err(locate)?,
        None => side_by_side(charts),
    };
    if chart.panels.len() as u64 == grid.points {
        chart.panel_columns = Layout::panel_columns(grid, 0..grid.axes.len());
    }
    if chart.panels.len() > MOST_PANELS_WITH_LEVELS {
        for layer in chart.panels.iter_mut().flat_map(|panel| &mut panel.layers) {
            if let Layer::Level { label, .. } = layer {
                label.clear();
            }
        }
    }
    if chart.panels.len() as u64 > 2 * MAX_PANELS {
        let what = format!("a chart with {} panels of `{}`", chart.panels.len(), shorten(name, 60));
        return Err(locate(Error::limit(what, 2 * MAX_PANELS).help("use fewer values, or fewer starts")));
    }
    if !lacking.is_empty() {
        chart.tell(format!("There is no such chart at {lacking}."));
    }
    if grid.repeats > 1 {
        chart.tell("Only the first repeat of each point is drawn.");
    }
    Ok(Some(chart))
}

fn charts_at(sweep: &Sweep, point: u64, setup: &ChartSetup, control: &Control) -> Result<Vec<Chart>> {
    let grid = &sweep.plan.grid;
    let scope = sweep.template.parameters.scope(&grid.values(point))?.under(control);
    let (checked, store, mut charts) = (sweep.template.bind(&scope)?, Store::Nowhere, Vec::new());
    let executor =
        sweep.executor(point * grid.repeats, Purpose::Report { store: &store, with_charts: true }, control);
    executor.solve_all(&checked, &mut record! {}, |_, solved| {
        charts.extend(solved.charts(setup));
        Ok(())
    })?;
    Ok(settled(charts))
}

/// One axis for them all, if they measure the same thing in the same way.
fn shared_axis<'a>(mut axes: impl Iterator<Item = &'a Axis>) -> Option<Axis> {
    let first = axes.next()?.clone();
    axes.try_fold(first, |shared, axis| {
        let range =
            shared.range.zip(axis.range).map(|(a, b)| if a == b { a } else { (a.0.min(b.0), a.1.max(b.1)) });
        (axis.label == shared.label && axis.scale == shared.scale).then_some(Axis { range, ..shared })
    })
}

/// At least one of the charts exists.
fn side_by_side(charts: Vec<(String, Option<Chart>)>) -> Chart {
    let present = || charts.iter().filter_map(|(_, chart)| chart.as_ref());
    let Some(first) = present().next() else { return Chart::picture("", "") };
    let axes = shared_axis(present().map(|chart| &chart.x)).zip(shared_axis(present().map(|chart| &chart.y)));
    let has_one_bar = present().all(|chart| chart.colour_bar == first.colour_bar);
    let axes = axes.filter(|_| first.has_axes && !first.has_equal_units && has_one_bar);
    let mut whole = Chart {
        has_axes: first.has_axes,
        has_equal_units: present().all(|chart| chart.has_equal_units),
        needs_linear_y: present().any(|chart| chart.needs_linear_y),
        colour_bar: first.colour_bar.clone().filter(|_| has_one_bar),
        states: first.states.clone(),
        ..Chart::new(first.name, &first.title, first.x.clone(), first.y.clone())
    };
    if let Some((x, y)) = &axes {
        (whole.x, whole.y, whole.clock) = (x.clone(), y.clone(), first.clock);
    }
    // A sentence that holds for only some of the points would mislead.
    for sentence in first.caption.split_inclusive(". ").map(str::trim) {
        if present().all(|chart| chart.caption.contains(sentence)) {
            whole.tell(sentence);
        }
    }
    whole.tell("The heading of each panel gives its values of the swept parameters.");
    let clashes = |entry: &LegendEntry| {
        let mut others = present().flat_map(|chart| &chart.legend);
        others
            .any(|other| (other.ink, other.swatch) == (entry.ink, entry.swatch) && other.label != entry.label)
    };
    for (heading, chart) in &charts {
        let own = chart.as_ref().unwrap_or(first);
        let frame = || Frame {
            x: own.x.clone(),
            y: own.y.clone(),
            colour_bar: own.colour_bar.clone().filter(|_| !has_one_bar),
        };
        let parts: Vec<(String, Vec<Layer>)> = match chart {
            None => vec![(format!("{heading}: no chart"), Vec::new())],
            Some(chart) if chart.panels.is_empty() => vec![(heading.clone(), chart.layers.clone())],
            Some(chart) => chart
                .panels
                .iter()
                .map(|panel| (format!("{heading}, {}", panel.heading), panel.layers.clone()))
                .collect(),
        };
        whole.panels.extend(parts.into_iter().map(|(heading, layers)| Panel {
            heading,
            layers,
            frame: axes.is_none().then(frame),
        }));
        // One colour may mean something else in each panel, as a basin's does.
        for entry in chart.iter().flat_map(|chart| &chart.legend) {
            let label =
                if clashes(entry) { format!("{} (at {heading})", entry.label) } else { entry.label.clone() };
            whole.explain(label, entry.swatch, entry.ink);
        }
    }
    whole
}
