//! Evaluates consecutive points into a chunk: their rows, counts and marks for the charts.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Sweep;
use super::flatten::{Shape, Step, joined, walk};
use super::sample::{self, Sample};
use crate::control::{Control, Task};
use crate::error::{ErrorKind, Result};
use crate::lab::bench::Bench;
use crate::lab::{expect, parameters, run_engines};
use crate::math::Q;
use crate::report::table::Rows;
use crate::report::{Value, record};
use crate::scenario::Checked;

pub const MAIN_TABLE: &str = "sweep.csv";
pub const MOST_PROBLEMS: usize = 5;
pub const MOST_WARNINGS: usize = 10;

/// Consecutive rows of one table that have the same columns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub table: String,
    pub columns: Vec<String>,
    pub rows: String,
    #[serde(skip)]
    shape: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub point: u64,
    pub is_error: bool,
    pub reason: String,
}

/// This is also what a checkpoint stores, so its fields are part of the format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chunk {
    pub first: u64,
    pub count: u64,
    pub failed: u64,
    pub errors: u64,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    pub parts: Vec<Part>,
    /// What the samples' `value` and `branches` show.
    pub plotted: Option<String>,
    pub first_strategy: Option<String>,
    pub samples: Vec<Sample>,
    /// The drawn points that stand for a point where an expectation fails.
    #[serde(default)]
    pub failed_cells: BTreeSet<u64>,
}

/// Keeps the first few failures, and the first few errors.
pub fn note_problem(problems: &mut Vec<Problem>, problem: Problem) {
    if problems.iter().filter(|known| known.is_error == problem.is_error).count() < MOST_PROBLEMS {
        problems.push(problem);
    }
}

pub fn note_warning(warnings: &mut Vec<String>, warning: &String) {
    if warnings.len() < MOST_WARNINGS && !warnings.contains(warning) {
        warnings.push(warning.clone());
    }
}

struct Builder<'a> {
    sweep: &'a Sweep<'a>,
    chunk: Chunk,
    row: Rows,
}

impl Builder<'_> {
    /// Appends the finished `row` to a table; `columns` names its cells after the swept parameters.
    fn commit(&mut self, table: &str, shape: u64, columns: impl FnOnce() -> Vec<String>) {
        let parts = &mut self.chunk.parts;
        let last =
            parts.iter().rposition(|part| part.table == table).filter(|&index| parts[index].shape == shape);
        let index = last.unwrap_or_else(|| {
            let columns =
                self.sweep.grid.axes.iter().map(|axis| axis.name.clone()).chain(columns()).collect();
            parts.push(Part { table: table.to_owned(), columns, rows: String::new(), shape });
            parts.len() - 1
        });
        self.row.end();
        parts[index].rows += &String::from_utf8_lossy(&self.row.bytes);
        self.row.bytes.clear();
    }

    fn add(&mut self, values: &[(usize, Q)], status: &str, reason: &str, data: &Value) {
        values.iter().fold(&mut self.row, |row, (_, value)| row.decimal(value));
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
        for (mut path, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            let table = long_table(&path);
            for (place, item) in items.iter().enumerate() {
                let mut shape = Shape::default();
                self.row.bytes.extend_from_slice(&swept);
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
}

fn long_table(path: &[Step]) -> String {
    let mut name = String::with_capacity(48) + "sweep";
    for step in path {
        if let Step::Key(key) = step {
            name.push('-');
            name.extend(key.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_'));
        }
    }
    name + ".csv"
}

impl Sweep<'_> {
    /// Runs the scenario at `values`, and shows the bench and the results to `read`. Also gives the first false expectation.
    pub fn evaluate<T>(
        &self,
        point: u64,
        values: &[(usize, Q)],
        control: &Control,
        read: impl FnOnce(&Bench, &Checked, Value) -> Result<T>,
    ) -> Result<(T, Option<String>)> {
        let scope = self.template.parameters.scope(values)?;
        let mut checked = self.template.bind(&scope)?;
        let mut bench = Bench::new(control, self.seed.part(point), checked.root);
        bench.document.warnings = std::mem::take(&mut checked.warnings);
        bench.warn_of_rounding();
        let mut data = record! {};
        if checked.root.get("expect").is_some_and(|expect| expect.get("parameters").is_some()) {
            data.put("parameters", parameters(&scope));
        }
        run_engines(&mut bench, &checked, &mut data)?;
        let failure = expect::check(checked.root, &data)?.failures.first().map(expect::Failure::sentence);
        Ok((read(&bench, &checked, data)?, failure))
    }

    pub(super) fn chunk(&self, points: Range<u64>, control: &Control, task: &Task) -> Result<Chunk> {
        let chunk = Chunk { first: points.start, count: points.end - points.start, ..Chunk::default() };
        let mut builder = Builder { sweep: self, chunk, row: Rows::default() };
        for point in points {
            let values = self.grid.values(point);
            let chunk = &mut builder.chunk;
            let read = |bench: &Bench, checked: &Checked, data: Value| {
                bench.document.warnings.iter().for_each(|warning| note_warning(&mut chunk.warnings, warning));
                if sample::drawn_for(self.grid, point) == Some(point) {
                    let sample = sample::take(self.grid, point, checked, &data, chunk, control)?;
                    chunk.samples.push(sample);
                }
                Ok(data)
            };
            let (status, reason, data) = match self.evaluate(point, &values, control, read) {
                Ok((data, None)) => ("ok", None, data),
                Ok((data, failure)) => ("failed", failure, data),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => (
                    "error",
                    Some(
                        error.line().map_or(error.brief(), |line| format!("line {line}: {}", error.brief())),
                    ),
                    record! {},
                ),
            };
            builder.add(&values, status, reason.as_deref().unwrap_or(""), &data);
            if let Some(reason) = reason {
                let (chunk, is_error) = (&mut builder.chunk, status == "error");
                *if is_error { &mut chunk.errors } else { &mut chunk.failed } += 1;
                chunk.failed_cells.extend(sample::drawn_for(self.grid, point).filter(|_| !is_error));
                note_problem(&mut chunk.problems, Problem { point, is_error, reason });
            }
            task.advance(1)?;
        }
        Ok(builder.chunk)
    }
}
