//! `[sliders]`: the ranges of the parameters in the live laboratory.

use super::field::Field;
use super::node::Entry;
use super::schema::{Key, Shape, key};
use crate::error::Result;
use crate::math::Q;

const RANGE: &[Key] = &[
    key("from", Shape::Number, "the value at the slider's left end"),
    key("to", Shape::Number, "the value at its right end"),
    key("step", Shape::Number, "the distance between its stops; about a hundredth of the range by default"),
];

pub const SHAPE: Shape = Shape::Map(&Shape::Table(RANGE));

pub struct StatedRange {
    pub parameter: usize,
    pub from: Q,
    pub to: Q,
    pub step: Option<Q>,
}

pub fn read(table: Field) -> Result<Vec<StatedRange>> {
    table.node.entries().iter().map(|entry| read_range(entry, table.with(&entry.value))).collect()
}

fn read_range(entry: &Entry, field: Field) -> Result<StatedRange> {
    let parameter = field.scope.parameters.find(&entry.key).map_err(|error| entry.locate(error))?;
    let (from, to) = (field.require("from", "0")?.number()?, field.require("to", "10")?.number()?);
    if from >= to {
        return Err(field.error("this slider has no room to move", "make `to` larger than `from`"));
    }
    let step = field.optional("step", Field::positive)?;
    if step.as_ref().is_some_and(|step| *step > &to - &from) {
        return Err(field.error("the `step` is longer than the slider", "make it at most `to` minus `from`"));
    }
    Ok(StatedRange { parameter, from, to, step })
}
