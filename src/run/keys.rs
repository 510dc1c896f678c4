//! The top-level keys of a scenario: a few of its own, and a table for each model.

use std::sync::LazyLock;

use crate::models::MODELS;
use crate::models::common::{Role, Table};
use crate::scenario::node::Node;
use crate::scenario::schema::{Key, Shape, key};
use crate::scenario::{charts, grid, sliders};

const BEFORE_THE_MODELS: &[Key] = &[
    key("format", Shape::Number, "the version of the scenario format: 1"),
    key("title", Shape::Text, "the heading of the summary, the page and the charts"),
    key("description", Shape::Text, "a paragraph under the title"),
    key("seed", Shape::Count, "makes random results repeatable; left out, one is drawn and reported"),
    key("parameters", Shape::Map(&Shape::Number), "named numbers and expressions, as in R = 2"),
];

const AFTER_THE_MODELS: &[Key] = &[
    key("sweep", Shape::Table(grid::KEYS), "runs the whole scenario over a grid of parameters")
        .with_long_lists(),
    key("charts", Shape::Table(charts::KEYS), "the look of the charts").with_long_lists(),
    key(
        "sliders",
        sliders::SHAPE,
        "for the live laboratory, a parameter's range, as in R = { from = 0, to = 10 }",
    ),
    key("expect", Shape::Map(&Shape::Anything), "values that the report must have").with_long_lists(),
];

pub static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let models: Vec<Key> = tables(|role| role != Role::Illustration).map(|table| table.key).collect();
    [BEFORE_THE_MODELS, &models, AFTER_THE_MODELS].concat()
});

/// The models' tables whose role passes a test.
pub fn tables(has_role: impl Fn(Role) -> bool) -> impl Iterator<Item = &'static Table> {
    MODELS.iter().map(|model| model.table).filter(move |table| has_role(table.role))
}

/// Whether the scenario is about a finite population, so that an infinite one is only a comparison.
pub fn has_finite_population(root: &Node) -> bool {
    tables(|_| true).any(|table| table.has_finite_population && root.get(table.key.name).is_some())
}

/// The title of a chart of an infinite, well-mixed population. The scenario's own `title` may speak of another kind.
pub fn well_mixed_title<'a>(root: &Node, title: &'a str) -> &'a str {
    match has_finite_population(root) {
        true => "For comparison: the game in an infinite, well-mixed population",
        false => title,
    }
}

/// The paths in a report under which a string is a fraction.
pub fn exact_paths() -> Vec<String> {
    let own = ["parameters", "sweep.first_failed.parameters", "sweep.first_errors.parameters"];
    let of_table =
        |table: &'static Table| table.exact.iter().map(|path| format!("{}.{path}", table.report_key));
    own.map(String::from).into_iter().chain(tables(|_| true).flat_map(of_table)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::node::Kind;
    use crate::scenario::source::Source;

    /// Gives the number of defaults in and under `shape`.
    fn check_defaults(shape: &Shape, parent: &Node) -> usize {
        match shape {
            Shape::List(inner) | Shape::Map(inner) => check_defaults(inner, parent),
            Shape::Either(shapes) => shapes.iter().map(|shape| check_defaults(shape, parent)).sum(),
            Shape::Table(keys) => {
                let mut table = parent.child("table", Kind::Table(Vec::new()));
                shape.add_defaults(&mut table).unwrap();
                let of_key = |key: &Key| {
                    let own = table.setting(key.name).map(|value| key.shape.check(value, &KEYS, "").unwrap());
                    usize::from(own.is_some()) + check_defaults(&key.shape, parent)
                };
                keys.iter().map(of_key).sum()
            }
            _ => 0,
        }
    }

    #[test]
    fn every_default_is_a_value_that_its_key_allows() {
        let root = Node::parse_toml(&Source::new("empty", "")).unwrap();
        assert!(check_defaults(&Shape::Table(&KEYS), &root) > 20);
    }
}
