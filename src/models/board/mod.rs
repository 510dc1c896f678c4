//! `[board]`: solves positions of a built-in board game, and values their moves.

mod input;
mod notation;
mod present;
mod solve;
mod text;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct BoardModel;

impl Model for BoardModel {
    const TABLE: Table = Table::new(Role::Subject, "board", input::KEYS, "a board game to solve")
        .quantities(&[("position_count", "number of positions")]);

    type Input = Input;
    type Output = Output;

    fn read(table: Field, _: &mut Reading) -> Result<Input> {
        input::read(table)
    }

    fn solve(input: &Input, context: &Context) -> Partial<Output> {
        solve::solve(input, context.control)
    }

    fn values(input: &Input, output: &Output, _: Wanted) -> Value {
        present::values(input, output)
    }

    fn text(input: &Input, output: &Output) -> Vec<Section> {
        text::sections(input, output)
    }

    fn plotted(_: &Input, output: &Output) -> Plotted {
        present::plotted(output)
    }
}
