//! Joins the chunks of a sweep into its tables and totals.

use super::checkpoint::Checkpoint;
use super::chunk::{Part, Problem, note_problem, note_warning};
use super::sample::Sample;
use crate::error::{Error, Result};
use crate::lab::bench::Bench;
use crate::report::table::{Store, Table};
use crate::report::{Section, Value, prose, record};
use crate::scenario::sweep::Grid;

#[derive(Default)]
pub struct Totals {
    pub done: u64,
    pub failed: u64,
    pub errors: u64,
    problems: Vec<Problem>,
    tables: Vec<String>,
    pub plotted: Option<String>,
    pub first_strategy: Option<String>,
    pub samples: Vec<Sample>,
}

/// Writes a part's rows under the table's full set of columns.
fn append(table: &mut Table, columns: &[String], part: &Part) -> Result<()> {
    if part.columns == columns {
        return table.append(part.rows.as_bytes());
    }
    let places: Vec<Option<usize>> =
        columns.iter().map(|column| part.columns.iter().position(|own| own == column)).collect();
    let mut bytes = Vec::new();
    for row in part.rows.lines() {
        let mut is_quoted = false;
        let splits = |c: char| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        };
        let cells: Vec<&str> = row.split(splits).collect();
        for place in &places {
            bytes.extend(place.and_then(|place| cells.get(place)).map_or(&[][..], |cell| cell.as_bytes()));
            bytes.push(b',');
        }
        bytes.pop();
        bytes.push(b'\n');
    }
    table.append(&bytes)
}

pub fn gather(bench: &mut Bench, grid: &Grid, checkpoint: &mut Checkpoint, store: &Store) -> Result<Totals> {
    let columns = checkpoint.columns.clone();
    let is_plain = |name: &String| name.starts_with("sweep") && !name.contains(['/', '\\']);
    if !columns.keys().all(is_plain) {
        return Err(
            Error::input("the sweep's checkpoint is damaged").help("run the sweep afresh, without --resume")
        );
    }
    let mut tables =
        columns.iter().map(|(name, header)| store.table(name, header)).collect::<Result<Vec<_>>>()?;
    let mut totals = Totals { tables: columns.keys().cloned().collect(), ..Totals::default() };
    for chunk in checkpoint.chunks()? {
        let chunk = chunk?;
        for part in &chunk.parts {
            columns
                .get_full(&part.table)
                .map_or(Ok(()), |(index, _, header)| append(&mut tables[index], header, part))?;
        }
        (totals.done, totals.failed, totals.errors) =
            (totals.done + chunk.count, totals.failed + chunk.failed, totals.errors + chunk.errors);
        chunk.problems.into_iter().for_each(|problem| note_problem(&mut totals.problems, problem));
        chunk.warnings.iter().for_each(|warning| note_warning(&mut bench.document.warnings, warning));
        totals.plotted = totals.plotted.or(chunk.plotted);
        totals.first_strategy = totals.first_strategy.or(chunk.first_strategy);
        totals.samples.extend(chunk.samples);
    }
    tables.into_iter().try_for_each(Table::finish)?;
    if let Some(plot) = grid.plot.as_ref().filter(|_| totals.plotted.is_none() && !totals.samples.is_empty())
    {
        bench.warn(format!(
            "`sweep.plot`: {}",
            Error::unknown("number", plot, columns.values().flatten()).brief()
        ));
    }
    Ok(totals)
}

impl Totals {
    pub fn value(&self, grid: &Grid) -> Value {
        let problem = |problem: &Problem| {
            let at = grid
                .axes
                .iter()
                .zip(grid.values(problem.point))
                .map(|(axis, (_, value))| (axis.name.clone().into(), value.into()));
            record! { "parameters" => Value::Record(at.collect()), "reason" => &problem.reason }
        };
        let first = |is_error: bool| {
            Value::list(self.problems.iter().filter(|problem| problem.is_error == is_error).map(problem))
        };
        record! {
            "parameters" => Value::list(grid.axes.iter().map(|axis| &axis.name)),
            "points" => grid.points,
            "done" => self.done,
            "failed" => self.failed,
            "errors" => self.errors,
            "first_failed" => first(false),
            "first_errors" => first(true),
            "plot" => self.plotted.clone(),
        }
    }

    pub fn tell(&self, section: &mut Section, grid: &Grid, has_expectations: bool) {
        for axis in &grid.axes {
            let (first, last) = (prose::exact(&axis.value(0)), prose::exact(&axis.value(axis.count - 1)));
            section.text(format!(
                "{} takes {} from {first} to {last}.",
                axis.name,
                prose::count(axis.count, "value", "values")
            ));
        }
        if self.done < grid.points {
            section.text(format!("Only {} of the {} points were reached.", self.done, grid.points));
        }
        let good = self.done - self.failed - self.errors;
        section.text(match (has_expectations, good == self.done) {
            (true, true) => format!("Every expectation holds at all {good} points."),
            (true, false) => format!("Every expectation holds at {good} of {} points.", self.done),
            (false, _) => format!("{} evaluated.", prose::count(good, "point was", "points were")),
        });
        for (is_error, count, what) in [
            (false, self.failed, "An expectation FAILS at"),
            (true, self.errors, "The scenario cannot be evaluated at"),
        ] {
            if count > 0 {
                section.text(format!("{what} {}, first:", prose::count(count, "point", "points")));
            }
            for problem in self.problems.iter().filter(|problem| problem.is_error == is_error) {
                let at = grid
                    .axes
                    .iter()
                    .zip(grid.values(problem.point))
                    .map(|(axis, (_, value))| format!("{} = {}", axis.name, prose::exact(&value)));
                section.text(format!("  {}: {}", prose::joined(at, ", "), problem.reason));
            }
        }
        section.text(format!("Tables: {}.", self.tables.join(", ")));
        if grid.axes.len() > 2 {
            section.text("A sweep of more than two parameters has no chart.");
        }
    }
}
