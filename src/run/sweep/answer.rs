//! What a sweep found, in a few sentences.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::gather::Totals;
use super::labels::Quantity;
use super::layout::Layout;
use super::plan::Plan;
use super::sample::{Reading, Sample};
use crate::models::common::plotted::Kind;
use crate::report::{Section, prose};
use crate::scenario::grid::{Grid, GridAxis};
use crate::sorting::Sorting;

const MOST_REGIMES: usize = 8;
/// A result is above a line if it leads by this much, relative to the larger of the two.
const CLEAR_LEAD: f64 = 1e-6;

/// The parameters at a point, as in "R = 2 and P = 5".
pub fn place(grid: &Grid, point: u64) -> String {
    prose::listed(grid.settings(point, |_| true), "and")
}

/// So many rows of `sweep.csv`, which are points unless those are repeated.
pub fn rows(grid: &Grid, count: u64) -> String {
    if grid.repeats > 1 { prose::count(count, "run", "runs") } else { prose::count(count, "point", "points") }
}

pub fn section(totals: &Totals, Plan { grid, layout, plots, .. }: &Plan, has_expectations: bool) -> Section {
    let mut answer = Section::answer();
    let among =
        if layout.strides.iter().any(|&stride| stride > 1) { "the charted points" } else { "the sweep" };
    if totals.done < grid.runs() {
        answer.text(format!("Only {} of the {} were reached.", totals.done, rows(grid, grid.runs())));
    }
    if totals.done == 0 {
        return answer;
    }
    let has_results = totals.quantities.iter().any(|quantity| !quantity.is_reference);
    for quantity in totals.quantities.iter().filter(|quantity| !has_results || !quantity.is_reference) {
        tell_range(&mut answer, totals, quantity, grid, among);
        if !quantity.is_formula {
            tell_against_neutral(&mut answer, totals, quantity, grid);
        }
    }
    tell_above_reference(&mut answer, totals, grid, layout);
    tell_caveats(&mut answer, totals, grid);
    // In one dimension the regimes are short to tell, and explain any bend in the curve.
    let is_relevant =
        |kind: Kind| kind.is_of_equilibrium() || kind == Kind::FinalState && grid.axes.len() == 1;
    if totals.headline.is_none() && plots.len() < 2 || totals.kind().is_some_and(is_relevant) {
        tell_regimes(&mut answer, &totals.samples, grid, among);
    }
    let (good, all) = (totals.done - totals.failed - totals.errors, rows(grid, totals.done));
    let at = if grid.repeats > 1 { "in" } else { "at" };
    answer.text(match (has_expectations, good == totals.done) {
        (true, true) => format!("Every expectation holds {at} all {all}."),
        (true, false) => {
            format!(
                "The expectations hold {at} only {good} of the {all}. The first problems are listed below."
            )
        }
        (false, true) => format!("The scenario was solved {at} {all}."),
        (false, false) => format!("The scenario could be solved {at} only {good} of the {all}."),
    });
    answer
}

fn tell_range(answer: &mut Section, totals: &Totals, quantity: &Quantity, grid: &Grid, among: &str) {
    let valued = || totals.readings(quantity).filter_map(|(point, reading)| Some((reading.value?, point)));
    let values = || valued().map(|(value, _)| value);
    let (Some(lowest), Some(highest)) = (values().reduce(f64::min), values().reduce(f64::max)) else {
        return;
    };
    let shown = |value: f64| prose::significant(value, 4);
    let first_at = |text: &str| {
        valued()
            .find(|(value, _)| shown(*value) == text)
            .map(|(_, point)| place(grid, point))
            .unwrap_or_default()
    };
    let range = match [lowest, highest].map(shown) {
        [low, high] if low == high => format!("is always about {low}"),
        [low, high] => format!(
            "ranges from {low} (first at {}) to {high} (first at {})",
            first_at(&low),
            first_at(&high)
        ),
    };
    let (phrase, is_of_the_ess) =
        (&quantity.phrase, matches!(totals.kind(), Some(Kind::Ess | Kind::FiniteEss)));
    answer.text(match (totals.samples.len() - valued().count(), is_of_the_ess) {
        (0, _) => format!("Across {among}, {phrase} {range}."),
        (gaps, true) => format!(
            "Where there is exactly one ESS, {phrase} {range}. That leaves out {}.",
            prose::count(gaps, "point", "points")
        ),
        (gaps, false) => format!(
            "At {}, {phrase} is not defined. Elsewhere it {range}.",
            prose::count(gaps, "point", "points")
        ),
    });
}

/// For one computed result and one line to compare it with, says where each curve lies above that line.
fn tell_above_reference(answer: &mut Section, totals: &Totals, grid: &Grid, layout: &Layout) {
    let (references, results): (Vec<&Quantity>, Vec<_>) =
        totals.quantities.iter().partition(|quantity| quantity.is_reference);
    let ([reference], [result], Some(across), []) =
        (&references[..], &results[..], layout.across, &layout.panels[..])
    else {
        return;
    };
    if totals.readings(result).any(|(_, reading)| reading.is_sampled) {
        return;
    }
    let is_above = |point: u64| {
        let [value, line] =
            [result, reference].map(|quantity| totals.sample(point)?.reading(quantity.plot).value);
        value.zip(line).is_some_and(|(value, line)| value - line > CLEAR_LEAD * line.abs().max(value.abs()))
    };
    let axis = &grid.axes[across];
    let stretches = |first: u64| {
        let mut places: Vec<(u64, u64)> = layout.along(grid, across, first).collect();
        places.order_by_key(|place| axis.value(place.0));
        let above = places.chunk_by(|a, b| is_above(a.1) == is_above(b.1)).filter(|run| is_above(run[0].1));
        let text = prose::listed(above.map(|run| span(axis, run[0].0, run[run.len() - 1].0)), "and");
        if text.is_empty() { "none".to_owned() } else { text }
    };
    let rows: Vec<Vec<String>> = match layout.lines {
        Some(lines) => layout
            .along(grid, lines, 0)
            .map(|(index, first)| vec![grid.axes[lines].shown(index), stretches(first)])
            .collect(),
        None => vec![vec![stretches(0)]],
    };
    // A formula that the result is meant to follow leaves nothing to tell.
    if rows.iter().any(|row| row.last().is_some_and(|text| text != "none")) {
        answer.text(format!(
            "It is higher than {} at these of the charted values of {}.",
            reference.phrase, axis.name
        ));
        let header =
            layout.lines.into_iter().chain([across]).map(|axis| grid.axes[axis].name.clone()).collect();
        let count = rows.len();
        answer.table(header, rows.into_iter(), count, count);
    }
}

/// The values of an axis from one place to another.
fn span(axis: &GridAxis, first: u64, last: u64) -> String {
    let [first, last] = [first, last].map(|index| axis.shown(index));
    if first == last { first } else { format!("{first} to {last}") }
}

fn tell_caveats(answer: &mut Section, totals: &Totals, grid: &Grid) {
    let any = |test: fn(&Reading) -> bool| {
        totals
            .quantities
            .iter()
            .flat_map(|quantity| totals.readings(quantity))
            .any(|(_, reading)| test(&reading))
    };
    if grid.repeats > 1 && !totals.quantities.is_empty() {
        let partial =
            if totals.has_partial_means { ", or of those among them that have a value" } else { "" };
        let alike = if any(|reading| reading.interval.is_some()) {
            ""
        } else {
            " The repeats of a point never differed."
        };
        answer.text(format!("Each value is the mean of {} repeats{partial}.{alike}", grid.repeats));
    }
    if totals.kind().is_some_and(Kind::is_sampled) || any(|reading| reading.is_sampled) {
        answer.text("These values come from random runs, so small differences may be due to chance.");
    } else if totals.kind() == Some(Kind::SmallMutationLimit) {
        answer.text("This limit assumes that each mutant dies out or takes over before the next appears. Where two strategies coexist, that can take longer than any population lasts. A single run of the scenario says how long.");
    }
}

/// Says where a sampled chance of taking over clearly differs from that without selection.
fn tell_against_neutral(answer: &mut Section, totals: &Totals, quantity: &Quantity, grid: &Grid) {
    let is_higher = |reading: &Reading| Some(reading.interval?[0] > reading.neutral?);
    let is_lower = |reading: &Reading| Some(reading.interval?[1] < reading.neutral?);
    for (verb, word, test) in
        [("favours", "higher", &is_higher as &dyn Fn(&Reading) -> _), ("opposes", "lower", &is_lower)]
    {
        let points = totals.readings(quantity).filter(|(_, reading)| test(reading) == Some(true));
        let bracketed = |point| match &grid.settings(point, |_| true)[..] {
            [only] => only.clone(),
            several => format!("({})", several.join(", ")),
        };
        let places = prose::listed(points.map(|(point, _)| bracketed(point)), "and");
        if !places.is_empty() {
            answer.text(format!(
                "Selection {verb} the invader at {places}: with 95% confidence at each, its chance is {word} than it would be without selection."
            ));
        }
    }
}

fn tell_regimes(answer: &mut Section, samples: &[Sample], grid: &Grid, among: &str) {
    let (heading, rows) = match &grid.axes[..] {
        [axis] => (axis.name.as_str(), stretches(samples, axis)),
        _ => ("points", counts(samples)),
    };
    if !rows.is_empty() {
        let whose = match samples.iter().any(|sample| sample.has_roles) {
            true => "when each role is an infinite population. Brackets hold one strategy for each role",
            false => "of a single infinite, well-mixed population. A + marks a mix",
        };
        answer.text(format!(
            "Across {among}, these strategies make up the evolutionarily stable strategy (ESS) {whose}, and \"or\" separates one ESS from another."
        ));
        let count = rows.len();
        answer.table(prose::strings(["ESS", heading]), rows.into_iter(), count, MOST_REGIMES);
    }
}

/// Each regime with its number of points, the commonest first.
fn counts(samples: &[Sample]) -> Vec<Vec<String>> {
    let mut counts = IndexMap::<&str, usize>::new();
    for regime in samples.iter().filter_map(|sample| sample.regime.as_deref()) {
        *counts.entry(regime).or_default() += 1;
    }
    counts.sort_by_cached_key(|_, count| Reverse(*count));
    counts.iter().map(|(regime, count)| vec![regime.to_string(), count.to_string()]).collect()
}

/// Each stretch of one regime with its first and last value, in rising order.
fn stretches(samples: &[Sample], axis: &GridAxis) -> Vec<Vec<String>> {
    let mut sorted: Vec<&Sample> = samples.iter().collect();
    sorted.order_by_key(|sample| axis.value(sample.point));
    let row = |stretch: &[&Sample]| {
        Some(vec![stretch[0].regime.clone()?, span(axis, stretch[0].point, stretch[stretch.len() - 1].point)])
    };
    sorted.chunk_by(|a, b| a.regime == b.regime).filter_map(row).collect()
}
