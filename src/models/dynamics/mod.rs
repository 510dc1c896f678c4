//! `[dynamics]`: an infinite population over time, from listed starts and from random ones.

mod answer;
mod basins;
mod charts;
mod input;
mod present;
mod sampler;
mod solve;
mod text;
mod timeline;
mod variables;
mod wording;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct DynamicsModel;

impl Model for DynamicsModel {
    const TABLE: Table =
        Table::new(Role::ActsOnGame, "dynamics", input::KEYS, "an infinite population over time")
            .exact(present::EXACT)
            .sampled(&["basins", "unsettled", "scattered"])
            .quantities(&[
                ("final.*", "final frequency of *"),
                ("mean.*", "mean frequency of * over time"),
                ("column_final.*", "final frequency of * among columns"),
                ("variables.*", "final value of *"),
                ("time", "length of the run"),
            ]);

    type Input = Input;
    type Output = Output;

    fn read(table: Field, reading: &mut Reading) -> Result<Input> {
        input::read(table, reading)
    }

    fn solve(input: &Input, context: &Context) -> Partial<Output> {
        solve::solve(input, context)
    }

    fn values(input: &Input, output: &Output, wanted: Wanted) -> Value {
        present::values(input, output, wanted)
    }

    fn text(input: &Input, output: &Output) -> Vec<Section> {
        text::sections(input, output)
    }

    fn warnings(input: &Input, output: &Output) -> Vec<String> {
        text::warnings(input, output)
    }

    fn charts(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        charts::all(input, output, setup)
    }

    fn plotted(input: &Input, output: &Output) -> Plotted {
        present::plotted(input, output)
    }
}
