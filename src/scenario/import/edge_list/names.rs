//! The names of nodes, and one spelling for each.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::reading::Direction;

const MISSING: [&str; 8] = ["NA", "NaN", "nan", "<NA>", "N/A", "#N/A", "NULL", "None"];
/// Every whole number below this is a float.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// An accented letter may be stored as one character or as two. This gives the form with one.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect::<String>().into() }
}

/// The value of a number that is written with a decimal point or a signed exponent.
/// Without the sign, `2E4` is more likely the name of a gene or a well.
pub fn decimal(name: &str) -> Option<f64> {
    let has_mark =
        name.bytes().skip(1).any(|byte| matches!(byte, b'.' | b'+' | b'-')) || name.starts_with('.');
    if has_mark { name.parse().ok().filter(|value: &f64| value.is_finite()) } else { None }
}

/// A spreadsheet saves 123456789012 as 1.23457E+11, and so gives many nodes the same name.
pub fn is_rounded_by_spreadsheet(name: &str) -> bool {
    name.split_once("E+").is_some_and(|(digits, exponent)| {
        digits.len() <= 7
            && decimal(name).is_some()
            && exponent.parse().is_ok_and(|exponent: u32| exponent >= 11)
    })
}

/// The one spelling of a name. A column of floats writes the node 100000 as `100000.0` or as `1e+05`.
pub fn plain(name: &str) -> Cow<'_, str> {
    if let Some(whole) = name.strip_suffix(".0").filter(|whole| is_whole(whole)) {
        return whole.into();
    }
    match decimal(name) {
        Some(value)
            if value.fract() == 0.0 && value.abs() < EXACT_FLOATS && !is_rounded_by_spreadsheet(name) =>
        {
            (value as i64).to_string().into()
        }
        _ => composed(name),
    }
}

pub fn is_whole(name: &str) -> bool {
    let digits = name.strip_prefix('-').unwrap_or(name);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_missing(name: &str) -> bool {
    MISSING.contains(&name)
}

/// The direction that an arrow stands for, and whether it points backward.
pub fn arrow(name: &str) -> Option<(Direction, bool)> {
    match name {
        "->" | "-->" | "=>" | ">" | "\u{2192}" => Some((Direction::OneWay, false)),
        "<-" | "<--" | "<" | "\u{2190}" => Some((Direction::OneWay, true)),
        "-" | "--" | "---" | "<->" | "<-->" | "<=>" | "\u{2194}" | "\u{2013}" | "\u{2014}" => {
            Some((Direction::BothWays, false))
        }
        _ => None,
    }
}
