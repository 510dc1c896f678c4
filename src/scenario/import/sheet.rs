//! Delimited text as rows of cells, whatever the delimiter.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::scenario::source::Source;

/// In order of preference: a comma may also be a decimal mark, and a space part of a name.
pub const DELIMITERS: [u8; 5] = *b"\t;,| ";

pub struct Row {
    /// Trimmed, and without empty cells at the end.
    pub cells: Vec<String>,
    pub span: Range<usize>,
}

impl Row {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Where a cell stands, as near as its text shows.
    pub fn span_of(&self, column: usize, source: &Source) -> Range<usize> {
        let mut found = self.span.start..self.span.start;
        for cell in self.cells.iter().take(column + 1) {
            let Some(offset) =
                source.text.get(found.end..self.span.end).and_then(|rest| rest.find(cell.as_str()))
            else {
                return self.span.clone();
            };
            found = found.end + offset..found.end + offset + cell.len();
        }
        if found.is_empty() { self.span.clone() } else { found }
    }
}

/// The rows that are not blank, one by one.
pub fn rows(source: &Source, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    rows_cut_at(source, delimiter, usize::MAX)
}

/// Like [`rows`], but a row keeps only its first `most` cells, so that a huge one takes little memory.
pub fn rows_cut_at(source: &Source, delimiter: u8, most: usize) -> impl Iterator<Item = Result<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(source.text.as_bytes());
    let mut record = csv::StringRecord::new();
    let next = move || {
        let start = reader.position().byte() as usize;
        match reader.read_record(&mut record) {
            Ok(false) => return None,
            Ok(true) => {}
            Err(cause) => {
                return Some(Err(Error::input(cause.to_string()).at(|| source.place(start..start))));
            }
        }
        let end = reader.position().byte() as usize;
        let start = end - source.text.get(start..end).map_or(0, |text| text.trim_start_matches('\n').len());
        let unused = record.iter().rev().take_while(|cell| clean(cell).is_empty()).count();
        let cells = record.iter().take(record.len() - unused).map(clean);
        let cells = cells
            .filter(|cell| delimiter != b' ' || !cell.is_empty())
            .take(most)
            .map(str::to_owned)
            .collect();
        Some(Ok(Row { cells, span: start..end }))
    };
    std::iter::from_fn(next)
        .filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty() || row.cells[0].starts_with("sep=")))
}

/// Drops padding, and the apostrophe that guards against formulas.
fn clean(padded: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let mut cell = padded.trim_matches(is_padding);
    // In CSV a quote after padding is part of the text, but people type `"a", "b"`.
    if padded.starts_with(is_padding) {
        cell = cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell);
    }
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

/// The delimiter that splits most of the first rows.
pub fn likely_delimiter(source: &Source) -> u8 {
    let split_rows =
        |delimiter: u8| rows(source, delimiter).take(200).flatten().filter(|row| row.cells.len() > 1).count();
    let counts = DELIMITERS.map(split_rows);
    let most = counts[..4].iter().copied().max().unwrap_or(0);
    (0..4).find(|&k| most > 0 && 2 * counts[k] > most).map_or(b' ', |k| DELIMITERS[k])
}
