//! Draws a [`Chart`] as SVG and PNG, and an [`Animation`](crate::report::chart::Animation) as GIF.
//!
//! Lengths are in the pixels of the SVG, with y pointing down, unless they are said to be data.

mod axes;
mod bitmap;
mod canvas;
mod diagram;
mod font;
mod geometry;
mod guides;
mod layers;
mod layout;
mod legend;
mod marks;
mod nodes;
mod palette;
mod plot;
mod restyle;
#[cfg(test)]
mod tests;
mod ticks;

pub use bitmap::animate;
pub use restyle::idle_words;

use crate::error::{Error, Result};
use crate::report::chart::{Chart, ChartStyle};
use canvas::Canvas;

/// One chart in both formats.
pub struct Drawn {
    pub svg: String,
    pub png: Vec<u8>,
    /// Whether the PNG shows a box for a character that no font on this machine has.
    pub missing_glyphs: bool,
}

/// `is_first` marks the chart to which the style's axis labels and `log_y` apply.
pub fn draw(chart: &Chart, style: &ChartStyle, is_first: bool) -> Result<Drawn> {
    let svg = svg(chart, style, is_first)?;
    let (fonts, missing_glyphs) = font::fonts_for(&svg);
    let png = bitmap::rasterise(&svg, fonts).map_err(|cause| failure(chart.name, cause))?;
    Ok(Drawn { svg, png, missing_glyphs })
}

/// Like [`draw`], without the cost of the PNG.
pub fn svg(chart: &Chart, style: &ChartStyle, is_first: bool) -> Result<String> {
    let chart = restyle::apply(chart, style, is_first);
    let mut canvas = Canvas::new(style);
    layout::compose(&mut canvas, &chart).map_err(|cause| failure(chart.name, cause))?;
    Ok(canvas.finish())
}

/// What an encoder reports.
type Cause = Box<dyn std::error::Error>;

fn failure(name: &str, cause: Cause) -> Error {
    Error::output(format_args!("the chart `{name}`"), cause)
}
