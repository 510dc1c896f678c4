//! A bifurcation diagram for one parameter; a regime map and a heat map for two.

use indexmap::IndexSet;

use super::branches::Branch;
use super::gather::Totals;
use super::sample::{Sample, stride};
use crate::lab::bench::Bench;
use crate::lab::portraits::frequency_axis;
use crate::math::Real;
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Point, Raster, Scale, Stroke, Swatch};
use crate::report::prose;
use crate::scenario::sweep::{Grid, Values};

const FAILS: &str = "an expectation fails";
const MOST_MARKERS: usize = 50;
const MOST_REGIMES: usize = 15;
const SHADES: u8 = 250;

pub fn draw(bench: &mut Bench, grid: &Grid, totals: &Totals) {
    let has = |test: fn(&Sample) -> bool| totals.samples.iter().any(test);
    let shows_state = grid.plot.is_none()
        && totals
            .plotted
            .as_ref()
            .is_none_or(|name| name.starts_with("dynamics.final") || name.starts_with("analysis"));
    if grid.axes.len() == 1 {
        let has_branches = has(|sample| !sample.branches.is_empty());
        if has(|sample| sample.value.is_some()) && !(has_branches && shows_state) {
            bench.draw(|document| curve(&document.title, grid, totals));
        }
        if has_branches {
            let is_simulated =
                shows_state && totals.plotted.as_ref().is_some_and(|name| name.starts_with("dynamics"));
            bench.draw(|document| bifurcation(&document.title, grid, totals, is_simulated));
        }
        return;
    }
    if has(|sample| sample.value.is_some()) {
        bench.draw(|document| heat_map(&document.title, grid, totals));
    }
    if has(|sample| sample.regime.is_some()) {
        bench.draw(|document| regimes(&document.title, grid, totals));
        // The map of regimes leads, unless something was simulated or chosen.
        if grid.plot.is_none() && totals.plotted.as_ref().is_some_and(|name| name.starts_with("analysis")) {
            bench.document.charts.reverse();
        }
    }
}

/// A point that could not be evaluated has an empty sample, which breaks every line.
fn along_the_axis(grid: &Grid, totals: &Totals) -> Vec<(f64, Sample)> {
    let sample = |point: u64| {
        let found = totals.samples.binary_search_by_key(&point, |sample| sample.point);
        found.map_or(Sample { point, ..Sample::default() }, |index| totals.samples[index].clone())
    };
    let points = (0..totals.done).step_by(stride(grid, 0) as usize);
    let mut samples: Vec<_> =
        points.map(|point| (grid.axes[0].value(point).float(), sample(point))).collect();
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    samples
}

fn mark_failures(chart: &mut Chart, samples: &[(f64, Sample)], totals: &Totals, height: f64) {
    let failed = samples.iter().filter(|(_, sample)| totals.failed_cells.contains(&sample.point));
    if !totals.failed_cells.is_empty() {
        chart.markers(thinned(failed.map(|(x, _)| (*x, height)).collect()), Ink::Series(1), Marker::Cross);
        chart.explain(FAILS, Swatch::Marker(Marker::Cross), Ink::Series(1));
    }
}

fn heights(samples: &[(f64, Sample)], height: impl Fn(&Sample) -> Option<f64>) -> Vec<Point> {
    samples.iter().map(|(x, sample)| (*x, height(sample).unwrap_or(f64::NAN))).collect()
}

fn thinned<T>(points: Vec<T>) -> Vec<T> {
    let step = points.len().div_ceil(MOST_MARKERS).max(1);
    points.into_iter().step_by(step).collect()
}

fn curve(title: &str, grid: &Grid, totals: &Totals) -> Chart {
    let mut chart = Chart::new(
        "sweep",
        title,
        Axis::new(&grid.axes[0].name),
        Axis::new(totals.plotted.clone().unwrap_or_default()),
    );
    let samples = along_the_axis(grid, totals);
    if samples.iter().any(|(_, sample)| sample.neutral.is_some()) {
        chart.line(heights(&samples, |sample| sample.neutral), Ink::Grey, Stroke::Dashed);
        chart.explain("without selection", Swatch::Line(Stroke::Dashed), Ink::Grey);
    }
    for (x, sample) in thinned(samples.iter().collect()) {
        if let Some((value, error)) = sample.value.zip(sample.standard_error) {
            chart.line(vec![(*x, value - 2.0 * error), (*x, value + 2.0 * error)], Ink::Black, Stroke::Thin);
            chart.explain("\u{b1} 2 standard errors", Swatch::Line(Stroke::Thin), Ink::Black);
        }
    }
    let points = heights(&samples, |sample| sample.value);
    let lowest = points.iter().map(|point| point.1).fold(f64::INFINITY, f64::min);
    chart.line(points.clone(), Ink::Series(0), Stroke::Solid);
    if points.len() <= MOST_MARKERS {
        chart.markers(points, Ink::Series(0), Marker::Disc);
    }
    mark_failures(&mut chart, &samples, totals, lowest);
    chart
}

/// Lines by stability, the stable ones last. A rest point continues one of the sample before if they have the same
/// support and stability, and each is the nearest such to the other.
fn joined_branches(samples: &[(f64, Sample)]) -> Vec<(&str, Vec<Point>)> {
    let nearest = |to: &Branch, among: &[Branch]| {
        let alike = (0..among.len())
            .filter(|&k| (&among[k].support, &among[k].stability) == (&to.support, &to.stability));
        alike.min_by(|&a, &b| {
            (among[a].height - to.height).abs().total_cmp(&(among[b].height - to.height).abs())
        })
    };
    let mut lines: Vec<(&str, Vec<Point>)> = Vec::new();
    let (mut before, mut lines_before): (&[Branch], Vec<usize>) = (&[], Vec::new());
    for (x, Sample { branches, .. }) in samples {
        let extend = |(k, branch): (usize, _)| {
            let earlier = nearest(branch, before).filter(|&j| nearest(&before[j], branches) == Some(k));
            let line = earlier.map_or(lines.len(), |j| lines_before[j]);
            lines.extend(earlier.is_none().then(|| (branch.stability.as_str(), Vec::new())));
            lines[line].1.push((*x, branch.height));
            line
        };
        (lines_before, before) = (branches.iter().enumerate().map(extend).collect(), branches);
    }
    lines.sort_by_key(|line| line.0 == "stable");
    lines
}

fn bifurcation(title: &str, grid: &Grid, totals: &Totals, is_simulated: bool) -> Chart {
    let y = totals.first_strategy.as_ref().map_or(Axis::new("trait"), |name| frequency_axis(name));
    let mut chart = Chart::new("bifurcation", title, Axis::new(&grid.axes[0].name), y);
    let samples = along_the_axis(grid, totals);
    if samples.iter().any(|(_, sample)| sample.expected.is_some()) {
        let is_possible = |share: &f64| (0.0..=1.0).contains(share);
        chart.line(
            heights(&samples, |sample| sample.expected.filter(is_possible)),
            Ink::Tint(1),
            Stroke::Band,
        );
        chart.explain("expected", Swatch::Line(Stroke::Band), Ink::Tint(1));
    }
    for (stability, line) in joined_branches(&samples) {
        let (ink, stroke) = match stability {
            "stable" => (Ink::Black, Stroke::Solid),
            "unstable" => (Ink::Black, Stroke::Dashed),
            _ => (Ink::Grey, Stroke::Solid),
        };
        if line.len() == 1 {
            chart.markers(line, ink, Marker::Dot)
        } else {
            chart.line(line, ink, stroke)
        }
        chart.explain(stability, Swatch::Line(stroke), ink);
    }
    if is_simulated {
        chart.markers(thinned(heights(&samples, |sample| sample.value)), Ink::Series(0), Marker::Ring);
        chart.explain("simulated", Swatch::Marker(Marker::Ring), Ink::Series(0));
    }
    let heights = samples.iter().flat_map(|(_, sample)| &sample.branches).map(|branch| branch.height);
    let lowest = chart.y.range.map_or_else(|| heights.fold(f64::INFINITY, f64::min), |range| range.0);
    mark_failures(&mut chart, &samples, totals, lowest);
    chart
}

/// A chart filled with a cell for each sample; one that is missing is faint.
fn map(
    name: &'static str,
    title: &str,
    grid: &Grid,
    totals: &Totals,
    mut inks: Vec<Ink>,
    cell: impl Fn(&Sample) -> Option<u8>,
) -> Chart {
    let side = |k: usize| {
        let (axis, stride) = (&grid.axes[k], stride(grid, k));
        let cells = axis.count.div_ceil(stride);
        match &axis.values {
            Values::Even { from, step } if !step.is_zero() => {
                let (from, width) = (from.float(), step.float() * stride as f64);
                let ends = (from - width / 2.0, from + width * (cells as f64 - 0.5));
                (Axis::new(&axis.name).over(ends.0, ends.1), ends, cells as usize)
            }
            _ => {
                let names = (0..cells)
                    .map(|index| prose::significant(axis.value(index * stride).float(), 4))
                    .collect();
                (
                    Axis { scale: Scale::Names(names), ..Axis::new(&axis.name) },
                    (-0.5, cells as f64 - 0.5),
                    cells as usize,
                )
            }
        }
    };
    let ((x, across, columns), (y, up, rows)) = (side(0), side(1));
    let mut cells = vec![inks.len() as u8; columns * rows];
    inks.push(Ink::Faint);
    let mut failures = Vec::new();
    for sample in &totals.samples {
        let place: Vec<usize> = grid
            .indices(sample.point)
            .enumerate()
            .map(|(k, index)| (index / stride(grid, k)) as usize)
            .collect();
        cell(sample).into_iter().for_each(|ink| cells[place[1] * columns + place[0]] = ink);
        let middle = |(from, to): (f64, f64), index: usize, count: usize| {
            from + (to - from) * (index as f64 + 0.5) / count as f64
        };
        failures.extend(
            totals
                .failed_cells
                .contains(&sample.point)
                .then(|| (middle(across, place[0], columns), middle(up, place[1], rows))),
        );
    }
    let mut chart = Chart::new(name, title, x, y);
    if cells.contains(&(inks.len() as u8 - 1)) {
        chart.explain("no single value", Swatch::Area, Ink::Faint);
    }
    chart.layers.push(Layer::Raster(Raster {
        columns,
        cells,
        inks,
        corners: [(across.0, up.0), (across.1, up.1)],
    }));
    if !failures.is_empty() {
        let step = failures.len().div_ceil(1500);
        chart.markers(failures.into_iter().step_by(step).collect(), Ink::Black, Marker::Dot);
        chart.explain(FAILS, Swatch::Marker(Marker::Dot), Ink::Black);
    }
    chart
}

fn regimes(title: &str, grid: &Grid, totals: &Totals) -> Chart {
    let names: IndexSet<&String> =
        totals.samples.iter().filter_map(|sample| sample.regime.as_ref()).collect();
    let inks = (0..MOST_REGIMES).map(Ink::Series).chain([Ink::Grey]).collect();
    let mut chart = map("regimes", title, grid, totals, inks, |sample| {
        Some(names.get_index_of(sample.regime.as_ref()?)?.min(MOST_REGIMES) as u8)
    });
    for (index, name) in names.iter().enumerate().take(MOST_REGIMES + 1) {
        if index < MOST_REGIMES {
            chart.explain(*name, Swatch::Area, Ink::Series(index))
        } else {
            chart.explain("others", Swatch::Area, Ink::Grey)
        }
    }
    chart
}

fn heat_map(title: &str, grid: &Grid, totals: &Totals) -> Chart {
    let values = || totals.samples.iter().filter_map(|sample| sample.value);
    let (low, high) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    let (low, high) = if high > low { (low, high) } else { (low - 0.5, high + 0.5) };
    let inks = (0..=SHADES).map(|shade| Ink::Shade(f64::from(shade) / f64::from(SHADES))).collect();
    let chart = map("heatmap", title, grid, totals, inks, |sample| {
        Some(((sample.value? - low) / (high - low) * f64::from(SHADES)).round() as u8)
    });
    Chart { colour_bar: Some(Axis::new(totals.plotted.clone().unwrap_or_default()).over(low, high)), ..chart }
}
