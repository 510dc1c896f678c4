//! Draws a [`Chart`] as SVG, PNG and PDF, and an [`Animation`](crate::report::chart::Animation) as GIF.
//!
//! Lengths are in the pixels of the SVG, with y pointing down, unless they are said to be data.

mod axes;
mod bitmap;
mod canvas;
mod data;
mod diagram;
mod font;
mod geometry;
mod guides;
mod layers;
mod layout;
mod legend;
mod logarithmic;
mod marks;
mod nodes;
mod palette;
mod panels;
#[cfg(feature = "pdf")]
mod pdf;
mod plot;
mod progress;
#[cfg(feature = "png")]
mod rasteriser;
#[cfg(feature = "live")]
mod readout;
mod restyle;
#[cfg(feature = "live")]
mod screen;
mod single;
#[cfg(all(test, feature = "png"))]
mod tests;
mod ticks;
#[cfg(any(feature = "png", feature = "pdf"))]
mod typesetter;

pub use bitmap::animate;
pub use canvas::Svg;
pub use data::data;
pub use logarithmic::logarithm_warnings;
#[cfg(feature = "pdf")]
pub use pdf::pdf;
pub use progress::Progress;
#[cfg(feature = "png")]
pub use rasteriser::png;
pub use restyle::idle_words;
#[cfg(feature = "live")]
pub use screen::Screen;
#[cfg(any(feature = "png", feature = "pdf"))]
pub use typesetter::lacks_glyphs;

use crate::error::Result;
use crate::report::chart::{Chart, ChartStyle};
use canvas::Canvas;
use progress::failure;

/// `is_first` marks the chart to which the style's axis labels and logarithms apply.
pub fn svg(chart: &Chart, style: &ChartStyle, is_first: bool, progress: Progress) -> Result<Svg> {
    let chart = restyle::apply(chart, style, is_first);
    let mut canvas = Canvas::new(style);
    layout::compose(&mut canvas, &chart, progress).map_err(|cause| failure(chart.name, cause))?;
    Ok(canvas.finish())
}
