//! Joins the chunks of a sweep into its tables and totals.

use std::collections::BTreeSet;

use super::checkpoint::Checkpoint;
use super::chunk::{Part, Problem, note_problem, note_warning};
use super::sample::{Sample, stride};
use crate::error::{Error, Result};
use crate::lab::bench::Bench;
use crate::report::table::{Store, Table};
use crate::report::{Section, Value, prose, record};
use crate::scenario::sweep::{Grid, Values};

/// A sweep of one parameter with up to this many values lists its result in the summary.
const MOST_LISTED: u64 = 12;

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
    pub failed_cells: BTreeSet<u64>,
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
        totals.failed_cells.extend(chunk.failed_cells);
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

    fn list_results(&self, section: &mut Section, grid: &Grid) {
        let ([axis], Some(name), ..=MOST_LISTED) = (&grid.axes[..], &self.plotted, grid.points) else {
            return;
        };
        let width = 2 + usize::from(self.samples.iter().any(|sample| sample.standard_error.is_some()));
        let shown = |value: Option<f64>, digits| {
            value.map_or("-".to_owned(), |value| prose::significant(value, digits))
        };
        let row = |sample: &Sample| {
            [prose::exact(&axis.value(sample.point)), shown(sample.value, 6), shown(sample.standard_error, 2)]
                [..width]
                .to_vec()
        };
        let header =
            prose::strings([&axis.name, &format!("{name}, rounded"), "standard error"])[..width].to_vec();
        section.table(header, self.samples.iter().map(row), self.samples.len(), self.samples.len());
    }

    pub fn tell(&self, section: &mut Section, grid: &Grid, has_expectations: bool) {
        for (index, axis) in grid.axes.iter().enumerate() {
            let value = |k: u64| prose::exact(&axis.value(k));
            let values = match axis.values {
                Values::Even { .. } => format!(" from {} to {}", value(0), value(axis.count - 1)),
                _ => format!(": {}", prose::joined((0..axis.count).map(value), ", ")),
            };
            let thinning = match stride(grid, index) {
                stride @ 2.. if grid.axes.len() <= 2 => format!(" The charts show one in {stride}."),
                _ => String::new(),
            };
            section.text(format!(
                "{} takes {}{values}.{thinning}",
                axis.name,
                prose::count(axis.count, "value", "values")
            ));
        }
        self.list_results(section, grid);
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
