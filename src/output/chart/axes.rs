//! The grid, the axes with their labels, and the colour bar.

use std::f64::consts::FRAC_1_SQRT_2;

use super::bitmap;
use super::canvas::{Anchor, Canvas, Pen};
use super::font::{self, LINE};
use super::geometry::{Rect, SLACK};
use super::palette::{BLACK, GREY, GRID};
use super::plot::{Plot, Span};
use super::progress::Cause;
use super::ticks::{self, Tick};
use crate::report::chart::{self, Axis, Ink, Layer, Point, Raster, Scale};

// In units of the canvas.
const TITLE_TYPE: f64 = 17.0;
const TITLE_ROOM: f64 = 28.0;
const TICK_LENGTH: f64 = 5.0;
const LABEL_OFFSET: f64 = 9.0;
const BAR_WIDTH: f64 = 18.0;

/// An axis whose ticks are chosen and measured.
#[derive(Clone)]
pub struct Ruler<'a> {
    axis: &'a Axis,
    span: Span,
    ticks: Vec<Tick>,
    size: f64,
    is_slanted: bool,
    /// The room that it takes beside the plot.
    pub depth: f64,
}

fn has_names(axis: &Axis) -> bool {
    matches!(axis.scale, Scale::Names(_))
}

fn widest(ticks: &[Tick], size: f64) -> f64 {
    font::widest(ticks.iter().map(|tick| &tick.label), size)
}

fn title_room(canvas: &Canvas, axis: &Axis) -> f64 {
    if axis.label.is_empty() { 0.0 } else { TITLE_ROOM * canvas.unit }
}

/// Names, each given `pitch` font sizes along the axis and cut to `room`. The type shrinks before any is left out.
fn names(canvas: &Canvas, axis: &Axis, span: Span, length: f64, pitch: f64, room: f64) -> (Vec<Tick>, f64) {
    let size = (length / span.length().abs() / pitch).clamp(0.65 * canvas.small_type(), canvas.small_type());
    let mut ticks = ticks::choose(&axis.scale, span, (length / (pitch * size) + SLACK) as usize);
    for tick in ticks.iter_mut() {
        tick.label = font::cut(&tick.label, size, room);
    }
    (ticks, size)
}

impl<'a> Ruler<'a> {
    pub fn upright(canvas: &Canvas, axis: &'a Axis, span: Span, length: f64) -> Self {
        let (ticks, size) = if has_names(axis) {
            names(canvas, axis, span, length, 1.15, 0.24 * canvas.page.width())
        } else {
            let parts = (length / (45.0 * canvas.unit)).clamp(2.0, 9.0) as usize;
            (ticks::choose(&axis.scale, span, parts), canvas.small_type())
        };
        let depth = LABEL_OFFSET * canvas.unit + widest(&ticks, size) + title_room(canvas, axis);
        Self { axis, span, ticks, size, is_slanted: false, depth }
    }

    pub fn level(canvas: &Canvas, axis: &'a Axis, span: Span, length: f64) -> Self {
        let mut size = canvas.small_type();
        let fits = |ticks: &[Tick], gap: f64| {
            let apart =
                |pair: &[Tick]| length * (span.share(pair[1].value) - span.share(pair[0].value)).abs();
            let needed = widest(ticks, size) + gap * size;
            needed <= length && ticks.windows(2).all(|pair| apart(pair) >= needed)
        };
        let mut ticks;
        let mut is_slanted = false;
        if has_names(axis) {
            ticks = ticks::choose(&axis.scale, span, usize::MAX);
            is_slanted = !fits(&ticks, 0.5);
        } else {
            let mut choices = (2..=9).rev().map(|parts| ticks::choose(&axis.scale, span, parts));
            ticks =
                choices.find(|ticks| fits(ticks, 1.5)).unwrap_or_else(|| ticks::choose(&axis.scale, span, 2));
        }
        if is_slanted {
            let room = 0.29 * canvas.page.width().min(canvas.page.height());
            (ticks, size) = names(canvas, axis, span, length, 1.55, room);
        }
        let height = if is_slanted { (widest(&ticks, size) + size) * FRAC_1_SQRT_2 } else { size * LINE };
        let depth = LABEL_OFFSET * canvas.unit + height + title_room(canvas, axis);
        Self { axis, span, ticks, size, is_slanted, depth }
    }

    /// How far the labels of a level ruler reach past its left and its right end.
    pub fn overhang(&self, length: f64) -> (f64, f64) {
        self.ticks.iter().fold((0.0, 0.0), |(left, right), tick| {
            let (at, width) = (length * self.span.share(tick.value), font::width(&tick.label, self.size));
            let (before, after) =
                if self.is_slanted { (width * FRAC_1_SQRT_2, 0.0) } else { (width / 2.0, width / 2.0) };
            (f64::max(left, before - at), f64::max(right, at + after - length))
        })
    }

    /// The same ticks without their labels, for a panel that has a labelled one beside it.
    pub fn unlabelled(&self) -> Self {
        let ticks = self.ticks.iter().map(|tick| Tick { value: tick.value, label: String::new() });
        Self { ticks: ticks.collect(), ..self.clone() }
    }

    fn grid_values(&self) -> impl Iterator<Item = f64> {
        self.ticks.iter().filter(|_| !has_names(self.axis)).map(|tick| tick.value)
    }

    fn draw_title(&self, canvas: &mut Canvas, at: Point, degrees: i32, room: f64) {
        let size = TITLE_TYPE * canvas.unit;
        let (text, size) = font::fit(&self.axis.label, size, 0.72 * size, room);
        canvas.turned(degrees, at, |canvas| canvas.text(&text, at, size, Anchor::Middle, BLACK));
    }

    fn draw_upright_title(&self, canvas: &mut Canvas, x: f64, area: Rect, outward: f64) {
        let at = (x + outward * (self.depth - TITLE_TYPE * canvas.unit / 2.0), area.centre().1);
        self.draw_title(canvas, at, 90, 1.9 * at.1.min(canvas.page.bottom - at.1));
    }

    /// Draws an upright ruler at `x`, along `area`. `outward` is -1 for labels on the left and 1 on the right.
    fn draw_upright(&self, canvas: &mut Canvas, x: f64, area: Rect, outward: f64) {
        let (unit, anchor) = (canvas.unit, if outward < 0.0 { Anchor::End } else { Anchor::Start });
        for tick in &self.ticks {
            let y = area.bottom - area.height() * self.span.share(tick.value);
            canvas.line(&[(x, y), (x + outward * TICK_LENGTH * unit, y)], Pen::solid(GREY, unit));
            canvas.text(&tick.label, (x + outward * LABEL_OFFSET * unit, y), self.size, anchor, BLACK);
        }
    }

    fn draw_level(&self, canvas: &mut Canvas, plot: &Plot) {
        let (unit, y) = (canvas.unit, plot.frame.bottom);
        for tick in &self.ticks {
            let x = plot.across(tick.value);
            canvas.line(&[(x, y), (x, y + TICK_LENGTH * unit)], Pen::solid(GREY, unit));
            let at = (x, y + LABEL_OFFSET * unit + self.size * if self.is_slanted { 0.2 } else { 0.55 });
            if self.is_slanted {
                canvas.turned(45, at, |canvas| canvas.text(&tick.label, at, self.size, Anchor::End, BLACK));
            } else {
                canvas.text(&tick.label, at, self.size, Anchor::Middle, BLACK);
            }
        }
    }
}

/// Draws the titles of both axes beside a `frame`, which may hold several panels.
pub fn draw_titles(canvas: &mut Canvas, frame: Rect, x: &Ruler, y: &Ruler) {
    let at = (frame.centre().0, frame.bottom + x.depth - TITLE_TYPE * canvas.unit * 0.65);
    x.draw_title(canvas, at, 0, 1.9 * at.0.min(canvas.page.right - at.0));
    y.draw_upright_title(canvas, frame.left, frame, -1.0);
}

/// The gap between the axes and the data. Curves along a bound stand off from the axes, but filled shapes reach them.
pub fn inset(canvas: &Canvas, layers: &[Layer]) -> f64 {
    let is_filled = layers.iter().any(|layer| matches!(layer, Layer::Raster(_) | Layer::Area { .. }));
    canvas.unit * if is_filled { 0.6 } else { 8.0 }
}

/// Draws the grid and both axes, which go behind the data.
pub fn draw(canvas: &mut Canvas, plot: &Plot, x: &Ruler, y: &Ruler) {
    let (Rect { left, top, right, bottom }, grid) = (plot.frame, Pen::solid(GRID, canvas.unit));
    for across in x.grid_values().map(|value| plot.across(value)) {
        canvas.line(&[(across, top), (across, bottom)], grid);
    }
    for down in y.grid_values().map(|value| plot.down(value)) {
        canvas.line(&[(left, down), (right, down)], grid);
    }
    canvas.line(&[(left, top), (left, bottom), (right, bottom)], Pen::solid(GREY, 1.2 * canvas.unit));
    x.draw_level(canvas, plot);
    y.draw_upright(canvas, left, plot.area, -1.0);
}

pub struct ColourBar<'a> {
    ruler: Ruler<'a>,
    inks: &'a [Ink],
}

impl<'a> ColourBar<'a> {
    pub fn new(canvas: &Canvas, chart::ColourBar { axis, inks }: &'a chart::ColourBar, height: f64) -> Self {
        Self { ruler: Ruler::upright(canvas, axis, Span::of(axis, None, 0.0), height), inks }
    }

    /// The room that it takes, with the gap on its left.
    pub fn width(&self, canvas: &Canvas) -> f64 {
        2.0 * BAR_WIDTH * canvas.unit + self.ruler.depth
    }

    /// Draws it to the right of `beside`.
    pub fn draw(&self, canvas: &mut Canvas, beside: Rect) -> Result<(), Cause> {
        let width = BAR_WIDTH * canvas.unit;
        let bar = Rect { left: beside.right + width, right: beside.right + 2.0 * width, ..beside };
        let cells = (0..=u8::MAX).take(self.inks.len()).collect();
        let shades = Raster {
            columns: 1,
            cells,
            inks: self.inks.to_vec(),
            corners: [(0.0, 0.0); 2],
            values: Vec::new(),
        };
        canvas.image(
            &bitmap::raster_png(&shades, &canvas.palette, canvas.least_image_side, [false; 2])?,
            bar,
            bar,
        );
        canvas.outline(&bar.corners(), Pen::solid(GREY, canvas.unit));
        self.ruler.draw_upright(canvas, bar.right, bar, 1.0);
        self.ruler.draw_upright_title(canvas, bar.right, bar, 1.0);
        Ok(())
    }
}
