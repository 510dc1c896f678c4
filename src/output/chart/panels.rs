//! Small plots in a grid.

use super::axes::{self, ColourBar, Ruler};
use super::canvas::{Anchor, Canvas};
use super::font::{self, LINE};
use super::geometry::Rect;
use super::guides::Guides;
use super::palette::BLACK;
use super::plot::Plot;
use super::progress::{Cause, Progress};
use super::{layers, single};
use crate::report::chart::{Chart, Point};

/// The width over the height that suits a time series best, and that which suits other plots.
const SERIES_ASPECT: f64 = 2.4;
const ASPECT: f64 = 1.3;
/// In units of the canvas, the least room between two panels.
const GAP: f64 = 14.0;
/// A panel with axes of its own has smaller type and marks, down to this share of their size.
const LEAST_SCALE: f64 = 0.45;

/// The number of columns that makes the panels largest, with a preference for full rows.
fn columns(chart: &Chart, room: Rect) -> usize {
    let (count, Plot { x, y, .. }) = (chart.panels.len(), Plot::new(chart, room));
    let aspect = match chart.clock {
        _ if chart.has_equal_units => (x.length() / y.length()).abs(),
        Some(_) => SERIES_ASPECT,
        None => ASPECT,
    };
    let merit = |&columns: &usize| {
        let rows = count.div_ceil(columns);
        let side = (room.width() / columns as f64 / aspect).min(room.height() / rows as f64);
        side * count as f64 / (rows * columns) as f64
    };
    chart.panel_columns.or_else(|| (1..=count).max_by(|a, b| merit(a).total_cmp(&merit(b)))).unwrap_or(1)
}

pub fn draw(
    canvas: &mut Canvas,
    chart: &Chart,
    mut room: Rect,
    progress: Progress,
) -> Result<Vec<Plot>, Cause> {
    if let Some(bar) = &chart.colour_bar {
        let bar = ColourBar::new(canvas, bar, 0.8 * room.height());
        room.right -= bar.width(canvas);
        bar.draw(canvas, Rect::around(room.centre(), room.width(), 0.8 * room.height()))?;
    }
    if chart.has_separate_panels() {
        draw_separate(canvas, chart, room, progress)
    } else {
        draw_shared(canvas, chart, room, progress)
    }
}

fn draw_heading(canvas: &mut Canvas, heading: &str, (x, top): Point, size: f64, width: f64) {
    let (heading, size) = font::fit(heading, size, 0.8 * size, width);
    canvas.text(&heading, (x, top + 0.6 * size * LINE), size, Anchor::Middle, BLACK);
}

fn draw_separate(
    canvas: &mut Canvas,
    chart: &Chart,
    room: Rect,
    progress: Progress,
) -> Result<Vec<Plot>, Cause> {
    let (count, columns) = (chart.panels.len(), columns(chart, room));
    let (unit, gap, size) = (canvas.unit, GAP * canvas.unit, canvas.small_type());
    let width = (room.width() + gap) / columns as f64;
    let height = (room.height() + gap) / count.div_ceil(columns) as f64;
    canvas.unit *= libm::cbrt(count as f64).recip().max(LEAST_SCALE);
    let mut plots = Vec::new();
    for (index, panel) in chart.panels.iter().enumerate() {
        let left = room.left + width * (index % columns) as f64;
        let top = room.top + height * (index / columns) as f64;
        let cell = Rect {
            left,
            top: top + 1.3 * size * LINE,
            right: left + width - gap,
            bottom: top + height - gap,
        };
        let plot = single::draw(canvas, &chart.alone(panel), cell, &|share| {
            progress((index as f64 + share) / count as f64)
        })?;
        // A picture may not fill its cell, and its heading stays near it.
        let lowered = (plot.area.top - 3.0 * size * LINE).max(top);
        draw_heading(canvas, &panel.heading, (plot.area.centre().0, lowered), size, width - gap);
        plots.push(plot);
    }
    canvas.unit = unit;
    Ok(plots)
}

fn draw_shared(
    canvas: &mut Canvas,
    chart: &Chart,
    room: Rect,
    progress: Progress,
) -> Result<Vec<Plot>, Cause> {
    let (count, spans, columns) = (chart.panels.len(), Plot::new(chart, room), columns(chart, room));
    let rows = count.div_ceil(columns);
    let guides: Vec<Guides> =
        chart.panels.iter().map(|panel| Guides::new(canvas, &panel.layers, &spans)).collect();
    let most = |room_of: fn(&Guides) -> f64| guides.iter().map(room_of).fold(0.0, f64::max);
    let (gap, size) = (GAP * canvas.unit, canvas.small_type());
    let above = 1.2 * size * LINE + most(|guides| guides.above);

    let y = Ruler::upright(canvas, &chart.y, spans.y, room.height() / rows as f64 - above - gap);
    let pitch = (room.width() - y.depth + gap) / columns as f64;
    let length = pitch - gap - most(|guides| guides.right).max(gap);
    let x = Ruler::level(canvas, &chart.x, spans.x, length);
    let width = length.min(pitch - gap - x.overhang(length).1);
    let drop = (room.height() - x.depth + gap) / rows as f64;
    let frame = |index: usize| {
        let left = room.left + y.depth + pitch * (index % columns) as f64;
        let top = room.top + drop * (index / columns) as f64;
        Rect { left, top: top + above, right: left + width, bottom: top + drop - gap }
    };

    let mut plots = Vec::new();
    for (index, (panel, guides)) in chart.panels.iter().zip(&guides).enumerate() {
        let inset = axes::inset(canvas, &panel.layers).min(4.0 * canvas.unit);
        let mut plot = spans.over(frame(index).grown(-inset), false);
        plot.frame = plot.area.grown(inset);
        let x = if index + columns >= count { x.clone() } else { x.unlabelled() };
        let y = if index.is_multiple_of(columns) { y.clone() } else { y.unlabelled() };
        axes::draw(canvas, &plot, &x, &y);
        layers::draw(canvas, chart, &panel.layers, &plot, &|share| {
            progress((index as f64 + share) / count as f64)
        })?;
        guides.draw(canvas, &plot);
        draw_heading(
            canvas,
            &panel.heading,
            (plot.frame.centre().0, plot.frame.top - above),
            size,
            width + gap,
        );
        plots.push(plot);
    }
    axes::draw_titles(canvas, frame(columns - 1).union(frame(columns * (rows - 1))), &x, &y);
    Ok(plots)
}
