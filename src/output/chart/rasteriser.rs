//! Paints a chart's SVG as a PNG.

use resvg::tiny_skia::{Pixmap, Transform};

use super::bitmap::encode_png;
use super::canvas::Svg;
use super::progress::{Cause, Progress, failure};
use super::typesetter;
use crate::error::Result;

/// PNG pixels to one pixel of the SVG.
const DENSITY: f32 = 2.0;

/// The PNG of the chart called `name`.
pub fn png(name: &str, svg: &Svg, progress: Progress) -> Result<Vec<u8>> {
    paint(svg, progress).map_err(|cause| failure(name, cause))
}

fn paint(svg: &Svg, progress: Progress) -> Result<Vec<u8>, Cause> {
    let mut page = None;
    for tree in typesetter::slices(svg, progress) {
        let tree = tree?;
        let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * DENSITY) as u32);
        let pixmap =
            page.get_or_insert_with(|| Pixmap::new(width, height)).as_mut().ok_or("it has no area")?;
        resvg::render(&tree, Transform::from_scale(DENSITY, DENSITY), &mut pixmap.as_mut());
    }
    let pixmap = page.flatten().ok_or("it is empty")?;
    // The page is opaque, so premultiplied pixels are plain ones.
    encode_png(pixmap.data(), [pixmap.width(), pixmap.height()], png::ColorType::Rgba, &|_| progress(1.0))
}
