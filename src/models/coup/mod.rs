//! `[coup]`: the endgame of Coup, with open cards or with bluffing.

mod charts;
mod input;
mod labels;
mod present;
mod present_bluff;
mod present_open;
mod solve;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::control::Control;
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::table::Store;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct CoupModel;

impl Model for CoupModel {
    const TABLE: Table = Table::new(Role::Subject, "coup", input::KEYS, "the endgame of the card game Coup")
        .exact(&["scores", "matchups.first_wins"])
        .quantities(&[
            ("scores.*", "score of the *"),
            ("lower", "first player's chance (lower bound)"),
            ("upper", "first player's chance (upper bound)"),
        ]);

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

    fn text(_: &Input, output: &Output) -> Vec<Section> {
        present::text(output)
    }

    fn charts(_: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        charts::all(setup.title, output)
    }

    fn files(_: &Input, output: &Output, store: &Store, _: &Control) -> Result<()> {
        match output {
            Output::Bluff(solution) => present_bluff::write_bounds(store, &solution.history),
            Output::Open(_) | Output::Unsolved => Ok(()),
        }
    }

    fn plotted(_: &Input, output: &Output) -> Plotted {
        present::plotted(output)
    }
}
