//! `[tree]`: a game tree as nested lists.

use crate::engines::graph::tree::{Score, Tree};
use crate::error::Result;
use crate::scenario::field::Field;
use crate::scenario::node::{Kind, names_infinity};
use crate::scenario::schema::{Key, Literal, Shape, key};

pub const KEYS: &[Key] = &[
    key(
        "leaves",
        Shape::List(&Shape::Anything),
        "nested lists of values, which may be inf or -inf, with MAX to move at the root",
    ),
    key("pruning", Shape::Flag, "whether the search skips branches by alpha-beta pruning")
        .or(Literal::Flag(true)),
];

pub struct Input {
    pub tree: Tree,
    pub has_pruning: bool,
}

pub fn read(table: Field) -> Result<Input> {
    Ok(Input {
        tree: subtree(table.require("leaves", "[[3, 5], [2, 9]]")?)?,
        has_pruning: table.setting("pruning")?.flag()?,
    })
}

fn subtree(field: Field) -> Result<Tree> {
    if !field.is_list() {
        return leaf(field).map(Tree::Leaf);
    }
    if field.list()?.len() == 0 {
        return Err(field.error("this branch is empty, and has no value", "give it a leaf, or remove it"));
    }
    field.each(subtree).map(Tree::Branch)
}

fn leaf(field: Field) -> Result<Score> {
    let infinite = |is_negative: bool| if is_negative { Score::MinusInfinity } else { Score::Infinity };
    if let Kind::Infinite { is_negative } = field.node.kind {
        return Ok(infinite(is_negative));
    }
    // A parameter with such a name comes first.
    field.number().map(Score::Finite).or_else(|error| {
        let text = field.node.as_text().unwrap_or_default().trim();
        let is_infinite = names_infinity(text.strip_prefix(['+', '-', '−']).unwrap_or(text));
        if is_infinite { Ok(infinite(text.starts_with(['-', '−']))) } else { Err(error) }
    })
}
