//! The values that a chart shows at one point. They are read off what is drawn, so they are approximate.

use std::f64::consts::LN_10;

use super::bitmap::cell;
use crate::engines::portrait::Plane;
use crate::math::point::part_way;
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Point, Scale, States, Stroke, Swatch};
use crate::report::prose;
use crate::sorting::Sorting;

/// The yellow at the top of the colour bar. A black bead would look like a rest point.
pub const HIGHLIGHT: Ink = Ink::Shade(1.0);
const DIGITS: usize = 3;
/// Of more curves than this, those nearest to the pointer are read.
const MOST_CURVES: usize = 8;
/// In sides of the triangle, how far outside it the pointer still picks an edge.
const TRIANGLE_REACH: f64 = 0.025;

#[derive(Default)]
pub struct Readout {
    /// What is read, and its value.
    pub rows: Vec<(String, String)>,
    /// The state at the point, for each population, in hundredths that sum to 100.
    pub state: Option<Vec<Vec<u32>>>,
    /// Where to draw a line up the plot, and which points to mark.
    pub rule: Option<f64>,
    pub beads: Vec<(Point, Ink)>,
}

pub fn at(chart: &Chart, layers: &[Layer], point: Point) -> Option<Readout> {
    let mut readout = match &chart.states {
        Some(States::Line) => return Some(on_line(chart, layers, point)),
        Some(States::Triangle(names)) => in_triangle(names, point)?,
        Some(States::Square) => in_square(chart, point),
        None if !chart.has_axes => Readout::default(),
        None if let Some(bar) = level_bar(chart, layers, point) => return Some(bar),
        None if is_map(chart, layers) => {
            let middle = layers.iter().find_map(|layer| match layer {
                Layer::Raster(raster) => Some(cell(raster, point)?.1),
                _ => None,
            });
            coordinates(chart, middle.unwrap_or(point))
        }
        None => return on_curves(chart, layers, point),
    };
    readout.rows.extend(fill(chart, layers, point));
    (!readout.rows.is_empty()).then_some(readout)
}

/// Whether every place in the chart means something, and not only those on its curves.
fn is_map(chart: &Chart, layers: &[Layer]) -> bool {
    let is_filled = |layer: &Layer| match layer {
        Layer::Raster(_) => true,
        Layer::Markers { marker: Marker::Dot, .. } => chart.clock.is_some(),
        _ => false,
    };
    chart.has_equal_units
        || !chart.tracks.is_empty()
        || chart.colour_bar.is_some()
        || layers.iter().any(is_filled)
}

fn on_line(chart: &Chart, layers: &[Layer], (x, y): Point) -> Readout {
    let is_logarithmic = chart.x.scale == Scale::Log10;
    let frequency = if is_logarithmic { libm::exp10(x).max(share(1)) } else { x };
    let state = hundredths(&[frequency, 1.0 - frequency]);
    let frequency = share(state[0]);
    let mut readout =
        column(chart, layers, (if is_logarithmic { libm::log10(frequency) } else { frequency }, y));
    readout.rows[0].1 = prose::decimal(frequency);
    Readout { state: Some(vec![state]), ..readout }
}

/// Where a chart has values only at some places, the nearest of those is read.
fn on_curves(chart: &Chart, layers: &[Layer], (x, y): Point) -> Option<Readout> {
    let tops = layers.iter().flat_map(|layer| match layer {
        Layer::Markers { points, marker: Marker::Dot | Marker::Bead | Marker::Disc, .. }
            if is_curve(layers, points) =>
        {
            points.clone()
        }
        Layer::Area { outlines, .. } if chart.clock.is_none() => {
            outlines.iter().filter_map(|bar| top(bar)).collect()
        }
        _ => Vec::new(),
    });
    let nearest = tops.min_by(|a, b| (a.0 - x).abs().total_cmp(&(b.0 - x).abs()));
    let readout = column(chart, layers, (nearest.map_or(x, |top| top.0), y));
    if readout.rows.len() > 1 { Some(readout) } else { nearest.map(|top| coordinates(chart, top)) }
}

/// Whether the marks are those of a line's points, or the tops of stems.
fn is_curve(layers: &[Layer], marks: &[Point]) -> bool {
    let ends_alike =
        |layer: &Layer| matches!(layer, Layer::Line { points, .. } if points.last() == marks.last());
    marks.len() > 1 && layers.iter().any(ends_alike)
}

/// The middle of an upright bar's top.
fn top(outline: &[Point]) -> Option<Point> {
    let [_, left, right, _] = *outline else { return None };
    Some(part_way(left, right, 0.5))
}

fn share(hundredths: u32) -> f64 {
    f64::from(hundredths) / 100.0
}

/// Rounds the running total, so that the parts keep their sum and a zero stays zero.
fn hundredths(weights: &[f64]) -> Vec<u32> {
    let (whole, mut total, mut given) = (weights.iter().sum::<f64>(), 0.0, 0);
    let part = |weight: &f64| {
        total += weight;
        let reached = ((100.0 * total / whole).round() as u32).clamp(given, 100);
        reached - std::mem::replace(&mut given, reached)
    };
    weights.iter().map(part).collect()
}

fn in_triangle(names: &[String], point: Point) -> Option<Readout> {
    (Plane::SIMPLEX.depth(point) > -TRIANGLE_REACH).then_some(())?;
    let state = hundredths(&Plane::SIMPLEX.state(point));
    let x: Vec<f64> = state.iter().copied().map(share).collect();
    Some(Readout {
        rows: names.iter().cloned().zip(x.iter().copied().map(prose::decimal)).collect(),
        state: Some(vec![state]),
        rule: None,
        beads: vec![(Plane::SIMPLEX.place(&x), HIGHLIGHT)],
    })
}

fn in_square(chart: &Chart, (x, y): Point) -> Readout {
    let state = [x, y].map(|first| hundredths(&[first, 1.0 - first]));
    let (x, y) = (share(state[0][0]), share(state[1][0]));
    let row = |axis: &Axis, value| (axis.label.clone(), prose::decimal(value));
    Readout {
        rows: vec![row(&chart.x, x), row(&chart.y, y)],
        state: Some(state.into()),
        rule: None,
        beads: vec![((x, y), HIGHLIGHT)],
    }
}

fn value(axis: &Axis, coordinate: f64) -> String {
    // On a short axis far from zero, the first digits are the same everywhere.
    let shared_digits =
        axis.range.map_or(0.0, |(from, to)| libm::log10((coordinate / (to - from)).abs()).round());
    let digits = DIGITS + shared_digits.clamp(0.0, 12.0) as usize;
    match &axis.scale {
        Scale::Linear => format!("≈ {}", prose::significant(coordinate, digits)),
        Scale::Log10 => format!("≈ {}", prose::from_log_to(coordinate * LN_10, DIGITS)),
        Scale::Names(names) => {
            names.get(coordinate.round() as usize).or(names.last()).cloned().unwrap_or_default()
        }
    }
}

fn row(axis: &Axis, coordinate: f64) -> (String, String) {
    (axis.label.clone(), value(axis, coordinate))
}

fn coordinates(chart: &Chart, (x, y): Point) -> Readout {
    Readout {
        rows: vec![row(&chart.x, x), row(&chart.y, y)],
        beads: vec![((x, y), HIGHLIGHT)],
        ..Readout::default()
    }
}

/// The horizontal bar that is level with the point.
fn level_bar(chart: &Chart, layers: &[Layer], (_, y): Point) -> Option<Readout> {
    let (Scale::Linear | Scale::Log10, Scale::Names(_), None) =
        (&chart.x.scale, &chart.y.scale, &chart.colour_bar)
    else {
        return None;
    };
    let length = layers.iter().find_map(|layer| match layer {
        Layer::Label { at, text, .. } if at.1 == y.round() => Some(text),
        _ => None,
    })?;
    Some(Readout { rows: vec![(value(&chart.y, y), format!("≈ {length}"))], ..Readout::default() })
}

/// The heights at which a line passes `x`, including at its last point.
fn crossings(points: &[Point], x: f64) -> impl Iterator<Item = f64> {
    let height = move |pair: &[Point]| {
        let ((from, low), (to, high)) = (pair[0], pair[1]);
        let share = (x - from) / (to - from);
        (-1e-9..=1.0 + 1e-9).contains(&share).then_some(low + share * (high - low))
    };
    points.windows(2).filter_map(height).filter(|height| height.is_finite())
}

/// The position along the horizontal axis, and every curve and stacked band there.
pub fn column(chart: &Chart, layers: &[Layer], (x, y): Point) -> Readout {
    let is_whole = chart.clock.is_some_and(|clock| clock.is_discrete) && chart.x.scale == Scale::Linear;
    let x = if is_whole { x.round() } else { x };
    let mut rows = vec![if is_whole { (chart.x.label.clone(), x.to_string()) } else { row(&chart.x, x) }];
    let mut curves = Vec::new();
    for layer in layers {
        match layer {
            Layer::Line { points, ink, stroke } => {
                let is_data = matches!(ink, Ink::Series(_)) || *stroke == Stroke::Solid;
                let label = chart
                    .label_of(*ink, Swatch::Line(*stroke))
                    .map(str::to_owned)
                    .or_else(|| is_data.then(|| chart.y.label.clone()));
                curves.extend(
                    label.zip(crossings(points, x).last()).map(|(label, height)| (label, height, *ink)),
                );
            }
            Layer::Area { outlines, ink } if chart.clock.is_some() => {
                // A band's outline runs along its floor and back along its roof. At a jump, the later side counts.
                let (floor, roof) =
                    outlines.first().map_or((&[][..], &[][..]), |band| band.split_at(band.len() / 2));
                let ends = crossings(floor, x).last().zip(crossings(roof, x).next());
                let label = chart.label_of(*ink, Swatch::Area).map(str::to_owned);
                rows.extend(label.zip(ends).map(|(label, (low, high))| (label, value(&chart.y, high - low))));
            }
            _ => {}
        }
    }
    if curves.len() > MOST_CURVES {
        curves.order_by(|a, b| (a.1 - y).abs().total_cmp(&(b.1 - y).abs()));
        let are_alike = curves.iter().all(|curve| curve.0 == curves[0].0);
        curves.truncate(if are_alike { 1 } else { MOST_CURVES });
    }
    rows.extend(curves.iter().map(|(label, height, _)| (label.clone(), value(&chart.y, *height))));
    let beads = curves.into_iter().map(|(_, height, ink)| ((x, height), ink)).collect();
    Readout { rows, state: None, rule: Some(x), beads }
}

fn encloses(outlines: &[Vec<Point>], (x, y): Point) -> bool {
    let sides = outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1)));
    let passes_above = |(a, b): &(&Point, &Point)| {
        (a.0 <= x) != (b.0 <= x) && a.1 + (x - a.0) / (b.0 - a.0) * (b.1 - a.1) > y
    };
    !sides.filter(passes_above).count().is_multiple_of(2)
}

/// What the colour behind the point means.
fn fill(chart: &Chart, layers: &[Layer], point: Point) -> Option<(String, String)> {
    let ink = layers.iter().rev().find_map(|layer| match layer {
        Layer::Raster(raster) => Some(cell(raster, point)?.0),
        Layer::Area { outlines, ink } => encloses(outlines, point).then_some(*ink),
        _ => None,
    })?;
    let (Ink::Shade(shade), Some(bar)) = (ink, &chart.colour_bar) else {
        return Some((chart.label_of(ink, Swatch::Area).map(str::to_owned)?, String::new()));
    };
    let (low, high) = bar.axis.range?;
    let (label, value) = row(&bar.axis, low + shade * (high - low));
    // The darkest shade of a logarithmic bar also stands for all that is rarer.
    let is_bound = shade == 0.0 && bar.axis.scale == Scale::Log10;
    Some((label, if is_bound { value + " or less" } else { value }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hundredths_sum_to_100_and_keep_an_edge() {
        assert_eq!(hundredths(&[1.0, 1.0, 1.0]), [33, 34, 33]);
        assert_eq!(hundredths(&[0.335, 0.0, 0.665]), [34, 0, 66]);
        assert_eq!(hundredths(&[0.52, 0.5, 0.0]), [51, 49, 0]);
    }
}
