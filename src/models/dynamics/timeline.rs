//! The chart of frequencies over time.

use std::f64::consts::LN_10;

use super::input::Input;
use super::solve::{Output, Prediction};
use crate::math::Real;
use crate::math::float::{distance, exponentials};
use crate::models::common::ChartSetup;
use crate::report::chart::{Axis, Chart, Ink, Layer, Scale, Stroke, Swatch};
use crate::report::prose;

const MOST_LEVELS: usize = 8;
const LONGEST_FORMULA: usize = 16;
/// A change of frequency that shows in a chart.
const VISIBLE: f64 = 0.01;

/// Where a logarithmic time axis should start, if the run chose its own length and all that can be seen
/// happens in its first hundredth.
fn start_of_log_time(output: &Output) -> Option<f64> {
    let end = output.schedule.common_end?;
    let (mut first_motion, mut last_motion) = (f64::INFINITY, 0.0f64);
    for curve in &output.curves {
        let (first, last) = (exponentials(&curve.points.first()?.1), exponentials(&curve.points.last()?.1));
        let is_away = |logs: &[f64], from: &[f64]| distance(from, &exponentials(logs)) > VISIBLE;
        if let Some((time, _)) = curve.points.iter().find(|(_, logs)| is_away(logs, &first)) {
            first_motion = first_motion.min(*time);
        }
        if let Some((time, _)) = curve.points.iter().rfind(|(_, logs)| is_away(logs, &last)) {
            last_motion = last_motion.max(*time);
        }
    }
    (first_motion > 0.0 && first_motion.is_finite() && last_motion < end / 100.0)
        .then_some(first_motion / 10.0)
}

/// A line at each predicted frequency, or a single one if all are equal.
fn levels(Prediction { x, formulas, .. }: &Prediction, height: impl Fn(f64) -> f64) -> Vec<Layer> {
    let is_even = x.iter().all(|share| *share == x[0]);
    let level = |i: usize| {
        let value = prose::exact(&x[i]);
        let label = match formulas {
            Some(formulas) if formulas[i] != value && formulas[i].len() <= LONGEST_FORMULA => {
                format!("{} = {value}", formulas[i])
            }
            _ => value,
        };
        Layer::Level { y: height(x[i].log()), label, ink: if is_even { Ink::Grey } else { Ink::Series(i) } }
    };
    (0..x.len()).filter(|&i| !x[i].is_zero()).take(if is_even { 1 } else { MOST_LEVELS }).map(level).collect()
}

pub fn chart(input: &Input, output: &Output, setup: &ChartSetup) -> Chart {
    let (names, is_log, log_start) = (input.labels(), setup.style.log_y, start_of_log_time(output));
    let x = Axis {
        scale: if log_start.is_some() { Scale::Log10 } else { Scale::Linear },
        ..Axis::new(if input.rule.is_discrete() { "generation" } else { "time" })
    };
    let y = if is_log {
        Axis { scale: Scale::Log10, ..Axis::new("frequency") }
    } else {
        Axis::new("frequency").over(0.0, 1.0)
    };
    let across = |time: f64| log_start.map_or(time, |start| libm::log10(time.max(start)));
    let height = |log: f64| if is_log { log / LN_10 } else { libm::exp(log) };
    let mut chart = Chart::new("frequencies", setup.title, x, y);
    if let Some(prediction) = &output.prediction {
        chart.layers.extend(levels(prediction, height));
    }
    for newcomers in &input.schedule.introductions {
        let label = format!("+ {}", prose::name(&names[newcomers.strategy]));
        chart.layers.push(Layer::Moment { x: across(newcomers.time), label });
    }
    for (i, name) in names.iter().enumerate() {
        for (index, curve) in output.curves.iter().enumerate() {
            let points = curve.points.iter().map(|(time, logs)| (across(*time), height(logs[i])));
            chart.line(
                points.collect(),
                Ink::Series(i),
                if index == 0 { Stroke::Solid } else { Stroke::Thin },
            );
        }
        chart.explain(name, Swatch::Line(Stroke::Solid), Ink::Series(i));
    }
    if output.curves.len() > 1 {
        chart.explain("other starts", Swatch::Line(Stroke::Thin), Ink::Grey);
    }
    if let Some(prediction) = &output.prediction {
        chart.explain(
            if prediction.is_ess { "ESS" } else { "rest point" },
            Swatch::Line(Stroke::Dashed),
            Ink::Grey,
        );
    }
    chart
}
