//! The embedded font: how wide text is, how to make it fit, and what stands in for missing glyphs.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontRef};
use resvg::usvg::FontdbResolver;
use resvg::usvg::fontdb::{Database, Source};

pub const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// The height of a line of text, in font sizes.
pub const LINE: f64 = 1.25;

static DEJAVU: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid"));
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

fn has_glyph(font: &FontRef, character: char) -> bool {
    font.glyph_id(character).0 != 0
}

/// The fonts that `svg` needs, and whether a glyph is missing from them all.
pub fn fonts_for(svg: &str) -> (&'static FontdbResolver, bool) {
    let mut lacking: BTreeSet<char> =
        svg.chars().filter(|&c| !c.is_ascii() && !has_glyph(&DEJAVU, c)).collect();
    if lacking.is_empty() {
        return (&EMBEDDED_FONTS, false);
    }
    let are_all_found = ALL_FACES.faces().any(|face| {
        ALL_FACES.with_face_data(face.id, |data, index| {
            if let Ok(font) = FontRef::try_from_slice_and_index(data, index) {
                lacking.retain(|&c| !has_glyph(&font, c));
            }
        });
        lacking.is_empty()
    });
    (&ALL_FONTS, !are_all_found)
}

/// In font sizes. A glyph from another font is taken to be square, as most ideographs are.
fn advance(character: char) -> f64 {
    match DEJAVU.units_per_em() {
        Some(em) if has_glyph(&DEJAVU, character) => {
            f64::from(DEJAVU.h_advance_unscaled(DEJAVU.glyph_id(character)) / em)
        }
        _ => 1.0,
    }
}

pub fn width(text: &str, size: f64) -> f64 {
    size * text.chars().map(advance).sum::<f64>()
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text, size)).fold(0.0, f64::max)
}

/// The length in bytes of the longest start of `text` that fits in `room`.
fn fitting_bytes(text: &str, size: f64, room: f64) -> usize {
    let mut used = 0.0;
    let overflow = text.char_indices().find(|&(_, character)| {
        used += size * advance(character);
        used > room + 1e-6
    });
    overflow.map_or(text.len(), |(at, _)| at)
}

/// `text`, cut with an ellipsis if it is wider than `room`.
pub fn cut(text: &str, size: f64, room: f64) -> String {
    if fitting_bytes(text, size, room) == text.len() {
        return text.to_owned();
    }
    format!("{}…", text[..fitting_bytes(text, size, room - width("…", size))].trim_end())
}

/// Shrinks the type, down to `least`, before it cuts. Returns the text and its size.
pub fn fit(text: &str, size: f64, least: f64, room: f64) -> (String, f64) {
    let size = (room / width(text, 1.0)).max(least).min(size);
    (cut(text, size, room), size)
}

/// Breaks `text` at spaces into at most `most_lines` lines, and cuts the last.
pub fn wrap(text: &str, size: f64, room: f64, most_lines: usize) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let fitting = fitting_bytes(rest, size, room);
        if fitting == rest.len() || lines.len() + 1 >= most_lines {
            lines.push(cut(rest, size, room));
            break;
        }
        let (line, tail) = rest.split_at(rest[..fitting].rfind(' ').unwrap_or(fitting));
        lines.push(line.to_owned());
        rest = tail.trim_start();
    }
    lines
}
