//! Sets aside what is not a cell: comments, blank lines and NetworkX's attributes.

use super::grid::{Cells, HIDDEN_DELIMITER, HashLine, Progress, Style};
use crate::error::Result;
use crate::scenario::import::edge_list::delimiter::BLANKS;

const SAMPLED_LINES: usize = 200;
const SAMPLED_BYTES_OF_A_LINE: usize = 1000;
/// Only this many of the `#` or `{` on a line are tried, so that a long line takes linear time.
const MOST_MARKS: usize = 8;

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['#', '%']) || line.starts_with("// ") || line.starts_with("```")
}

/// A line without the dictionary at its end, and that dictionary.
fn split_attributes(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_end().strip_suffix('}')?;
    let is_start = |&(at, _): &(usize, &str)| {
        let inside = &line[at + 1..];
        at > 0 && (inside.is_empty() || inside.starts_with(['\'', '"']) || inside.contains(':'))
    };
    line.match_indices('{').take(MOST_MARKS).find(is_start).map(|(at, _)| (&line[..at], &line[at + 1..]))
}

/// The first rows without their remarks, from which the delimiter is chosen.
pub fn first_rows(text: &str) -> Vec<&str> {
    text.lines()
        .filter(|line| !line.trim().is_empty() && !is_comment(line))
        .map(|line| split_attributes(line).map_or(line, |(edge, _)| edge))
        .map(|line| line.split_once(" # ").map_or(line, |(edge, _)| edge))
        .map(|line| &line[..line.floor_char_boundary(SAMPLED_BYTES_OF_A_LINE)])
        .take(SAMPLED_LINES)
        .collect()
}

impl Cells<'_> {
    /// The text without comments and attributes, on the same lines.
    pub(super) fn without_remarks(&mut self, style: Style, mut progress: Progress) -> Result<String> {
        let (source, delimiter) = (self.source, self.delimiter as char);
        let is_gap = |c: char| c == delimiter || c.is_whitespace();
        let (mut text, mut offset, mut has_rows) = (String::with_capacity(source.text.len()), 0, false);
        for (number, line) in (1..).zip(source.text.lines()) {
            offset += line.len() + 1;
            progress.reach(offset)?;
            let is_remark = is_comment(line) && {
                let rest = &line.trim_start()[1..];
                let has_blanks = self.delimiter == BLANKS;
                let second = rest.trim_end().split(|c| c == delimiter || c == '\t' && has_blanks).nth(1);
                let is_like_a_row = second.is_some() && !rest.starts_with([' ', '\t', '#', '%', '/', '`']);
                let is_read_as_row = is_like_a_row && style.has_hash_names;
                if is_like_a_row {
                    let leading_end = second.filter(|_| !has_rows).map(str::trim);
                    self.hash_lines.push(HashLine { number, is_read_as_row, leading_end });
                }
                !is_read_as_row
            };
            if is_remark {
                self.skipped.comments += 1;
                if !has_rows {
                    self.heading = Some(line.trim_start().trim_start_matches(['#', '%', '/']));
                }
            } else if line.chars().all(is_gap) {
                self.skipped.blank += 1;
            } else if !has_rows && line.trim_start_matches('"').starts_with("sep=") {
                self.skipped.titles += 1;
            } else {
                has_rows = true;
                self.push_row(line, number, style, &mut text);
            }
            text.push('\n');
        }
        Ok(text)
    }

    fn push_row(&mut self, mut line: &str, number: usize, style: Style, text: &mut String) {
        let (delimiter, has_blanks) = (self.delimiter as char, self.delimiter == BLANKS);
        if !line.bytes().any(|byte| matches!(byte, b'#' | b'{' | b'(') || byte == b'\t' && has_blanks) {
            return text.push_str(line);
        }
        let is_delimiter = |c: char| c == delimiter || c == '\t' && has_blanks;
        let starts_comment = |&(at, _): &(usize, &str)| {
            let (before, after) = (&line[..at], &line[at + 1..]);
            let is_set_off = after.is_empty() || after.starts_with(' ');
            before.ends_with([' ', '\t'])
                && before.matches('"').count() % 2 == 0
                && !before.contains("{'")
                && if before.trim().contains(is_delimiter) {
                    is_set_off || has_blanks && !style.is_adjacency && !style.has_hash_names
                } else {
                    is_set_off && has_blanks
                }
        };
        if let Some((at, _)) = line.match_indices('#').take(MOST_MARKS).find(starts_comment) {
            line = &line[..at];
            self.first_cut_line = self.first_cut_line.or((!has_blanks).then_some(number));
        }
        if let Some((edge, attributes)) = split_attributes(line) {
            line = edge;
            self.first_attributes.get_or_insert(number);
            self.has_attribute_values |= !attributes.is_empty();
        }
        let has_tuples = !line.contains('"') && line.matches('(').count() == line.matches(')').count();
        let mut depth = 0u32;
        text.extend(line.chars().map(|c| {
            match c {
                '(' if has_tuples => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ if is_delimiter(c) => return if depth > 0 { HIDDEN_DELIMITER } else { delimiter },
                _ => {}
            }
            c
        }));
    }
}
