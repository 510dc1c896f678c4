//! `[tree]`: a game tree solved by minimax, and what alpha-beta prunes.

mod charts;
mod input;
mod present;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::engines::graph::tree::{Solved, Tree};
use crate::error::Result;
use crate::report::chart::Chart;
use crate::report::notation::Notation;
use crate::report::{Section, Value};
use crate::scenario::field::Field;
use crate::scenario::typed::Typed;

pub struct TreeModel;

/// The solved tree, and the notation of its leaves.
type Output = (Solved, Notation);

impl Model for TreeModel {
    const TABLE: Table = Table::new(Role::Subject, "tree", input::KEYS, "a game tree for minimax")
        .with_long_lists()
        .exact(&["value"])
        .quantities(&[("value", "minimax value")]);

    type Input = Tree;
    type Output = Output;

    fn read(table: Field, _: &mut Reading) -> Result<Tree> {
        input::read(table)
    }

    fn solve(tree: &Tree, context: &Context) -> Partial<Output> {
        let table = context.root.get("tree").filter(|_| context.has_text());
        let notation = table.map(|table| Typed::new(table.scope).notation_of(Some(table)));
        Ok((tree.solve(), notation.unwrap_or_default()))
    }

    fn values(_: &Tree, (root, _): &Output, _: Wanted) -> Value {
        present::values(root)
    }

    fn text(_: &Tree, (root, notation): &Output) -> Vec<Section> {
        present::text(root, *notation)
    }

    fn charts(_: &Tree, (root, notation): &Output, setup: &ChartSetup) -> Vec<Chart> {
        Vec::from_iter(charts::is_drawn(root).then(|| charts::picture(setup.title, root, *notation)))
    }

    fn plotted(_: &Tree, (root, _): &Output) -> Plotted {
        present::plotted(root)
    }
}
