//! `starts`: the basins of attraction, with `starts.csv`, their values and their table.

use std::cmp::{Ordering, Reverse};

use super::input::Input;
use super::wording::state;
use crate::control::Control;
use crate::engines::dynamics::basins::{Basin, Basins, RandomStarts};
use crate::engines::dynamics::{Dynamics, Engine};
use crate::engines::portrait::Plane;
use crate::engines::portrait::basins::regions;
use crate::engines::portrait::phase::Phase;
use crate::error::Result;
use crate::game::Names;
use crate::math::float::exponentials;
use crate::math::point::Point;
use crate::math::sampling::{binomial_standard_error, confidence_interval};
use crate::models::common::Context;
use crate::report::table::Rows;
use crate::report::{Section, Value, prose, record};
use crate::sorting::Sorting;

const MOST_IN_ANSWER: usize = 3;
const MOST_ROWS: usize = 8;
const MOST_DRAWN: usize = 8;
/// Where the ends are too many to list, only one with this share of the starts is drawn.
const LEAST_SHARE: f64 = 0.02;

#[derive(Default)]
pub struct Sampled {
    pub tally: Basins,
    /// The largest basins, by their places in the tally, with their outlines; for the chart only.
    pub outlines: Vec<(usize, Vec<Vec<Point>>)>,
    /// Whether rounding decides where the unsettled starts end.
    pub is_sensitive: bool,
}

pub fn sample(
    input: &Input,
    dynamics: &dyn Dynamics,
    context: &Context,
    sampled: &mut Sampled,
) -> Result<()> {
    let labels = input.labels();
    let header = ["initial", "final"]
        .into_iter()
        .flat_map(|when| labels.iter().map(move |name| format!("{when}.{name}")));
    let mut table = context.store().map(|store| store.table("starts.csv", header)).transpose()?;
    let starts = RandomStarts {
        dynamics,
        schedule: &input.schedule,
        seed: context.seed.named("starts"),
        count: input.starts,
    };
    let has_table = table.is_some();
    let add_row = |rows: &mut Rows, start: &[f64], end: &[f64]| {
        if has_table {
            rows.floats(&exponentials(start)).floats(end).end();
        }
    };
    let write = |rows: Rows| table.as_mut().map_or(Ok(()), |table| table.append(&rows.bytes));
    let work = starts.run(&mut sampled.tally, context.control, add_row, write);
    if let Some(table) = table {
        table.finish()?;
    }
    work?;
    sampled.is_sensitive = starts.are_sensitive(&sampled.tally, context.control)?;
    Ok(())
}

pub fn outline(
    input: &Input,
    engine: &Engine,
    plane: Plane,
    control: &Control,
    sampled: &mut Sampled,
) -> Result<()> {
    let tally = &sampled.tally;
    let mut shown: Vec<usize> = (0..tally.basins.len()).collect();
    shown.order_by_key(|&index| Reverse(tally.basins[index].count));
    // Along a continuum of rest points each start has an end of its own, and no region shares one.
    shown.retain(|&index| {
        tally.scattered == 0 || tally.basins[index].count as f64 > LEAST_SHARE * tally.starts as f64
    });
    shown.truncate(MOST_DRAWN);
    let is_quick = matches!(engine, Engine::Table(system) if system.has_orbits());
    let outlines = regions(engine.dynamics(), is_quick, &input.schedule, plane, tally, &shown, control)?;
    sampled.outlines = shown.into_iter().zip(outlines).collect();
    Ok(())
}

/// To the thousandths that tell basins apart.
pub fn rounded(x: &[f64]) -> Vec<f64> {
    x.iter().map(|share| (share * 1000.0).round() / 1000.0).collect()
}

pub fn label(names: &[String], basin: &Basin) -> String {
    let part = |(name, share): (&String, f64)| {
        if share == 1.0 { prose::name(name) } else { format!("{share} {}", prose::name(name)) }
    };
    prose::joined(names.iter().zip(rounded(&basin.x)).filter(|(_, share)| *share > 0.0).map(part), " + ")
}

fn by_end_point(tally: &Basins) -> Vec<&Basin> {
    let mut sorted: Vec<&Basin> = tally.basins.iter().collect();
    sorted.order_by(|a, b| rounded(&a.x).partial_cmp(&rounded(&b.x)).unwrap_or(Ordering::Equal));
    sorted
}

pub fn values(names: &Names, tally: &Basins) -> Value {
    let entry = |Basin { x, count }: &Basin| {
        record! {
            "x" => Value::vector(names, x),
            "share" => *count as f64 / tally.starts as f64,
            "standard_error" => binomial_standard_error(*count, tally.starts),
            "interval" => Value::list(confidence_interval([*count; 2], tally.starts)),
        }
    };
    record! {
        "starts" => tally.starts,
        "basins" => Value::set(by_end_point(tally).into_iter().map(entry)),
        "unsettled" => tally.unsettled,
        "scattered" => tally.scattered,
    }
}

fn largest_first(tally: &Basins) -> Vec<&Basin> {
    let mut basins = by_end_point(tally);
    basins.order_by_key(|basin| Reverse(basin.count));
    basins
}

pub fn answer(input: &Input, tally: &Basins) -> String {
    let (basins, share) =
        (largest_first(tally), |count: u64| prose::percent(count as f64 / tally.starts as f64));
    let named = &basins[..if basins.len() > MOST_IN_ANSWER { 0 } else { basins.len() }];
    let mut parts: Vec<String> = named
        .iter()
        .map(|basin| format!("{} end at {}", share(basin.count), state(input, &rounded(&basin.x))))
        .collect();
    match tally.starts - tally.unsettled - named.iter().map(|basin| basin.count).sum::<u64>() {
        0 => {}
        others => parts.push(format!("{} settle at various points", share(others))),
    }
    if tally.unsettled > 0 {
        parts.push(format!("{} have not settled", share(tally.unsettled)));
    }
    format!("Of {}, {}.", prose::count(tally.starts, "random start", "random starts"), parts.join("; "))
}

pub fn section(names: &[String], tally: &Basins) -> Section {
    let (mut section, basins) =
        (Section::new("Basins of attraction").illustrated_by(&["basins"]), largest_first(tally));
    section.text(format!(
        "The basin of attraction of a rest point is the set of starts that lead to it. Its size is estimated from {}, with every mix equally likely.",
        prose::count(tally.starts, "random start", "random starts")
    ));
    let row = |basin: &&Basin| {
        let ends = confidence_interval([basin.count; 2], tally.starts);
        let [low, high] = ends.map(|end| prose::significant(end, prose::interval_digits(ends)));
        let share = prose::significant(basin.count as f64 / tally.starts as f64, 4);
        vec![label(names, basin), share, format!("{low} to {high}")]
    };
    if !basins.is_empty() {
        let header = prose::strings(["ends at", "share of starts", "95% confidence interval"]);
        section.table(header, basins.iter().map(row), basins.len(), MOST_ROWS);
    }
    if tally.unsettled > 0 {
        section.text(format!(
            "Of the starts, {} had not settled by the end, so a share may be too low.",
            tally.unsettled
        ));
    }
    if tally.scattered > 0 {
        section.text(format!(
            "Another {} settled at yet other points, as they do along a continuum of rest points.",
            tally.scattered
        ));
    }
    section
}
