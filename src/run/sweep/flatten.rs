//! From a tree of results to the cells of tidy tables.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::report::Value;

#[derive(Clone, Copy, Hash)]
pub enum Step<'a> {
    /// One of the report's own keys.
    Key(&'a str),
    /// The name of a strategy, or of another item of a vector.
    Name(&'a str),
    /// A place in a list, from 1.
    Place(usize),
}

pub fn joined(path: &[Step]) -> String {
    let text = |step: &Step| match step {
        Step::Key(key) | Step::Name(key) => (*key).to_owned(),
        Step::Place(place) => place.to_string(),
    };
    path.iter().map(text).collect::<Vec<_>>().join(".")
}

/// Visits each single value with its path. A list is handed over whole, unless `opens_lists`.
/// A null of a record has no cell, since at another point it may be a whole vector.
pub fn walk<'a>(
    value: &'a Value,
    opens_lists: bool,
    path: &mut Vec<Step<'a>>,
    visit: &mut impl FnMut(&[Step<'a>], &'a Value),
) {
    let mut enter = |step: Step<'a>, item: &'a Value| {
        path.push(step);
        walk(item, opens_lists, path, visit);
        path.pop();
    };
    match value {
        Value::Record(entries) => {
            for (key, item) in entries.iter().filter(|entry| entry.1 != Value::Null) {
                enter(Step::Key(key), item);
            }
        }
        Value::Vector(names, items) => {
            for (name, item) in names.iter().zip(items) {
                enter(Step::Name(name), item);
            }
        }
        Value::List(items) | Value::Set(items) if opens_lists => {
            for (place, item) in (1..).zip(items) {
                enter(Step::Place(place), item);
            }
        }
        _ => visit(path, value),
    }
}

/// A hash of a row's column names, which spares building them for every row.
#[derive(Default)]
pub struct Shape(FxHasher);

impl Shape {
    pub fn add(&mut self, path: &[Step]) {
        path.hash(&mut self.0);
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }
}
