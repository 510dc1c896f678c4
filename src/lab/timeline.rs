//! The chart of frequencies over time.

use std::f64::consts::LN_10;

use super::known::Known;
use super::runs::{Runs, labels};
use crate::dynamics::{Model, Outcome, Rule};
use crate::game::Game;
use crate::math::float::{distance, exponentials};
use crate::math::rational::floats;
use crate::math::{Q, Real};
use crate::report::chart::{Axis, Chart, Ink, Layer, Scale, Stroke, Swatch};
use crate::report::{Document, prose};

const MOST_LEVELS: usize = 8;
/// A change of frequency that shows in a chart.
const VISIBLE: f64 = 0.01;

/// The equilibrium to hold the first run against: where it settled, the nearest ESS, or the centre of its cycle.
fn predicted<'a>(known: &'a Known, runs: &'a Runs) -> Option<&'a Vec<Q>> {
    let first = runs.finished.first()?;
    let nearest = |candidates: Vec<&'a Vec<Q>>, to: &[f64]| {
        candidates.into_iter().min_by(|a, b| distance(&floats(a), to).total_cmp(&distance(&floats(b), to)))
    };
    match first.end.outcome {
        Outcome::Settled => first.rest_point.as_ref(),
        Outcome::Cycling => {
            let equilibria = known.rest_points.iter().filter(|found| found.verdict.is_nash);
            nearest(equilibria.map(|found| &found.point.x).collect(), &first.end.mean)
        }
        Outcome::Moving => nearest(known.ess.iter().collect(), &exponentials(&first.end.logs)),
    }
}

/// Where a logarithmic time axis should start, if the run chose its own length and all that can be seen
/// happens in a sliver of it.
fn start_of_log_time(runs: &Runs) -> Option<f64> {
    let end = runs.schedule.common_end?;
    let (mut first_motion, mut last_motion) = (f64::INFINITY, 0.0f64);
    for path in runs.paths {
        let (first, last) = (exponentials(&path.points.first()?.1), exponentials(&path.points.last()?.1));
        let away_from = |x: &[f64], point: &(f64, Vec<f64>)| distance(x, &exponentials(&point.1)) > VISIBLE;
        path.points
            .iter()
            .find(|point| away_from(&first, point))
            .inspect(|point| first_motion = first_motion.min(point.0));
        path.points
            .iter()
            .rfind(|point| away_from(&last, point))
            .inspect(|point| last_motion = last_motion.max(point.0));
    }
    (first_motion > 0.0 && first_motion.is_finite() && last_motion < end / 100.0)
        .then_some(first_motion / 10.0)
}

pub fn chart(document: &Document, game: &Game, model: &Model, known: &Known, runs: &Runs) -> Chart {
    let (names, is_log) = (labels(game), document.style.log_y);
    let mut x = Axis::new(if matches!(model.rule, Rule::Discrete { .. }) { "generation" } else { "time" });
    let log_start = start_of_log_time(runs);
    x.scale = if log_start.is_some() { Scale::Log10 } else { Scale::Linear };
    let across = |time: f64| log_start.map_or(time, |start| libm::log10(time.max(start)));
    let y = if is_log {
        Axis { scale: Scale::Log10, ..Axis::new("frequency") }
    } else {
        Axis::new("frequency").over(0.0, 1.0)
    };
    let mut chart = Chart::new("frequencies", &document.title, x, y);
    let height = |log: f64| if is_log { log / LN_10 } else { libm::exp(log) };
    if let Some(point) =
        predicted(known, runs).filter(|_| model.rule.is_imitative() && game.columns().is_none())
    {
        let formulas = known
            .rest_points
            .iter()
            .find(|found| found.point.x == *point)
            .and_then(|found| found.formulas.as_ref());
        let is_even = point.iter().all(|share| *share == point[0]);
        for (i, share) in point.iter().enumerate().filter(|(_, share)| !share.is_zero()).take(if is_even {
            1
        } else {
            MOST_LEVELS
        }) {
            let value = prose::exact(share);
            let formula = formulas
                .map(|formulas| &formulas[i])
                .filter(|formula| **formula != value && formula.len() <= 16);
            let label = formula.map_or(value.clone(), |formula| format!("{formula} = {value}"));
            chart.layers.push(Layer::Level {
                y: height(share.log()),
                label,
                ink: if is_even { Ink::Grey } else { Ink::Series(i) },
            });
        }
    }
    for newcomers in &runs.schedule.introductions {
        chart.layers.push(Layer::Moment {
            x: across(newcomers.time),
            label: format!("+ {}", prose::name(&names[newcomers.strategy])),
        });
    }
    for (i, name) in names.iter().enumerate() {
        for (index, path) in runs.paths.iter().enumerate() {
            let stroke = if index == 0 { Stroke::Solid } else { Stroke::Thin };
            chart.line(
                path.points.iter().map(|(time, logs)| (across(*time), height(logs[i]))).collect(),
                Ink::Series(i),
                stroke,
            );
        }
        chart.explain(name, Swatch::Line(Stroke::Solid), Ink::Series(i));
    }
    if runs.paths.len() > 1 {
        chart.explain("other starts", Swatch::Line(Stroke::Thin), Ink::Grey);
    }
    if chart.layers.iter().any(|layer| matches!(layer, Layer::Level { .. })) {
        let is_ess = predicted(known, runs).is_some_and(|point| known.ess.contains(point));
        chart.explain(if is_ess { "ESS" } else { "rest point" }, Swatch::Line(Stroke::Dashed), Ink::Grey);
    }
    chart
}
