//! `[tree]`: a game tree as nested lists.

use crate::engines::graph::tree::Tree;
use crate::error::Result;
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, Shape, key};

pub const KEYS: &[Key] =
    &[key("leaves", Shape::List(&Shape::Anything), "nested lists of values, with MAX to move at the root")];

pub fn read(table: Field) -> Result<Tree> {
    subtree(table.require("leaves", "[[3, 5], [2, 9]]")?)
}

fn subtree(field: Field) -> Result<Tree> {
    if !field.is_list() {
        return field.number().map(Tree::Leaf);
    }
    if field.list()?.len() == 0 {
        return Err(field.error("this branch is empty, and has no value", "give it a leaf, or remove it"));
    }
    field.each(subtree).map(Tree::Branch)
}
