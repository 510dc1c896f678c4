//! `sweep.panels` with `sweep.lines`: each strategy's curve in a model's chart, for all the values of a parameter in one plot.

use indexmap::IndexMap;

use crate::error::{Error, Result};
use crate::report::chart::{Axis, Chart, Ink, Layer, Point, Scale, States, Stroke, Swatch};
use crate::scenario::grid::Grid;

/// Two frequencies mirror each other if their sum is this near to 1.
const MIRRORED: f64 = 1e-9;

/// The lines of a chart, under the heading of their panel and the name of their strategy.
type Curves<'a> = IndexMap<(&'a str, &'a str), Vec<(&'a [Point], Stroke)>>;

fn curves_of(chart: &Chart) -> Curves<'_> {
    let panels = chart.panels.iter().map(|panel| (panel.heading.as_str(), &panel.layers));
    let mut curves = Curves::new();
    for (heading, layers) in panels.chain([("", &chart.layers)]) {
        for layer in layers {
            if let Layer::Line { points, ink: ink @ Ink::Series(_), stroke } = layer {
                let name = chart.label_of(*ink, Swatch::Line(*stroke));
                let name = name.or_else(|| chart.label_of(*ink, Swatch::Line(Stroke::Solid)));
                curves.entry((heading, name.unwrap_or_default())).or_default().push((points, *stroke));
            }
        }
    }
    curves
}

/// Whether the second of two curves is 1 less the first, and so adds nothing.
fn is_mirror(first: &[Point], second: &[Point], scale: &Scale) -> bool {
    let share = |point: &Point| if *scale == Scale::Log10 { libm::exp10(point.1) } else { point.1 };
    first.len() == second.len()
        && first.iter().zip(second).all(|(a, b)| (share(a) + share(b) - 1.0).abs() < MIRRORED)
}

/// The second of two strategies, if its curves mirror those of the first.
fn mirrored(chart: &Chart) -> Option<&str> {
    let curves = curves_of(chart);
    let mut names: Vec<&str> = curves.keys().map(|key| key.1).collect();
    names.truncate(
        names.iter().skip(1).position(|name| *name == names[0]).map_or(names.len(), |place| place + 1),
    );
    let [_, second] = names[..] else { return None };
    let (first_lines, second_lines) = (&curves[0], &curves[1]);
    first_lines.iter().zip(second_lines).all(|(a, b)| is_mirror(a.0, b.0, &chart.y.scale)).then_some(second)
}

/// `charts` has the heading and the chart of each point, and at least one chart. `lines` is the axis that gets the curves.
pub fn chart(title: &str, grid: &Grid, lines: usize, charts: Vec<(String, Option<Chart>)>) -> Result<Chart> {
    let present = || charts.iter().filter_map(|(_, chart)| chart.as_ref());
    let has_curves = |chart: &&Chart| {
        (chart.clock.is_some() || matches!(chart.states, Some(States::Line))) && !curves_of(chart).is_empty()
    };
    let Some(first) = present().next().filter(|_| present().all(|chart| has_curves(&chart))) else {
        return Err(Error::input(
            "this chart has no curve for each strategy, so `lines` cannot lay its curves over each other",
        )
        .help(
            "remove `lines` to get a panel for each point, or name a chart over time such as `frequencies`",
        ));
    };
    // A run may choose a logarithmic time axis for itself, and then all go back to a linear one.
    let scale = if present().all(|chart| chart.x.scale == first.x.scale) {
        first.x.scale.clone()
    } else {
        Scale::Linear
    };
    let range = |of: fn(&Chart) -> &Axis| {
        of(first).range.filter(|_| present().all(|chart| of(chart).range == of(first).range))
    };
    let (x, y) = (
        Axis { scale, range: range(|chart| &chart.x), ..first.x.clone() },
        Axis { range: range(|chart| &chart.y), ..first.y.clone() },
    );
    // What a model adds to the title is about marks that are not laid over each other.
    let title = if first.title.starts_with(title) { title } else { &first.title };
    let mut whole = Chart {
        clock: first.clock,
        needs_linear_y: first.needs_linear_y,
        ..Chart::new(first.name, title, x, y)
    };
    let left_out = mirrored(first).filter(|&name| present().all(|chart| mirrored(chart) == Some(name)));
    let (axis, mut panels) = (&grid.axes[lines], IndexMap::<[&str; 3], Vec<Layer>>::new());
    for (point, (heading, chart)) in (0..).zip(&charts) {
        let Some(chart) = chart else { continue };
        let index = grid.indices(point).nth(lines).unwrap_or(0);
        let ink = Ink::Curve { index: index as usize, count: axis.count() as usize };
        whole.explain(axis.setting(index), Swatch::Line(Stroke::Solid), ink);
        let across = |x: f64| if chart.x.scale == whole.x.scale { x } else { libm::exp10(x) };
        for ((panel, name), found) in curves_of(chart).into_iter().filter(|(key, _)| Some(key.1) != left_out)
        {
            let has_one_line = found.len() == 1;
            panels.entry([name, heading, panel]).or_default().extend(found.into_iter().map(
                |(points, stroke)| Layer::Line {
                    points: points.iter().map(|&(x, y)| (across(x), y)).collect(),
                    ink,
                    stroke: if has_one_line { Stroke::Solid } else { stroke },
                },
            ));
        }
    }
    let only_name = panels
        .keys()
        .next()
        .map(|key| key[0])
        .filter(|&name| !name.is_empty() && panels.keys().all(|key| key[0] == name));
    // A chart that draws only one strategy names it already.
    if let Some(name) = only_name.filter(|_| left_out.is_some()) {
        whole.y.label += &format!(" of {name}");
    }
    let has_panels = panels.len() > 1;
    for (parts, layers) in panels {
        whole.layers = layers;
        if has_panels {
            let shown: Vec<&str> = parts
                .into_iter()
                .skip(usize::from(only_name.is_some()))
                .filter(|part| !part.is_empty())
                .collect();
            whole.close_panel(shown.join(", "));
        }
    }
    whole.tell(format!(
        "The {} against the {}. Each colour is for one value of {}.",
        whole.y.label, whole.x.label, axis.name
    ));
    Ok(whole)
}
