//! Frequencies over time, as lines or as a stack of areas.

use crate::report::chart::{Chart, Ink, Point, Stroke, Swatch};
use crate::sorting::Sorting;

/// More lines than this are a tangle.
const MOST_LINES: usize = 6;
/// A stack names this many strategies, and lumps the rest together.
const MOST_BANDS: usize = 11;

/// Times, each with a height for every strategy.
pub type Series = Vec<(f64, Vec<f64>)>;

pub fn line_of(series: &Series, strategy: usize) -> Vec<Point> {
    series.iter().map(|(time, heights)| (*time, heights[strategy])).collect()
}

pub enum Layout {
    Lines,
    /// The strategies that get a band of their own.
    Stack(Vec<usize>),
}

impl Layout {
    /// `sums_to_one` says whether the heights at each time do, so that they can be stacked.
    pub fn suiting(runs: &[Series], count: usize, sums_to_one: bool) -> Self {
        if count <= MOST_LINES || !sums_to_one || runs.iter().any(|series| series.len() < 2) {
            return Self::Lines;
        }
        let peak = |i: usize| runs.iter().flatten().map(|(_, shares)| shares[i]).fold(0.0, f64::max);
        let mut peaks: Vec<(usize, f64)> = (0..count).map(|i| (i, peak(i))).collect();
        peaks.order_by(|a, b| b.1.total_cmp(&a.1));
        let shown = if count == MOST_BANDS + 1 { count } else { MOST_BANDS };
        let mut strategies: Vec<usize> = peaks.into_iter().take(shown).map(|peak| peak.0).collect();
        strategies.order();
        Self::Stack(strategies)
    }

    pub fn draw(&self, chart: &mut Chart, names: &[String], series: &Series) {
        let Self::Stack(strategies) = self else {
            for (i, name) in names.iter().enumerate() {
                chart.line(line_of(series, i), Ink::Series(i), Stroke::Solid);
                chart.explain(name, Swatch::Line(Stroke::Solid), Ink::Series(i));
            }
            return;
        };
        let mut floor: Vec<Point> = series.iter().map(|(time, _)| (*time, 0.0)).collect();
        let mut add_band = |name: &str, ink: Ink, top: &dyn Fn(f64, &[f64]) -> f64| {
            let roof: Vec<Point> =
                floor.iter().zip(series).map(|(below, (time, x))| (*time, top(below.1, x))).collect();
            chart.area(floor.iter().chain(roof.iter().rev()).copied().collect(), ink);
            chart.explain(name, Swatch::Area, ink);
            floor = roof;
        };
        for &i in strategies {
            add_band(&names[i], Ink::Series(i), &|below, shares| below + shares[i]);
        }
        if strategies.len() < names.len() {
            add_band(&format!("{} others", names.len() - strategies.len()), Ink::Faint, &|_, _| 1.0);
        }
        chart.tell("The strategies are stacked, so the thickness of a band is its frequency.");
    }
}
