//! The ranges of the axes, and the map from data to the page.

use super::geometry::{Rect, heading, is_finite};
use crate::report::chart::{Axis, Chart, Layer, Point, Scale};

/// The least width of a stated range and of fitted data, relative to their size, that is not shown as a constant.
const NARROWEST_RANGE: f64 = 1e-12;
const NARROWEST_DATA: f64 = 1e-8;
/// The room on each side of a constant is at least this, relative to it.
const LEAST_PAD: f64 = 1e-6;
/// A value this far outside an axis, relative to its length, still counts as on it.
const ON_THE_EDGE: f64 = 1e-9;
/// Values are held within this, so that differences stay finite.
const LARGEST: f64 = 1e307;
/// Points are held within this many plot sizes, where clipping is still accurate.
const FARTHEST: f64 = 1e9;

/// The values at the start and the end of an axis: finite and distinct, but in either order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: f64,
    pub to: f64,
}

impl Span {
    /// Fits `extent`, with a `margin` as a share of it, unless the axis has a range of its own.
    pub fn of(axis: &Axis, extent: Option<(f64, f64)>, margin: f64) -> Self {
        // Fitted data that vary only by rounding errors are shown as the constant that they are.
        let ((from, to), margin, resolution) =
            match (axis.range.filter(|&range| is_finite(range)), &axis.scale) {
                (Some(range), _) => (range, 0.0, NARROWEST_RANGE),
                (None, Scale::Names(names)) => ((-0.5, names.len().max(1) as f64 - 0.5), 0.0, 0.0),
                (None, _) => (extent.unwrap_or((0.0, 1.0)), margin, NARROWEST_DATA),
            };
        let (from, to) = (from.clamp(-LARGEST, LARGEST), to.clamp(-LARGEST, LARGEST));
        let is_logarithmic = axis.scale == Scale::Log10;
        let size = from.abs().max(if is_logarithmic { 1.0 } else { 0.0 });
        let pad = if (to - from).abs() > (resolution * size).max(1.0 / LARGEST) {
            margin * (to - from)
        } else if is_logarithmic || size < 10.0 / LARGEST {
            (size * LEAST_PAD).max(1.0)
        } else {
            size / 10.0
        };
        Self { from: from - pad, to: to + pad }
    }

    pub fn length(self) -> f64 {
        self.to - self.from
    }

    /// 0 at the start and 1 at the end.
    pub fn share(self, value: f64) -> f64 {
        ((value - self.from) / self.length()).clamp(-FARTHEST, FARTHEST)
    }

    /// The value at a share of the way from the start to the end.
    pub fn at(self, share: f64) -> f64 {
        self.from + share * self.length()
    }

    pub fn holds(self, value: f64) -> bool {
        (-ON_THE_EDGE..=1.0 + ON_THE_EDGE).contains(&self.share(value))
    }
}

/// The least and the greatest finite coordinate along x and along y.
pub fn extents(chart: &Chart) -> [Option<(f64, f64)>; 2] {
    let mut extents = [None; 2];
    let mut include = |&(x, y): &Point| {
        for (extent, value) in extents.iter_mut().zip([x, y]).filter(|(_, value)| value.is_finite()) {
            let (least, greatest): (f64, f64) = extent.unwrap_or((value, value));
            *extent = Some((least.min(value), greatest.max(value)));
        }
    };
    for layer in chart.all_layers() {
        match layer {
            Layer::Line { points, .. } | Layer::Markers { points, .. } => {
                points.iter().for_each(&mut include);
            }
            Layer::Area { outlines, .. } => outlines.iter().flatten().for_each(&mut include),
            Layer::ErrorBars { bars, .. } => bars.iter().flatten().for_each(&mut include),
            Layer::Arrows { arrows, .. } | Layer::Heads { heads: arrows, .. } => {
                for (at, _) in arrows.iter() {
                    include(at);
                }
            }
            Layer::Label { at, .. } => include(at),
            Layer::Level { y, .. } => include(&(f64::NAN, *y)),
            Layer::Moment { x, .. } => include(&(*x, f64::NAN)),
            Layer::Raster(raster) => raster.corners.iter().for_each(&mut include),
            Layer::Diagram { nodes, .. } => {
                for node in nodes.iter() {
                    include(&node.at);
                }
            }
        }
    }
    extents
}

#[derive(Clone, Copy)]
pub struct Plot {
    pub x: Span,
    pub y: Span,
    /// Where the spans lie.
    pub area: Rect,
    /// Where the axes run; labels and diagrams stay within it.
    pub frame: Rect,
}

impl Plot {
    pub fn new(chart: &Chart, room: Rect) -> Self {
        let [x, y] = extents(chart);
        let has_raster = chart.all_layers().any(|layer| matches!(layer, Layer::Raster(_)));
        let margin = if chart.has_axes && !has_raster { 0.03 } else { 0.0 };
        Self { x: Span::of(&chart.x, x, 0.0), y: Span::of(&chart.y, y, margin), area: room, frame: room }
    }

    /// The same spans over `area`, or over as much of its middle as equal units allow.
    pub fn over(self, area: Rect, has_equal_units: bool) -> Self {
        let mut area = area.at_least(20.0);
        if has_equal_units {
            let aspect = (self.x.length() / self.y.length()).abs().clamp(0.01, 100.0);
            let width = area.width().min(area.height() * aspect);
            area = Rect::around(area.centre(), width, width / aspect);
        }
        Self { area, ..self }
    }

    pub fn across(&self, x: f64) -> f64 {
        self.area.left + self.area.width() * self.x.share(x)
    }

    pub fn down(&self, y: f64) -> f64 {
        self.area.bottom - self.area.height() * self.y.share(y)
    }

    /// An infinite coordinate lands far outside the page.
    pub fn place(&self, (x, y): Point) -> Point {
        (self.across(x), self.down(y))
    }

    /// The data at a place on the page.
    pub fn point_at(&self, (across, down): Point) -> Point {
        let area = self.area;
        (self.x.at((across - area.left) / area.width()), self.y.at((area.bottom - down) / area.height()))
    }

    pub fn place_if_shown(&self, point: Point) -> Option<Point> {
        Some(self.place(point)).filter(|&place| self.window().contains(place))
    }

    /// What data are clipped to: a little more than the area, so that rounding breaks no line along a bound.
    pub fn window(&self) -> Rect {
        self.area.grown(0.5)
    }

    /// How a direction in the data points on the page.
    pub fn direction(&self, along: Point) -> Option<Point> {
        let (x, y) = heading((0.0, 0.0), along)?;
        heading(
            (0.0, 0.0),
            (x / self.x.length() * self.area.width(), -y / self.y.length() * self.area.height()),
        )
    }
}
