//! The marks that a chart is made of, in the units of its axes.

pub use crate::math::point::Point;

/// A colour by its role. The palette is chosen when the chart is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    /// The colour of a strategy, or of a player where there are no strategies; `[charts] colors` overrides it.
    Series(usize),
    /// A light tint of that colour, for areas and for marks in the background.
    Tint(usize),
    /// The fill of an area that belongs to no single strategy, in a colour that none of them has.
    Category(usize),
    /// One of so many curves of a sweep, from dark to light; `[charts] colors` overrides it.
    Curve {
        index: usize,
        count: usize,
    },
    /// A place from 0 to 1 on the colour bar.
    Shade(f64),
    /// The same on a bar so light that lines can be drawn over it.
    Pale(f64),
    Black,
    Grey,
    Faint,
    White,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// For a crowd of lines, which thicker ones would turn into a blot.
    Hair,
    Thin,
    Solid,
    Bold,
    /// Two thin lines with white between them.
    Hollow,
    /// Wide enough to show from behind another line.
    Band,
    Dashed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    /// A small point, for clouds.
    Dot,
    /// A point on a curve, where a disc would hide too much.
    Bead,
    Disc,
    Ring,
    /// A ring whose left half is filled.
    Half,
    /// A ring with a dot inside.
    Target,
    Cross,
    Diamond,
    Star,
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
    /// A square that shows a board. Its label has a character for each cell, and a slash between the rows.
    Board,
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
    /// The number behind each cell, if the inks only round it. Otherwise it is empty.
    pub values: Vec<f64>,
}

impl Raster {
    pub fn rows(&self) -> usize {
        self.cells.len().checked_div(self.columns).unwrap_or(0)
    }

    pub fn middle(&self, column: usize, row: usize) -> Point {
        let [first, last] = self.corners;
        let along = |from: f64, to: f64, index: usize, cells: usize| {
            from + (to - from) * (index as f64 + 0.5) / cells as f64
        };
        (along(first.0, last.0, column, self.columns), along(first.1, last.1, row, self.rows()))
    }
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
    /// Each is a line between the two ends of an interval, with a short stroke across each end.
    ErrorBars {
        bars: Vec<[Point; 2]>,
        ink: Ink,
    },
    /// Arrows of one small size, each centred on a point and along a direction.
    Arrows {
        arrows: Vec<(Point, Point)>,
        ink: Ink,
    },
    /// Arrowheads for a line of this `stroke`, each centred on a point and along a direction.
    Heads {
        heads: Vec<(Point, Point)>,
        ink: Ink,
        stroke: Stroke,
    },
    /// The inside of closed outlines, where one within another makes a hole.
    Area {
        outlines: Vec<Vec<Point>>,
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

impl Layer {
    /// Multiplies the coordinates of a layer of points by `size`, and then adds `origin`.
    pub fn stretch(&mut self, origin: Point, size: Point) {
        let scaled = |point: Point| (point.0 * size.0, point.1 * size.1);
        let place = |point: &mut Point| *point = (origin.0 + scaled(*point).0, origin.1 + scaled(*point).1);
        match self {
            Self::Line { points, .. } | Self::Markers { points, .. } => points.iter_mut().for_each(place),
            Self::Area { outlines, .. } => outlines.iter_mut().flatten().for_each(place),
            Self::ErrorBars { bars, .. } => bars.iter_mut().flatten().for_each(place),
            Self::Label { at, .. } => place(at),
            Self::Arrows { arrows: all, .. } | Self::Heads { heads: all, .. } => {
                for (at, along) in all {
                    place(at);
                    *along = scaled(*along);
                }
            }
            Self::Level { .. } | Self::Moment { .. } | Self::Raster(_) | Self::Diagram { .. } => {}
        }
    }
}
