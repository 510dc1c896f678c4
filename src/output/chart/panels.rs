//! Small plots in a grid, which share their axes.

use super::axes::{self, Ruler};
use super::canvas::{Anchor, Canvas};
use super::font::{self, LINE};
use super::geometry::Rect;
use super::guides::Guides;
use super::layers;
use super::palette::BLACK;
use super::plot::Plot;
use super::progress::{Cause, Progress};
use crate::report::chart::Chart;

/// The width over the height that suits a time series best.
const ASPECT: f64 = 2.4;
/// In units of the canvas, the least room between two panels.
const GAP: f64 = 14.0;

/// The number of columns that makes the panels largest, with a preference for full rows.
fn columns(count: usize, room: Rect) -> usize {
    let merit = |&columns: &usize| {
        let rows = count.div_ceil(columns);
        let side = (room.width() / columns as f64 / ASPECT).min(room.height() / rows as f64);
        side * count as f64 / (rows * columns) as f64
    };
    (1..=count).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(1)
}

pub fn draw(canvas: &mut Canvas, chart: &Chart, room: Rect, progress: Progress) -> Result<Vec<Plot>, Cause> {
    let (count, spans) = (chart.panels.len(), Plot::new(chart, room));
    let columns = columns(count, room);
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
        let (heading, size) = font::fit(&panel.heading, size, 0.8 * size, width + gap);
        let at = (plot.frame.centre().0, plot.frame.top - above + 0.6 * size * LINE);
        canvas.text(&heading, at, size, Anchor::Middle, BLACK);
        plots.push(plot);
    }
    axes::draw_titles(canvas, frame(columns - 1).union(frame(columns * (rows - 1))), &x, &y);
    Ok(plots)
}
