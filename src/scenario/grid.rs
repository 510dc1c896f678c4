//! `[sweep]`: a grid of parameter values.

use super::field::Field;
use super::node::{Entry, Node};
use super::schema::{Key, NUMBERS, Shape, key};
use super::typed::Typed;
use crate::error::{Error, Result};
use crate::math::Q;
use crate::report::notation::Notation;

const MAX_POINTS: u64 = 1_000_000_000;

const RANGE: &[Key] = &[
    key("from", Shape::Number, "the first value"),
    key("to", Shape::Number, "the last value"),
    key("count", Shape::Count, "how many evenly spaced values, the ends included"),
];

pub const VALUES: Shape = Shape::Either(&[NUMBERS, Shape::Table(RANGE)]);

pub const KEYS: &[Key] = &[
    key("grid", Shape::Map(&VALUES), "for each swept parameter, a list or { from, to, count }"),
    key("plot", Shape::Text, "the column of sweep.csv to chart"),
];

pub enum Values {
    Listed(Vec<Q>),
    Even { from: Q, step: Q },
}

impl Values {
    pub fn at(&self, index: u64) -> Q {
        match self {
            Self::Listed(values) => values[index as usize].clone(),
            Self::Even { from, step } => from + step * Q::from(index),
        }
    }
}

pub struct GridAxis {
    pub name: String,
    pub parameter: usize,
    pub count: u64,
    pub values: Values,
    pub notation: Notation,
}

impl GridAxis {
    pub fn value(&self, index: u64) -> Q {
        self.values.at(index)
    }

    /// A value in the form in which the axis was typed.
    pub fn shown(&self, index: u64) -> String {
        self.notation.show(&self.value(index))
    }
}

pub struct Grid {
    pub axes: Vec<GridAxis>,
    pub points: u64,
    pub plot: Option<String>,
}

impl Grid {
    /// A point's place along each axis; the last varies fastest.
    pub fn indices(&self, point: u64) -> impl Iterator<Item = u64> {
        self.axes.iter().scan(self.points, move |block, axis| {
            *block /= axis.count;
            Some(point / *block % axis.count)
        })
    }

    /// The swept parameters, with their values at a point.
    pub fn values(&self, point: u64) -> Vec<(usize, Q)> {
        self.axes
            .iter()
            .zip(self.indices(point))
            .map(|(axis, index)| (axis.parameter, axis.value(index)))
            .collect()
    }
}

/// Whether the scenario `root` sweeps the parameter `name`.
pub fn is_swept(root: &Node, name: &str) -> bool {
    root.get("sweep").and_then(|sweep| sweep.get("grid")?.get(name)).is_some()
}

pub fn read(table: Field) -> Result<Grid> {
    let grid = table.require("grid", "{ R = [1, 2, 3] }")?;
    let (mut axes, mut points) = (Vec::new(), 1u64);
    for entry in grid.node.entries() {
        let field = grid.with(&entry.value);
        let axis = read_axis(entry, field)?;
        points = points.saturating_mul(axis.count);
        if points > MAX_POINTS {
            let error = Error::limit("the size of the grid", format!("{MAX_POINTS} points"));
            return Err(field.locate(error.help("use fewer values")));
        }
        axes.push(axis);
    }
    // A value that used a swept parameter would silently take its default.
    let swept: Vec<usize> = axes.iter().map(|axis| axis.parameter).collect();
    for value in grid.descendants() {
        if table.scope.parameters.depends_on(value.node, &swept)? {
            return Err(value.error(
                "the grid cannot use a parameter that is itself swept",
                "sweep a ratio instead, and define this parameter from it",
            ));
        }
    }
    if axes.is_empty() {
        return Err(grid.error("the grid is empty", "name a parameter and its values, as in `R = [1, 2, 3]`"));
    }
    Ok(Grid { axes, points, plot: table.optional("plot", Field::text)?.map(str::to_owned) })
}

/// A list or `{ from, to, count }`, with the number of its values.
pub fn read_values(field: Field) -> Result<(u64, Values)> {
    if field.is_list() {
        return Ok((field.list()?.len() as u64, Values::Listed(field.each(Field::number)?)));
    }
    let count = field.require("count", "11")?.count(1..=MAX_POINTS)?;
    let (from, to) = (field.require("from", "0")?.number()?, field.require("to", "1")?.number()?);
    if count == 1 && from != to {
        return Err(field.error("one value cannot include both ends", "raise `count`, or give a list"));
    }
    Ok((count, Values::Even { step: (to - &from) / Q::from(count.max(2) - 1), from }))
}

fn read_axis(entry: &Entry, field: Field) -> Result<GridAxis> {
    let (name, parameters) = (&entry.key, field.scope.parameters);
    let parameter = parameters.find(name).map_err(|error| entry.locate(error))?;
    if ["status", "reason", "item"].contains(&name.as_str()) {
        return Err(field
            .error(format!("`{name}` is the name of a column of the sweep's own"), "rename the parameter"));
    }
    if parameters.is_replaced(parameter) {
        return Err(field.error(
            format!("`{name}` is swept, so setting it would have no effect"),
            "set another parameter, or edit the grid",
        ));
    }
    let (count, values) = read_values(field)?;
    if count == 0 {
        return Err(field.error(format!("`{name}` has no value to take"), "list at least one"));
    }
    // Evenly spaced values read best as decimals, unless a fraction was typed for an end.
    let typed = Typed::new(field.scope).notation_of(Some(field));
    let notation = match &values {
        Values::Even { .. }
            if field.entries().all(|(_, end)| end.number().is_ok_and(|value| value.is_int())) =>
        {
            Notation::Decimals
        }
        _ => typed,
    };
    Ok(GridAxis { name: name.clone(), parameter, count, values, notation })
}
