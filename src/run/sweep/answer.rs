//! What a sweep found, in a few sentences.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::gather::Totals;
use super::sample::{Headline, Sample, stride};
use crate::models::common::plotted::Kind;
use crate::report::{Section, prose};
use crate::scenario::grid::{Grid, GridAxis};

const MOST_REGIMES: usize = 8;

/// The parameters at a point, as in "R = 2 and P = 5".
pub fn place(grid: &Grid, point: u64) -> String {
    let settings = grid
        .axes
        .iter()
        .zip(grid.indices(point))
        .map(|(axis, index)| format!("{} = {}", axis.name, axis.shown(index)));
    prose::listed(settings, "and")
}

pub fn section(totals: &Totals, grid: &Grid, has_expectations: bool) -> Section {
    let mut answer = Section::answer();
    let is_thinned = (0..grid.axes.len()).any(|axis| stride(grid, axis) > 1);
    let among = if is_thinned { "the charted points" } else { "the sweep" };
    if totals.done < grid.points {
        answer.text(format!("Only {} of the {} points were reached.", totals.done, grid.points));
    }
    if totals.done == 0 {
        return answer;
    }
    tell_range(&mut answer, totals, grid, among);
    // In one dimension the regimes are short to tell, and explain any bend in the curve.
    let is_relevant =
        |kind: Kind| kind.is_of_equilibrium() || kind == Kind::FinalState && grid.axes.len() == 1;
    if totals.headline.as_ref().is_none_or(|headline| headline.kind().is_some_and(is_relevant)) {
        tell_regimes(&mut answer, &totals.samples, grid, among);
    }
    let good = totals.done - totals.failed - totals.errors;
    answer.text(match (has_expectations, good == totals.done) {
        (true, true) => format!("Every expectation holds at all {good} points."),
        (true, false) => format!(
            "The expectations hold at only {good} of the {} points. The first problems are listed below.",
            totals.done
        ),
        (false, true) => format!("The scenario was solved at {}.", prose::count(good, "point", "points")),
        (false, false) => {
            format!("The scenario could be solved at only {good} of the {} points.", totals.done)
        }
    });
    answer
}

fn tell_range(answer: &mut Section, totals: &Totals, grid: &Grid, among: &str) {
    let valued = || {
        totals
            .samples
            .iter()
            .filter_map(|sample| Some((sample.value.filter(|value| value.is_finite())?, sample.point)))
    };
    let values = || valued().map(|(value, _)| value);
    let (Some(quantity), Some(lowest), Some(highest)) =
        (totals.plotted_phrase(), values().reduce(f64::min), values().reduce(f64::max))
    else {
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
    let is_of_the_ess = totals
        .headline
        .as_ref()
        .and_then(Headline::kind)
        .is_some_and(|kind| matches!(kind, Kind::Ess | Kind::FiniteEss));
    answer.text(match (totals.samples.len() - valued().count(), is_of_the_ess) {
        (0, _) => format!("Across {among}, {quantity} {range}."),
        (gaps, true) => format!(
            "Where there is exactly one ESS, {quantity} {range}. That leaves out {}.",
            prose::count(gaps, "point", "points")
        ),
        (gaps, false) => format!(
            "At {}, {quantity} is not defined. Elsewhere it {range}.",
            prose::count(gaps, "point", "points")
        ),
    });
    tell_against_neutral(answer, &totals.samples, grid);
    match totals.headline.as_ref().and_then(Headline::kind) {
        Some(Kind::SampledMean | Kind::SampledChance) => {
            answer.text("These values come from random runs, so small differences may be due to chance.")
        }
        Some(Kind::SmallMutationLimit) => answer.text("This limit assumes that each mutant dies out or takes over before the next appears. Where two strategies coexist, that can take longer than any population lasts. A single run of the scenario says how long."),
        _ => {}
    }
}

/// Says where a sampled chance of taking over clearly differs from that without selection.
fn tell_against_neutral(answer: &mut Section, samples: &[Sample], grid: &Grid) {
    let is_higher = |sample: &Sample| Some(sample.interval?[0] > sample.neutral?);
    let is_lower = |sample: &Sample| Some(sample.interval?[1] < sample.neutral?);
    for (verb, word, test) in
        [("favours", "higher", &is_higher as &dyn Fn(&Sample) -> _), ("opposes", "lower", &is_lower)]
    {
        let points = samples.iter().filter(|sample| test(sample) == Some(true));
        let places = prose::listed(points.map(|sample| place(grid, sample.point)), "and");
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
    sorted.sort_by_cached_key(|sample| axis.value(sample.point));
    let row = |stretch: &[&Sample]| {
        let [first, last] = [stretch[0], stretch[stretch.len() - 1]].map(|sample| axis.shown(sample.point));
        Some(vec![
            stretch[0].regime.clone()?,
            if first == last { first } else { format!("{first} to {last}") },
        ])
    };
    sorted.chunk_by(|a, b| a.regime == b.regime).filter_map(row).collect()
}
