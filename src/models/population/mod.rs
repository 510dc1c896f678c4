//! `[population]`: a finite, well-mixed population. What is computed, what is sampled, and the two side by side.

mod answer;
mod charts;
mod files;
mod input;
mod invasion_chart;
mod long_run;
mod neutral;
mod present;
mod solve;
mod text;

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

pub struct PopulationModel;

impl Model for PopulationModel {
    const TABLE: Table =
        Table::new(Role::ActsOnGame, "population", input::KEYS, "a finite, well-mixed population")
            .exact(&["selection", "mutation", "ess"])
            .with_finite_population()
            .quantities(&[
                ("small_mutation_limit.*", "share of time at * if mutants are rare"),
                ("stationary_mean.*", "long-run frequency of *"),
                ("ess.1.*", "frequency of * at the finite ESS"),
                ("ess.*", "frequency of * at the finite ESS"),
                ("simulation.mean.*", "simulated mean frequency of *"),
                ("invasion.probability", "chance that the invader takes over"),
            ]);

    type Input = Input;
    type Output = Output;

    fn read(table: Field, reading: &mut Reading) -> Result<Input> {
        input::read(table, reading.game()?)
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

    fn files(input: &Input, output: &Output, store: &Store, control: &Control) -> Result<()> {
        files::write(input.names(), output, store, control)
    }

    fn plotted(input: &Input, output: &Output) -> Plotted {
        present::plotted(input, output)
    }
}
