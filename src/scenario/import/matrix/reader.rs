//! What the wide and the long form of a table share while they are read.

use std::sync::Arc;

use super::lines::Line;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::game::Names;
use crate::math::Matrix;
use crate::scenario::field::distinct_names;
use crate::scenario::node::{Kind, Node};
use crate::scenario::source::Source;

pub const TWO_ROLES_CURE: &str = "if the column is another player, who pays the row, put `zero_sum = true` beside `file` in a scenario's [game]";
/// Finding a cell takes a scan of its row, so errors further to the right point at the whole row.
const LOCATED_COLUMNS: usize = 50;

/// Where each payoff stands.
pub struct Layout<'a> {
    pub rows: Names,
    pub columns: Names,
    pub cells: Matrix<(&'a Line, usize)>,
    /// A sentence on where the names come from.
    pub remark: String,
    pub doubt: Option<String>,
}

pub struct Reader<'a> {
    pub source: &'a Arc<Source>,
    pub has_two_roles: bool,
    pub delimiter: u8,
    pub comments: usize,
    pub control: &'a Control,
    pub path: Arc<str>,
}

pub fn empty_cell(column: usize) -> Error {
    Error::input(format!("cell {} of this row is empty", column + 1)).help("write 0 if the payoff is zero")
}

impl Reader<'_> {
    pub fn node(&self, kind: Kind, (line, column): (&Line, usize)) -> Node {
        let row = &line.row;
        let span = if column < LOCATED_COLUMNS { row.span_of(column, self.source) } else { row.span.clone() };
        Node { kind, path: self.path.clone(), source: self.source.clone(), span }
    }

    /// The names in these cells, of which there is at least one.
    pub fn names<'a>(&self, cells: impl Iterator<Item = (&'a Line, usize)>) -> Result<Names> {
        let nodes: Vec<Node> = cells.map(|cell| self.node(Kind::text(cell.0.text(cell.1)), cell)).collect();
        distinct_names(
            nodes.iter().map(|node| Ok((node.as_text().unwrap_or("").to_owned(), node))),
            &nodes[0],
        )
    }
}
