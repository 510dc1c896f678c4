//! The rows of a sweep's tables: one in `sweep.csv` for each run, and one in a long table for each item of a list.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::flatten::{Shape, Step, joined, walk};
use crate::math::Q;
use crate::report::Value;
use crate::report::table::Rows;
use crate::scenario::grid::Grid;

const MAIN_TABLE: &str = "sweep.csv";

/// Consecutive rows of one table that have the same columns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub table: String,
    pub columns: Vec<String>,
    pub rows: String,
    #[serde(skip)]
    shape: u64,
}

pub struct Tables<'a> {
    grid: &'a Grid,
    pub parts: Vec<Part>,
    row: Rows,
}

impl<'a> Tables<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self { grid, parts: Vec::new(), row: Rows::default() }
    }

    /// Appends the finished `row` to a table; `columns` names its cells after the swept parameters.
    fn commit(&mut self, table: &str, shape: u64, columns: impl FnOnce() -> Vec<String>) {
        let parts = &mut self.parts;
        let last =
            parts.iter().rposition(|part| part.table == table).filter(|&index| parts[index].shape == shape);
        let index = last.unwrap_or_else(|| {
            let swept = self.grid.axes.iter().map(|axis| axis.name.clone());
            let repeat = self.grid.states_repeats.then(|| "repeat".to_owned());
            let columns = distinct(swept.chain(repeat).chain(columns()));
            parts.push(Part { table: table.to_owned(), columns, rows: String::new(), shape });
            parts.len() - 1
        });
        self.row.end();
        parts[index].rows += &String::from_utf8_lossy(&self.row.bytes);
        self.row.bytes.clear();
    }

    pub fn add(&mut self, values: &[(usize, Q)], repeat: u64, status: &str, reason: &str, data: &Value) {
        for (_, value) in values {
            self.row.decimal(value);
        }
        if self.grid.states_repeats {
            self.row.integer(repeat + 1);
        }
        let swept = self.row.bytes.clone();
        let (mut shape, mut lists) = (Shape::default(), Vec::new());
        self.row.text(status);
        walk(data, false, &mut Vec::with_capacity(8), &mut |path, value| {
            shape.add(path);
            match value.items() {
                Some(items) => {
                    self.row.integer(items.len());
                    lists.push((path.to_vec(), items));
                }
                None => _ = self.row.value(value),
            }
        });
        self.row.text(reason);
        self.commit(MAIN_TABLE, shape.finish(), || {
            let mut columns = vec!["status".to_owned()];
            walk(data, false, &mut Vec::new(), &mut |path, value| {
                columns.push(joined(path) + if value.items().is_some() { ".count" } else { "" })
            });
            columns.push("reason".to_owned());
            columns
        });
        for (path, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            self.add_list(&swept, path, items);
        }
    }

    /// `swept` holds the cells of the swept parameters.
    fn add_list<'v>(&mut self, swept: &[u8], mut path: Vec<Step<'v>>, items: &'v [Value]) {
        let table = long_table(&path);
        for (place, item) in items.iter().enumerate() {
            let mut shape = Shape::default();
            self.row.bytes.extend_from_slice(swept);
            self.row.integer(place + 1);
            walk(item, true, &mut path, &mut |path, value| {
                shape.add(path);
                self.row.value(value);
            });
            self.commit(&table, shape.finish(), || {
                let mut columns = vec!["item".to_owned()];
                walk(item, true, &mut path, &mut |path, _| columns.push(joined(path)));
                columns
            });
        }
    }
}

/// Parts are joined by their columns' names, and paths through names with dots in them can be spelled alike.
fn distinct(columns: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = IndexSet::new();
    for column in columns {
        let (mut name, mut repeat) = (column.clone(), 0);
        while !taken.insert(name) {
            repeat += 1;
            name = format!("{column}.{repeat}");
        }
    }
    taken.into_iter().collect()
}

fn long_table(path: &[Step]) -> String {
    let mut name = String::with_capacity(48) + "sweep";
    for step in path {
        if let Step::Key(key) | Step::Name(key) = step {
            name.push('-');
            name.extend(key.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_'));
        }
    }
    name + ".csv"
}
