//! The charts of two parameters: a map of regimes and a heat map.

use indexmap::IndexMap;

use super::parts::{FAILS, View, axis_of, close_panel, coordinate};
use crate::math::Real;
use crate::report::chart::{Axis, Chart, ColourBar, Frame, Ink, Layer, Marker, Raster, Scale, Swatch};
use crate::report::prose;
use crate::run::sweep::labels::{Quantity, shared_label};
use crate::run::sweep::layout::{HEAT_MAP, REGIMES};
use crate::run::sweep::sample::Sample;
use crate::scenario::values::Rounding;

const MOST_REGIMES: usize = 15;
const MOST_FAILURES_MARKED: usize = 1500;
const SHADES: u8 = 250;

/// One axis of a map, and the outer edges of its first cell and of its last.
fn side(view: View, index: usize) -> (Axis, (f64, f64)) {
    let (swept, stride) = (&view.grid.axes[index], view.layout.strides[index]);
    let (cells, last) = (swept.count().div_ceil(stride), swept.count() - 1);
    let (from, to) = (coordinate(swept, 0), coordinate(swept, last));
    if swept.values.spacing().is_some() && swept.values.rounding() != Some(Rounding::Whole) && from != to {
        let width = (to - from) / last as f64 * stride as f64;
        let ends = (from - width / 2.0, from + width * (cells as f64 - 0.5));
        return (axis_of(swept).over(ends.0, ends.1), ends);
    }
    let names = (0..cells).map(|cell| prose::significant(swept.value(cell * stride).float(), 4));
    (Axis { scale: Scale::Names(names.collect()), ..Axis::new(&swept.name) }, (-0.5, cells as f64 - 0.5))
}

/// A map before it is filled.
struct Map<'a> {
    chart: Chart,
    view: View<'a>,
    sides: [usize; 2],
    empty: Raster,
}

impl<'a> Map<'a> {
    fn new(name: &'static str, title: &str, view: View<'a>, sides: [usize; 2], mut inks: Vec<Ink>) -> Self {
        let [(x, across), (y, up)] = sides.map(|index| side(view, index));
        let (columns, corners) =
            (view.layout.along(view.grid, sides[0], 0).count(), [(across.0, up.0), (across.1, up.1)]);
        inks.push(Ink::Faint);
        let empty = Raster { columns, cells: Vec::new(), inks, corners, values: Vec::new() };
        Self { chart: Chart::new(name, title, x, y), view, sides, empty }
    }

    /// Fills each panel with the ink and the number that `cell` gives for a sample. A cell that has none is faint.
    fn fill(&mut self, label: &str, cell: impl Fn(&Sample) -> Option<(u8, f64)>) {
        let (View { grid, layout, totals, .. }, chart) = (self.view, &mut self.chart);
        let missing = (self.empty.inks.len() - 1) as u8;
        for (first, heading) in layout.panel_starts(grid) {
            let rows = layout.along(grid, self.sides[1], first);
            let points: Vec<u64> =
                rows.flat_map(|row| layout.along(grid, self.sides[0], row.1)).map(|place| place.1).collect();
            let filling = |point: &u64| totals.sample(*point).and_then(&cell).unwrap_or((missing, f64::NAN));
            let mut raster = self.empty.clone();
            (raster.cells, raster.values) = points.iter().map(filling).unzip();
            let failed = (0..points.len()).filter(|&k| totals.failed_cells.contains(&points[k]));
            let failures: Vec<_> =
                failed.map(|k| raster.middle(k % raster.columns, k / raster.columns)).collect();
            if raster.cells.contains(&missing) {
                chart.explain("no single value", Swatch::Area, Ink::Faint);
            }
            chart.layers.push(Layer::Raster(raster));
            if !failures.is_empty() {
                let step = failures.len().div_ceil(MOST_FAILURES_MARKED);
                chart.markers(failures.into_iter().step_by(step).collect(), Ink::Black, Marker::Dot);
                chart.explain(FAILS, Swatch::Marker(Marker::Dot), Ink::Black);
            }
            close_panel(chart, [label, &heading]);
        }
    }

    /// The caption is `opening`, then the two parameters, and then `closing`.
    fn finish(mut self, opening: &str, closing: &str) -> Chart {
        let [x, y] = self.sides.map(|index| &self.view.grid.axes[index].name);
        self.chart.tell(format!("{opening}, for each pair of {x} and {y}.{closing}"));
        self.view.tell_panels(&mut self.chart);
        self.chart
    }
}

pub fn regimes(title: &str, view: View, sides: [usize; 2]) -> Chart {
    let mut mixes = 0..;
    let mut inks = IndexMap::new();
    for sample in &view.totals.samples {
        let Some(name) = &sample.regime else { continue };
        inks.entry(name).or_insert_with(|| {
            sample.regime_strategy.map_or_else(|| Ink::Category(mixes.next().unwrap_or(0)), Ink::Series)
        });
    }
    let mut map = Map::new(
        REGIMES,
        title,
        view,
        sides,
        inks.values().copied().take(MOST_REGIMES).chain([Ink::Grey]).collect(),
    );
    map.fill("", |sample| {
        Some((inks.get_index_of(sample.regime.as_ref()?)?.min(MOST_REGIMES) as u8, f64::NAN))
    });
    for (name, &ink) in inks.iter().take(MOST_REGIMES) {
        map.chart.explain(*name, Swatch::Area, ink);
    }
    if inks.len() > MOST_REGIMES {
        map.chart.explain("others", Swatch::Area, Ink::Grey);
    }
    let key = match view.totals.samples.iter().any(|sample| sample.has_roles) {
        true => "brackets hold one strategy for each role",
        false => "\"+\" joins the strategies of one mixed ESS",
    };
    map.finish(
        "Which strategies make up an ESS",
        &format!(" In the legend, {key}, and \"or\" separates one ESS from another."),
    )
}

fn range_of(view: View, quantities: &[&Quantity]) -> (f64, f64) {
    let values = || {
        quantities
            .iter()
            .flat_map(|quantity| view.totals.readings(quantity))
            .filter_map(|(_, reading)| reading.value)
    };
    let (low, high) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    if high > low { (low, high) } else { (low - 0.5, high + 0.5) }
}

/// Several quantities have a panel each. They share a colour bar only if they measure the same thing.
pub fn heat_map(title: &str, view: View, sides: [usize; 2]) -> Chart {
    let all: Vec<&Quantity> = view.totals.quantities.iter().collect();
    let shared = if let [only] = all[..] { Some(view.label(only).to_owned()) } else { shared_label(&all) };
    let inks = (0..=SHADES).map(|shade| Ink::Shade(f64::from(shade) / f64::from(SHADES))).collect();
    let mut map = Map::new(HEAT_MAP, title, view, sides, inks);
    for quantity in &all {
        let (low, high) =
            range_of(view, if shared.is_some() { &all } else { std::slice::from_ref(quantity) });
        let first = map.chart.panels.len();
        map.fill(if all.len() > 1 { view.label(quantity) } else { "" }, |sample| {
            let value = sample.reading(quantity.plot).value?;
            Some((((value - low) / (high - low) * f64::from(SHADES)).round() as u8, value))
        });
        let colour_bar =
            Some(ColourBar::shades(Axis::new(shared.as_deref().unwrap_or_default()).over(low, high)));
        if shared.is_some() {
            map.chart.colour_bar = colour_bar;
        } else {
            let frame = Frame { x: map.chart.x.clone(), y: map.chart.y.clone(), colour_bar };
            map.chart.panels[first..].iter_mut().for_each(|panel| panel.frame = Some(frame.clone()));
        }
    }
    let words = prose::listed(all.iter().map(|quantity| quantity.phrase.clone()), "and");
    let means = match view.grid.repeats {
        1 => String::new(),
        repeats => format!(" Each value is the mean of {repeats} repeats."),
    };
    map.finish(&format!("The colour shows {words}"), &means)
}
