//! Which charts a sweep gets, and those of one parameter: a curve and a bifurcation diagram.

use super::gather::Totals;
use super::labels::quantity;
use super::maps::{self, FAILS};
use super::sample::{Branch, Headline, Sample, stride};
use crate::engines::adaptive::Class;
use crate::engines::analysis::stability::Stability;
use crate::math::Real;
use crate::models::common::ChartSetup;
use crate::models::common::axes::frequency_axis;
use crate::models::common::plotted::{Kind, class_label};
use crate::report::chart::{Axis, Chart, Ink, Marker, Point, Stroke, Swatch};
use crate::scenario::grid::Grid;

const MOST_MARKERS: usize = 50;

pub fn all(setup: &ChartSetup, grid: &Grid, totals: &Totals) -> Vec<Chart> {
    let (title, label) = (setup.title, label(setup, totals));
    let has = |test: fn(&Sample) -> bool| totals.samples.iter().any(test);
    let kind = totals.headline.as_ref().and_then(Headline::kind);
    let (is_simulated, is_of_equilibrium) =
        (kind == Some(Kind::FinalState), kind.is_some_and(Kind::is_of_equilibrium));
    let title_of_plotted = if is_simulated || is_of_equilibrium { setup.well_mixed_title } else { title };
    let mut charts = Vec::new();
    if grid.axes.len() == 1 {
        let has_branches = has(|sample| !sample.branches.is_empty());
        let is_in_diagram = has_branches && (is_simulated || is_of_equilibrium);
        if totals.headline.is_some() && !is_in_diagram {
            charts.push(curve(title_of_plotted, label, grid, totals));
        }
        if has_branches {
            charts.push(bifurcation(setup.well_mixed_title, grid, totals, is_simulated));
        }
        return charts;
    }
    if totals.headline.is_some() {
        charts.push(maps::heat_map(title_of_plotted, label, grid, totals));
    }
    if has(|sample| sample.regime.is_some()) {
        // The map of regimes leads, unless something was simulated or chosen.
        charts.insert(
            if is_of_equilibrium { 0 } else { charts.len() },
            maps::regimes(setup.well_mixed_title, grid, totals),
        );
    }
    charts
}

/// The name of the charted number. If `charts.words` has its own for that column, the column stays to be replaced.
fn label(setup: &ChartSetup, totals: &Totals) -> String {
    let renamed =
        totals.plotted().filter(|&column| setup.style.words.iter().any(|(phrase, _)| phrase == column));
    renamed.cloned().or_else(|| totals.plotted_label()).unwrap_or_default()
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
        chart.markers(thinned(failed.map(|(x, _)| (*x, height)).collect()), Ink::Black, Marker::Cross);
        chart.explain(FAILS, Swatch::Marker(Marker::Cross), Ink::Black);
    }
}

fn heights(samples: &[(f64, Sample)], height: impl Fn(&Sample) -> Option<f64>) -> Vec<Point> {
    samples.iter().map(|(x, sample)| (*x, height(sample).unwrap_or(f64::NAN))).collect()
}

fn thinned<T>(points: Vec<T>) -> Vec<T> {
    let step = points.len().div_ceil(MOST_MARKERS).max(1);
    points.into_iter().step_by(step).collect()
}

fn curve(title: &str, label: String, grid: &Grid, totals: &Totals) -> Chart {
    let parameter = &grid.axes[0].name;
    let mut chart = Chart::new("sweep", title, Axis::new(parameter), Axis::new(label));
    let words = totals.plotted_phrase().unwrap_or_default();
    chart.tell(format!("The curve shows {words}, for each value of {parameter} in the sweep."));
    let about = totals.plotted().and_then(|column| quantity(column).strategy);
    let ink = if about.is_some() && about == totals.first_strategy { Ink::Series(0) } else { Ink::Black };
    let samples = along_the_axis(grid, totals);
    if samples.iter().any(|(_, sample)| sample.neutral.is_some()) {
        chart.line(heights(&samples, |sample| sample.neutral), Ink::Grey, Stroke::Dashed);
        chart.explain("without selection", Swatch::Line(Stroke::Dashed), Ink::Grey);
        chart.tell("Above the dashed line, the invader does better than it would by chance alone.");
    }
    for (x, sample) in thinned(samples.iter().collect()) {
        let by_error = sample.value.zip(sample.standard_error).filter(|(_, error)| *error > 0.0);
        let ([low, high], meaning) = match (sample.interval, by_error) {
            (Some(interval), _) => (interval, "95% confidence interval"),
            (_, Some((value, error))) => {
                ([value - 2.0 * error, value + 2.0 * error], "\u{b1} 2 standard errors")
            }
            _ => continue,
        };
        chart.line(vec![(*x, low), (*x, high)], Ink::Grey, Stroke::Bold);
        chart.explain(meaning, Swatch::Line(Stroke::Bold), Ink::Grey);
        chart.tell("The values were sampled, and the upright bars show how uncertain they are.");
    }
    let points = heights(&samples, |sample| sample.value);
    let lowest = points.iter().map(|point| point.1).fold(f64::INFINITY, f64::min);
    chart.line(points.clone(), ink, Stroke::Solid);
    if points.len() <= MOST_MARKERS {
        // A disc would hide a short error bar.
        let has_bars =
            samples.iter().any(|(_, sample)| sample.interval.is_some() || sample.standard_error.is_some());
        chart.markers(points, ink, if has_bars { Marker::Dot } else { Marker::Disc });
    }
    mark_failures(&mut chart, &samples, totals, lowest);
    chart
}

/// Lines, each with its first point, the stable ones last. A rest point continues one of the sample before if they
/// have the same support and stability, and each is the nearest such to the other.
fn joined_branches(samples: &[(f64, Sample)]) -> Vec<(&Branch, Vec<Point>)> {
    let nearest = |to: &Branch, among: &[Branch]| {
        let alike = (0..among.len()).filter(|&k| {
            (&among[k].support, &among[k].stability, &among[k].class)
                == (&to.support, &to.stability, &to.class)
        });
        alike.min_by(|&a, &b| {
            (among[a].height - to.height).abs().total_cmp(&(among[b].height - to.height).abs())
        })
    };
    let mut lines: Vec<(&Branch, Vec<Point>)> = Vec::new();
    let (mut before, mut lines_before): (&[Branch], Vec<usize>) = (&[], Vec::new());
    for (x, Sample { branches, .. }) in samples {
        let mut lines_here = Vec::new();
        for (k, branch) in branches.iter().enumerate() {
            let line = match nearest(branch, before) {
                Some(j) if nearest(&before[j], branches) == Some(k) => lines_before[j],
                _ => {
                    lines.push((branch, Vec::new()));
                    lines.len() - 1
                }
            };
            lines[line].1.push((*x, branch.height));
            lines_here.push(line);
        }
        (before, lines_before) = (branches, lines_here);
    }
    lines.sort_by_key(|line| line.0.stability() == Some(Stability::Stable));
    lines
}

fn bifurcation(title: &str, grid: &Grid, totals: &Totals, is_simulated: bool) -> Chart {
    let y = totals.first_strategy.as_ref().map_or(Axis::new("trait"), |name| frequency_axis(name));
    let mut chart = Chart::new("bifurcation", title, Axis::new(&grid.axes[0].name), y);
    let parameter = &grid.axes[0].name;
    chart.tell(match totals.first_strategy {
        Some(_) => format!("A bifurcation diagram: where the rest points lie for each value of {parameter}. A population moves towards a stable one and away from an unstable one."),
        None => format!("A bifurcation diagram: where the singular points lie for each value of {parameter}. The trait evolves towards a continuously stable point and stays there. It also evolves towards a branching point, but there the population can split in two. It moves away from a repellor or a Garden of Eden."),
    });
    let samples = along_the_axis(grid, totals);
    if samples.iter().any(|(_, sample)| sample.expected.is_some()) {
        let is_possible = |share: &f64| (0.0..=1.0).contains(share);
        chart.line(heights(&samples, |sample| sample.expected.filter(is_possible)), Ink::Faint, Stroke::Band);
        chart.explain("expected", Swatch::Line(Stroke::Band), Ink::Faint);
        chart.tell("The wide band is what the scenario expects.");
    }
    for (branch, line) in joined_branches(&samples) {
        let (ink, stroke) = match (branch.class(), branch.stability()) {
            (Some(Class::Branching), _) => (Ink::Black, Stroke::Hollow),
            (Some(Class::GardenOfEden), _) => (Ink::Grey, Stroke::Dashed),
            (Some(Class::Undecided), _) => (Ink::Grey, Stroke::Solid),
            (_, Some(Stability::Stable)) => (Ink::Black, Stroke::Solid),
            (_, Some(Stability::Unstable)) => (Ink::Black, Stroke::Dashed),
            _ => (Ink::Grey, Stroke::Solid),
        };
        if line.len() == 1 {
            chart.markers(line, ink, Marker::Dot)
        } else {
            chart.line(line, ink, stroke)
        }
        chart.explain(
            branch.class().map_or(&*branch.stability, |class| class_label(class)),
            Swatch::Line(stroke),
            ink,
        );
    }
    if is_simulated {
        chart.markers(thinned(heights(&samples, |sample| sample.value)), Ink::Series(0), Marker::Ring);
        chart.explain("simulated", Swatch::Marker(Marker::Ring), Ink::Series(0));
        chart.tell("The rings show where a population ended when it was run.");
    }
    let heights = samples.iter().flat_map(|(_, sample)| &sample.branches).map(|branch| branch.height);
    let lowest = chart.y.range.map_or_else(|| heights.fold(f64::INFINITY, f64::min), |range| range.0);
    mark_failures(&mut chart, &samples, totals, lowest);
    chart
}
