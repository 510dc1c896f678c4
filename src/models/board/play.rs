//! Lets the reader of the live page play a small game against its solution.

use std::sync::Arc;

use super::input::{GameName, Input};
use super::text::moves_text;
use crate::engines::graph::boards::{Exit, Explored};
use crate::engines::graph::rules::{Assessment, Outcome};
use crate::report::play::{Playable, Turns};
use crate::report::{Value, record};

/// This is enough for Connect Four on a board of 4 by 4.
const MOST_POSITIONS: usize = 200_000;
/// A longer row or column would not fit on a screen.
const LONGEST_SIDE: usize = 16;

/// Play starts from the first of the positions.
pub fn playable(input: &Input) -> Option<Playable> {
    let (name, game) = (input.name, input.game.lines().first().map(|_| input.game.clone())?);
    Some(Playable(Arc::new(move |control| {
        let explored = game.explore(0, MOST_POSITIONS, control)?.filter(|explored| fits(&**explored));
        Ok(explored.map(|explored| Box::new(move |position| turn(name, &*explored, position)) as Turns))
    })))
}

fn fits(game: &dyn Explored) -> bool {
    let rows = game.marks(0);
    game.values().len() > 1 && rows.len() <= LONGEST_SIDE && rows.iter().all(|row| row.len() <= LONGEST_SIDE)
}

fn turn(name: GameName, game: &dyn Explored, position: usize) -> Option<Value> {
    let (value, exits) = (*game.values().get(position)?, game.exits(position));
    let worth = |exit: &Exit| game.values()[exit.next].one_move_earlier();
    let described = |exit: &Exit| {
        record! {
            "action" => moves_text(name, std::slice::from_ref(&exit.numbers)),
            "row" => exit.cell.0,
            "column" => exit.cell.1,
            "value" => valuation(worth(exit)),
            "next" => exit.next,
        }
    };
    Some(record! {
        "rows" => Value::list(game.marks(position)),
        "value" => valuation(value),
        "moves" => Value::list(exits.iter().map(described)),
        // Such a move wins soonest, or loses latest.
        "best" => exits.iter().find(|exit| worth(exit) == value).map(described),
    })
}

fn valuation(value: Assessment) -> Value {
    record! { "outcome" => value.outcome.map(Outcome::name), "plies" => value.plies }
}
