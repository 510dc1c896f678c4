//! Charts of a well-mixed population: sample paths, the stationary distribution, and who invades whom.

use std::f64::consts::{LN_10, TAU};

use super::input::Input;
use super::solve::Output;
use crate::engines::population::Process;
use crate::engines::population::fixation::{Fixation, Pairwise};
use crate::engines::population::mean_field::MeanField;
use crate::engines::population::simulation::Path;
use crate::engines::population::stationary::Stationary;
use crate::error::shorten;
use crate::math::float::largest;
use crate::models::common::axes::{frequency_axis, triangle};
use crate::report::chart::{
    Axis, Chart, ColourBar, Edge, Ink, Layer, Marker, Node, Outline, Point, Raster, Scale, Stroke, Swatch,
};
use crate::report::prose;

const MOST_IN_A_DIAGRAM: usize = 8;
/// Up to this size, the states of a population are drawn one by one.
const MOST_STEMS: usize = 50;
const PIXELS: usize = 900;
/// The orders of magnitude that the colours of a distribution span.
const DECADES: f64 = 6.0;
/// The shade of the likeliest state. The ink after it is the paper's.
const TOP_SHADE: u8 = 250;
/// A fixation probability this near to 1/N, relative to 1/N, is drawn as neutral.
const NEUTRAL_TOLERANCE: f64 = 1e-9;

pub fn all(input: &Input, output: &Output, title: &str) -> Vec<Chart> {
    let (names, size) = (input.names(), input.population.size as usize);
    let mut charts = Vec::new();
    if let (Some(sampled), Some(mean_field)) = (&output.simulation, &output.mean_field) {
        charts.push(sample_paths(title, input, &sampled.paths, mean_field));
    }
    if !output.is_complete {
        return charts;
    }
    match (&output.stationary, names.len()) {
        (Some(stationary), 2) => charts.push(stationary_on_a_line(title, names, stationary, size)),
        (Some(stationary), 3) => charts.push(stationary_on_the_simplex(title, names, stationary, size)),
        _ => {}
    }
    if let Some(pairwise) = &output.fixation
        && names.len() <= MOST_IN_A_DIAGRAM
    {
        charts.push(invasion_diagram(title, names, size, pairwise, output.limit_shares()));
    }
    charts
}

fn sample_paths(title: &str, input: &Input, paths: &[Path], mean_field: &MeanField) -> Chart {
    let (names, size) = (input.names(), f64::from(input.population.size));
    let unit = if input.population.process == Process::WrightFisher { "generation" } else { "step" };
    let mut chart = Chart::new("paths", title, Axis::new(unit), Axis::new("frequency").over(0.0, 1.0));
    // With two strategies, the second is the mirror of the first; with more, several runs would be a tangle.
    let is_pair = names.len() == 2;
    let (strategies, runs) = if is_pair { (1, paths.len()) } else { (names.len(), 1) };
    for (i, name) in names.iter().enumerate().take(strategies) {
        for (run, path) in paths.iter().enumerate().take(runs).rev() {
            let points =
                path.iter().map(|(step, counts)| (*step as f64, f64::from(counts[i]) / size)).collect();
            chart.line(points, if run == 0 { Ink::Series(i) } else { Ink::Tint(i) }, Stroke::Thin);
        }
        let points = mean_field.iter().map(|(step, frequencies)| (*step, frequencies[i])).collect();
        chart.line(points, if is_pair { Ink::Black } else { Ink::Series(i) }, Stroke::Dashed);
        chart.explain(name, Swatch::Line(Stroke::Solid), Ink::Series(i));
    }
    chart.explain("replicator equation", Swatch::Line(Stroke::Dashed), Ink::Black);
    chart
}

fn stationary_on_a_line(title: &str, names: &[String], stationary: &Stationary, size: usize) -> Chart {
    let mut chart =
        Chart::new("stationary", title, frequency_axis(&names[0]), Axis::new("stationary probability"));
    let chances = stationary.chances.iter().enumerate();
    let points: Vec<Point> =
        chances.map(|(count, chance)| (count as f64 / size as f64, chance.float())).collect();
    if size <= MOST_STEMS {
        for &top in &points {
            chart.line(vec![(top.0, 0.0), top], Ink::Series(0), Stroke::Solid);
        }
        chart.markers(points, Ink::Series(0), Marker::Disc);
    } else {
        chart.line(points, Ink::Series(0), Stroke::Solid);
    }
    chart
}

/// The number of the state nearest to a pixel, if that lies in the simplex.
fn state_at(pixel: usize, size: usize) -> Option<usize> {
    let third = ((pixel / PIXELS) as f64 + 0.5) / PIXELS as f64;
    let second = ((pixel % PIXELS) as f64 + 0.5) / PIXELS as f64 - third / 2.0;
    if second < 0.0 || second + third > 1.0 {
        return None;
    }
    let first = (((1.0 - second - third) * size as f64).round() as usize).min(size);
    let second = ((second * size as f64).round() as usize).min(size - first);
    // Before it come size + 1 - k states for each count k < first.
    Some(first * (2 * size + 3 - first) / 2 + second)
}

fn stationary_on_the_simplex(title: &str, names: &[String], stationary: &Stationary, size: usize) -> Chart {
    let log10_chances: Vec<f64> = stationary.chances.iter().map(|chance| chance.log() / LN_10).collect();
    let top = largest(log10_chances.iter().copied());
    let shade = |pixel: usize| match state_at(pixel, size) {
        Some(state) => (f64::from(TOP_SHADE) * (1.0 + (log10_chances[state] - top) / DECADES)) as u8,
        None => TOP_SHADE + 1,
    };
    let shades = (0..=TOP_SHADE).map(|k| Ink::Shade(f64::from(k) / f64::from(TOP_SHADE)));
    let raster = Raster {
        columns: PIXELS,
        cells: (0..PIXELS * PIXELS).map(shade).collect(),
        inks: shades.chain([Ink::White]).collect(),
        corners: [(0.0, 0.0), (1.0, 0.75f64.sqrt())],
    };
    let mut chart = triangle("stationary", title, names);
    chart.layers.insert(0, Layer::Raster(raster));
    chart.colour_bar = Some(ColourBar::shades(Axis {
        scale: Scale::Log10,
        ..Axis::new("stationary probability").over(top - DECADES, top)
    }));
    chart
}

/// An arrow leads from a resident to each invader that fixes more often than a neutral one would.
fn invasion_diagram(
    title: &str,
    names: &[String],
    size: usize,
    pairwise: &Pairwise,
    shares_of_time: Option<&[f64]>,
) -> Chart {
    let n = names.len();
    let node = |i: usize| {
        let angle = TAU * (i as f64 + 0.5) / n as f64;
        let share = shares_of_time.map_or(String::new(), |shares| format!(" {:.0}%", 100.0 * shares[i]));
        Node {
            at: (-libm::sin(angle), if n == 2 { 0.0 } else { -libm::cos(angle) }),
            label: shorten(&names[i], 12) + &share,
            outline: Outline::Circle,
            fill: Ink::Tint(i),
            border: Ink::Black,
        }
    };
    let edge = |(invader, resident, fixation): (usize, usize, &Fixation)| {
        let times_neutral = libm::exp(fixation.log_probability) * size as f64;
        let (ink, stroke, label) = match times_neutral - 1.0 {
            lead if lead > NEUTRAL_TOLERANCE => {
                (Ink::Black, Stroke::Solid, Some(prose::significant(times_neutral, 3)))
            }
            lead if lead > -NEUTRAL_TOLERANCE && invader < resident => (Ink::Grey, Stroke::Dashed, None),
            _ => return None,
        };
        Some(Edge { from: resident, to: invader, ink, stroke, has_head: label.is_some(), label })
    };
    let mut chart = Chart { has_equal_units: n > 2, ..Chart::picture("invasions", title) };
    chart.layers.push(Layer::Diagram {
        nodes: (0..n).map(node).collect(),
        edges: pairwise.iter().filter_map(edge).collect(),
    });
    chart.explain("is replaced by (chance, times neutral)", Swatch::Line(Stroke::Solid), Ink::Black);
    chart.explain("neutral drift", Swatch::Line(Stroke::Dashed), Ink::Grey);
    chart
}
