//! What a chart shows, as plain data in the units of its axes.

use super::formats::ChartFormat;

pub type Point = (f64, f64);

/// A colour by its role. The palette is chosen when the chart is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    /// The colour of a strategy or another category; `[charts] colors` overrides it.
    Series(usize),
    /// A light tint of that colour, for areas and for marks in the background.
    Tint(usize),
    /// A place from 0 to 1 on the colour bar.
    Shade(f64),
    Black,
    Grey,
    Faint,
    White,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Thin,
    Solid,
    Bold,
    /// Wide enough to show from behind another line.
    Band,
    Dashed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    /// A small point, for clouds.
    Dot,
    Disc,
    Ring,
    /// A ring with a dot inside.
    Target,
    Cross,
    Diamond,
}

/// Where a label stands, seen from its point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Centre,
    Above,
    Below,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    Circle,
    Square,
    TriangleUp,
    TriangleDown,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub at: Point,
    pub label: String,
    pub outline: Outline,
    pub fill: Ink,
    /// The colour of the outline; `Faint` greys the label too.
    pub border: Ink,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub ink: Ink,
    pub stroke: Stroke,
    pub has_head: bool,
    pub label: Option<String>,
}

/// Equal cells that fill a rectangle, by rows from the bottom left.
#[derive(Clone, Debug)]
pub struct Raster {
    pub columns: usize,
    /// Indices into `inks`.
    pub cells: Vec<u8>,
    pub inks: Vec<Ink>,
    pub corners: [Point; 2],
}

#[derive(Clone, Debug)]
pub enum Layer {
    /// A point that is not finite breaks the line.
    Line {
        points: Vec<Point>,
        ink: Ink,
        stroke: Stroke,
    },
    Markers {
        points: Vec<Point>,
        ink: Ink,
        marker: Marker,
    },
    /// Arrows of one small size, each centred on a point and along a direction.
    Arrows {
        arrows: Vec<(Point, Point)>,
        ink: Ink,
    },
    Label {
        at: Point,
        text: String,
        side: Side,
        ink: Ink,
    },
    /// A dashed line across the chart, labelled in the right margin.
    Level {
        y: f64,
        label: String,
        ink: Ink,
    },
    /// A dashed line up the chart, labelled above it.
    Moment {
        x: f64,
        label: String,
    },
    Raster(Raster),
    Diagram {
        nodes: Vec<Node>,
        edges: Vec<Edge>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Linear,
    /// Coordinates are logarithms to base 10, so that they reach far below the smallest float.
    Log10,
    /// Coordinate k carries the k-th name.
    Names(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    /// `None` fits the data.
    pub range: Option<(f64, f64)>,
    pub scale: Scale,
}

impl Axis {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), range: None, scale: Scale::Linear }
    }

    pub fn over(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swatch {
    Line(Stroke),
    Marker(Marker),
    Area,
    Node(Outline),
}

#[derive(Clone, Debug)]
pub struct LegendEntry {
    pub label: String,
    pub swatch: Swatch,
    pub ink: Ink,
}

#[derive(Clone, Debug)]
pub struct Chart {
    /// The stem of its files; never taken from the user's text.
    pub name: &'static str,
    pub title: String,
    /// How to read it, in whole sentences, for the page.
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    pub has_axes: bool,
    /// Whether a unit is as long on one axis as on the other.
    pub has_equal_units: bool,
    /// Whether values at or below zero are part of what it says, so that no logarithmic axis will do.
    pub needs_linear_y: bool,
    /// From back to front.
    pub layers: Vec<Layer>,
    pub legend: Vec<LegendEntry>,
    /// What `Ink::Shade` 0 and 1 stand for.
    pub colour_bar: Option<Axis>,
}

impl Chart {
    pub fn new(name: &'static str, title: impl Into<String>, x: Axis, y: Axis) -> Self {
        let (layers, legend) = (Vec::new(), Vec::new());
        Self {
            name,
            title: title.into(),
            caption: String::new(),
            x,
            y,
            has_axes: true,
            has_equal_units: false,
            needs_linear_y: false,
            layers,
            legend,
            colour_bar: None,
        }
    }

    /// A picture without axes, fitted to what it holds.
    pub fn picture(name: &'static str, title: impl Into<String>) -> Self {
        Self { has_axes: false, ..Self::new(name, title, Axis::new(""), Axis::new("")) }
    }

    pub fn allows_log_y(&self) -> bool {
        let has_raster = self.layers.iter().any(|layer| matches!(layer, Layer::Raster(_)));
        self.has_axes && !self.needs_linear_y && !has_raster
    }

    pub fn line(&mut self, points: Vec<Point>, ink: Ink, stroke: Stroke) {
        self.layers.push(Layer::Line { points, ink, stroke });
    }

    pub fn markers(&mut self, points: Vec<Point>, ink: Ink, marker: Marker) {
        self.layers.push(Layer::Markers { points, ink, marker });
    }

    pub fn label(&mut self, at: Point, text: impl Into<String>, side: Side) {
        self.layers.push(Layer::Label { at, text: text.into(), side, ink: Ink::Black });
    }

    /// Adds a legend entry, once.
    pub fn explain(&mut self, label: impl Into<String>, swatch: Swatch, ink: Ink) {
        let label = label.into();
        if !self.legend.iter().any(|entry| entry.label == label && entry.swatch == swatch && entry.ink == ink)
        {
            self.legend.push(LegendEntry { label, swatch, ink });
        }
    }
}

/// Frames of one size, shown one after another.
#[derive(Clone, Debug)]
pub struct Animation {
    pub name: &'static str,
    pub caption: String,
    pub frames: Vec<Raster>,
}

/// The user's choices in `[charts]`.
#[derive(Clone, Debug)]
pub struct ChartStyle {
    pub width: u32,
    pub height: u32,
    /// The two labels and `log_y` apply to a run's first chart.
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub log_y: bool,
    pub colors: Vec<[u8; 3]>,
    /// Phrases to replace wherever a chart shows them.
    pub words: Vec<(String, String)>,
    /// The files that each chart is written as: at least one, and none twice.
    pub formats: Vec<ChartFormat>,
}

impl ChartStyle {
    pub const WIDTH: u32 = 900;
    pub const HEIGHT: u32 = 560;
}

impl Default for ChartStyle {
    fn default() -> Self {
        Self {
            width: Self::WIDTH,
            height: Self::HEIGHT,
            x_label: None,
            y_label: None,
            log_y: false,
            colors: Vec::new(),
            words: Vec::new(),
            formats: ChartFormat::defaults(),
        }
    }
}
