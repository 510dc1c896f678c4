//! Solved positions as values.

use super::input::Input;
use super::solve::{Move, Output, Solution, Valuation};
use crate::engines::graph::rules::Outcome;
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::named::Named;
use crate::report::{Value, record};

pub fn values(input: &Input, output: &Output) -> Value {
    let mut values =
        record! { "game" => input.name.name(), "method" => input.method.name(), "depth" => input.depth };
    if let Some(solutions) = &output.solutions {
        let results =
            input.game.lines().iter().zip(solutions).map(|(line, found)| solution_values(line, found));
        values
            .merge(record! { "position_count" => output.position_count, "results" => Value::list(results) });
    }
    values
}

fn solution_values(line: &str, solution: &Solution) -> Value {
    let valued = solution.moves.iter().map(|(choice, value)| {
        let mut entry = record! { "move" => move_value(choice) };
        entry.merge(valuation_values(value));
        entry
    });
    let mut values = record! { "position" => line };
    values.merge(valuation_values(&solution.value));
    values.put("best_moves", Value::set(solution.best_moves.iter().map(move_value)));
    values.put("moves", Value::set(valued));
    values
}

fn valuation_values(value: &Valuation) -> Value {
    record! {
        "outcome" => value.assessment.outcome.map(Outcome::name),
        "score" => value.score,
        "plies" => value.assessment.plies,
        "heuristic" => value.assessment.heuristic,
    }
}

fn move_value(choice: &Move) -> Value {
    match choice[..] {
        [number] => number.into(),
        _ => Value::list(choice.iter().copied()),
    }
}

pub fn plotted(output: &Output) -> Plotted {
    let count = output.position_count.map(|count| Measure::new("position_count", Kind::Count, count as f64));
    Plotted { measures: Vec::from_iter(count), ..Plotted::default() }
}
