//! The chart of a field's variables over time.

use super::input::Input;
use super::solve::{Output, drawn_every};
use super::timeline::TimeAxis;
use crate::game::Game;
use crate::math::float::largest;
use crate::models::common::ChartSetup;
use crate::models::common::axes::short_number;
use crate::models::portrait::MOST_NUMBERED;
use crate::report::chart::{Axis, Chart, Ink, Stroke, Swatch};
use crate::report::prose;
use crate::sorting::Sorting;

const MOST_LINES: usize = 6;
/// Variables share a scale unless one is this many times as large as another.
const FAR_APART: f64 = 20.0;

pub fn chart(input: &Input, output: &Output, setup: &ChartSetup) -> Option<Chart> {
    let Game::Field(game) = &*input.game else { return None };
    let n = game.strategies.len();
    let is_stock = |k: usize| game.stocks.iter().any(|stock| stock.variable == k);
    let mut shown: Vec<usize> = (0..game.variables.len()).collect();
    shown.order_by_key(|&k| !is_stock(k));
    shown.truncate(MOST_LINES);
    let curves = &output.curves[..output.curves.len().min(MOST_NUMBERED)];
    let peak = |&k: &usize| {
        let sizes = curves.iter().flat_map(|curve| &curve.points).map(|(_, state)| state[n + k].abs());
        largest(sizes.filter(|size| size.is_finite()))
    };
    let peaks: Vec<f64> = shown.iter().map(peak).collect();
    let is_scaled = peaks.iter().any(|&peak| peak > 0.0 && FAR_APART * peak < largest(peaks.iter().copied()));
    let label = match shown[..] {
        [] => return None,
        [only] => prose::name(&game.variables[only]),
        _ if is_scaled => "value, relative to its largest".to_owned(),
        _ => "value".to_owned(),
    };
    let time = TimeAxis::new(input, output, setup);
    let mut chart = Chart { is_supplement: true, ..time.chart("variables", setup.title, Axis::new(label)) };
    chart.tell("The value of each variable over time.");
    for (number, curve) in (1..).step_by(drawn_every(input)).zip(curves) {
        for (&k, &peak) in shown.iter().zip(&peaks) {
            let (name, unit) =
                (prose::name(&game.variables[k]), if is_scaled && peak > 0.0 { peak } else { 1.0 });
            let stroke = if is_stock(k) || game.stocks.is_empty() { Stroke::Solid } else { Stroke::Dashed };
            let points =
                curve.points.iter().map(|(moment, state)| (time.across(*moment), state[n + k] / unit));
            chart.line(points.collect(), Ink::Series(n + k), stroke);
            if shown.len() > 1 {
                let label = if unit == 1.0 { name } else { format!("{name} / {}", short_number(unit)) };
                chart.explain(label, Swatch::Line(stroke), Ink::Series(n + k));
            }
            if stroke == Stroke::Dashed {
                chart.tell("A solid line changes at a rate of its own, and a dashed line is the value of an expression.");
            }
        }
        if curves.len() > 1 {
            chart.close_panel(format!("start {number}"));
        }
    }
    if is_scaled {
        chart.tell("Their sizes differ greatly, so each is divided by its largest size, as the legend says.");
    }
    if shown.len() < game.variables.len() || curves.len() < output.curves.len() {
        chart.tell(format!(
            "At most {MOST_LINES} variables and {MOST_NUMBERED} starts are drawn; frequencies.csv has all."
        ));
    }
    Some(chart)
}
