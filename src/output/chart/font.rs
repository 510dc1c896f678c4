//! The embedded font: how wide text is, and how to make it fit.

use super::geometry::SLACK;

// `ADVANCES` has the width of each character of the font, in order, and `UNITS_PER_EM` their unit.
include!(concat!(env!("OUT_DIR"), "/advances.rs"));

pub const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// The height of a line of text, in font sizes.
pub const LINE: f64 = 1.25;

/// `None` for a character that the font lacks.
pub fn units(character: char) -> Option<u16> {
    ADVANCES.binary_search_by_key(&character, |entry| entry.0).ok().map(|found| ADVANCES[found].1)
}

/// In font sizes. A glyph from another font is taken to be square, as most ideographs are.
fn advance(character: char) -> f64 {
    units(character).map_or(1.0, |units| f64::from(units) / f64::from(UNITS_PER_EM))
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
        used > room + SLACK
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
