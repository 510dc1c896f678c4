//! A sweep's totals as values and as text.

use super::answer::{self, place};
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

pub fn sections(totals: &Totals, grid: &Grid, has_expectations: bool) -> [Section; 3] {
    let mut section =
        Section::new("The sweep").illustrated_by(&["sweep", "bifurcation", "heatmap", "regimes"]);
    section.text("A sweep solves the scenario again for each setting of the swept parameters. Each setting is called a point.");
    describe_axes(&mut section, grid);
    list_results(totals, &mut section, grid);
    list_problems(totals, &mut section, grid);
    section.text("The results at every point are in sweep.csv.");
    if grid.axes.len() > 2 {
        section.text("A sweep of more than two parameters has no chart.");
    }
    let mut tables = Section::detail("The sweep's other tables");
    let others: Vec<&str> =
        totals.tables.iter().map(String::as_str).filter(|name| *name != "sweep.csv").collect();
    if !others.is_empty() {
        tables.text(format!("Results that are lists have tables of their own: {}.", others.join(", ")));
    }
    [answer::section(totals, grid, has_expectations), section, tables]
}

fn describe_axes(section: &mut Section, grid: &Grid) {
    for (index, axis) in grid.axes.iter().enumerate() {
        let value = |k: u64| axis.shown(k);
        let values = match axis.values {
            Values::Even { .. } => format!(" from {} to {}", value(0), value(axis.count - 1)),
            _ => format!(": {}", prose::listed((0..axis.count).map(value), "and")),
        };
        let thinning = match stride(grid, index) {
            stride @ 2.. if grid.axes.len() <= 2 => format!(" The charts show one in every {stride}."),
            _ => String::new(),
        };
        section.text(format!(
            "  {} takes {}{values}.{thinning}",
            axis.name,
            prose::count(axis.count, "value", "values")
        ));
    }
}

fn list_results(totals: &Totals, section: &mut Section, grid: &Grid) {
    let ([axis], Some(name), ..=MOST_LISTED) = (&grid.axes[..], totals.plotted_label(), grid.points) else {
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
        [axis.shown(sample.point), value, uncertainty][..width].to_vec()
    };
    section.table(header, totals.samples.iter().map(row), totals.samples.len(), totals.samples.len());
}

fn list_problems(totals: &Totals, section: &mut Section, grid: &Grid) {
    for (is_error, count, what) in [
        (false, totals.failed, "An expectation FAILS at"),
        (true, totals.errors, "The scenario cannot be evaluated at"),
    ] {
        if count > 0 {
            section.text(format!("{what} {}, beginning with:", prose::count(count, "point", "points")));
        }
        for problem in totals.problems.iter().filter(|problem| problem.is_error == is_error) {
            section.text(format!("  At {}: {}", place(grid, problem.point), problem.reason));
        }
    }
}
