//! The report as plain text for a terminal.

use textwrap::core::display_width;

use crate::error::printable;
use crate::report::{Block, Document};

const WIDTH: usize = 100;

fn paragraph(text: &str, indent: usize, out: &mut String) {
    let first = " ".repeat(indent + text.len() - text.trim_start_matches(' ').len());
    let later = if indent > 0 { format!("{first}  ") } else { String::new() };
    let options = textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&later);
    *out +=
        &textwrap::fill(printable(text).trim(), options.word_splitter(textwrap::WordSplitter::NoHyphenation));
    out.push('\n');
}

/// Whether the cells below the header are numbers, which line up on the right.
pub fn is_numeric(rows: &[Vec<String>], column: usize) -> bool {
    let is_number = |cell: &String| !cell.contains(|c: char| c.is_alphabetic() && c != 'e');
    column > 0 && rows.iter().skip(1).filter_map(|row| row.get(column)).all(is_number)
}

fn table(rows: &[Vec<String>], out: &mut String) {
    let width = |j: usize| {
        rows.iter()
            .filter_map(|row| row.get(j))
            .map(|cell| display_width(&printable(cell)))
            .max()
            .unwrap_or(0)
    };
    let columns: Vec<(usize, bool)> =
        (0..rows.first().map_or(0, Vec::len)).map(|j| (width(j), is_numeric(rows, j))).collect();
    for row in rows {
        let mut line = String::new();
        for (cell, &(width, is_numeric)) in row.iter().zip(&columns) {
            let cell = printable(cell);
            let padding = " ".repeat(width - display_width(&cell));
            line += &if is_numeric { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") };
        }
        *out += line.trim_end();
        out.push('\n');
    }
}

pub fn render(document: &Document) -> String {
    let mut out = String::new();
    paragraph(&document.title, 0, &mut out);
    for description in document.description.iter() {
        paragraph(description, 0, &mut out);
    }
    for section in &document.sections {
        let is_titled = !section.title.is_empty();
        if is_titled {
            out.push('\n');
            paragraph(&section.title, 0, &mut out);
        }
        for block in &section.blocks {
            match block {
                Block::Text(text) => paragraph(text, if is_titled { 2 } else { 0 }, &mut out),
                Block::Table(rows) | Block::Formulas(rows) => table(rows, &mut out),
                Block::Drawing(lines) => {
                    for line in lines.lines() {
                        out += &format!("  {}\n", printable(line));
                    }
                }
            }
        }
    }
    out
}
