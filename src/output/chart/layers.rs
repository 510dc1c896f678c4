//! Draws the layers of a chart on its plot.

use super::canvas::{Anchor, Canvas, Pen};
use super::font::{self, LINE};
use super::geometry::{Rect, clip_line, is_finite, simplify};
use super::marks::{self, DOT_RADIUS, MARKER_REACH};
use super::palette::{self, Colour};
use super::plot::Plot;
use super::progress::{Cause, Progress};
use super::{bitmap, diagram};
use crate::report::chart::{Chart, Ink, Layer, Marker, Point, Raster, Scale, Side, Stroke};

/// In pixels; smaller text in a cell would be a smudge.
const LEAST_CELL_TYPE: f64 = 5.0;
/// A line that crosses itself all over takes quadratic time to fill, so it goes in pieces of this length.
const SCRIBBLE_SEGMENTS: usize = 64;

pub fn draw(
    canvas: &mut Canvas,
    chart: &Chart,
    layers: &[Layer],
    plot: &Plot,
    progress: Progress,
) -> Result<(), Cause> {
    let mut backdrop = None;
    for (index, layer) in layers.iter().enumerate() {
        progress(index as f64 / layers.len() as f64)?;
        match layer {
            Layer::Line { points, ink, stroke } => draw_line(canvas, plot, points, *ink, *stroke),
            Layer::Area { outlines, ink } => draw_area(canvas, plot, outlines, *ink),
            Layer::Markers { points, ink, marker } => draw_markers(canvas, plot, points, *ink, *marker),
            Layer::ErrorBars { bars, ink } => {
                for ends in bars {
                    for piece in clip_line(&ends.map(|end| plot.place(end)), plot.window()) {
                        marks::error_bar(canvas, [piece[0], piece[piece.len() - 1]], *ink);
                    }
                }
            }
            Layer::Arrows { arrows, ink } => {
                for &(at, along) in arrows {
                    if let Some((centre, direction)) = plot.place_if_shown(at).zip(plot.direction(along)) {
                        marks::arrow(canvas, centre, direction, canvas.palette.colour(*ink));
                    }
                }
            }
            Layer::Heads { heads, ink, stroke } => {
                for &(at, along) in heads {
                    if let Some((centre, direction)) = plot.place_if_shown(at).zip(plot.direction(along)) {
                        marks::head(canvas, centre, direction, *stroke, canvas.palette.colour(*ink));
                    }
                }
            }
            Layer::Label { at, text, side, ink } => {
                let under = backdrop
                    .filter(|_| *ink == Ink::Black && *side == Side::Centre)
                    .and_then(|raster| Some(canvas.palette.colour(bitmap::cell(raster, *at)?.0)));
                let colour = under.map_or(palette::legible(canvas.palette.colour(*ink)), palette::text_on);
                draw_label(canvas, chart, plot, (*at, text, *side), colour);
            }
            Layer::Level { y, ink, .. } if plot.y.holds(*y) => {
                let ends = [plot.frame.left, plot.frame.right].map(|x| (x, plot.down(*y)));
                canvas.line(&ends, guide_pen(canvas, *ink));
            }
            Layer::Moment { x, .. } if plot.x.holds(*x) => {
                let ends = [plot.frame.top, plot.frame.bottom].map(|y| (plot.across(*x), y));
                canvas.line(&ends, guide_pen(canvas, Ink::Grey));
            }
            Layer::Level { .. } | Layer::Moment { .. } => {}
            Layer::Raster(raster) => {
                draw_raster(canvas, plot, raster)?;
                backdrop = Some(raster);
            }
            Layer::Diagram { nodes, edges } => diagram::draw(canvas, plot, nodes, edges),
        }
    }
    Ok(())
}

/// The plot's area, with the markers, labels and nodes that stick out of it.
pub fn bounds(canvas: &Canvas, chart: &Chart, plot: &Plot) -> Rect {
    chart.layers.iter().fold(plot.area, |bounds, layer| match layer {
        Layer::Markers { .. } | Layer::Arrows { .. } => {
            bounds.union(plot.area.grown(MARKER_REACH * canvas.unit))
        }
        Layer::Label { at, text, side, .. } => plot.place_if_shown(*at).map_or(bounds, |place| {
            let (text, size) = fit_label(canvas, chart, plot, text, *side);
            bounds.union(label_box(canvas, place, &text, size, *side))
        }),
        Layer::Diagram { nodes, edges } => bounds.union(diagram::bounds(canvas, plot, nodes, edges)),
        _ => bounds,
    })
}

fn guide_pen(canvas: &Canvas, ink: Ink) -> Pen {
    Pen { width: 1.4 * canvas.unit, ..marks::pen(canvas, ink, Stroke::Dashed) }
}

/// What lies outside the plot is pressed flat against its sides.
fn draw_area(canvas: &mut Canvas, plot: &Plot, outlines: &[Vec<Point>], ink: Ink) {
    let on_page = |outline: &Vec<Point>| {
        let places = outline.iter().map(|&point| plot.place(point)).filter(|&place| is_finite(place));
        simplify(&places.map(|place| plot.area.nearest(place)).collect::<Vec<_>>())
    };
    let outlines: Vec<_> = outlines.iter().map(on_page).filter(|outline| outline.len() > 2).collect();
    if !outlines.is_empty() {
        canvas.area(&outlines, canvas.palette.colour(ink));
    }
}

fn draw_line(canvas: &mut Canvas, plot: &Plot, points: &[Point], ink: Ink, stroke: Stroke) {
    let pen = marks::pen(canvas, ink, stroke);
    let places: Vec<Point> =
        points.iter().map(|&point| if is_finite(point) { plot.place(point) } else { point }).collect();
    let mut lone_points = Vec::new();
    for piece in clip_line(&places, plot.window()) {
        match simplify(&piece)[..] {
            [point] => lone_points.push(point),
            ref line if !pen.is_dashed && stroke != Stroke::Hair && is_scribble(line, plot.area) => {
                for start in (0..line.len() - 1).step_by(SCRIBBLE_SEGMENTS) {
                    canvas.line(&line[start..line.len().min(start + SCRIBBLE_SEGMENTS + 1)], pen);
                }
            }
            ref line => marks::line(canvas, line, ink, stroke),
        }
    }
    if !lone_points.is_empty() {
        canvas.dots(&lone_points, 0.8 * pen.width, pen.colour);
    }
}

fn is_scribble(line: &[Point], area: Rect) -> bool {
    line.windows(2).map(|pair| (pair[1].1 - pair[0].1).abs()).sum::<f64>() > 200.0 * area.height()
}

fn draw_markers(canvas: &mut Canvas, plot: &Plot, points: &[Point], ink: Ink, marker: Marker) {
    let colour = canvas.palette.colour(ink);
    let places: Vec<Point> = points.iter().filter_map(|&point| plot.place_if_shown(point)).collect();
    if marker == Marker::Dot {
        // Smaller dots keep the structure of a dense cloud visible.
        let fineness = if places.len() > 2000 { 0.55 } else { 1.0 };
        canvas.dots(&places, fineness * DOT_RADIUS * canvas.unit, colour);
    } else {
        for place in places {
            marks::marker(canvas, place, marker, colour);
        }
    }
}

fn draw_raster(canvas: &mut Canvas, plot: &Plot, raster: &Raster) -> Result<(), Cause> {
    let [first, last] = raster.corners.map(|corner| plot.place(corner));
    let rect = Rect::between(first, last);
    if raster.rows() > 0 && raster.corners.into_iter().all(is_finite) && rect.overlaps(plot.area) {
        let png = bitmap::raster_png(
            raster,
            &canvas.palette,
            canvas.least_image_side,
            [first.0 > last.0, first.1 < last.1],
        )?;
        canvas.image(&png, rect, plot.window());
    }
    Ok(())
}

/// The text as it is shown, and its size. Between two axes of names, a centred label keeps to its cell.
fn fit_label(canvas: &Canvas, chart: &Chart, plot: &Plot, text: &str, side: Side) -> (String, f64) {
    let size = if chart.has_axes { canvas.small_type() } else { 17.0 * canvas.unit };
    if side == Side::Centre && matches!((&chart.x.scale, &chart.y.scale), (Scale::Names(_), Scale::Names(_)))
    {
        let width = 0.86 * plot.area.width() / plot.x.length().abs();
        let height = 0.75 * plot.area.height() / plot.y.length().abs();
        let size = size.min(height).min(width / font::width(text, 1.0));
        return (if size < LEAST_CELL_TYPE { String::new() } else { text.to_owned() }, size);
    }
    let share = if matches!(side, Side::Left | Side::Right) { 0.3 } else { 0.42 };
    font::fit(text, size, 0.8 * size, share * canvas.page.width())
}

fn label_box(canvas: &Canvas, (x, y): Point, text: &str, size: f64, side: Side) -> Rect {
    let (width, height, gap) = (font::width(text, size), size * LINE, (MARKER_REACH + 2.0) * canvas.unit);
    let centre = match side {
        Side::Centre => (x, y),
        Side::Above => (x, y - gap - height / 2.0),
        Side::Below => (x, y + gap + height / 2.0),
        Side::Left => (x - gap - canvas.unit - width / 2.0, y),
        Side::Right => (x + gap + canvas.unit + width / 2.0, y),
    };
    Rect::around(centre, width, height)
}

fn draw_label(
    canvas: &mut Canvas,
    chart: &Chart,
    plot: &Plot,
    (at, text, side): (Point, &str, Side),
    colour: Colour,
) {
    let Some(place) = plot.place_if_shown(at) else { return };
    let (text, size) = fit_label(canvas, chart, plot, text, side);
    let (wished, frame) = (label_box(canvas, place, &text, size, side), plot.frame.grown(1.0));
    // Pushing a label back into the frame would put it on its marker, so it changes sides.
    let side = match side {
        Side::Above if wished.top < frame.top => Side::Below,
        Side::Below if wished.bottom > frame.bottom => Side::Above,
        Side::Left if wished.left < frame.left => Side::Right,
        Side::Right if wished.right > frame.right => Side::Left,
        side => side,
    };
    let centre = label_box(canvas, place, &text, size, side).moved_into(frame).centre();
    canvas.text(&text, centre, size, Anchor::Middle, colour);
}
