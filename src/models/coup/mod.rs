//! `[coup]`: the endgame of Coup, with open cards or with bluffing.

mod charts;
mod input;
mod labels;
mod line;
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
        .exact(&["scores", "matchups.first_wins", "line.first_wins"])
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

    fn text(input: &Input, output: &Output) -> Vec<Section> {
        present::text(input, output)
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

    fn conventions(input: &Input) -> Option<Section> {
        let Input::Bluff(input) = input else { return None };
        let mut section = Section::new("Coup with bluffing");
        section.text(present_bluff::rules(input.game.table.allows_exchange));
        Some(section)
    }

    fn plotted(_: &Input, output: &Output) -> Plotted {
        present::plotted(output)
    }
}
