//! `[trait]`: singular points, the pairwise invasibility plot, and a simulated population.

mod charts;
mod input;
mod present;
mod solve;
mod text;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct TraitModel;

impl Model for TraitModel {
    const TABLE: Table = Table::new(Role::Subject, "trait", input::KEYS, "a continuous strategy")
        .exact(&["attracting_ends"])
        .sampled(&["simulation"])
        .quantities(&[("simulation.mean", "simulated mean of the trait")]);

    type Input = Input;
    type Output = Output;

    fn read(table: Field, _: &mut Reading) -> Result<Input> {
        input::read(table)
    }

    fn solve(input: &Input, context: &Context) -> Partial<Output> {
        solve::solve(input, context)
    }

    fn values(_: &Input, output: &Output, _: Wanted) -> Value {
        present::values(output)
    }

    fn text(_: &Input, output: &Output) -> Vec<Section> {
        text::sections(output)
    }

    fn warnings(_: &Input, output: &Output) -> Vec<String> {
        present::warnings(output)
    }

    fn charts(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        charts::all(setup.title, input.model.ends(), output)
    }

    fn plotted(_: &Input, output: &Output) -> Plotted {
        present::plotted(output)
    }
}
