//! `log_x` and `log_y`: turns a chart's axes logarithmic, and says where that fails or hides data.

use std::f64::consts::LN_10;

use super::plot;
use crate::report::chart::{Axis, Chart, ChartStyle, Layer, Point, Scale};

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Horizontal,
    Vertical,
}

impl Direction {
    fn asked_for(style: &ChartStyle) -> impl Iterator<Item = Self> {
        style.log_x.then_some(Self::Horizontal).into_iter().chain(style.log_y.then_some(Self::Vertical))
    }

    fn pick<T>(self, horizontal: T, vertical: T) -> T {
        if self == Self::Horizontal { horizontal } else { vertical }
    }

    fn coordinate(self, point: &mut Point) -> &mut f64 {
        self.pick(&mut point.0, &mut point.1)
    }

    fn least(self, chart: &Chart) -> Option<f64> {
        plot::extents(chart)[self.pick(0, 1)].map(|(least, _)| least)
    }

    fn is_allowed(self, chart: &Chart) -> bool {
        let has_raster = chart.all_layers().any(|layer| matches!(layer, Layer::Raster(_)));
        let has_names = matches!(self.pick(&chart.x, &chart.y).scale, Scale::Names(_));
        let needs_linear = chart.has_equal_units || self == Self::Vertical && chart.needs_linear_y;
        chart.has_axes && !chart.has_separate_panels() && !has_raster && !has_names && !needs_linear
    }
}

pub fn apply(chart: &mut Chart, style: &ChartStyle) {
    for direction in Direction::asked_for(style) {
        if direction.is_allowed(chart) && direction.pick(&chart.x, &chart.y).scale == Scale::Linear {
            make_logarithmic(chart, direction);
        }
    }
}

/// What to tell the user about the run's `first` chart.
pub fn logarithm_warnings(first: &Chart, style: &ChartStyle) -> Vec<String> {
    let warning = |direction: Direction| {
        let (key, axis, name) =
            (direction.pick("log_x", "log_y"), direction.pick(&first.x, &first.y), first.name);
        if !direction.is_allowed(first) && axis.scale != Scale::Log10 {
            return Some(format!(
                "`{key}` was not applied, because the first chart, `{name}`, cannot have a logarithmic axis; a chart of frequencies over time can"
            ));
        }
        // An axis with a range of its own is one of frequencies or of time, where nobody looks for 0 on such a scale.
        let hides_data = axis.scale == Scale::Linear
            && axis.range.is_none()
            && direction.least(first).is_some_and(|least| least <= 0.0);
        hides_data
            .then(|| format!("with `{key}`, the chart `{name}` leaves out the values that are 0 or negative"))
    };
    Direction::asked_for(style).filter_map(warning).collect()
}

/// Minus infinity for what is not positive, which breaks a line.
fn logarithm(value: f64) -> f64 {
    if value <= 0.0 { f64::NEG_INFINITY } else { libm::log10(value) }
}

fn lift_layer(layer: &mut Layer, direction: Direction) {
    let lift = |point: &mut Point| {
        let value = direction.coordinate(point);
        *value = logarithm(*value);
    };
    match layer {
        Layer::Line { points, .. } | Layer::Markers { points, .. } => points.iter_mut().for_each(lift),
        Layer::Area { outlines, .. } => outlines.iter_mut().flatten().for_each(lift),
        Layer::ErrorBars { bars, .. } => bars.iter_mut().flatten().for_each(lift),
        Layer::Arrows { arrows, .. } | Layer::Heads { heads: arrows, .. } => {
            for (at, along) in arrows {
                *direction.coordinate(along) /= *direction.coordinate(at) * LN_10;
                lift(at);
            }
        }
        Layer::Label { at, .. } => lift(at),
        Layer::Level { y, .. } if direction == Direction::Vertical => *y = logarithm(*y),
        Layer::Moment { x, .. } if direction == Direction::Horizontal => *x = logarithm(*x),
        Layer::Diagram { nodes, .. } => nodes.iter_mut().map(|node| &mut node.at).for_each(lift),
        Layer::Level { .. } | Layer::Moment { .. } | Layer::Raster(_) => {}
    }
}

fn make_logarithmic(chart: &mut Chart, direction: Direction) {
    for layer in chart.layers.iter_mut().chain(chart.panels.iter_mut().flat_map(|panel| &mut panel.layers)) {
        lift_layer(layer, direction);
    }
    let least = direction.least(chart);
    let Axis { scale, range, .. } = direction.pick(&mut chart.x, &mut chart.y);
    *scale = Scale::Log10;
    *range = range.and_then(|(low, high)| {
        let (low, high) = (logarithm(low), logarithm(high));
        // A range from zero has no logarithm, so it reaches down to the data instead.
        let low = if low.is_finite() { low } else { least.unwrap_or(high).min(high - 1.0) };
        high.is_finite().then_some((low, high))
    });
}
