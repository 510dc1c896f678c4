//! `[network]`: a population on a lattice or a graph. Runs over generations, sampled invasions, and what can be computed.

mod answer;
mod charts;
mod computed;
mod drawn;
mod edge_list;
mod file_graph;
mod files;
mod graph_chart;
mod habitat;
mod input;
mod parts;
mod present;
mod runs;
mod setting;
mod solve;
mod text;

use input::Input;
use solve::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::control::Control;
use crate::error::Result;
use crate::report::chart::{Animation, Chart};
use crate::report::table::Store;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct NetworkModel;

impl Model for NetworkModel {
    const TABLE: Table =
        Table::new(Role::ActsOnGame, "network", input::KEYS, "a population on a lattice or a graph")
            .exact(&["selection", "initial", "mutation"])
            .with_finite_population()
            .sampled(&["invasion", "mean", "final_counts", "standard_error"])
            .quantities(&[
                ("mean.*", "mean frequency of *"),
                ("final.*", "final frequency of *"),
                ("critical_ratio", "critical ratio of benefit to cost"),
                ("fixation.1.probability", "first strategy's chance of fixation"),
                ("fixation.2.probability", "second strategy's chance of fixation"),
                ("fixation.*.probability", "chance that one * takes over from *"),
                ("invasion.probability", "chance that the invader takes over"),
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
        present::warnings(input, output)
    }

    fn charts(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        charts::all(input, output, setup)
    }

    fn animations(input: &Input, output: &Output) -> Vec<Animation> {
        Vec::from_iter(charts::animation(input, output))
    }

    fn files(input: &Input, output: &Output, store: &Store, control: &Control) -> Result<()> {
        files::write(input, output, store, control)
    }

    fn plotted(input: &Input, output: &Output) -> Plotted {
        present::plotted(input, output)
    }

    fn conventions(input: &Input) -> Option<Section> {
        Some(setting::section(input, None))
    }

    fn edge_list(input: &Input) -> Option<(Value, Section)> {
        input.habitat.file().map(|file| (edge_list::values(file), edge_list::section(file)))
    }
}
