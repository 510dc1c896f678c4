//! Solves the tree by minimax, and also by the attractor if a leaf is an outright win or loss.

use super::input::Input;
use crate::engines::graph::tree::{Score, Solved};
use crate::error::Result;
use crate::models::common::Context;
use crate::report::notation::Notation;
use crate::scenario::typed::Typed;

pub struct Output {
    pub root: Solved,
    pub has_attractor: bool,
    /// That of the leaves.
    notation: Notation,
}

impl Output {
    pub fn show(&self, score: &Score) -> String {
        match score {
            Score::MinusInfinity => "-∞".to_owned(),
            Score::Finite(value) => self.notation.show(value),
            Score::Infinity => "+∞".to_owned(),
        }
    }
}

pub fn solve(input: &Input, context: &Context) -> Result<Output> {
    let mut root = input.tree.solve(input.has_pruning);
    let has_attractor = root.count(&|node| !matches!(node.value, Score::Finite(_))) > 0;
    if has_attractor {
        root.find_attractor(context.control)?;
    }
    let table = context.root.get("tree").filter(|_| context.has_text());
    let notation = table.map(|table| Typed::new(table.scope).notation_of(Some(table)));
    Ok(Output { root, has_attractor, notation: notation.unwrap_or_default() })
}
