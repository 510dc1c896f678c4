//! A sweep's totals as values and as text.

use super::answer::{self, place, rows};
use super::chunk::Problem;
use super::gather::Totals;
use super::labels::Quantity;
use super::layout::{MAX_PANELS, OWN_CHARTS};
use super::plan::Plan;
use super::sample::{Reading, Sample};
use crate::named::Named;
use crate::report::prose::standard_error_text;
use crate::report::{Section, Value, prose, record};
use crate::scenario::grid::{Grid, GridAxis};
use crate::scenario::values::{KEPT_DIGITS, Rounding, Spacing};

/// A sweep with up to this many points lists its results in the summary, as far as this many of them.
const MOST_LISTED: u64 = 12;
const MOST_QUANTITIES_LISTED: usize = 3;

pub fn values(totals: &Totals, Plan { grid, layout, .. }: &Plan) -> Value {
    let problem = |problem: &Problem| {
        let (point, repeat) = grid.split(problem.run);
        let at = grid
            .axes
            .iter()
            .zip(grid.values(point))
            .map(|(axis, (_, value))| (axis.name.clone().into(), value.into()));
        let mut values = record! { "parameters" => Value::Record(at.collect()), "reason" => &problem.reason };
        if grid.states_repeats {
            values.put("repeat", repeat + 1);
        }
        values
    };
    let first = |is_error: bool| {
        Value::list(totals.problems.iter().filter(|problem| problem.is_error == is_error).map(problem))
    };
    let axis = |axis: &GridAxis| {
        record! {
            "parameter" => &axis.name,
            "count" => axis.count(),
            "scale" => axis.values.spacing().map(Spacing::name),
            "rounding" => axis.values.rounding().map(Rounding::name),
        }
    };
    let name = |axis: usize| &grid.axes[axis].name;
    record! {
        "parameters" => Value::list(grid.axes.iter().map(|axis| &axis.name)),
        "axes" => Value::list(grid.axes.iter().map(axis)),
        "points" => grid.points,
        "repeats" => grid.repeats,
        "done" => totals.done / grid.repeats,
        "failed" => totals.failed,
        "errors" => totals.errors,
        "first_failed" => first(false),
        "first_errors" => first(true),
        "plot" => totals.quantities.first().map(|quantity| &quantity.text),
        "plots" => Value::list(totals.quantities.iter().map(|quantity| &quantity.text)),
        "lines" => layout.stated_lines.or(layout.lines).map(name),
        "panels" => layout.chart.as_ref(),
        "panel_parameters" => Value::list(layout.panels.iter().copied().filter(|_| layout.is_drawn()).map(name)),
    }
}

pub fn sections(totals: &Totals, plan: &Plan, has_expectations: bool) -> [Section; 3] {
    let mut section = Section::new("The sweep").illustrated_by(OWN_CHARTS);
    section.text("A sweep solves the scenario again for each setting of the swept parameters. Each setting is called a point.");
    for (index, axis) in plan.grid.axes.iter().enumerate() {
        section.text(describe_axis(axis, plan.layout.strides.get(index).copied().unwrap_or(1)));
    }
    if plan.grid.repeats > 1 {
        section.text(format!(
            "Each point is run {} times, with new random numbers each time.",
            plan.grid.repeats
        ));
    }
    list_results(totals, &mut section, &plan.grid);
    list_problems(totals, &mut section, &plan.grid);
    section.text("The results at every point are in sweep.csv.");
    if !plan.layout.is_drawn() {
        section
            .text(format!("This sweep has no chart, because it would need more than {MAX_PANELS} panels."));
    } else if totals.quantities.is_empty() && plan.plots.is_empty() {
        section.text("To chart one of its columns, name it with `plot` under [sweep].");
    }
    let mut tables = Section::detail("The sweep's other tables");
    let others: Vec<&str> =
        totals.tables.iter().map(String::as_str).filter(|name| *name != "sweep.csv").collect();
    if !others.is_empty() {
        tables.text(format!("Results that are lists have tables of their own: {}.", others.join(", ")));
    }
    [answer::section(totals, plan, has_expectations), section, tables]
}

fn describe_axis(axis: &GridAxis, stride: u64) -> String {
    let ends = || format!(" from {} to {}", axis.shown(0), axis.shown(axis.count() - 1));
    let values = match axis.values.spacing() {
        Some(Spacing::Linear) => ends(),
        Some(Spacing::Log) => ends() + ", on a logarithmic scale",
        None => format!(": {}", prose::listed((0..axis.count()).map(|index| axis.shown(index)), "and")),
    };
    let rounding = match axis.values.rounding() {
        Some(Rounding::Digits) => {
            format!(" Those that are irrational are rounded to {KEPT_DIGITS} significant digits.")
        }
        Some(Rounding::Whole) => {
            " The scenario needs whole numbers, so they are rounded, and none is used twice.".to_owned()
        }
        None => String::new(),
    };
    let thinning =
        if stride > 1 { format!(" The charts show one in every {stride}.") } else { String::new() };
    format!(
        "  {} takes {}{values}.{rounding}{thinning}",
        axis.name,
        prose::count(axis.count(), "value", "values")
    )
}

/// The heading of the column that says how uncertain a quantity is, if that is known.
fn error_heading(totals: &Totals, quantity: &Quantity) -> Option<&'static str> {
    if totals.readings(quantity).any(|(_, reading)| reading.interval.is_some()) {
        return Some("95% confidence interval");
    }
    totals.readings(quantity).any(|(_, reading)| reading.standard_error.is_some()).then_some("standard error")
}

fn error_text(reading: Reading) -> Option<String> {
    Some(match (reading.interval, reading.standard_error) {
        (Some(ends), _) => {
            let digits = prose::interval_digits(ends);
            ends.map(|end| prose::significant(end, digits)).join(" to ")
        }
        // A checkpoint from before there were intervals has only the standard error of a chance.
        (None, Some(error)) if reading.neutral.is_some() => {
            format!("standard error {}", standard_error_text(error))
        }
        (None, error) => standard_error_text(error?),
    })
}

fn list_results(totals: &Totals, section: &mut Section, grid: &Grid) {
    if grid.points > MOST_LISTED || totals.quantities.is_empty() {
        return;
    }
    let mut header: Vec<String> = grid.axes.iter().map(|axis| axis.name.clone()).collect();
    let settings = |sample: &Sample| {
        grid.axes.iter().zip(grid.indices(sample.point)).map(|(axis, k)| axis.shown(k)).collect()
    };
    let mut rows: Vec<Vec<String>> = totals.samples.iter().map(settings).collect();
    for quantity in totals.quantities.iter().take(MOST_QUANTITIES_LISTED) {
        let error = error_heading(totals, quantity);
        header.push(format!("{}, rounded", quantity.label));
        header.extend(error.map(str::to_owned));
        for (row, sample) in rows.iter_mut().zip(&totals.samples) {
            let reading = sample.reading(quantity.plot);
            let cells =
                [reading.value.map(prose::decimal)].into_iter().chain(error.map(|_| error_text(reading)));
            row.extend(cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned())));
        }
    }
    section.table(header, rows.into_iter(), totals.samples.len(), totals.samples.len());
}

fn list_problems(totals: &Totals, section: &mut Section, grid: &Grid) {
    let at = if grid.repeats > 1 { "in" } else { "at" };
    for (is_error, count, what) in [
        (false, totals.failed, "An expectation FAILS"),
        (true, totals.errors, "The scenario cannot be evaluated"),
    ] {
        if count > 0 {
            section.text(format!("{what} {at} {}, beginning with:", rows(grid, count)));
        }
        for problem in totals.problems.iter().filter(|problem| problem.is_error == is_error) {
            let (point, repeat) = grid.split(problem.run);
            let repeat = if grid.repeats > 1 { format!(", in repeat {}", repeat + 1) } else { String::new() };
            section.text(format!("  At {}{repeat}: {}", place(grid, point), problem.reason));
        }
    }
}
