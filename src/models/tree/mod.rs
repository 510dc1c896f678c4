//! `[tree]`: a game tree solved by minimax, and what alpha-beta prunes.

mod charts;
mod input;
mod present;
mod solve;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct TreeModel;

impl Model for TreeModel {
    const TABLE: Table = Table::new(Role::Subject, "tree", input::KEYS, "a game tree for minimax")
        .with_long_lists()
        .exact(&["value"])
        .quantities(&[("value", "minimax value")]);

    type Input = Input;
    type Output = Output;

    fn read(table: Field, _: &mut Reading) -> Result<Input> {
        input::read(table)
    }

    fn solve(input: &Input, context: &Context) -> Partial<Output> {
        Ok(solve::solve(input, context)?)
    }

    fn values(input: &Input, output: &Output, _: Wanted) -> Value {
        present::values(input, output)
    }

    fn text(input: &Input, output: &Output) -> Vec<Section> {
        present::text(input, output)
    }

    fn charts(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        Vec::from_iter(charts::is_drawn(&output.root).then(|| charts::picture(setup.title, input, output)))
    }

    fn plotted(_: &Input, output: &Output) -> Plotted {
        present::plotted(&output.root)
    }
}
