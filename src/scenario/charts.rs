//! `[charts]`: size, labels and colours.

use super::field::Field;
use super::schema::{Key, Literal, NAMES, Shape, key};
use crate::error::Result;
use crate::named::Named;
use crate::report::chart::ChartStyle;
use crate::report::formats::ChartFormat;
use crate::sorting::Sorting;

/// The title, the legend and an axis take about half of a side that is this many font sizes long.
const FEWEST_FONT_SIZES_ACROSS: u32 = 14;

pub const KEYS: &[Key] = &[
    key("width", Shape::Count, "in points, of two pixels each in the PNG")
        .or(Literal::Integer(ChartStyle::WIDTH as u64)),
    key("height", Shape::Count, "in points, of two pixels each in the PNG")
        .or(Literal::Integer(ChartStyle::HEIGHT as u64)),
    key(
        "font_size",
        Shape::Number,
        "of tick labels and legends, in points; left out, it suits the chart's size",
    ),
    key("x_label", Shape::Text, "the label of the first chart's horizontal axis"),
    key("y_label", Shape::Text, "the label of the first chart's vertical axis"),
    key("log_x", Shape::Flag, "whether the first chart's horizontal axis is logarithmic")
        .or(Literal::Flag(false)),
    key("log_y", Shape::Flag, "whether the first chart's vertical axis is logarithmic")
        .or(Literal::Flag(false)),
    key("colors", NAMES, "a colour for each strategy in turn, as in [\"#d55e00\", \"navy\"]"),
    key(
        "words",
        Shape::Map(&Shape::Text),
        "phrases to replace in every chart, as in \"stable\" = \"stabil\"",
    ),
    key(
        "formats",
        Shape::List(&Shape::Choice(ChartFormat::NAMES)),
        "the files to write for each chart; [\"svg\", \"png\"] by default",
    ),
];

pub fn read(table: Field) -> Result<ChartStyle> {
    let length = |key: &str| table.setting(key)?.count(300..=4000).map(|length| length as u32);
    let label = |key: &str| table.optional(key, |label| Ok(label.text()?.to_owned()));
    let words = table.get("words").into_iter().flat_map(Field::entries);
    let (width, height) = (length("width")?, length("height")?);
    Ok(ChartStyle {
        width,
        height,
        font_size: table.optional("font_size", |size| font_size(size, width.min(height)))?,
        x_label: label("x_label")?,
        y_label: label("y_label")?,
        log_x: table.setting("log_x")?.flag()?,
        log_y: table.setting("log_y")?.flag()?,
        colors: table.optional("colors", |colors| colors.each(colour))?.unwrap_or_default(),
        words: words
            .map(|(phrase, word)| Ok((phrase.to_owned(), word.text()?.to_owned())))
            .collect::<Result<_>>()?,
        formats: table.optional("formats", formats)?.unwrap_or_else(ChartFormat::defaults),
    })
}

fn font_size(field: Field, shorter_side: u32) -> Result<f64> {
    let (size, largest) = (field.float(4.0..=400.0)?, shorter_side / FEWEST_FONT_SIZES_ACROSS);
    if size > f64::from(largest) {
        return Err(field.error(
            "text of this size would leave no room for the plot",
            format!("use {largest} at most, or raise `width` and `height`"),
        ));
    }
    Ok(size)
}

fn formats(list: Field) -> Result<Vec<ChartFormat>> {
    let mut formats = list.each(|item| {
        let format: ChartFormat = item.variant()?;
        let name = format.name();
        // A browser writes no files, and must open the scenarios that a native build does.
        (format.is_built() || cfg!(target_arch = "wasm32")).then_some(format).ok_or_else(|| {
            item.error(
                format!("this build of egtlab cannot write `{name}` files"),
                format!("leave it out, or build egtlab with `--features {name}`"),
            )
        })
    })?;
    if formats.is_empty() {
        return Err(list.error(
            "`charts.formats` is empty",
            "name at least one, as in [\"svg\"]; to draw nothing, run with --no-charts",
        ));
    }
    formats.order();
    formats.dedup();
    Ok(formats)
}

fn colour(field: Field) -> Result<[u8; 3]> {
    let text = field.text()?;
    let parsed = text.parse::<svgtypes::Color>().map(|colour| [colour.red, colour.green, colour.blue]);
    parsed.map_err(|_| {
        field.error(format!("`{text}` is not a colour"), "write \"#rrggbb\", or a CSS name such as \"navy\"")
    })
}
