//! A section's paragraphs and tables.

use super::sentence::Vocabulary;
use crate::output::escape::escape;
use crate::output::summary::is_numeric;
use crate::report::Block;

/// A table whose rows are longer than this is set smaller, to fit on paper.
const WIDE_ROW_CHARACTERS: usize = 88;
/// A cell with no more characters than this is kept on one line.
const SHORT_CELL_CHARACTERS: usize = 24;

pub fn html(blocks: &[Block], vocabulary: &Vocabulary) -> String {
    let has_its_values = |a: &Block, b: &Block| matches!((a, b), (Block::Formulas(formulas), Block::Table(values)) if formulas.first() == values.first());
    let group = |blocks: &[Block]| match blocks {
        [formulas, values] => format!(
            "<div class=\"pair\">\n{}<span>=</span>\n{}</div>\n",
            one(formulas, vocabulary),
            one(values, vocabulary)
        ),
        _ => blocks.iter().map(|block| one(block, vocabulary)).collect(),
    };
    blocks.chunk_by(has_its_values).map(group).collect()
}

fn one(block: &Block, vocabulary: &Vocabulary) -> String {
    match block {
        Block::Text(text) => {
            let class = if text.starts_with(' ') { " class=\"working\"" } else { "" };
            format!("<p{class}>{}</p>\n", vocabulary.sentence(text.trim()))
        }
        Block::Drawing(lines) => preformatted("drawing", lines),
        Block::Table(rows) => table(rows, |_, cell| vocabulary.sentence(cell)),
        Block::Formulas(rows) => table(rows, |is_label, cell| match is_label {
            true => escape(cell),
            false => vocabulary.expressions(cell),
        }),
    }
}

pub fn preformatted(class: &str, text: &str) -> String {
    format!("<pre class=\"{class}\">{}</pre>\n", text.lines().map(escape).collect::<Vec<_>>().join("\n"))
}

/// `set` is told whether a cell is in the first row or column.
fn table(rows: &[Vec<String>], set: impl Fn(bool, &str) -> String) -> String {
    let Some((header, body)) = rows.split_first() else { return String::new() };
    let numeric: Vec<bool> = (0..header.len()).map(|column| is_numeric(rows, column)).collect();
    // An empty corner shows that the first column names the rows.
    let has_row_names = header.first().is_some_and(String::is_empty);
    let class = if has_row_names { " matrix" } else { "" };
    let row = |cells: &[String], is_header: bool| {
        let cell = |(column, text): (usize, &String)| {
            let (tag, scope) = match (is_header, column) {
                (true, _) => ("th", " scope=\"col\""),
                (false, 0) if has_row_names => ("th", " scope=\"row\""),
                _ => ("td", ""),
            };
            let is_short = !is_header && text.chars().count() <= SHORT_CELL_CHARACTERS;
            let class = match (numeric.get(column) == Some(&true), is_short) {
                (true, true) => " class=\"number whole\"",
                (true, false) => " class=\"number\"",
                (false, true) => " class=\"whole\"",
                (false, false) => "",
            };
            format!("<{tag}{scope}{class}>{}</{tag}>", set(is_header || column == 0, text))
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let length = |cells: &Vec<String>| -> usize {
        cells.iter().map(|cell| cell.chars().count().min(SHORT_CELL_CHARACTERS) + 3).sum()
    };
    let wide = if rows.iter().any(|cells| length(cells) > WIDE_ROW_CHARACTERS) { " wide" } else { "" };
    format!(
        "<div class=\"table{class}{wide}\"><table>\n<thead>{}</thead>\n<tbody>\n{}</tbody></table></div>\n",
        row(header, true),
        body.iter().map(|cells| row(cells, false)).collect::<String>()
    )
}
