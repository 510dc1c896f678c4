//! The legend, in centred rows below the plot.

use super::canvas::{Anchor, Canvas, Pen};
use super::geometry::Rect;
use super::nodes::Shape;
use super::palette::{BLACK, GREY};
use super::{font, marks};
use crate::report::chart::{Ink, LegendEntry, Outline, Point, Swatch};

const MOST_ENTRIES: usize = 16;
// In units of the canvas.
const ROW_HEIGHT: f64 = 23.0;
const GAP: f64 = 20.0;
const SWATCH_GAP: f64 = 7.0;

struct Item {
    label: String,
    /// The closing "and N more" has none.
    key: Option<(Swatch, Ink)>,
    /// From the left of the item to its label.
    indent: f64,
    width: f64,
}

impl Item {
    fn new(canvas: &Canvas, label: &str, key: Option<(Swatch, Ink)>, room: f64) -> Self {
        let indent = match key {
            Some((Swatch::Line(_), _)) => (27.0 + SWATCH_GAP) * canvas.unit,
            Some(_) => (17.0 + SWATCH_GAP) * canvas.unit,
            None => 0.0,
        };
        let label = font::cut(label, canvas.small_type(), room - indent);
        Self { width: indent + font::width(&label, canvas.small_type()), label, key, indent }
    }
}

pub struct Legend {
    rows: Vec<Vec<Item>>,
}

impl Legend {
    /// To stay within a part of the page it first cuts names, and then leaves entries out.
    pub fn new(canvas: &Canvas, entries: &[LegendEntry], width: f64) -> Self {
        let gap = GAP * canvas.unit;
        let most_rows = (0.25 * canvas.page.height() / (ROW_HEIGHT * canvas.unit)) as usize;
        let most_columns = ((width / (190.0 * canvas.unit)) as usize).max(2);
        let items = |shown: usize, columns: usize| {
            let room = (width + gap) / columns as f64 - gap - 0.01;
            let item =
                |entry: &LegendEntry| Item::new(canvas, &entry.label, Some((entry.swatch, entry.ink)), room);
            let more = format!("and {} more", entries.len() - shown);
            let closing = (shown < entries.len()).then(|| Item::new(canvas, &more, None, width));
            entries[..shown].iter().map(item).chain(closing).collect()
        };
        // Among many entries, no one name gets a row to itself.
        let least_columns = if entries.len() > 8 { 2 } else { 1 };
        let counts = (1..=entries.len().min(MOST_ENTRIES)).rev();
        let mut choices =
            counts.flat_map(|shown| (least_columns..=most_columns).map(move |columns| (shown, columns)));
        let fitting = choices.find_map(|(shown, columns)| {
            let count = rows(items(shown, columns), width, gap).len();
            // The narrowest measure that needs no further row evens the rows out.
            let measures = (10..=20).map(|twentieths| width * (f64::from(twentieths) / 20.0));
            let mut evened = measures.map(|measure| rows(items(shown, columns), measure, gap));
            evened.find(|rows| rows.len() == count).filter(|_| count <= most_rows)
        });
        Self { rows: fitting.unwrap_or_default() }
    }

    pub fn height(&self, canvas: &Canvas) -> f64 {
        if self.rows.is_empty() { 0.0 } else { (self.rows.len() as f64 + 0.5) * ROW_HEIGHT * canvas.unit }
    }

    pub fn draw(&self, canvas: &mut Canvas, bottom: f64) {
        let gap = GAP * canvas.unit;
        for (index, row) in self.rows.iter().enumerate() {
            let y = bottom - ((self.rows.len() - index) as f64 - 0.5) * ROW_HEIGHT * canvas.unit;
            let mut x = (canvas.page.width() - row_width(row, gap)) / 2.0;
            for item in row {
                if let Some((swatch, ink)) = item.key {
                    let width = item.indent - SWATCH_GAP * canvas.unit;
                    draw_swatch(canvas, swatch, ink, (x + width / 2.0, y), width);
                }
                let colour = if item.key.is_some() { BLACK } else { GREY };
                canvas.text(&item.label, (x + item.indent, y), canvas.small_type(), Anchor::Start, colour);
                x += item.width + gap;
            }
        }
    }
}

fn row_width(row: &[Item], gap: f64) -> f64 {
    row.iter().map(|item| item.width + gap).sum::<f64>() - gap
}

fn rows(items: Vec<Item>, width: f64, gap: f64) -> Vec<Vec<Item>> {
    let mut rows: Vec<Vec<Item>> = Vec::new();
    for item in items {
        match rows.last_mut() {
            Some(row) if row_width(row, gap) + gap + item.width <= width => row.push(item),
            _ => rows.push(vec![item]),
        }
    }
    rows
}

fn draw_swatch(canvas: &mut Canvas, swatch: Swatch, ink: Ink, (x, y): Point, width: f64) {
    let (unit, colour) = (canvas.unit, canvas.palette.colour(ink));
    let corners = match swatch {
        Swatch::Line(stroke) => {
            return marks::line(canvas, &[(x - width / 2.0, y), (x + width / 2.0, y)], ink, stroke);
        }
        Swatch::ErrorBar => return marks::error_bar(canvas, [(x, y - 7.0 * unit), (x, y + 7.0 * unit)], ink),
        Swatch::Marker(marker) => return marks::marker(canvas, (x, y), marker, colour),
        Swatch::Border => {
            let shape = Shape { centre: (x, y), outline: Outline::Square, radius: 7.5 * unit, stretch: 0.0 };
            return canvas.outline(&shape.corners(), Pen::solid(colour, 3.0 * unit));
        }
        Swatch::Area => Rect::around((x, y), width, 14.0 * unit).corners(),
        Swatch::Node(outline) => {
            Shape { centre: (x, y), outline, radius: 8.0 * unit, stretch: 0.0 }.corners()
        }
    };
    canvas.polygon(&corners, colour);
    let border =
        if swatch == Swatch::Area { Pen::solid(GREY, 0.6 * unit) } else { Pen::solid(BLACK, 1.2 * unit) };
    canvas.outline(&corners, border);
}
