//! What to tell someone whose scenario is not valid TOML.

use std::ops::Range;

use super::source::Source;
use crate::error::{Error, shorten};
use crate::expr::{is_name, parse_number};
use crate::slips::{self, DECIMAL_CURE, PAIR_CURE};

pub const MAX_NESTING: usize = 80;

const MATRIX_CURE: &str =
    "all the rows of a matrix go inside one more pair of brackets, as in [[1, 2], [3, 4]]";

pub fn too_deep() -> Error {
    Error::limit("the nesting of this value", format!("{MAX_NESTING} levels"))
}

pub fn error(source: &Source, error: &toml::de::Error) -> Error {
    let (span, message) = (error.span().unwrap_or(0..0), error.message().trim());
    let error = match message.contains("recurs") {
        true => too_deep(),
        false => {
            let slip = Slip::new(&source.text, span.clone(), message);
            let cure = slip.in_characters().or_else(|| slip.in_key()).unwrap_or_else(|| slip.in_value());
            Error::input(format!("this is not valid TOML: {message}")).help(cure)
        }
    };
    error.at(|| source.place(span))
}

fn lacks_quote(line: &str) -> bool {
    line.matches('"').count() % 2 == 1 && !line.contains(['\\', '\'', '#']) && !line.contains("\"\"\"")
}

/// The text around a fault.
struct Slip<'a> {
    message: &'a str,
    /// Everything before the fault.
    earlier: &'a str,
    /// Its line up to the fault, and from there on.
    before: &'a str,
    after: &'a str,
    line: &'a str,
    marked: &'a str,
}

impl<'a> Slip<'a> {
    fn new(text: &'a str, span: Range<usize>, message: &'a str) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        Self {
            message,
            earlier: &text[..start],
            before: &text[line_start..start],
            after: &text[start..line_end],
            line: text[line_start..line_end].trim(),
            marked: &text[start..text.floor_char_boundary(span.end).clamp(start, line_end)],
        }
    }

    /// The last key that was given a value before the fault.
    fn key(&self) -> &str {
        let assignment = self.earlier.lines().rev().find_map(|line| line.split_once('='));
        assignment.map_or("", |(key, _)| key.trim())
    }

    fn line_above(&self) -> &str {
        let above = &self.earlier[..self.earlier.len() - self.before.len()];
        above.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("")
    }

    fn is_in_list(&self) -> bool {
        let lines = self.earlier.lines().map(|line| line.split('#').next().unwrap_or(""));
        lines
            .map(|line| line.matches('[').count() as isize - line.matches(']').count() as isize)
            .sum::<isize>()
            > 0
    }

    fn in_characters(&self) -> Option<String> {
        let cure = if self.after.contains(['\u{201c}', '\u{201d}', '\u{201e}', '\u{2018}', '\u{ab}'])
            || self.before.contains('\u{201d}')
        {
            "use straight quotes: \"...\""
        } else if self.after.chars().take(2).chain(self.marked.chars()).any(|c| c == '\u{a0}') {
            "replace the non-breaking space by an ordinary one"
        } else if self.marked.contains(['\u{ff0c}', '\u{3001}']) {
            "use the ordinary comma of a Latin keyboard"
        } else if self.message.contains("unicode") || self.message.contains("escape") {
            "write a path with `/`, or put it in 'single quotes'"
        } else if self.message.contains("duplicate") {
            "give each key and each table once; if the two belong to different tables, a [table] header is missing between them"
        } else if [self.line, self.line_above()].into_iter().any(lacks_quote) {
            "a quote is missing on this line or the one above; a name or an expression has one at each end"
        } else if self.line_above().trim_end().ends_with('=') || self.line.ends_with('=') {
            "a value begins on the same line as its `=`; a list may then go on over several lines"
        } else if self.line.starts_with("```") {
            "remove the lines of backticks, which belong to the page that the text was copied from"
        } else if self.line.starts_with("//") || self.line.starts_with('%') || self.after.contains(" // ") {
            "a comment begins with `#`"
        } else {
            return None;
        };
        Some(cure.to_owned())
    }

    fn in_key(&self) -> Option<String> {
        let first_word = self.line.split([' ', '=']).next().unwrap_or("");
        let is_header = self.line.starts_with('[') && is_name(first_word.trim_matches(['[', ']']));
        let is_assignment = is_name(first_word) && self.line.contains('=');
        if self.before.contains('=') {
            return None;
        }
        if self.message.contains("table") && is_header {
            return Some(
                "a table's header stands on a line of its own, in square brackets, as in [game]".to_owned(),
            );
        }
        if self.is_in_list() {
            let is_new_entry =
                is_assignment || is_header && self.line.ends_with(']') && !self.line.contains(',');
            return is_new_entry
                .then(|| format!("the list `{}` above lacks a closing `]`", shorten(self.key(), 40)));
        }
        let key = shorten(self.line.split('=').next().unwrap_or("").trim(), 40);
        Some(match self.line.contains('=') {
            true if is_name(&key) && !key.is_ascii() => {
                format!("a name with accents or other special letters goes in quotes, as in \"{key}\" = 2")
            }
            true => "a key is one word of letters, digits and `_`, as in cost_of_fight = 2".to_owned(),
            false if is_name(key.trim_matches(['(', ')', '{', '}', '<', '>', ':', ']'])) => {
                "a table's header stands in square brackets, as in [game], and a key needs a value, as in R = 2".to_owned()
            }
            false if self.line.starts_with('[') => MATRIX_CURE.to_owned(),
            false => "give a key its value with `=`, as in R = 2; a comment begins with `#`".to_owned(),
        })
    }

    fn in_value(&self) -> String {
        let marked = self.marked.trim();
        let is_number = |text: &str| parse_number(text).is_ok();
        // The whole value of which the fault may mark only a part.
        let ends = [',', '[', ']', '=', '{', '}', '#'];
        let item =
            [self.before.rsplit(ends).next(), self.after.split(ends).next()].map(Option::unwrap_or_default);
        let item = shorten(item.concat().trim(), 40);
        let opens_tuple = item.starts_with(['(']) && !item.contains(')') || item.starts_with("c(");
        let cure = if self.after.starts_with(',') && !self.is_in_list() && !self.message.contains("inline") {
            match slips::has_decimal_comma(self.line) {
                _ if self.before.ends_with(']') && self.after.contains('[') => MATRIX_CURE,
                _ if self.before.contains('(') => "a list goes in square brackets, as in [[3, 0], [5, 1]]",
                _ if self.line.split(['=', '#']).nth(1).is_some_and(slips::has_thousands) => {
                    "write thousands without a comma, as in 1000, and a decimal with a point, as in 1.5"
                }
                true => DECIMAL_CURE,
                false => "a list goes in square brackets, as in [1, 2], and a line does not end in a comma",
            }
        } else if item.contains(';') {
            "separate the items of a list by commas, and write decimals with a point, as in [[1.5, 2], [0, 1]]"
        } else if opens_tuple && self.key().ends_with("payoffs") && self.is_in_list() {
            return format!("a row goes in square brackets; if these are pairs of payoffs, {PAIR_CURE}");
        } else if opens_tuple {
            "a list goes in square brackets, as in [1, 2]"
        } else if self.message.contains("missing comma")
            || item.contains(' ') && item.split_whitespace().all(is_number)
        {
            "put a comma between the items of a list, and between the rows of a matrix, as in [[1, 2], [3, 4]]"
        } else if self.message.contains("extra comma") {
            "remove the comma, or put a value before it"
        } else if self.message.contains("unclosed array") {
            "close every `[` with a `]`"
        } else if marked.starts_with(']') {
            "this `]` has no `[` before it"
        } else if item.starts_with('0') && self.before.ends_with(',') && slips::has_decimal_comma(self.line) {
            DECIMAL_CURE
        } else if ["true", "false", "yes", "no"].contains(&item.to_lowercase().as_str()) {
            "write true or false, in small letters and without quotes"
        } else if item.ends_with('%') {
            "write a percentage as a number, as in 0.05"
        } else if item.starts_with(['\u{2212}', '\u{2013}']) && is_number(&item) {
            "type the minus sign as the ordinary hyphen `-`"
        } else if is_number(&item) && !item.contains('/') {
            "write a number with a digit on each side of its point, and no other zero in front, as in 0.5"
        } else if item.is_empty() || item.contains(['"', '\'']) {
            "write one key and its value on each line; names and expressions go in quotes, as in \"Hawk\" and \"1/3\""
        } else {
            let quoted = || format!("a name or an expression goes in quotes, as in \"{item}\"");
            return slips::power_cure(&item).unwrap_or_else(quoted);
        };
        cure.to_owned()
    }
}
