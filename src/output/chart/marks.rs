//! The look of strokes, markers and arrowheads, shared by the plot and its legend.

use std::f64::consts::PI;

use super::canvas::{Canvas, Pen};
use super::geometry::{bearing, heading, left_of, step};
use super::palette::{Colour, WHITE};
use crate::report::chart::{Ink, Marker, Point, Stroke};

/// In units of the canvas, how far any marker reaches from its point.
pub const MARKER_REACH: f64 = 9.0;
pub const DOT_RADIUS: f64 = 2.0;

pub fn pen(canvas: &Canvas, ink: Ink, stroke: Stroke) -> Pen {
    let width = match stroke {
        // No wider than a pixel of the PNG, which is also far quicker to paint.
        Stroke::Hair => 0.5 / canvas.unit.max(1.0),
        Stroke::Thin => 1.1,
        Stroke::Dashed => 1.7,
        Stroke::Solid => 2.3,
        Stroke::Bold => 3.8,
        Stroke::Hollow => 4.8,
        Stroke::Band => 11.0,
    };
    Pen {
        colour: canvas.palette.colour(ink),
        width: width * canvas.unit,
        is_dashed: stroke == Stroke::Dashed,
    }
}

pub fn line(canvas: &mut Canvas, points: &[Point], ink: Ink, stroke: Stroke) {
    let pen = pen(canvas, ink, stroke);
    canvas.line(points, pen);
    if stroke == Stroke::Hollow {
        canvas.line(points, Pen::solid(WHITE, 0.55 * pen.width));
    }
}

pub fn error_bar(canvas: &mut Canvas, ends: [Point; 2], ink: Ink) {
    let Some(along) = heading(ends[0], ends[1]) else { return };
    let pen = Pen { width: 1.4 * canvas.unit, ..pen(canvas, ink, Stroke::Thin) };
    canvas.line(&ends, pen);
    for end in ends {
        canvas.line(&[-4.0, 4.0].map(|length| step(end, left_of(along), length * canvas.unit)), pen);
    }
}

/// All but dots and beads have a white rim, which sets them off from lines and dark cells.
pub fn marker(canvas: &mut Canvas, at: Point, marker: Marker, colour: Colour) {
    let unit = canvas.unit;
    let mut discs = |radii: &[f64]| {
        for (radius, colour) in radii.iter().zip([WHITE, colour].into_iter().cycle()) {
            canvas.disc(at, radius * unit, colour);
        }
    };
    match marker {
        Marker::Disc => discs(&[7.3, 6.5]),
        Marker::Ring => discs(&[7.3, 6.5, 4.5]),
        Marker::Half => {
            discs(&[7.3, 6.5, 4.5]);
            let arc = (0..=8).map(|k| step(at, bearing(PI * (0.5 + f64::from(k) / 8.0)), 5.5 * unit));
            canvas.polygon(&arc.collect::<Vec<_>>(), colour);
        }
        Marker::Target => discs(&[8.3, 7.5, 5.7, 3.0]),
        Marker::Dot => canvas.disc(at, DOT_RADIUS * unit, colour),
        Marker::Bead => canvas.disc(at, 3.4 * unit, colour),
        Marker::Cross => {
            for (width, colour) in [(4.0, WHITE), (2.4, colour)] {
                for arm in [(1.0, 1.0), (1.0, -1.0)] {
                    let ends = [step(at, arm, -4.8 * unit), step(at, arm, 4.8 * unit)];
                    canvas.line(&ends, Pen::solid(colour, width * unit));
                }
            }
        }
        Marker::Star => {
            for (radius, colour) in [(12.0, WHITE), (10.3, colour)] {
                let ray = |k: usize| {
                    step(at, bearing(PI * (k as f64 / 5.0 - 0.5)), radius * unit * [1.0, 0.48][k % 2])
                };
                canvas.polygon(&(0..10).map(ray).collect::<Vec<_>>(), colour);
            }
        }
        Marker::Diamond => {
            for (radius, colour) in [(MARKER_REACH, WHITE), (7.8, colour)] {
                let compass = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
                canvas.polygon(&compass.map(|direction| step(at, direction, radius * unit)), colour);
            }
        }
    }
}

/// A notched head. A shaft should stop at three quarters of `length` behind the tip.
pub fn arrowhead(canvas: &mut Canvas, tip: Point, direction: Point, length: f64, colour: Colour) {
    let barb = |side: f64| step(step(tip, direction, -length), left_of(direction), side * length);
    canvas.polygon(&[tip, barb(0.4), step(tip, direction, -0.8 * length), barb(-0.4)], colour);
}

/// An arrowhead in the middle of a line.
pub fn head(canvas: &mut Canvas, centre: Point, direction: Point, stroke: Stroke, colour: Colour) {
    let length = if matches!(stroke, Stroke::Hair | Stroke::Thin) { 9.5 } else { 13.5 } * canvas.unit;
    arrowhead(canvas, step(centre, direction, 0.55 * length), direction, length, colour);
}

pub fn arrow(canvas: &mut Canvas, centre: Point, direction: Point, colour: Colour) {
    let unit = canvas.unit;
    let along = |length: f64| step(centre, direction, length * unit);
    canvas.line(&[along(-7.5), along(2.5)], Pen::solid(colour, 1.2 * unit));
    arrowhead(canvas, along(8.0), direction, 7.5 * unit, colour);
}
