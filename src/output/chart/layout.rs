//! Shares the page between the title, the legend and the plots.

use super::canvas::{Anchor, Canvas};
use super::font::{self, LINE};
use super::geometry::Rect;
use super::legend::Legend;
use super::palette::BLACK;
use super::plot::Plot;
use super::progress::{Cause, Progress};
use super::{panels, single};
use crate::report::chart::Chart;

/// Draws the chart, and gives its plot, or those of its panels.
pub fn compose(canvas: &mut Canvas, chart: &Chart, progress: Progress) -> Result<Vec<Plot>, Cause> {
    let mut room = canvas.page.grown(-14.0 * canvas.unit);
    room.top += draw_title(canvas, &chart.title, room);
    let legend = Legend::new(canvas, &chart.legend, room.width());
    legend.draw(canvas, room.bottom);
    room.bottom -= legend.height(canvas);

    if chart.panels.is_empty() {
        Ok(vec![single::draw(canvas, chart, room, progress)?])
    } else {
        panels::draw(canvas, chart, room, progress)
    }
}

/// Returns the height that it takes.
fn draw_title(canvas: &mut Canvas, title: &str, room: Rect) -> f64 {
    let size = (0.999 * room.width() / font::width(title, 1.0)).clamp(17.5 * canvas.unit, 21.0 * canvas.unit);
    let lines = font::wrap(title, size, room.width(), 3);
    for (index, line) in lines.iter().enumerate() {
        let y = room.top + (index as f64 + 0.4) * size * LINE;
        canvas.text(line, (room.centre().0, y), size, Anchor::Middle, BLACK);
    }
    (lines.len() as f64 + 0.4) * size * LINE
}
