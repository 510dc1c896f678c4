//! `[sweep]`: a grid of parameter values.

use super::field::Field;
use super::node::{Entry, Node};
use super::schema::{Key, Literal, Shape, key};
use super::typed::Typed;
use super::values::{MAX_VALUES, Rounding, SCALED_VALUES, Values};
use crate::error::{Error, Result};
use crate::math::Q;
use crate::report::notation::{Notation, decimal_share};

const MAX_REPEATS: u64 = 100_000;

pub const KEYS: &[Key] = &[
    key("grid", Shape::Map(&SCALED_VALUES), "for each swept parameter, a list or { from, to, count }"),
    key("repeats", Shape::Count, "how often each point is run, with new random numbers")
        .or(Literal::Integer(1)),
    key(
        "plot",
        Shape::Either(&[Shape::Text, Shape::List(&Shape::Name), Shape::Map(&Shape::Name)]),
        "what to chart: a column of sweep.csv or an expression, a list of such, or a table that names each",
    ),
    key(
        "lines",
        Shape::Either(&[Shape::Text, Shape::Flag]),
        "the parameter that gets a curve for each of its values, or false for only the maps",
    ),
    key(
        "panels",
        Shape::Text,
        "a chart to draw for each point, or the parameter that gets a panel for each value",
    ),
];

pub struct GridAxis {
    pub name: String,
    pub parameter: usize,
    pub values: Values,
    notation: Notation,
}

impl GridAxis {
    pub fn count(&self) -> u64 {
        self.values.count()
    }

    pub fn value(&self, index: u64) -> Q {
        self.values.at(index)
    }

    /// A value in the form in which the axis was typed.
    pub fn shown(&self, index: u64) -> String {
        match self.value(index) {
            value if self.values.rounding() == Some(Rounding::Digits) && !value.is_int() => {
                decimal_share(&value)
            }
            value => self.notation.show(&value),
        }
    }

    /// As in "R = 2".
    pub fn setting(&self, index: u64) -> String {
        format!("{} = {}", self.name, self.shown(index))
    }
}

/// A point is a value of each swept parameter, and a run is one repeat of a point. Both are numbered from 0.
pub struct Grid {
    pub axes: Vec<GridAxis>,
    pub points: u64,
    pub repeats: u64,
    /// Whether the tables have the column `repeat`.
    pub states_repeats: bool,
}

impl Grid {
    pub fn runs(&self) -> u64 {
        self.points * self.repeats
    }

    /// The point of a run, and which of its repeats the run is.
    pub fn split(&self, run: u64) -> (u64, u64) {
        (run / self.repeats, run % self.repeats)
    }

    /// A point's place along each axis; the last varies fastest.
    pub fn indices(&self, point: u64) -> impl Iterator<Item = u64> {
        self.axes.iter().scan(self.points, move |block, axis| {
            *block /= axis.count();
            Some(point / *block % axis.count())
        })
    }

    /// How many points lie between two neighbouring values of an axis.
    pub fn step(&self, axis: usize) -> u64 {
        self.axes[axis + 1..].iter().map(GridAxis::count).product()
    }

    /// The swept parameters, with their values at a point.
    pub fn values(&self, point: u64) -> Vec<(usize, Q)> {
        self.axes
            .iter()
            .zip(self.indices(point))
            .map(|(axis, index)| (axis.parameter, axis.value(index)))
            .collect()
    }

    /// The values of the `chosen` axes at a point, as in "R = 2".
    pub fn settings(&self, point: u64, chosen: impl Fn(usize) -> bool) -> Vec<String> {
        let places = self.indices(point).enumerate().filter(|(axis, _)| chosen(*axis));
        places.map(|(axis, index)| self.axes[axis].setting(index)).collect()
    }
}

/// Whether the scenario `root` sweeps the parameter `name`.
pub fn is_swept(root: &Node, name: &str) -> bool {
    root.get("sweep").and_then(|sweep| sweep.get("grid")?.get(name)).is_some()
}

/// `is_allowed` says whether the rest of the scenario can be read with these values of the parameters.
pub fn read(table: Field, is_allowed: impl Fn(&[(usize, Q)]) -> bool) -> Result<Grid> {
    let (grid, stated) = (table.require("grid", "{ R = [1, 2, 3] }")?, table.get("repeats"));
    let repeats = table.setting("repeats")?.count(1..=MAX_REPEATS)?;
    let (mut axes, mut runs) = (Vec::new(), repeats);
    for entry in grid.node.entries() {
        let field = grid.with(&entry.value);
        let axis = read_axis(entry, field, stated.is_some())?;
        runs = runs.saturating_mul(axis.count());
        if runs > MAX_VALUES {
            let what =
                if repeats > 1 { "the size of the grid, with its repeats," } else { "the size of the grid" };
            return Err(
                field.locate(Error::limit(what, format!("{MAX_VALUES} points")).help("use fewer values"))
            );
        }
        axes.push(axis);
    }
    // A value that used a swept parameter would silently take its default.
    let swept: Vec<usize> = axes.iter().map(|axis| axis.parameter).collect();
    for value in grid.descendants().chain(stated) {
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
    let corner = |index: fn(&GridAxis) -> u64| -> Vec<(usize, Q)> {
        axes.iter().map(|axis| (axis.parameter, axis.value(index(axis)))).collect()
    };
    let corners = [corner(|_| 0), corner(|axis| axis.count() - 1)];
    for (place, axis) in axes.iter_mut().enumerate() {
        axis.values.round_if_needed(|value| {
            corners.clone().into_iter().any(|mut values| {
                values[place].1 = value.clone();
                is_allowed(&values)
            })
        });
    }
    Ok(Grid {
        points: axes.iter().map(GridAxis::count).product(),
        axes,
        repeats,
        states_repeats: stated.is_some(),
    })
}

fn read_axis(entry: &Entry, field: Field, has_repeats: bool) -> Result<GridAxis> {
    let (name, parameters) = (&entry.key, field.scope.parameters);
    let parameter = parameters.find(name).map_err(|error| entry.locate(error))?;
    if ["status", "reason", "item"].contains(&name.as_str()) || has_repeats && name == "repeat" {
        return Err(field
            .error(format!("`{name}` is the name of a column of the sweep's own"), "rename the parameter"));
    }
    if parameters.is_replaced(parameter) {
        return Err(field.error(
            format!("`{name}` is swept, so setting it would have no effect"),
            "set another parameter, or edit the grid",
        ));
    }
    let values = Values::read(field)?;
    if values.count() == 0 {
        return Err(field.error(format!("`{name}` has no value to take"), "list at least one"));
    }
    // Evenly spaced values read best as decimals, unless a fraction was typed for an end.
    let has_whole_ends =
        values.spacing().is_some() && [0, values.count() - 1].iter().all(|&k| values.at(k).is_int());
    let notation =
        if has_whole_ends { Notation::Decimals } else { Typed::new(field.scope).notation_of(Some(field)) };
    Ok(GridAxis { name: name.clone(), parameter, values, notation })
}
