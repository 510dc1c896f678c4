//! Paints a chart's SVG as a PNG, with this machine's fonts for the glyphs that the embedded one lacks.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use ttf_parser::Face;

use super::bitmap::encode_png;
use super::canvas::Svg;
use super::font::{DEJAVU, glyph};
use super::progress::{Cause, Progress, failure};
use super::restyle;
use crate::error::Result;
use crate::report::chart::{Chart, ChartStyle};

/// PNG pixels to one pixel of the SVG.
const DENSITY: f32 = 2.0;

static EMBEDDED_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(embedded));
static ALL_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(|| ALL_FACES.clone()));
static ALL_FACES: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut faces = embedded();
    faces.load_system_fonts();
    Arc::new(faces)
});

fn embedded() -> Database {
    let mut faces = Database::new();
    faces.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
    faces
}

fn beyond_embedded(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !c.is_ascii() && glyph(&DEJAVU, c).is_none())
}

/// Loading the machine's fonts is slow, so it waits for a text that needs them.
pub fn fonts_for(text: &str) -> &'static FontdbResolver {
    if beyond_embedded(text).next().is_some() { &ALL_FONTS } else { &EMBEDDED_FONTS }
}

/// Whether the chart says a character that no font on this machine has, which its PNG shows as a box.
pub fn lacks_glyphs(chart: &Chart, style: &ChartStyle, is_first: bool) -> bool {
    let mut lacking: BTreeSet<char> = beyond_embedded(&restyle::wording(chart, style, is_first)).collect();
    if lacking.is_empty() {
        return false;
    }
    for face in ALL_FACES.faces() {
        ALL_FACES.with_face_data(face.id, |data, index| {
            if let Ok(font) = Face::parse(data, index) {
                lacking.retain(|&c| glyph(&font, c).is_none());
            }
        });
        if lacking.is_empty() {
            return false;
        }
    }
    true
}

/// The PNG of the chart called `name`.
pub fn png(name: &str, svg: &Svg, progress: Progress) -> Result<Vec<u8>> {
    paint(svg, progress).map_err(|cause| failure(name, cause))
}

fn paint(svg: &Svg, progress: Progress) -> Result<Vec<u8>, Cause> {
    let resolvers = Resolvers { font: fonts_for(&svg.text), ..Resolvers::default() };
    let (mut page, count) = (None, svg.slices().len());
    for (index, slice) in svg.slices().enumerate() {
        progress(index as f64 / count as f64)?;
        let tree = Tree::from_str(&slice, &Options::default(), &resolvers)?;
        let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * DENSITY) as u32);
        let pixmap =
            page.get_or_insert_with(|| Pixmap::new(width, height)).as_mut().ok_or("it has no area")?;
        resvg::render(&tree, Transform::from_scale(DENSITY, DENSITY), &mut pixmap.as_mut());
    }
    let pixmap = page.flatten().ok_or("it is empty")?;
    // The page is opaque, so premultiplied pixels are plain ones.
    encode_png(pixmap.data(), [pixmap.width(), pixmap.height()], png::ColorType::Rgba, &|_| progress(1.0))
}
