//! A matrix file as lines of classified cells, without its comments and margins.

use std::sync::Arc;

use super::cell::{self, Content};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::scenario::field::MAX_STRATEGIES;
use crate::scenario::import::sheet::{self, DELIMITERS, Row};
use crate::scenario::parameters::Parameters;
use crate::scenario::source::Source;

/// Room for titles and notes, beyond the rows of the largest game.
const SPARE_LINES: usize = 100;
/// The delimiter is chosen on this much of the text.
const SAMPLE_BYTES: usize = 1 << 18;

pub fn too_many_strategies() -> Error {
    Error::limit("the number of strategies", MAX_STRATEGIES)
}

pub struct Line {
    pub row: Row,
    pub contents: Vec<Content>,
    /// Counted from 1.
    pub number: usize,
}

impl Line {
    pub fn len(&self) -> usize {
        self.contents.len()
    }

    pub fn text(&self, column: usize) -> &str {
        self.row.cells.get(column).map_or("", String::as_str)
    }

    pub fn content(&self, column: usize) -> Content {
        self.contents.get(column).copied().unwrap_or(Content::Empty)
    }

    pub fn is_payoff(&self, column: usize) -> bool {
        matches!(self.content(column), Content::Payoff | Content::Missing)
    }

    pub fn can_be_name(&self, column: usize) -> bool {
        cell::can_be_name(self.text(column), self.content(column))
    }

    pub fn payoffs(&self) -> usize {
        (0..self.len()).filter(|&column| self.is_payoff(column)).count()
    }

    pub fn locate(&self, column: usize, source: &Source, error: Error) -> Error {
        error.at(|| source.place(self.row.span_of(column, source)))
    }

    pub fn fault(&self, source: &Source, message: impl Into<String>, help: &str) -> Error {
        Error::input(message).help(help).at(|| source.place(self.row.span.clone()))
    }

    fn indent(&self) -> usize {
        self.contents.iter().take_while(|&&content| content == Content::Empty).count()
    }
}

pub struct Lines {
    pub lines: Vec<Line>,
    pub delimiter: u8,
    pub comments: usize,
}

/// The text with blanks in place of its comments, so that places stay as they are, and how many there were.
fn without_comments(source: &Source) -> (Source, usize) {
    let (mut text, mut count) = (String::with_capacity(source.text.len()), 0);
    for line in source.text.split_inclusive('\n') {
        let body = line.trim_end_matches('\n');
        let start = body.trim_start_matches([' ', '"']);
        let is_comment = ["# ", "## ", "% ", "%%", "// "].iter().any(|mark| start.starts_with(mark));
        let follows_number = |(row, _): &(&str, &str)| {
            row.trim_end().ends_with(|c: char| c.is_ascii_digit())
                && row.trim().contains([' ', '\t', ',', ';'])
        };
        let kept = match is_comment || start == "#" {
            true => "",
            false => body.split_once(" # ").filter(follows_number).map_or(body, |(row, _)| row),
        };
        count += usize::from(kept.len() < body.len());
        text += kept;
        text.extend(std::iter::repeat_n(' ', body.len() - kept.len()));
        text += &line[body.len()..];
    }
    (Source { name: source.name.clone(), text }, count)
}

/// The delimiter under which most rows look like rows of a table. Commas in titles and notes have no say.
fn delimiter(source: &Source, parameters: &Parameters) -> u8 {
    let text = source.text.trim_start_matches([' ', '\n']);
    let sample = Source::new("", &text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    let fitting_rows = |delimiter: u8| {
        let rows = sheet::rows(&sample, delimiter).take(200).flatten();
        rows.filter(|row| is_tabular(row, delimiter, parameters)).count()
    };
    let counts = DELIMITERS.map(fitting_rows);
    let most = counts.into_iter().max().unwrap_or(0);
    let best = DELIMITERS.into_iter().zip(counts).find(|&(_, count)| 2 * count > most);
    best.map_or_else(|| sheet::likely_delimiter(&sample), |(delimiter, _)| delimiter)
}

/// Whether a row is a few names and then payoffs. One payoff alone proves little: `Table 1` and
/// `Gains, 2024` are titles.
fn is_tabular(row: &Row, delimiter: u8, parameters: &Parameters) -> bool {
    let contents = row.cells.iter().rev().map(|text| cell::content(text, parameters));
    let tail: Vec<Content> = contents.take_while(|&content| content != Content::Word).collect();
    let names = &row.cells[..row.cells.len() - tail.len()];
    let has_digit = row.cells[names.len()..].iter().any(|text| text.contains(|c: char| c.is_ascii_digit()));
    match delimiter {
        // Spaces also stand in titles and inside formulas, so they need more proof.
        b' ' => {
            names.len() < 2
                && !names.iter().any(|name| holds_a_cell(name))
                && tail.iter().filter(|&&content| content == Content::Payoff).count() > 1
        }
        _ => {
            let is_split_wrongly = |text: &String| {
                let is_two_numbers = text.contains(' ')
                    && cell::is_numeral(text)
                    && cell::plain_numeral(text, Some('.'), delimiter).is_err();
                delimiter == b',' && (text.contains([';', '\t']) || text.starts_with(']') || is_two_numbers)
            };
            has_digit
                && names.len() <= 3
                && tail.len() + names.len() / 2 > 1
                && !row.cells.iter().any(is_split_wrongly)
        }
    }
}

/// Whether a name ends in a comma and a number, as the start of a row of CSV does.
fn holds_a_cell(name: &str) -> bool {
    name.rsplit_once([',', ';']).is_some_and(|(_, end)| cell::is_numeral(end))
}

/// A line such as `|---|---|`, which Markdown and people draw under a header.
fn is_rule(row: &Row) -> bool {
    let is_drawn =
        |text: &String| text.is_empty() || text.len() > 2 && text.chars().all(|c| "-=:+ ".contains(c));
    row.cells.iter().all(is_drawn)
}

/// Refuses a huge line before the CSV reader holds all of it. Quoted names may hide delimiters, hence the margin.
fn check_line_lengths(source: &Source, text: &str, delimiter: u8) -> Result<()> {
    let (most, mut start) = (100 * MAX_STRATEGIES, 0);
    for line in text.split_inclusive('\n') {
        let mut cells = line.split(char::from(delimiter)).filter(|cell| !cell.is_empty());
        if line.len() > most && cells.nth(most).is_some() {
            return Err(too_many_strategies().at(|| source.place(start..start + line.len())));
        }
        start += line.len();
    }
    Ok(())
}

pub fn read(source: &Arc<Source>, parameters: &Parameters, control: &Control) -> Result<Lines> {
    let (bare, comments) = without_comments(source);
    let delimiter = delimiter(&bare, parameters);
    check_line_lengths(source, &bare.text, delimiter)?;
    let (mut lines, mut wide_lines) = (Vec::new(), 0);
    let (mut number, mut counted) = (1, 0);
    let task = control.task("reading the matrix", source.text.len() as u64);
    for row in sheet::rows_cut_at(&bare, delimiter, 2 * MAX_STRATEGIES + 1) {
        let row = row?;
        task.advance(row.span.len() as u64)?;
        // Only the long form, with two names, a payoff and perhaps a row number, has more rows than strategies.
        wide_lines += usize::from(!(3..=4).contains(&row.filled()));
        if row.cells.len() > 2 * MAX_STRATEGIES
            || wide_lines > MAX_STRATEGIES + SPARE_LINES
            || lines.len() > MAX_STRATEGIES * MAX_STRATEGIES + SPARE_LINES
        {
            return Err(too_many_strategies()
                .help("a table in long form may have more rows, but only three columns")
                .at(|| source.place(row.span.clone())));
        }
        if !is_rule(&row) {
            number +=
                bare.text.as_bytes()[counted..row.span.start].iter().filter(|&&byte| byte == b'\n').count();
            counted = row.span.start;
            let contents = row.cells.iter().map(|text| cell::content(text, parameters)).collect();
            lines.push(Line { row, contents, number });
        }
    }
    trim_margin(&mut lines);
    if let Some(line) = line_with_side_label(&mut lines) {
        line.row.cells[0].clear();
        line.contents[0] = Content::Empty;
        trim_margin(&mut lines);
    }
    Ok(Lines { lines, delimiter, comments })
}

/// A table may start some columns in, under a title that does not.
fn trim_margin(lines: &mut [Line]) {
    let margin = lines.iter().filter(|line| line.row.filled() > 1).map(Line::indent).min().unwrap_or(0);
    for line in lines {
        let cut = margin.min(line.indent());
        line.row.cells.drain(..cut);
        line.contents.drain(..cut);
    }
}

/// The one row that has a word such as "Player" to the left of its name.
fn line_with_side_label(lines: &mut [Line]) -> Option<&mut Line> {
    let has_other_rows = lines.iter().any(|line| line.indent() == 1 && line.payoffs() > 0);
    let mut outermost = lines.iter_mut().filter(|line| line.row.filled() > 1 && line.indent() == 0);
    outermost.next().filter(|line| {
        has_other_rows
            && outermost.next().is_none()
            && line.len() > 3
            && (0..2).all(|column| matches!(line.content(column), Content::Word | Content::Doubtful))
            && (2..line.len()).all(|column| line.is_payoff(column))
    })
}
