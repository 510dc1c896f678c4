//! A sweep's totals as values and as text.

use super::chunk::Problem;
use super::gather::Totals;
use super::sample::{Sample, stride};
use crate::report::prose::standard_error_text;
use crate::report::{Section, Value, prose, record};
use crate::scenario::grid::{Grid, Values};

/// A sweep of one parameter with up to this many values lists its result in the summary.
const MOST_LISTED: u64 = 12;

pub fn values(totals: &Totals, grid: &Grid) -> Value {
    let problem = |problem: &Problem| {
        let at = grid
            .axes
            .iter()
            .zip(grid.values(problem.point))
            .map(|(axis, (_, value))| (axis.name.clone().into(), value.into()));
        record! { "parameters" => Value::Record(at.collect()), "reason" => &problem.reason }
    };
    let first = |is_error: bool| {
        Value::list(totals.problems.iter().filter(|problem| problem.is_error == is_error).map(problem))
    };
    record! {
        "parameters" => Value::list(grid.axes.iter().map(|axis| &axis.name)),
        "points" => grid.points,
        "done" => totals.done,
        "failed" => totals.failed,
        "errors" => totals.errors,
        "first_failed" => first(false),
        "first_errors" => first(true),
        "plot" => totals.plotted(),
    }
}

pub fn section(totals: &Totals, grid: &Grid, has_expectations: bool) -> Section {
    let mut section = Section::new("Sweep");
    describe_axes(&mut section, grid);
    list_results(totals, &mut section, grid);
    if totals.done < grid.points {
        section.text(format!("Only {} of the {} points were reached.", totals.done, grid.points));
    }
    let good = totals.done - totals.failed - totals.errors;
    section.text(match (has_expectations, good == totals.done) {
        (true, true) => format!("Every expectation holds at all {good} points."),
        (true, false) => format!("Every expectation holds at {good} of {} points.", totals.done),
        (false, _) => format!("{} evaluated.", prose::count(good, "point was", "points were")),
    });
    list_problems(totals, &mut section, grid);
    section.text(format!("Tables: {}.", totals.tables.join(", ")));
    if grid.axes.len() > 2 {
        section.text("A sweep of more than two parameters has no chart.");
    }
    section
}

fn describe_axes(section: &mut Section, grid: &Grid) {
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
}

fn list_results(totals: &Totals, section: &mut Section, grid: &Grid) {
    let ([axis], Some(name), ..=MOST_LISTED) = (&grid.axes[..], totals.plotted(), grid.points) else {
        return;
    };
    let mut header = vec![axis.name.clone(), format!("{name}, rounded")];
    if totals.samples.iter().any(|sample| sample.interval.is_some()) {
        header.push("95% confidence interval".to_owned());
    } else if totals.samples.iter().any(|sample| sample.standard_error.is_some()) {
        header.push("standard error".to_owned());
    }
    let (width, dash) = (header.len(), || "-".to_owned());
    let row = |sample: &Sample| {
        let uncertainty = match (sample.interval, sample.standard_error) {
            (Some(ends), _) => {
                ends.map(|end| prose::significant(end, prose::interval_digits(ends))).join(" to ")
            }
            // A checkpoint from before there were intervals has only the standard error of a chance.
            (None, Some(error)) if sample.neutral.is_some() => {
                format!("standard error {}", standard_error_text(error))
            }
            (None, error) => error.map_or_else(dash, standard_error_text),
        };
        let value = sample.value.map_or_else(dash, prose::decimal);
        [prose::exact(&axis.value(sample.point)), value, uncertainty][..width].to_vec()
    };
    section.table(header, totals.samples.iter().map(row), totals.samples.len(), totals.samples.len());
}

fn list_problems(totals: &Totals, section: &mut Section, grid: &Grid) {
    for (is_error, count, what) in [
        (false, totals.failed, "An expectation FAILS at"),
        (true, totals.errors, "The scenario cannot be evaluated at"),
    ] {
        if count > 0 {
            section.text(format!("{what} {}, first:", prose::count(count, "point", "points")));
        }
        for problem in totals.problems.iter().filter(|problem| problem.is_error == is_error) {
            let at = grid
                .axes
                .iter()
                .zip(grid.values(problem.point))
                .map(|(axis, (_, value))| format!("{} = {}", axis.name, prose::exact(&value)));
            section.text(format!("  {}: {}", prose::joined(at, ", "), problem.reason));
        }
    }
}
