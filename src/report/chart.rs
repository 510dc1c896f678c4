//! What a chart shows, as plain data in the units of its axes.

use std::sync::Arc;

use super::formats::ChartFormat;
use crate::sorting::Sorting;

pub use super::layer::{Edge, Ink, Layer, Marker, Node, Outline, Point, Raster, Side, Stroke};

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Linear,
    /// Coordinates are logarithms to base 10, so that they reach far below the smallest float.
    Log10,
    /// Coordinate k carries the k-th name.
    Names(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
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
    ErrorBar,
    Area,
    Node(Outline),
    /// The coloured outline of a node.
    Border,
}

#[derive(Clone, Debug)]
pub struct LegendEntry {
    pub label: String,
    pub swatch: Swatch,
    pub ink: Ink,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColourBar {
    pub axis: Axis,
    /// Equal bands, from the start of the axis.
    pub inks: Vec<Ink>,
}

impl ColourBar {
    /// `Ink::Shade` from 0 to 1.
    pub fn shades(axis: Axis) -> Self {
        Self { axis, inks: (0..=255).map(|level| Ink::Shade(f64::from(level) / 255.0)).collect() }
    }
}

/// One of several small plots in a chart.
#[derive(Clone, Debug)]
pub struct Panel {
    pub heading: String,
    pub layers: Vec<Layer>,
    /// `None` if the panels share the chart's axes. Either all have one, or none has.
    pub frame: Option<Frame>,
}

/// A panel's own axes.
#[derive(Clone, Debug)]
pub struct Frame {
    pub x: Axis,
    pub y: Axis,
    pub colour_bar: Option<ColourBar>,
}

/// The states of a population that the places in a chart stand for.
#[derive(Clone, Debug)]
pub enum States {
    /// The horizontal axis is the frequency of the first of two strategies.
    Line,
    /// The mixes of the strategies with these names.
    Triangle(Vec<String>),
    /// Each axis is the frequency of the first of two strategies in one role.
    Square,
}

/// The time of one model's run, which the live laboratory can step through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// What runs, as in "the network".
    pub run: &'static str,
    pub is_discrete: bool,
}

/// The places that one population passes, each with its time.
#[derive(Clone, Debug)]
pub struct Track {
    pub clock: Clock,
    pub places: Vec<(f64, Point)>,
}

/// Work that gives some charts, and is put off because nobody may look at them.
#[derive(Clone)]
pub struct Deferred(Arc<dyn Fn() -> Vec<Chart> + Send + Sync>);

impl std::fmt::Debug for Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Deferred")
    }
}

/// The charts with all deferred work done, and the supplements last.
pub fn settled(charts: Vec<Chart>) -> Vec<Chart> {
    let done = |chart: Chart| chart.deferred.clone().map_or_else(|| vec![chart], |work| work.0());
    let mut charts: Vec<Chart> = charts.into_iter().flat_map(done).collect();
    charts.order_by_key(|chart| chart.is_supplement);
    charts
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
    /// If there are any, they are drawn in place of `layers`.
    pub panels: Vec<Panel>,
    /// How many stand in a row, if their meaning decides that.
    pub panel_columns: Option<usize>,
    pub legend: Vec<LegendEntry>,
    pub colour_bar: Option<ColourBar>,
    /// Whether it comes after the charts of all models, so that it does not take the settings of a run's first chart.
    pub is_supplement: bool,
    /// Whether it is a row of pictures, much wider than it is high.
    pub is_strip: bool,
    pub states: Option<States>,
    /// Whether each of its `states` can start a run of the dynamics.
    pub takes_starts: bool,
    /// If its horizontal axis is a time.
    pub clock: Option<Clock>,
    pub tracks: Vec<Track>,
    /// Pictures that lead up to this one, for the live page to step through. The caption of each says what changes.
    pub steps: Vec<Chart>,
    /// If it only stands in for charts that are not [`settled`] yet.
    pub deferred: Option<Deferred>,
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
            panels: Vec::new(),
            panel_columns: None,
            legend,
            colour_bar: None,
            is_supplement: false,
            is_strip: false,
            states: None,
            takes_starts: false,
            clock: None,
            tracks: Vec::new(),
            steps: Vec::new(),
            deferred: None,
        }
    }

    /// Stands in for the charts of this `work`. `wording` has all of the user's text that they will show.
    pub fn deferred(wording: String, work: impl Fn() -> Vec<Self> + Send + Sync + 'static) -> Self {
        Self { deferred: Some(Deferred(Arc::new(work))), ..Self::picture("", wording) }
    }

    /// A picture without axes, fitted to what it holds.
    pub fn picture(name: &'static str, title: impl Into<String>) -> Self {
        Self { has_axes: false, ..Self::new(name, title, Axis::new(""), Axis::new("")) }
    }

    /// Its own layers, and those of its panels.
    pub fn all_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().chain(self.panels.iter().flat_map(|panel| &panel.layers))
    }

    /// Makes a panel of the layers that were added since the last one.
    pub fn close_panel(&mut self, heading: impl Into<String>) {
        self.panels.push(Panel {
            heading: heading.into(),
            layers: std::mem::take(&mut self.layers),
            frame: None,
        });
    }

    pub fn has_separate_panels(&self) -> bool {
        self.panels.iter().any(|panel| panel.frame.is_some())
    }

    /// One of its panels as a chart, with the heading for a title.
    pub fn alone(&self, panel: &Panel) -> Self {
        let shared = || Frame { x: self.x.clone(), y: self.y.clone(), colour_bar: self.colour_bar.clone() };
        let Frame { x, y, colour_bar } = panel.frame.clone().unwrap_or_else(shared);
        Self {
            has_axes: self.has_axes,
            has_equal_units: self.has_equal_units,
            needs_linear_y: self.needs_linear_y,
            layers: panel.layers.clone(),
            legend: self.legend.clone(),
            colour_bar,
            states: self.states.clone(),
            ..Self::new(self.name, &panel.heading, x, y)
        }
    }

    /// What the legend calls this mark.
    pub fn label_of(&self, ink: Ink, swatch: Swatch) -> Option<&str> {
        let entry = self.legend.iter().find(|entry| entry.ink == ink && entry.swatch == swatch)?;
        Some(&entry.label)
    }

    pub fn area(&mut self, outline: Vec<Point>, ink: Ink) {
        self.layers.push(Layer::Area { outlines: vec![outline], ink });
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

    /// A strategy's name in its colour.
    pub fn strategy_label(&mut self, at: Point, name: String, side: Side, strategy: usize) {
        self.layers.push(Layer::Label { at, text: name, side, ink: Ink::Series(strategy) });
    }

    /// Adds sentences to the caption, once.
    pub fn tell(&mut self, sentences: impl AsRef<str>) {
        if !self.caption.contains(sentences.as_ref()) {
            self.caption += if self.caption.is_empty() { "" } else { " " };
            self.caption += sentences.as_ref();
        }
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
#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub name: &'static str,
    pub caption: String,
    pub frames: Vec<Raster>,
    pub clock: Option<Clock>,
    /// One for each frame.
    pub times: Vec<f64>,
    pub legend: Vec<LegendEntry>,
}

/// The user's choices in `[charts]`.
#[derive(Clone, Debug)]
pub struct ChartStyle {
    pub width: u32,
    pub height: u32,
    /// The size of tick labels and legends; `None` suits it to the size of the chart.
    pub font_size: Option<f64>,
    /// The two labels and the two logarithms apply to a run's first chart.
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub log_x: bool,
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
            font_size: None,
            x_label: None,
            y_label: None,
            log_x: false,
            log_y: false,
            colors: Vec::new(),
            words: Vec::new(),
            formats: ChartFormat::defaults(),
        }
    }
}
