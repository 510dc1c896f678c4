//! Lays out a chart's SVG for the PNG and the PDF, with this machine's fonts for the glyphs that the embedded one lacks.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{Options, Tree};
use ttf_parser::Face;

use super::canvas::Svg;
use super::font;
use super::progress::{Cause, Progress};
use super::restyle;
use crate::report::chart::{Chart, ChartStyle};

static EMBEDDED_FACES: LazyLock<Arc<Database>> = LazyLock::new(|| Arc::new(embedded()));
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
    text.chars().filter(|&c| !c.is_ascii() && font::units(c).is_none())
}

/// Loading the machine's fonts is slow, so it waits for a text that needs them.
pub fn options_for(text: &str) -> Options<'static> {
    let faces = if beyond_embedded(text).next().is_some() { &ALL_FACES } else { &EMBEDDED_FACES };
    Options { fontdb: Arc::clone(faces), ..Options::default() }
}

/// Whether the chart says a character that no font on this machine has, which a PNG or PDF shows as a box.
pub fn lacks_glyphs(chart: &Chart, style: &ChartStyle, is_first: bool) -> bool {
    let mut lacking: BTreeSet<char> = beyond_embedded(&restyle::wording(chart, style, is_first)).collect();
    if lacking.is_empty() {
        return false;
    }
    for face in ALL_FACES.faces() {
        ALL_FACES.with_face_data(face.id, |data, index| {
            if let Ok(font) = Face::parse(data, index) {
                lacking.retain(|&c| font.glyph_index(c).is_none_or(|glyph| glyph.0 == 0));
            }
        });
        if lacking.is_empty() {
            return false;
        }
    }
    true
}

/// The slices of `svg` as shapes and placed glyphs, with a look at Ctrl-C before each.
pub fn slices<'a>(svg: &'a Svg, progress: Progress<'a>) -> impl Iterator<Item = Result<Tree, Cause>> + 'a {
    let options = options_for(&svg.text);
    let count = svg.slices().len();
    svg.slices().enumerate().map(move |(index, slice)| {
        progress(index as f64 / count as f64)?;
        Ok(Tree::from_str(&slice, &options)?)
    })
}
