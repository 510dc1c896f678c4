//! What is reported of both games, and which of the two reports the rest.

use super::input::Input;
use super::labels::SEATS;
use super::solve::Output;
use super::{present_bluff, present_open};
use crate::engines::coup::rules::Card;
use crate::math::Real;
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::named::Named;
use crate::report::{Section, Value, record};

pub fn values(input: &Input, output: &Output) -> Value {
    let table = input.table();
    let mut values = record! {
        "bluffing" => matches!(input, Input::Bluff(_)),
        "exchange" => table.allows_exchange,
        "dead" => Value::set(table.dead().map(Card::name)),
        "coins" => Value::vector(&SEATS.map(String::from).into(), table.coins),
    };
    match (input, output) {
        (_, Output::Open(solution)) => values.merge(present_open::values(solution)),
        (Input::Bluff(input), Output::Bluff(solution)) => {
            values.merge(present_bluff::values(input, solution))
        }
        _ => {}
    }
    values
}

pub fn text(input: &Input, output: &Output) -> Vec<Section> {
    match (input, output) {
        (_, Output::Open(solution)) => present_open::text(solution),
        (Input::Bluff(input), Output::Bluff(solution)) => present_bluff::text(&input.game, solution),
        _ => Vec::new(),
    }
}

pub fn plotted(output: &Output) -> Plotted {
    let measure = match output {
        Output::Open(solution) => solution.scores.iter().find_map(|(card, score)| {
            Some(Measure::new(format!("scores.{}", card.name()), Kind::Score, score.as_ref()?.float()))
        }),
        Output::Bluff(solution) => Some(Measure::new("lower", Kind::GameValue, solution.bounds.lower)),
        Output::Unsolved => None,
    };
    Plotted { measures: Vec::from_iter(measure), ..Plotted::default() }
}
