//! The charts of a sweep of two parameters: a map of regimes and a heat map.

use indexmap::IndexMap;

use super::gather::Totals;
use super::sample::{Sample, stride};
use crate::math::Real;
use crate::report::chart::{Axis, Chart, ColourBar, Ink, Layer, Marker, Raster, Scale, Swatch};
use crate::report::prose;
use crate::scenario::grid::{Grid, Values};

pub const FAILS: &str = "an expectation fails";
const MOST_REGIMES: usize = 15;
const MOST_FAILURES_MARKED: usize = 1500;
const SHADES: u8 = 250;

/// One axis of a map.
struct Side {
    axis: Axis,
    /// The outer edges of the first cell and of the last.
    ends: (f64, f64),
    cells: usize,
}

impl Side {
    fn new(grid: &Grid, index: usize) -> Self {
        let (swept, stride) = (&grid.axes[index], stride(grid, index));
        let cells = swept.count.div_ceil(stride);
        let (axis, ends) = match &swept.values {
            Values::Even { from, step } if !step.is_zero() => {
                let (from, width) = (from.float(), step.float() * stride as f64);
                let ends = (from - width / 2.0, from + width * (cells as f64 - 0.5));
                (Axis::new(&swept.name).over(ends.0, ends.1), ends)
            }
            _ => {
                let names = (0..cells).map(|cell| prose::significant(swept.value(cell * stride).float(), 4));
                (
                    Axis { scale: Scale::Names(names.collect()), ..Axis::new(&swept.name) },
                    (-0.5, cells as f64 - 0.5),
                )
            }
        };
        Self { axis, ends, cells: cells as usize }
    }

    fn middle(&self, cell: usize) -> f64 {
        self.ends.0 + (self.ends.1 - self.ends.0) * (cell as f64 + 0.5) / self.cells as f64
    }
}

/// A chart filled with a cell for each sample; one that is missing is faint.
fn map(
    name: &'static str,
    title: &str,
    grid: &Grid,
    totals: &Totals,
    mut inks: Vec<Ink>,
    cell: impl Fn(&Sample) -> Option<u8>,
) -> Chart {
    let (x, y, missing) = (Side::new(grid, 0), Side::new(grid, 1), inks.len() as u8);
    inks.push(Ink::Faint);
    let (mut cells, mut failures) = (vec![missing; x.cells * y.cells], Vec::new());
    for sample in &totals.samples {
        let indices = grid.indices(sample.point).enumerate();
        let place: Vec<usize> = indices.map(|(k, index)| (index / stride(grid, k)) as usize).collect();
        cells[place[1] * x.cells + place[0]] = cell(sample).unwrap_or(missing);
        if totals.failed_cells.contains(&sample.point) {
            failures.push((x.middle(place[0]), y.middle(place[1])));
        }
    }
    let mut chart = Chart::new(name, title, x.axis, y.axis);
    if cells.contains(&missing) {
        chart.explain("no single value", Swatch::Area, Ink::Faint);
    }
    let corners = [(x.ends.0, y.ends.0), (x.ends.1, y.ends.1)];
    chart.layers.push(Layer::Raster(Raster { columns: x.cells, cells, inks, corners, values: Vec::new() }));
    if !failures.is_empty() {
        let step = failures.len().div_ceil(MOST_FAILURES_MARKED);
        chart.markers(failures.into_iter().step_by(step).collect(), Ink::Black, Marker::Dot);
        chart.explain(FAILS, Swatch::Marker(Marker::Dot), Ink::Black);
    }
    chart
}

pub fn regimes(title: &str, grid: &Grid, totals: &Totals) -> Chart {
    let mut mixes = 0..;
    let mut inks = IndexMap::new();
    for sample in &totals.samples {
        let Some(name) = &sample.regime else { continue };
        inks.entry(name).or_insert_with(|| {
            sample.regime_strategy.map_or_else(|| Ink::Category(mixes.next().unwrap_or(0)), Ink::Series)
        });
    }
    let shown = inks.values().copied().take(MOST_REGIMES).chain([Ink::Grey]).collect();
    let mut chart = map("regimes", title, grid, totals, shown, |sample| {
        Some(inks.get_index_of(sample.regime.as_ref()?)?.min(MOST_REGIMES) as u8)
    });
    for (name, &ink) in inks.iter().take(MOST_REGIMES) {
        chart.explain(*name, Swatch::Area, ink);
    }
    if inks.len() > MOST_REGIMES {
        chart.explain("others", Swatch::Area, Ink::Grey);
    }
    let key = match totals.samples.iter().any(|sample| sample.has_roles) {
        true => "brackets hold one strategy for each role",
        false => "\"+\" joins the strategies of one mixed ESS",
    };
    chart.tell(format!(
        "Which strategies make up an ESS, for each pair of {} and {}. In the legend, {key}, and \"or\" separates one ESS from another.",
        grid.axes[0].name, grid.axes[1].name
    ));
    chart
}

pub fn heat_map(title: &str, label: String, grid: &Grid, totals: &Totals) -> Chart {
    let values = || totals.samples.iter().filter_map(|sample| sample.value);
    let (low, high) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    let (low, high) = if high > low { (low, high) } else { (low - 0.5, high + 0.5) };
    let inks = (0..=SHADES).map(|shade| Ink::Shade(f64::from(shade) / f64::from(SHADES))).collect();
    let mut chart = map("heatmap", title, grid, totals, inks, |sample| {
        Some(((sample.value? - low) / (high - low) * f64::from(SHADES)).round() as u8)
    });
    let (words, [x, y]) = (totals.plotted_phrase().unwrap_or_default(), [0, 1].map(|k| &grid.axes[k].name));
    chart.tell(format!("The colour shows {words}, for each pair of {x} and {y}."));
    Chart { colour_bar: Some(ColourBar::shades(Axis::new(label).over(low, high))), ..chart }
}
