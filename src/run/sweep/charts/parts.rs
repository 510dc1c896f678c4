//! What the charts of a sweep have in common.

use crate::math::Real;
use crate::report::chart::{Axis, Chart, ChartStyle, Ink, Marker, Point, Scale, Swatch};
use crate::report::prose;
use crate::run::sweep::gather::Totals;
use crate::run::sweep::labels::Quantity;
use crate::run::sweep::layout::Layout;
use crate::run::sweep::sample::Sample;
use crate::scenario::grid::{Grid, GridAxis};
use crate::scenario::values::Spacing;
use crate::sorting::Sorting;

pub const FAILS: &str = "an expectation fails";
pub const MOST_MARKERS: usize = 50;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub grid: &'a Grid,
    pub layout: &'a Layout,
    pub totals: &'a Totals,
    pub style: &'a ChartStyle,
}

/// Places on the horizontal axis, in order, each with its sample. A point that could not be evaluated has none.
pub type Stretch<'a> = Vec<(f64, Option<&'a Sample>)>;

pub fn axis_of(swept: &GridAxis) -> Axis {
    let scale = if swept.values.spacing() == Some(Spacing::Log) { Scale::Log10 } else { Scale::Linear };
    Axis { scale, ..Axis::new(&swept.name) }
}

/// Where a value lies on [`axis_of`].
pub fn coordinate(swept: &GridAxis, index: u64) -> f64 {
    match swept.value(index) {
        value if swept.values.spacing() != Some(Spacing::Log) => value.float(),
        value if value.float().is_normal() => libm::log10(value.float()),
        value => value.log() / std::f64::consts::LN_10,
    }
}

/// A missing height breaks a line.
pub fn heights(stretch: &Stretch, height: impl Fn(&Sample) -> Option<f64>) -> Vec<Point> {
    stretch.iter().map(|(x, sample)| (*x, sample.and_then(&height).unwrap_or(f64::NAN))).collect()
}

pub fn thinned<T>(points: Vec<T>) -> Vec<T> {
    let step = points.len().div_ceil(MOST_MARKERS).max(1);
    points.into_iter().step_by(step).collect()
}

/// Makes a panel of what was drawn, unless there is nothing to head it with.
pub fn close_panel(chart: &mut Chart, parts: [&str; 2]) {
    let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    if !parts.is_empty() {
        chart.close_panel(parts.join(", "));
    }
}

impl<'a> View<'a> {
    /// The drawn points along an axis, from its `first`, as far as the sweep got.
    pub fn stretch(self, axis: usize, first: u64) -> Stretch<'a> {
        let places = self.layout.along(self.grid, axis, first);
        let mut stretch: Stretch = places
            .filter(|(_, point)| point * self.grid.repeats < self.totals.done)
            .map(|(index, point)| (coordinate(&self.grid.axes[axis], index), self.totals.sample(point)))
            .collect();
        stretch.order_by(|a, b| a.0.total_cmp(&b.0));
        stretch
    }

    /// If `charts.words` has its own name for a column, the column stays to be replaced.
    pub fn label(self, quantity: &'a Quantity) -> &'a str {
        let is_renamed = self.style.words.iter().any(|(phrase, _)| *phrase == quantity.text);
        if is_renamed { &quantity.text } else { &quantity.label }
    }

    pub fn mark_failures(self, chart: &mut Chart, stretch: &Stretch, height: impl Fn(&Sample) -> f64) {
        let failed = stretch.iter().filter_map(|(x, sample)| {
            sample
                .filter(|sample| self.totals.failed_cells.contains(&sample.point))
                .map(|sample| (*x, height(sample)))
        });
        let points = thinned(failed.collect());
        if !points.is_empty() {
            chart.markers(points, Ink::Black, Marker::Cross);
            chart.explain(FAILS, Swatch::Marker(Marker::Cross), Ink::Black);
        }
    }

    /// Adds what the panels are to the caption.
    pub fn tell_panels(self, chart: &mut Chart) {
        if !self.layout.panels.is_empty() {
            let names = prose::listed(
                self.layout.panels.iter().map(|&axis| self.grid.axes[axis].name.clone()),
                "and",
            );
            chart.tell(format!("Each panel is for one value of {names}."));
        }
    }
}
