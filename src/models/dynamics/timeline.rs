//! The chart of frequencies over time.

use std::f64::consts::LN_10;
use std::ops::Range;

use super::input::Input;
use super::solve::{Output, Prediction, drawn_every};
use crate::engines::dynamics::Introduction;
use crate::game::{Game, Names};
use crate::math::Real;
use crate::models::common::ChartSetup;
use crate::models::common::series::{Layout, Series, line_of};
use crate::models::portrait::{MOST_NUMBERED, clock, stroke_of_runs};
use crate::report::chart::{Axis, Chart, Ink, Layer, Scale, Stroke, Swatch};
use crate::report::prose;

const MOST_LEVELS: usize = 8;
const LONGEST_FORMULA: usize = 16;
/// A change of frequency that shows in a chart.
const VISIBLE: f64 = 0.01;

/// Where a logarithmic time axis should start: if the user asks for one, or if the run chose its own length
/// and all that can be seen happens in its first hundredth.
fn start_of_log_time(input: &Input, output: &Output, is_asked_for: bool) -> Option<f64> {
    let end = if is_asked_for { output.schedule.end() } else { output.schedule.common_end }?;
    let (mut first_motion, mut last_motion) = (f64::INFINITY, 0.0f64);
    for curve in &output.curves {
        let (first, last) = (&curve.points.first()?.1, &curve.points.last()?.1);
        let is_away = |state: &[f64], from: &[f64]| curve.distance(from, state) > VISIBLE;
        if let Some((time, _)) = curve.points.iter().find(|(_, logs)| is_away(logs, first)) {
            first_motion = first_motion.min(*time);
        }
        if let Some((time, _)) = curve.points.iter().rfind(|(_, logs)| is_away(logs, last)) {
            last_motion = last_motion.max(*time);
        }
    }
    let start = if is_asked_for {
        (if first_motion > 0.0 { first_motion.min(end / 10.0) } else { end / 100.0 }) / 10.0
    } else {
        (first_motion.is_finite() && last_motion < end / 100.0).then_some(first_motion / 10.0)?
    };
    // Generation 0 is drawn at the start of the axis, where no tick should name a fraction of a generation.
    let least = if input.rule.is_discrete() { 0.6 } else { 0.0 };
    (start > 0.0).then_some(start.max(least))
}

/// The horizontal axis of a chart over time.
pub struct TimeAxis {
    /// Its left end, if it is logarithmic.
    log_start: Option<f64>,
    is_discrete: bool,
}

impl TimeAxis {
    pub fn new(input: &Input, output: &Output, setup: &ChartSetup) -> Self {
        Self {
            log_start: start_of_log_time(input, output, setup.style.log_x),
            is_discrete: input.rule.is_discrete(),
        }
    }

    /// An empty chart of `y` over this axis.
    pub fn chart(&self, name: &'static str, title: &str, y: Axis) -> Chart {
        let x = Axis {
            scale: if self.log_start.is_some() { Scale::Log10 } else { Scale::Linear },
            ..Axis::new(if self.is_discrete { "generation" } else { "time" })
        };
        Chart { clock: Some(clock(self.is_discrete)), ..Chart::new(name, title, x, y) }
    }

    pub fn across(&self, time: f64) -> f64 {
        self.log_start.map_or(time, |start| libm::log10(time.max(start)))
    }
}

/// A line at each predicted frequency, or a single one if all are equal.
fn levels(
    Prediction { x, formulas, .. }: &Prediction,
    has_room: bool,
    height: impl Fn(f64) -> f64,
) -> Vec<Layer> {
    let is_even = x.iter().all(|share| *share == x[0]);
    let level = |i: usize| {
        let value = prose::exact(&x[i]);
        let label = match formulas {
            Some(formulas) if has_room && formulas[i] != value && formulas[i].len() <= LONGEST_FORMULA => {
                format!("{} = {value}", formulas[i])
            }
            _ => value,
        };
        Layer::Level { y: height(x[i].log()), label, ink: if is_even { Ink::Grey } else { Ink::Series(i) } }
    };
    (0..x.len()).filter(|&i| !x[i].is_zero()).take(if is_even { 1 } else { MOST_LEVELS }).map(level).collect()
}

pub fn legend_names(game: &Game) -> Names {
    let label = |role: &str, name: &str| format!("{} ({})", prose::name(name), prose::name(role));
    let Game::Roles(game) = game else { return game.labels(label) };
    game.roles
        .iter()
        .zip(&game.strategies)
        .flat_map(|(role, names)| names.iter().map(move |name| label(role, name)))
        .collect()
}

/// Where a named role has two strategies, the second only mirrors the first, and is left out.
fn drawn_strategies(game: &Game) -> Vec<usize> {
    let drawn = |block: Range<usize>| match game {
        Game::Roles(_) if block.len() <= 2 => block.start..block.start + 1,
        _ => block,
    };
    game.populations().into_iter().flat_map(drawn).collect()
}

/// A strategy that both roles have is of one colour in both.
fn ink(game: &Game, index: usize) -> Ink {
    let rows = game.strategies();
    let column = index.checked_sub(rows.len()).zip(game.columns()).map(|(j, columns)| &columns[j]);
    Ink::Series(rows.iter().position(|row| Some(row) == column).unwrap_or(index))
}

fn draw_roles(chart: &mut Chart, game: &Game, names: &[String], series: &Series) {
    for (i, name) in names.iter().enumerate() {
        let stroke = if i < game.strategies().len() { Stroke::Solid } else { Stroke::Dashed };
        chart.line(line_of(series, i), ink(game, i), stroke);
        chart.explain(name, Swatch::Line(stroke), ink(game, i));
    }
    chart.tell("Solid lines are the population of rows, and dashed lines that of columns.");
}

/// The title of a chart with so many runs, which says so if the scenario has more.
pub fn title(input: &Input, runs: usize, setup: &ChartSetup) -> String {
    match drawn_every(input) {
        1 => setup.well_mixed_title.to_owned(),
        _ => format!("{} ({runs} of {} starts)", setup.well_mixed_title, input.initial.len()),
    }
}

pub fn chart(input: &Input, output: &Output, setup: &ChartSetup) -> Chart {
    let (all_names, drawn, is_log) =
        (legend_names(&input.game), drawn_strategies(&input.game), setup.style.log_y);
    let names: Vec<String> = drawn.iter().map(|&i| all_names[i].clone()).collect();
    let axis = TimeAxis::new(input, output, setup);
    let y = if is_log {
        Axis { scale: Scale::Log10, ..Axis::new("frequency") }
    } else {
        Axis::new("frequency").over(0.0, 1.0)
    };
    let height = |log: f64| if is_log { log / LN_10 } else { libm::exp(log) };
    let point = |(time, logs): &(f64, Vec<f64>)| {
        (axis.across(*time), drawn.iter().map(|&i| height(logs[i])).collect())
    };
    let runs: Vec<Series> =
        output.curves.iter().map(|curve| curve.points.iter().map(point).collect()).collect();
    let moment = |newcomers: &Introduction| Layer::Moment {
        x: axis.across(newcomers.time),
        label: format!("{} arrives", prose::name(&all_names[newcomers.strategy])),
    };
    let moments = || input.schedule.introductions.iter().map(moment);

    let every = drawn_every(input);
    let mut chart = axis.chart("frequencies", setup.well_mixed_title, y);
    chart.tell("The frequency of each strategy, which is its share of the population, over time.");
    if drawn.len() < all_names.len() {
        chart
            .tell("Where a role has two strategies, only the first is drawn, since the second has the rest.");
    }
    if axis.log_start.is_some() {
        chart.tell("The time axis is logarithmic, and its left end stands for the start.");
    }
    if runs.len() > MOST_NUMBERED && names.len() <= MOST_NUMBERED {
        chart.title = title(input, runs.len(), setup);
        chart.tell(match every {
            1 => format!("Each panel follows one strategy from all {} starts.", runs.len()),
            _ => format!("Each panel follows one strategy from one in every {every} starts, so that it stays readable. frequencies.csv has them all."),
        });
        for (i, name) in names.iter().enumerate() {
            chart.layers.extend(moments());
            for series in &runs {
                chart.line(line_of(series, i), ink(&input.game, i), stroke_of_runs(runs.len()));
            }
            chart.close_panel(name);
        }
        return chart;
    }
    let shown = &runs[..runs.len().min(MOST_NUMBERED)];
    let layout = Layout::suiting(shown, names.len(), !is_log && !input.game.has_roles());
    let prediction =
        |run: usize| output.predictions.get(run)?.as_ref().filter(|_| matches!(layout, Layout::Lines));
    for (run, series) in shown.iter().enumerate() {
        chart
            .layers
            .extend(prediction(run).into_iter().flat_map(|found| levels(found, runs.len() == 1, height)));
        match input.game.columns() {
            Some(_) => draw_roles(&mut chart, &input.game, &names, series),
            None => layout.draw(&mut chart, &names, series),
        }
        chart.layers.extend(moments());
        if runs.len() > 1 {
            chart.close_panel(format!("start {}", run * every + 1));
            chart.tell("Each panel has one start, in the order of the scenario.");
        }
    }
    if every > 1 {
        chart.tell("frequencies.csv has all the starts.");
        chart.title = title(input, shown.len(), setup);
    } else if shown.len() < runs.len() {
        chart.tell(format!("Only the first {} of the {} are drawn.", shown.len(), runs.len()));
        chart.title += &format!(" (first {} of {} starts)", shown.len(), runs.len());
    }
    explain_levels(&mut chart, &(0..shown.len()).filter_map(prediction).collect::<Vec<_>>());
    chart
}

fn explain_levels(chart: &mut Chart, predictions: &[&Prediction]) {
    if predictions.is_empty() {
        return;
    }
    let (label, what) = match predictions.iter().all(|prediction| prediction.is_ess) {
        true => ("ESS", "the ESS"),
        false => ("rest point", "a rest point, a state that does not change"),
    };
    chart.explain(label, Swatch::Line(Stroke::Dashed), Ink::Grey);
    chart.tell(format!("A level dashed line marks an exact frequency at {what}."));
}
