//! What a chart draws, as tidy tables in the units of its axes.

use indexmap::IndexMap;

use super::canvas::hex;
use super::palette::Palette;
use crate::report::chart::{Axis, Chart, ChartStyle, ColourBar, Ink, Layer, Point, Raster, Scale, Swatch};
use crate::report::{Value, record};

/// The middle of a cell is 0 if it is this small, relative to that of the first.
const NEAR_ZERO: f64 = 1e-13;

type Cells = Vec<(&'static str, Value)>;

/// For each kind of mark, its columns.
#[derive(Default)]
struct Tables(IndexMap<&'static str, IndexMap<&'static str, Vec<Value>>>);

impl Tables {
    /// A column that only some rows have is null in the others.
    fn add(&mut self, kind: &'static str, cells: Cells) {
        let columns = self.0.entry(kind).or_default();
        let rows = columns.first().map_or(0, |column| column.1.len());
        for (name, cell) in cells {
            columns.entry(name).or_insert_with(|| vec![Value::Null; rows]).push(cell);
        }
        for column in columns.values_mut() {
            column.resize(rows + 1, Value::Null);
        }
    }
}

/// Without the last digits, which the way through a logarithm or a cell's edges has spoilt.
fn tidy(value: f64) -> f64 {
    format!("{value:.12e}").parse().unwrap_or(value)
}

fn number(axis: &Axis, coordinate: f64) -> f64 {
    if axis.scale == Scale::Log10 { tidy(libm::exp10(coordinate)) } else { coordinate }
}

/// Writes the marks of one panel.
struct Writer<'a> {
    tables: &'a mut Tables,
    chart: &'a Chart,
    palette: &'a Palette,
    heading: Option<&'a str>,
    /// The number of the next line or outline.
    pieces: &'a mut usize,
}

impl Writer<'_> {
    fn row(&mut self, kind: &'static str, parts: impl IntoIterator<Item = Cells>) {
        let panel = self.heading.map(|heading| ("panel", heading.into()));
        self.tables.add(kind, panel.into_iter().chain(parts.into_iter().flatten()).collect());
    }

    /// What the legend calls a mark, or else another mark in its ink.
    fn series(&self, ink: Ink, swatch: Option<Swatch>) -> Cells {
        let in_ink =
            || self.chart.legend.iter().find(|entry| entry.ink == ink).map(|entry| entry.label.as_str());
        let is_own = matches!(ink, Ink::Series(_) | Ink::Curve { .. });
        let label = swatch
            .and_then(|swatch| self.chart.label_of(ink, swatch))
            .or_else(|| in_ink().filter(|_| is_own));
        vec![
            ("series", label.unwrap_or_default().into()),
            ("colour", hex(self.palette.colour(ink)).to_string().into()),
        ]
    }

    /// On an axis of names, the nearest name is given too.
    fn place(&self, (x, y): Point) -> Cells {
        let mut cells: Cells =
            vec![("x", number(&self.chart.x, x).into()), ("y", number(&self.chart.y, y).into())];
        for (key, axis, coordinate) in [("x_name", &self.chart.x, x), ("y_name", &self.chart.y, y)] {
            if let Scale::Names(names) = &axis.scale {
                cells.push((key, names.get(coordinate.round() as usize).into()));
            }
        }
        cells
    }

    fn piece(&mut self, kind: &'static str, key: &'static str, series: &Cells, points: &[Point]) {
        *self.pieces += 1;
        for &point in points {
            self.row(kind, [series.clone(), vec![(key, (*self.pieces).into())], self.place(point)]);
        }
    }

    /// A row for each cell would be vast, so each grid has one row, whose entries are lists.
    fn raster(&mut self, raster: &Raster) {
        let label = |&ink: &Ink| self.chart.label_of(ink, Swatch::Area).unwrap_or_default();
        let colour = |&ink: &Ink| hex(self.palette.colour(ink)).to_string();
        let mut cells = vec![
            ("series", Value::list(raster.inks.iter().map(label))),
            ("colour", Value::list(raster.inks.iter().map(colour))),
            ("cells", Value::list(raster.cells.iter().copied())),
            ("value", Value::list(&raster.values)),
        ];
        let across: Vec<f64> = (0..raster.columns).map(|column| raster.middle(column, 0).0).collect();
        let up: Vec<f64> = (0..raster.rows()).map(|row| raster.middle(0, row).1).collect();
        for (keys, axis, middles) in
            [(["x", "x_name"], &self.chart.x, across), (["y", "y_name"], &self.chart.y, up)]
        {
            cells.push((
                keys[0],
                Value::list(middles.iter().map(|&middle| match axis.scale {
                    Scale::Log10 => number(axis, middle),
                    _ if middle.abs() < NEAR_ZERO * middles[0].abs() => 0.0,
                    _ => tidy(middle),
                })),
            ));
            if let Scale::Names(names) = &axis.scale {
                cells.push((keys[1], Value::list(names)));
            }
        }
        self.row("grids", [cells]);
    }

    fn layer(&mut self, layer: &Layer) {
        let (x, y) = (&self.chart.x, &self.chart.y);
        match layer {
            Layer::Line { points, ink, stroke } => {
                self.piece("lines", "line", &self.series(*ink, Some(Swatch::Line(*stroke))), points);
            }
            Layer::Area { outlines, ink } => {
                for outline in outlines {
                    self.piece("areas", "outline", &self.series(*ink, Some(Swatch::Area)), outline);
                }
            }
            Layer::Markers { points, ink, marker } => {
                let series = self.series(*ink, Some(Swatch::Marker(*marker)));
                for &point in points {
                    self.row("markers", [series.clone(), self.place(point)]);
                }
            }
            Layer::ErrorBars { bars, ink } => {
                for &[start, end] in bars {
                    let end = vec![("x_end", number(x, end.0).into()), ("y_end", number(y, end.1).into())];
                    self.row("error_bars", [self.series(*ink, None), self.place(start), end]);
                }
            }
            Layer::Arrows { arrows, ink } | Layer::Heads { heads: arrows, ink, .. } => {
                for &(at, along) in arrows {
                    let along = vec![("dx", along.0.into()), ("dy", along.1.into())];
                    self.row("arrows", [self.series(*ink, None), self.place(at), along]);
                }
            }
            Layer::Label { at, text, .. } => {
                self.row("labels", [vec![("text", text.into())], self.place(*at)])
            }
            Layer::Level { y: height, label, .. } => {
                self.row("levels", [vec![("text", label.into()), ("y", number(y, *height).into())]]);
            }
            Layer::Moment { x: time, label } => {
                self.row("moments", [vec![("text", label.into()), ("x", number(x, *time).into())]]);
            }
            Layer::Raster(raster) => self.raster(raster),
            Layer::Diagram { nodes, edges } => {
                for (index, node) in nodes.iter().enumerate() {
                    let name = vec![("node", index.into()), ("text", (&node.label).into())];
                    self.row(
                        "nodes",
                        [name, self.series(node.fill, Some(Swatch::Area)), self.place(node.at)],
                    );
                }
                for edge in edges {
                    let ends = vec![("source", edge.from.into()), ("target", edge.to.into())];
                    let text = vec![("text", edge.label.as_deref().unwrap_or_default().into())];
                    self.row("edges", [ends, text, self.series(edge.ink, Some(Swatch::Line(edge.stroke)))]);
                }
            }
        }
    }

    fn axes(&mut self) {
        let bar = self.chart.colour_bar.as_ref().map(|ColourBar { axis, .. }| ("colour", axis));
        let sides = [("x", &self.chart.x), ("y", &self.chart.y)].into_iter().filter(|_| self.chart.has_axes);
        for (name, axis) in sides.chain(bar) {
            let scale = match axis.scale {
                Scale::Linear => "linear",
                Scale::Log10 => "log",
                Scale::Names(_) => "names",
            };
            self.row(
                "axes",
                [vec![("axis", name.into()), ("label", (&axis.label).into()), ("scale", scale.into())]],
            );
        }
    }
}

/// A record of tables, each a record of columns.
pub fn data(chart: &Chart, style: &ChartStyle) -> Value {
    let (mut tables, palette, mut pieces) = (Tables::default(), Palette::new(style), 0);
    let panels: Vec<Chart> = chart.panels.iter().map(|panel| chart.alone(panel)).collect();
    let plots = panels.iter().map(|panel| (panel, Some(panel.title.as_str())));
    for (chart, heading) in plots.chain(panels.is_empty().then_some((chart, None))) {
        let mut writer =
            Writer { tables: &mut tables, chart, palette: &palette, heading, pieces: &mut pieces };
        chart.layers.iter().for_each(|layer| writer.layer(layer));
        writer.axes();
    }
    let mut all = record! {};
    for (kind, columns) in tables.0 {
        all.put(
            kind,
            Value::Record(
                columns.into_iter().map(|(name, cells)| (name.into(), Value::List(cells))).collect(),
            ),
        );
    }
    all
}
