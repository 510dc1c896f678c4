//! `[analysis]`: the exact results about a game. It runs whenever the scenario has one.

mod assumptions;
mod closed_forms;
mod distribution;
mod framing;
mod input;
mod output;
mod present;
mod present_closed_forms;
mod present_field;
mod present_group;
mod present_symmetric;
mod present_two_roles;
pub mod roles;
mod solve;
mod text_answer;
mod text_conditions;
mod text_ess;
mod text_formulas;
mod text_rest_points;
mod text_two_roles;
mod text_verdict;
mod text_zero_sum;
mod written_conditions;

use input::Input;
pub use output::Output;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::{Section, Value};
use crate::scenario::field::Field;
use crate::scenario::game;

pub struct AnalysisModel;

impl Model for AnalysisModel {
    const TABLE: Table =
        Table::new(Role::ActsOnGame, "analysis", input::KEYS, "the exact analysis, which runs by default")
            .exact(present::EXACT)
            .quantities(&[
                ("ess.count", "number of ESSs"),
                ("ess.1.*", "frequency of * at the ESS"),
                ("ess.*", "frequency of * at the ESS"),
                ("zero_sum.value", "value of the game to the row"),
            ]);

    type Input = Input;
    type Output = Output;

    fn applies(root: Field) -> bool {
        game::is_well_mixed(root)
    }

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
        present::text(input, output)
    }

    fn warnings(_: &Input, output: &Output) -> Vec<String> {
        present::warnings(output)
    }

    fn charts(_: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
        output.distribution.iter().filter_map(|values| values.chart(output.ess(), setup)).collect()
    }

    fn plotted(input: &Input, output: &Output) -> Plotted {
        present::plotted(input, output)
    }
}
