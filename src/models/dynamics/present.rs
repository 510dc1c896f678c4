//! The runs as values, and what a sweep draws of them.

use std::f64::consts::LN_10;

use super::basins;
use super::input::Input;
use super::solve::Output;
use crate::engines::dynamics::ending::Ending;
use crate::engines::dynamics::search::NumericalPoint;
use crate::engines::dynamics::{Introduction, Remark, Rule};
use crate::game::Game;
use crate::math::Q;
use crate::math::float::exponentials;
use crate::models::common::plotted::{Branch, Kind, Measure, Plotted};
use crate::models::common::{Wanted, variables};
use crate::named::Named;
use crate::report::{Value, record};

pub const EXACT: &[&str] = &[
    "baseline",
    "mutation",
    "temperature",
    "introduce.share",
    "initial",
    "column_initial",
    "rest_point",
    "runs.initial",
    "runs.column_initial",
    "runs.rest_point",
];

const SETTINGS: [&str; 7] =
    ["kind", "samples", "accuracy", "baseline", "mutation", "temperature", "introduce"];

pub fn values(input: &Input, output: &Output, wanted: Wanted) -> Value {
    let mut values = if wanted.has_any(&SETTINGS) {
        settings(input)
    } else {
        record! {}
    };
    let runs =
        || input.initial.iter().zip(&output.endings).map(|(start, ending)| run_values(input, start, ending));
    values.merge(runs().next().unwrap_or_default());
    if output.endings.len() > 1 || wanted.has("runs") {
        values.put("runs", Value::list(runs()));
    }
    if let Some(sampled) = &output.basins {
        values.merge(basins::values(&input.labels(), &sampled.tally));
    }
    values
}

fn settings(input: &Input) -> Value {
    let (rule, labels) = (&input.rule, input.labels());
    let (mutation, temperature) = match rule {
        Rule::Mutator { mutation, .. } => (Some(mutation), None),
        Rule::Logit { temperature } => (None, Some(temperature)),
        _ => (None, None),
    };
    let introduction = |Introduction { time, strategy, share }: &Introduction| {
        record! { "time" => time, "strategy" => &labels[*strategy], "share" => share }
    };
    record! {
        "kind" => rule.kind().name(),
        "samples" => input.samples,
        "accuracy" => (!rule.is_discrete()).then_some(input.schedule.accuracy),
        "baseline" => rule.baseline(),
        "mutation" => mutation.map(|chances| Value::matrix(&labels, &labels, chances)),
        "temperature" => temperature,
        "introduce" => Value::list(input.schedule.introductions.iter().map(introduction)),
    }
}

fn run_values(input: &Input, start: &[Q], ending: &Ending) -> Value {
    let (names, columns, end) = (input.game.strategies(), input.game.columns(), &ending.end);
    let n = names.len();
    let (x, log10) = (exponentials(&end.logs), end.logs.iter().map(|log| log / LN_10).collect::<Vec<f64>>());
    let of_columns = |values: &[f64]| columns.map(|columns| Value::vector(columns, &values[n..]));
    let mut values = record! {
        "initial" => Value::vector(names, &start[..n]),
        "column_initial" => columns.map(|columns| Value::vector(columns, &start[n..])),
        "time" => end.time,
        "final" => Value::vector(names, &x[..n]),
        "log10_final" => Value::vector(names, &log10[..n]),
        "mean" => Value::vector(names, &end.mean[..n]),
        "column_final" => of_columns(&x),
        "column_log10_final" => of_columns(&log10),
        "column_mean" => of_columns(&end.mean),
        "outcome" => end.outcome.name(),
        "rest_point" => ending.rest_point().map(|point| Value::vector(names, point)),
        "rival_final" => ending.perturbed_end.as_ref().map(|x| Value::vector(&input.labels(), &x[..start.len()])),
    };
    if matches!(*input.game, Game::Field(_)) {
        values.put("variables", variables::values(&input.game.variables(), &end.variables));
        let rival = ending.perturbed_end.as_ref().map(|state| &state[start.len()..]);
        values.put("rival_variables", rival.map(|rival| variables::values(&input.game.variables(), rival)));
    }
    for remark in &end.remarks {
        match *remark {
            Remark::Fork { time } => values.put("fork_time", time),
            Remark::Averaged { time, .. } => values.put("averaged_from", time),
            Remark::Sliding { time } => values.put("sliding_from", time),
        }
    }
    values
}

pub fn plotted(input: &Input, output: &Output) -> Plotted {
    let name = &input.game.strategies()[0];
    let final_share = |ending: &Ending| {
        Measure::new(format!("final.{name}"), Kind::FinalState, exponentials(&ending.end.logs)[0])
    };
    let branch = |point: &NumericalPoint| {
        let branch = Branch::at(&point.x, point.stability);
        // With noise every strategy is in use, even where its frequency rounds to zero.
        if input.rule.has_own_rest_points() { Branch { support: Vec::new(), ..branch } } else { branch }
    };
    Plotted {
        measures: Vec::from_iter(output.endings.first().map(final_share)),
        branches: output.own_rest_points.as_ref().map(|points| points.iter().map(branch).collect()),
        replaces_branches: true,
        first_strategy: Some(if input.game.columns().is_some() {
            format!("{name} (row)")
        } else {
            name.clone()
        }),
        expected_state: Some("final"),
        ..Plotted::default()
    }
}
