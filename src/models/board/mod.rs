//! `[board]`: solves positions of a built-in board game, and values their moves.

mod charts;
mod input;
mod notation;
mod play;
mod present;
mod solve;
mod text;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::play::Playable;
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
        solve::solve(input, context)
    }

    fn values(input: &Input, output: &Output, _: Wanted) -> Value {
        present::values(input, output)
    }

    fn text(input: &Input, output: &Output) -> Vec<Section> {
        text::sections(input, output)
    }

    fn charts(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        Vec::from_iter(output.drawn.as_ref().map(|(_, game)| charts::arena(setup.title, input.name, &**game)))
    }

    fn playable(input: &Input) -> Option<Playable> {
        play::playable(input)
    }

    fn plotted(_: &Input, output: &Output) -> Plotted {
        present::plotted(output)
    }
}
