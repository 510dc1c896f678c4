//! `[arena]`: a reachability game on a graph, solved by its attractor.

mod charts;
mod files;
mod input;
mod listed;
mod names;
mod present;
mod reasons;
mod solve;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted, edge_list};
use crate::control::Control;
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::table::Store;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct ArenaModel;

impl Model for ArenaModel {
    const TABLE: Table = Table::new(Role::Subject, "arena", input::KEYS, "a reachability game on a graph")
        .with_long_lists()
        .quantities(&[("attractor_size", "size of the attractor")]);

    type Input = Input;
    type Output = Output;

    fn read(table: Field, reading: &mut Reading) -> Result<Input> {
        input::read(table, reading.inputs, &mut reading.warnings)
    }

    fn solve(input: &Input, context: &Context) -> Partial<Output> {
        Ok(solve::solve(input, context.control)?)
    }

    fn values(input: &Input, output: &Output, wanted: Wanted) -> Value {
        present::values(input, output, wanted)
    }

    fn text(input: &Input, output: &Output) -> Vec<Section> {
        input
            .reading
            .iter()
            .map(present::edge_list_section)
            .chain([present::answer(input, output), present::section(input, output)])
            .collect()
    }

    fn charts(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        if charts::is_drawn(input) { charts::all(setup.title, input, &output.attractor) } else { Vec::new() }
    }

    fn files(input: &Input, output: &Output, store: &Store, control: &Control) -> Result<()> {
        files::write(input, &output.attractor, store, control)
    }

    fn plotted(_: &Input, output: &Output) -> Plotted {
        present::plotted(output)
    }

    fn edge_list(input: &Input) -> Option<(Value, Section)> {
        input
            .reading
            .as_ref()
            .map(|reading| (edge_list::values(reading), present::edge_list_section(reading)))
    }
}
