//! `[tree]`: a game tree solved by minimax, and what alpha-beta prunes.

mod charts;
mod input;
mod present;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::engines::graph::tree::{Solved, Tree};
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

    type Input = Tree;
    type Output = Solved;

    fn read(table: Field, _: &mut Reading) -> Result<Tree> {
        input::read(table)
    }

    fn solve(tree: &Tree, _: &Context) -> Partial<Solved> {
        Ok(tree.solve())
    }

    fn values(_: &Tree, root: &Solved, _: Wanted) -> Value {
        present::values(root)
    }

    fn text(_: &Tree, root: &Solved) -> Vec<Section> {
        vec![present::text(root)]
    }

    fn charts(_: &Tree, root: &Solved, setup: &ChartSetup) -> Vec<Chart> {
        Vec::from_iter(charts::is_drawn(root).then(|| charts::picture(setup.title, root)))
    }

    fn plotted(_: &Tree, root: &Solved) -> Plotted {
        present::plotted(root)
    }
}
