//! The SVG under construction, and the shapes that can be put on it.

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::font;
use super::geometry::{Rect, SLACK};
use super::palette::{Colour, Palette, WHITE};
use crate::output::escape::escape;
use crate::report::chart::{ChartStyle, Point};
use crate::report::formats::ChartFormat;

/// Coordinates are whole, to keep the file small, so the drawing is this much larger than it is shown.
const FINENESS: f64 = 10.0;
/// In units of the canvas.
const SMALL_TYPE: f64 = 15.0;
/// In font sizes, from the middle of a capital letter down to its baseline.
const MIDDLE_TO_BASELINE: f64 = 0.36;
/// Dots share paths to keep the file small, but a path with very many is slow to fill.
const DOTS_PER_PATH: usize = 32;
/// Keeps each element of a cloud small, since the PNG is painted in slices of whole elements.
const DOTS_PER_GROUP: usize = 32 * DOTS_PER_PATH;
/// About how much of the SVG is painted between two looks at Ctrl-C.
const SLICE_BYTES: usize = 1 << 14;

/// Some PDF viewers blur an image whatever it asks for, which does not show once a side has this many pixels.
const CRISP_SIDE: usize = 1000;

pub const PIXELATED: &str = "style=\"image-rendering:pixelated\"";

pub struct Svg {
    pub text: String,
    /// Offsets between whole elements, from the end of the opening tag to the start of the closing one.
    cuts: Vec<usize>,
}

impl Svg {
    /// Small documents that make the whole picture when each is painted over those before it.
    #[cfg_attr(not(any(feature = "png", feature = "pdf")), allow(dead_code))]
    pub fn slices(&self) -> impl ExactSizeIterator<Item = String> {
        let opening = &self.text[..self.cuts[0]];
        self.cuts.windows(2).map(move |cut| format!("{opening}{}</svg>", &self.text[cut[0]..cut[1]]))
    }
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub is_dashed: bool,
}

impl Pen {
    pub fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, is_dashed: false }
    }
}

/// The part of a text that stands at its point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub struct Canvas {
    pub page: Rect,
    /// The factor on type and marks, which is 1 at the default size.
    pub unit: f64,
    pub palette: Palette,
    /// In pixels of the image.
    pub least_image_side: usize,
    svg: String,
    cuts: Vec<usize>,
    open_groups: usize,
}

fn fine(length: f64) -> i32 {
    (length * FINENESS).round() as i32
}

fn fine_point(point: Point) -> (i32, i32) {
    (fine(point.0), fine(point.1))
}

pub fn hex([red, green, blue]: Colour) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "#{red:02X}{green:02X}{blue:02X}"))
}

fn coordinates(points: &[Point]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let mut places = points.iter().copied().map(fine_point).enumerate();
        places.try_for_each(|(index, (x, y))| write!(f, "{}{x},{y}", if index == 0 { "" } else { " " }))
    })
}

impl Canvas {
    pub fn new(style: &ChartStyle) -> Self {
        let mut canvas = Self::transparent(style);
        canvas.rectangle(canvas.page, WHITE);
        canvas
    }

    pub fn transparent(style: &ChartStyle) -> Self {
        let (width, height) = (f64::from(style.width), f64::from(style.height));
        let suited = (width * height / (900.0 * 560.0)).sqrt().max(0.68).min(width.min(height) / 440.0);
        let unit = style.font_size.map_or(suited, |size| size / SMALL_TYPE);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
             stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
            fine(width),
            fine(height)
        );
        let page = Rect::between((0.0, 0.0), (width, height));
        let least_image_side = if style.formats.contains(&ChartFormat::Pdf) { CRISP_SIDE } else { 1 };
        Self {
            page,
            unit,
            palette: Palette::new(style),
            least_image_side,
            cuts: vec![svg.len()],
            svg,
            open_groups: 0,
        }
    }

    pub fn finish(mut self) -> Svg {
        self.cuts.push(self.svg.len());
        Svg { text: self.svg + "</svg>\n", cuts: self.cuts }
    }

    fn end_element(&mut self) {
        if self.open_groups == 0 && self.cuts.last().is_some_and(|cut| self.svg.len() > cut + SLICE_BYTES) {
            self.cuts.push(self.svg.len());
        }
    }

    /// The size of tick labels, legends and other small text.
    pub fn small_type(&self) -> f64 {
        SMALL_TYPE * self.unit
    }

    fn add(&mut self, element: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.svg, "{element}");
        self.end_element();
    }

    fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.svg += &format!("<g {attributes}>\n");
        self.open_groups += 1;
        draw(self);
        self.open_groups -= 1;
        self.svg += "</g>\n";
        self.end_element();
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        if pen.is_dashed {
            let dashes = format!("stroke-dasharray=\"{} {}\"", fine(3.5 * pen.width), fine(3.0 * pen.width));
            return self.group(&dashes, |canvas| canvas.line(points, Pen { is_dashed: false, ..pen }));
        }
        let (colour, width, points) = (hex(pen.colour), fine(pen.width), coordinates(points));
        self.add(format_args!(
            "<polyline fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" points=\"{points}\"/>"
        ));
    }

    pub fn outline(&mut self, corners: &[Point], pen: Pen) {
        let closed: Vec<Point> = corners.iter().chain(corners.first()).copied().collect();
        self.line(&closed, pen);
    }

    pub fn polygon(&mut self, corners: &[Point], colour: Colour) {
        self.add(format_args!("<polygon fill=\"{}\" points=\"{}\"/>", hex(colour), coordinates(corners)));
    }

    /// Fills closed outlines, where one within another makes a hole. A hairline of the same colour closes
    /// the seam between neighbouring areas.
    pub fn area(&mut self, outlines: &[Vec<Point>], colour: Colour) {
        let path: String = outlines.iter().map(|outline| format!("M{}Z", coordinates(outline))).collect();
        self.add(format_args!(
            "<path fill=\"{0}\" stroke=\"{0}\" stroke-width=\"5\" fill-rule=\"evenodd\" d=\"{path}\"/>",
            hex(colour)
        ));
    }

    pub fn rectangle(&mut self, rect: Rect, colour: Colour) {
        let ((x, y), (right, bottom)) =
            (fine_point((rect.left, rect.top)), fine_point((rect.right, rect.bottom)));
        let (width, height, colour) = (right - x, bottom - y, hex(colour));
        self.add(format_args!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{colour}\"/>"
        ));
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: Colour) {
        let ((x, y), radius, colour) = (fine_point(centre), fine(radius), hex(colour));
        self.add(format_args!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{colour}\"/>"));
    }

    /// Many small discs, as the round caps of the shortest strokes.
    pub fn dots(&mut self, centres: &[Point], radius: f64, colour: Colour) {
        let mut places: Vec<_> = centres.iter().copied().map(fine_point).collect();
        places.sort_unstable_by_key(|&(x, y)| (y, x));
        places.dedup();
        let pen = format!("fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"", hex(colour), fine(2.0 * radius));
        for places in places.chunks(DOTS_PER_GROUP) {
            self.group(&pen, |canvas| {
                for batch in places.chunks(DOTS_PER_PATH) {
                    canvas.svg += "<path d=\"";
                    canvas.svg.extend(batch.iter().map(|(x, y)| format!("M{x} {y}h0")));
                    canvas.svg += "\"/>\n";
                }
            });
        }
    }

    /// One line of printable text, whose middle is level with `at`.
    pub fn text(&mut self, text: &str, at: Point, size: f64, anchor: Anchor, colour: Colour) {
        if text.is_empty() {
            return;
        }
        let (x, y) = fine_point((at.0, at.1 + MIDDLE_TO_BASELINE * size));
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        self.add(format_args!(
            "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\" font-family=\"{}\" font-size=\"{}\" fill=\"{}\">{}</text>",
            font::FAMILY,
            (size * FINENESS + SLACK).floor(),
            hex(colour),
            escape(text)
        ));
    }

    /// Turns what `draw` makes anticlockwise about `pivot`.
    pub fn turned(&mut self, degrees: i32, pivot: Point, draw: impl FnOnce(&mut Self)) {
        let (x, y) = fine_point(pivot);
        self.group(&format!("transform=\"rotate({} {x} {y})\"", -degrees), draw);
    }

    /// Stretches a PNG over `rect` without blurring it, and shows the part within `window`.
    pub fn image(&mut self, png: &[u8], rect: Rect, window: Rect) {
        let place = |r: Rect| [r.left, r.top, r.width(), r.height()].map(fine);
        let [x, y, width, height] = place(rect);
        let image = format!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
             image-rendering=\"optimizeSpeed\" {PIXELATED} \
             xlink:href=\"data:image/png;base64,{}\"/>\n",
            BASE64_STANDARD.encode(png)
        );
        if window.union(rect) == window {
            self.svg += &image;
        } else {
            // A nested viewport clips without an id, which could clash when charts share a web page.
            let [x, y, width, height] = place(window);
            self.svg += &format!(
                "<svg x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
                 viewBox=\"{x} {y} {width} {height}\">\n{image}</svg>\n"
            );
        }
    }
}
