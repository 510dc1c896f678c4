//! Charts of a well-mixed population: sample paths and the stationary distribution.

use std::f64::consts::LN_10;

use super::gradient;
use super::input::Input;
use super::invasion_chart;
use super::solve::Output;
use crate::engines::population::Process;
use crate::engines::population::mean_field::MeanField;
use crate::engines::population::simulation::Path;
use crate::engines::population::stationary::Stationary;
use crate::math::float::largest;
use crate::models::common::axes::{frequency_axis, triangle};
use crate::models::common::series::{Layout, Series, line_of};
use crate::models::common::{ChartSetup, bars};
use crate::report::chart::{
    Axis, Chart, Clock, ColourBar, Ink, Layer, Marker, Point, Raster, Scale, Stroke, Swatch,
};

const STATIONARY: &str = "The stationary distribution: the share of a very long time that the population spends in each state, with the scenario's rate of mutation.";
const MOST_PANELS: usize = 12;
/// Up to this size, the states of a population are drawn one by one.
const MOST_STEMS: usize = 50;
const PIXELS: usize = 900;
/// The orders of magnitude that the colours of a distribution span.
const DECADES: f64 = 6.0;
/// The shade of the likeliest state. The ink after it is the paper's.
const TOP_SHADE: u8 = 250;

pub fn all(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
    let (title, names, size) = (setup.title, input.names(), input.population.size as usize);
    let mut charts =
        Vec::from_iter(output.gradient.as_ref().map(|values| gradient::chart(title, input, values)));
    if let (Some(sampled), Some(mean_field)) = (&output.simulation, &output.mean_field) {
        charts.push(sample_paths(setup, input, &sampled.paths, mean_field));
    }
    if !output.is_complete {
        return charts;
    }
    match (&output.stationary, names.len()) {
        (Some(stationary), 2) => charts.push(stationary_on_a_line(title, names, stationary, size)),
        (Some(stationary), 3) => charts.push(stationary_on_the_simplex(title, names, stationary, size)),
        (Some(stationary), _) => {
            let mut chart =
                bars::chart("abundance", title, names, &stationary.mean, "long-run frequency", Ink::Series);
            chart.tell("The mean frequency of each strategy over a very long time, with the scenario's rate of mutation.");
            charts.push(chart);
        }
        (None, _) => {}
    }
    if let Some(pairwise) = &output.fixation {
        charts.extend(invasion_chart::chart(title, input, pairwise, output));
    }
    charts
}

fn sample_paths(
    ChartSetup { title, style, .. }: &ChartSetup,
    input: &Input,
    paths: &[Path],
    mean_field: &MeanField,
) -> Chart {
    let (names, size) = (input.names(), f64::from(input.population.size));
    let unit = if input.population.process == Process::WrightFisher { "generation" } else { "step" };
    let mut chart = Chart::new("paths", *title, Axis::new(unit), Axis::new("frequency").over(0.0, 1.0));
    chart.clock = Some(Clock { run: "the finite population", is_discrete: true });
    let shares = |path: &Path| -> Series {
        path.iter()
            .map(|(step, counts)| {
                (*step as f64, counts.iter().map(|&count| f64::from(count) / size).collect())
            })
            .collect()
    };
    let runs: Vec<Series> = paths.iter().map(shares).collect();
    let Some(first) = runs.first() else { return chart };
    // With two strategies, the second is the mirror of the first; with more, several runs would be a tangle.
    if let [name, _] = &names[..] {
        chart.y = frequency_axis(name);
        for (run, series) in runs.iter().enumerate().rev() {
            chart.line(
                line_of(series, 0),
                if run == 0 { Ink::Series(0) } else { Ink::Tint(0) },
                Stroke::Thin,
            );
        }
        chart.line(line_of(mean_field, 0), Ink::Black, Stroke::Dashed);
        chart.explain("simulated", Swatch::Line(Stroke::Thin), Ink::Series(0));
        chart.tell("Each jagged line is one simulated population, in which chance plays a part.");
    } else if let layout @ Layout::Stack(_) = Layout::suiting(&runs[..1], names.len(), !style.log_y) {
        chart.tell("The frequencies in one simulated population.");
        layout.draw(&mut chart, names, first);
        return chart;
    } else {
        chart.tell("The frequencies in one simulated population, with a panel for each strategy.");
        for (i, name) in names.iter().enumerate().take(MOST_PANELS) {
            chart.line(line_of(first, i), Ink::Series(i), Stroke::Thin);
            chart.line(line_of(mean_field, i), Ink::Black, Stroke::Dashed);
            chart.close_panel(name);
        }
        if names.len() > MOST_PANELS {
            chart.title += &format!(" (first {MOST_PANELS} of {} strategies)", names.len());
        }
    }
    let mutates = input.population.mutation.occurs();
    let label = if mutates { "replicator equation, without mutation" } else { "replicator equation" };
    chart.explain(label, Swatch::Line(Stroke::Dashed), Ink::Black);
    chart.tell("The dashed line is the replicator equation from the same start, which a very large population follows if selection is weak.");
    if mutates {
        chart.tell(
            "It leaves out mutation, so frequent mutation can hold even a large population away from it.",
        );
    }
    chart
}

fn stationary_on_a_line(title: &str, names: &[String], stationary: &Stationary, size: usize) -> Chart {
    let mut chart = Chart::new("stationary", title, frequency_axis(&names[0]), Axis::new("share of time"));
    chart.tell(STATIONARY);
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
    let chances: Vec<f64> = stationary.chances.iter().map(|chance| chance.float()).collect();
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
        values: (0..PIXELS * PIXELS)
            .map(|pixel| state_at(pixel, size).map_or(f64::NAN, |state| chances[state]))
            .collect(),
    };
    let mut chart = triangle("stationary", title, names);
    chart.tell(STATIONARY);
    chart.tell("The colours are on a logarithmic scale, and the darkest also stands for anything rarer.");
    chart.layers.insert(0, Layer::Raster(raster));
    chart.colour_bar = Some(ColourBar::shades(Axis {
        scale: Scale::Log10,
        ..Axis::new("share of time").over(top - DECADES, top)
    }));
    chart
}
