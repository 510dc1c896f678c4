//! One plot with its margins: the axes, the labels of its guides, and its colour bar.

use super::axes::{self, ColourBar, Ruler};
use super::canvas::Canvas;
use super::geometry::Rect;
use super::guides::Guides;
use super::layers;
use super::plot::Plot;
use super::progress::{Cause, Progress};
use crate::report::chart::Chart;

/// Margins depend on the size of the plot, which depends on them; this many rounds settle both.
const ROUNDS: usize = 8;

pub fn draw(canvas: &mut Canvas, chart: &Chart, mut room: Rect, progress: Progress) -> Result<Plot, Cause> {
    let plot = Plot::new(chart, room);
    let guides = Guides::new(canvas, &chart.layers, &plot);
    room.top += guides.above;
    let bar = chart.colour_bar.as_ref().map(|bar| ColourBar::new(canvas, bar, 0.8 * room.height()));
    let beside = guides.right + bar.as_ref().map_or(0.0, |bar| bar.width(canvas));
    let plot = if chart.has_axes {
        let (plot, x, y) = fit_axes(canvas, chart, plot, room, beside);
        axes::draw(canvas, &plot, &x, &y);
        axes::draw_titles(canvas, plot.frame, &x, &y);
        plot
    } else {
        fit_picture(canvas, chart, plot, Rect { right: room.right - beside, ..room })
    };
    layers::draw(canvas, chart, &chart.layers, &plot, progress)?;
    guides.draw(canvas, &plot);
    let taken = if chart.has_axes { plot.frame } else { layers::bounds(canvas, chart, &plot) };
    if let Some(bar) = bar {
        bar.draw(canvas, Rect { right: taken.right + guides.right, ..plot.area })?;
    }
    Ok(plot)
}

/// `beside` is the room kept on the right for level labels and the colour bar.
fn fit_axes<'a>(
    canvas: &Canvas,
    chart: &'a Chart,
    mut plot: Plot,
    room: Rect,
    beside: f64,
) -> (Plot, Ruler<'a>, Ruler<'a>) {
    let inset = axes::inset(canvas, &chart.layers);
    let mut frame = room;
    let mut round = 0;
    loop {
        let x = Ruler::level(canvas, &chart.x, plot.x, plot.area.width());
        let y = Ruler::upright(canvas, &chart.y, plot.y, plot.area.height());
        let (before, after) = x.overhang(plot.area.width());
        // Margins only grow, so the rounds cannot swing between two choices of ticks.
        frame.left = frame.left.max(room.left + y.depth.max(before - inset));
        frame.right = frame.right.min(room.right - beside.max(after - inset));
        frame.bottom = frame.bottom.min(room.bottom - x.depth);
        let before_round = plot.area;
        plot = plot.over(frame.grown(-inset), chart.has_equal_units);
        plot.frame = plot.area.grown(inset);
        round += 1;
        if plot.area == before_round || round == ROUNDS {
            return (plot, x, y);
        }
    }
}

/// Shrinks the plot until all that sticks out of it lies within `room`.
fn fit_picture(canvas: &Canvas, chart: &Chart, plot: Plot, room: Rect) -> Plot {
    let mut plot = Plot { frame: room, ..plot }.over(room, chart.has_equal_units);
    let (mut left, mut top, mut right, mut bottom) = (0.0, 0.0, 0.0, 0.0);
    for _ in 0..ROUNDS {
        let (taken, area) = (layers::bounds(canvas, chart, &plot), plot.area);
        left = f64::max(left, area.left - taken.left);
        top = f64::max(top, area.top - taken.top);
        right = f64::max(right, taken.right - area.right);
        bottom = f64::max(bottom, taken.bottom - area.bottom);
        let inner = Rect {
            left: room.left + left,
            top: room.top + top,
            right: room.right - right,
            bottom: room.bottom - bottom,
        };
        plot = plot.over(inner, chart.has_equal_units);
        if plot.area == area {
            break;
        }
    }
    plot
}
