//! `[population]`: a finite, well-mixed population. What is computed, what is sampled, and the two side by side.

mod answer;
mod charts;
mod files;
mod gradient;
mod input;
mod invasion_chart;
mod long_run;
mod neutral;
mod present;
mod roles;
mod solve;
mod text;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted, wrapped};
use crate::control::Control;
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::table::Store;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

pub struct PopulationModel;

pub enum Input {
    Single(Box<input::Input>),
    Roles(Box<roles::Input>),
}

/// It is of the same kind as the input.
pub enum Output {
    Single(Box<solve::Output>),
    Roles(roles::Output),
}

impl Model for PopulationModel {
    const TABLE: Table =
        Table::new(Role::ActsOnGame, "population", input::KEYS, "a finite, well-mixed population")
            .exact(&["selection", "mutation", "ess"])
            .with_finite_population()
            .sampled(&["invasion", "simulation"])
            .quantities(&[
                ("small_mutation_limit.*", "share of time at * if mutants are rare"),
                ("stationary_mean.*", "long-run frequency of *"),
                ("ess.count", "number of finite ESSs"),
                ("ess.1.*", "frequency of * at the finite ESS"),
                ("ess.*", "frequency of * at the finite ESS"),
                ("simulation.mean.*", "simulated mean frequency of *"),
                ("fixation.*.probability", "chance that one * takes over from *"),
                ("invasion.probability", "chance that the invader takes over"),
            ]);

    type Input = Input;
    type Output = Output;

    fn read(table: Field, reading: &mut Reading) -> Result<Input> {
        let game = reading.game()?;
        match game.by_outcomes() {
            Some(roles) => roles::read(table, roles.into_owned()).map(|input| Input::Roles(Box::new(input))),
            None => input::read(table, game).map(|input| Input::Single(Box::new(input))),
        }
    }

    fn solve(input: &Input, context: &Context) -> Partial<Output> {
        match input {
            Input::Single(input) => {
                wrapped(solve::solve(input, context), |output| Output::Single(Box::new(output)))
            }
            Input::Roles(input) => wrapped(roles::solve(input, context), Output::Roles),
        }
    }

    fn values(input: &Input, output: &Output, wanted: Wanted) -> Value {
        match (input, output) {
            (Input::Single(input), Output::Single(output)) => present::values(input, output, wanted),
            (Input::Roles(input), Output::Roles(output)) => roles::values(input, output, wanted),
            _ => Value::Null,
        }
    }

    fn text(input: &Input, output: &Output) -> Vec<Section> {
        match (input, output) {
            (Input::Single(input), Output::Single(output)) => text::sections(input, output),
            (Input::Roles(input), Output::Roles(output)) => roles::text(input, output),
            _ => Vec::new(),
        }
    }

    fn warnings(input: &Input, output: &Output) -> Vec<String> {
        let (Input::Single(input), Output::Single(output)) = (input, output) else { return Vec::new() };
        present::warnings(input, output)
    }

    fn charts(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        match (input, output) {
            (Input::Single(input), Output::Single(output)) => charts::all(input, output, setup),
            (Input::Roles(input), Output::Roles(output)) => roles::charts(input, output, setup),
            _ => Vec::new(),
        }
    }

    fn files(input: &Input, output: &Output, store: &Store, control: &Control) -> Result<()> {
        let (Input::Single(input), Output::Single(output)) = (input, output) else { return Ok(()) };
        files::write(input.names(), output, store, control)
    }

    fn plotted(input: &Input, output: &Output) -> Plotted {
        match (input, output) {
            (Input::Single(input), Output::Single(output)) => present::plotted(input, output),
            (Input::Roles(input), Output::Roles(output)) => roles::plotted(input, output),
            _ => Plotted::default(),
        }
    }
}
