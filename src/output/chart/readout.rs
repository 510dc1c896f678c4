//! The values that a chart shows at one point. They are read off what is drawn, so they are approximate.

use std::f64::consts::LN_10;

use super::bitmap::cell;
use crate::engines::portrait::Plane;
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Point, Scale, States, Swatch};
use crate::report::prose;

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
        Some(States::Line) => {
            let state = hundredths(&[point.0, 1.0 - point.0]);
            let mut readout = column(chart, layers, (share(state[0]), point.1));
            readout.rows[0].1 = prose::decimal(share(state[0]));
            return Some(Readout { state: Some(vec![state]), ..readout });
        }
        Some(States::Triangle(names)) => in_triangle(names, point)?,
        Some(States::Square) => in_square(chart, point),
        None if !chart.has_axes => Readout::default(),
        None if let Some(bar) = bar(chart, layers, point) => return Some(bar),
        None => {
            let is_map =
                chart.has_equal_units || chart.clock.is_none() && fill(chart, layers, point).is_some();
            let has_paths = !chart.tracks.is_empty() || chart.colour_bar.is_some();
            match (!is_map && !has_paths).then(|| column(chart, layers, point)) {
                Some(readout) if readout.rows.len() > 1 => return Some(readout),
                _ => coordinates(chart, layers, point),
            }
        }
    };
    readout.rows.extend(fill(chart, layers, point));
    (!readout.rows.is_empty()).then_some(readout)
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
    match &axis.scale {
        Scale::Linear => format!("≈ {}", prose::significant(coordinate, DIGITS)),
        Scale::Log10 => format!("≈ {}", prose::from_log_to(coordinate * LN_10, DIGITS)),
        Scale::Names(names) => {
            names.get(coordinate.round() as usize).or(names.last()).cloned().unwrap_or_default()
        }
    }
}

fn row(axis: &Axis, coordinate: f64) -> (String, String) {
    (axis.label.clone(), value(axis, coordinate))
}

/// Those of the point, of the middle of the cell that it lies in, or of the nearest top of a stem.
fn coordinates(chart: &Chart, layers: &[Layer], point: Point) -> Readout {
    let gap = |top: &Point| (top.0 - point.0).abs();
    let nearest = layers.iter().find_map(|layer| match layer {
        Layer::Raster(raster) => Some(cell(raster, point)?.1),
        Layer::Markers { points, ink: Ink::Series(_), marker: Marker::Disc } => {
            points.iter().copied().min_by(|a, b| gap(a).total_cmp(&gap(b)))
        }
        _ => None,
    });
    let (x, y) = nearest.unwrap_or(point);
    Readout {
        rows: vec![row(&chart.x, x), row(&chart.y, y)],
        beads: vec![((x, y), HIGHLIGHT)],
        ..Readout::default()
    }
}

/// The horizontal bar that is level with the point.
fn bar(chart: &Chart, layers: &[Layer], (_, y): Point) -> Option<Readout> {
    let (Scale::Linear, Scale::Names(_), None) = (&chart.x.scale, &chart.y.scale, &chart.colour_bar) else {
        return None;
    };
    let length = layers.iter().find_map(|layer| match layer {
        Layer::Label { at, .. } if at.1 == y.round() => Some(at.0),
        _ => None,
    })?;
    Some(Readout { rows: vec![(value(&chart.y, y), value(&chart.x, length))], ..Readout::default() })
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

fn legend_label(chart: &Chart, ink: Ink, swatch: Swatch) -> Option<String> {
    chart
        .legend
        .iter()
        .find(|entry| entry.ink == ink && entry.swatch == swatch)
        .map(|entry| entry.label.clone())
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
                let label = legend_label(chart, *ink, Swatch::Line(*stroke))
                    .or_else(|| matches!(ink, Ink::Series(_)).then(|| chart.y.label.clone()));
                curves.extend(
                    label.zip(crossings(points, x).last()).map(|(label, height)| (label, height, *ink)),
                );
            }
            Layer::Area { outlines, ink } if chart.clock.is_some() => {
                let heights = || outlines.iter().flat_map(|outline| crossings(outline, x));
                let ends = heights().reduce(f64::min).zip(heights().reduce(f64::max));
                let label = legend_label(chart, *ink, Swatch::Area);
                rows.extend(label.zip(ends).map(|(label, (low, high))| (label, value(&chart.y, high - low))));
            }
            _ => {}
        }
    }
    if curves.len() > MOST_CURVES {
        curves.sort_by(|a, b| (a.1 - y).abs().total_cmp(&(b.1 - y).abs()));
        curves.truncate(MOST_CURVES);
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
        return Some((legend_label(chart, ink, Swatch::Area)?, String::new()));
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
