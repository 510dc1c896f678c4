//! The report as plain text for a terminal.

use textwrap::core::display_width;

use crate::error::printable;
use crate::report::{Block, Document, Prominence, Section, prose};

const WIDTH: usize = 100;
/// If more sections than these are left out, only the first is named.
const MOST_NAMED: usize = 3;

const UNBROKEN_SPACE: &str = "\u{a0}";

/// Keeps an equation such as `G(Hawk, Dove) = 2` on one line.
fn with_equations_joined(text: &str) -> String {
    let unbroken = |text: String, sign: &&str| {
        text.replace(&format!(" {sign} "), &[UNBROKEN_SPACE, UNBROKEN_SPACE].join(sign))
    };
    let text = ["=", "<", ">", "<=", ">=", "!="].iter().fold(text.to_owned(), unbroken);
    let joined = |part: &str| match part.split_once(')') {
        Some((inside, rest)) => format!("{}){rest}", inside.replace(' ', UNBROKEN_SPACE)),
        None => part.to_owned(),
    };
    let mut parts = text.split("G(");
    parts.next().map(str::to_owned).into_iter().chain(parts.map(joined)).collect::<Vec<_>>().join("G(")
}

fn paragraph(text: &str, indent: usize, out: &mut String) {
    let first = " ".repeat(indent + text.len() - text.trim_start_matches(' ').len());
    let later = if indent > 0 { format!("{first}  ") } else { String::new() };
    let options = textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&later);
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    *out +=
        &textwrap::fill(&with_equations_joined(printable(text).trim()), options).replace(UNBROKEN_SPACE, " ");
    out.push('\n');
}

/// Whether the cells below the header are numbers, which line up on the right.
pub fn is_numeric(rows: &[Vec<String>], column: usize) -> bool {
    let is_number = |cell: &String| !cell.contains(|c: char| c.is_alphabetic() && c != 'e');
    column > 0 && rows.iter().skip(1).filter_map(|row| row.get(column)).all(is_number)
}

fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width = |j: usize| {
        rows.iter()
            .filter_map(|row| row.get(j))
            .map(|cell| display_width(&printable(cell)))
            .max()
            .unwrap_or(0)
    };
    let columns: Vec<(usize, bool)> =
        (0..rows.first().map_or(0, Vec::len)).map(|j| (width(j), is_numeric(rows, j))).collect();
    let line = |row: &Vec<String>| {
        let mut line = String::new();
        for (cell, &(width, is_numeric)) in row.iter().zip(&columns) {
            let cell = printable(cell);
            let padding = " ".repeat(width - display_width(&cell));
            line += &if is_numeric { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") };
        }
        line
    };
    rows.iter().map(line).collect()
}

/// Formulas with their values beside them if there is room, and else below them.
fn with_values(formulas: Vec<String>, values: Vec<String>) -> Vec<String> {
    const BETWEEN: &str = "     =   ";
    let width = |lines: &[String]| lines.first().map_or(0, |line| display_width(line));
    if formulas.len() != values.len() || width(&formulas) + BETWEEN.len() + width(&values) > WIDTH {
        return [formulas, vec!["  In numbers:".to_owned()], values].concat();
    }
    let middle = formulas.len() / 2;
    let joined = |(k, (left, right)): (usize, (&String, &String))| {
        format!("{left}{:1$}{right}", if k == middle { BETWEEN } else { "" }, BETWEEN.len())
    };
    formulas.iter().zip(&values).enumerate().map(joined).collect()
}

fn section(section: &Section, out: &mut String) {
    let is_titled = !section.title.is_empty();
    if is_titled {
        out.push('\n');
        paragraph(&section.title, 0, out);
    }
    let mut blocks = section.blocks.iter().peekable();
    while let Some(block) = blocks.next() {
        let lines = match (block, blocks.peek()) {
            (Block::Text(text), _) => {
                paragraph(text, if is_titled { 2 } else { 0 }, out);
                continue;
            }
            (Block::Formulas(formulas), Some(Block::Table(values))) => {
                blocks.next();
                with_values(table(formulas), table(values))
            }
            (Block::Table(rows) | Block::Formulas(rows), _) => table(rows),
            (Block::Drawing(lines), _) => {
                lines.lines().map(|line| format!("  {}", printable(line))).collect()
            }
        };
        for line in lines {
            *out += line.trim_end();
            out.push('\n');
        }
    }
}

/// Without `details`, the description ends after its first paragraph, and the details are only named.
pub fn render(document: &Document, details: bool) -> String {
    let mut out = String::new();
    paragraph(&document.title, 0, &mut out);
    let description = prose::paragraphs(document.description.as_deref().unwrap_or_default());
    for (k, text) in description.iter().enumerate().filter(|(k, _)| details || *k == 0) {
        if k > 0 {
            out.push('\n');
        }
        paragraph(text, 0, &mut out);
    }
    let (shown, hidden): (Vec<&Section>, Vec<&Section>) =
        document.sections.iter().partition(|section| details || section.prominence != Prominence::Detail);
    for shown in shown {
        section(shown, &mut out);
    }
    let rest = (!details && description.len() > 1).then(|| "the rest of the description".to_owned());
    let named = if hidden.len() > MOST_NAMED { 1 } else { hidden.len() };
    let titles = hidden[..named].iter().map(|section| format!("\"{}\"", section.title));
    let others = (named < hidden.len()).then(|| format!("{} more sections", hidden.len() - named));
    let left_out: Vec<String> = rest.into_iter().chain(titles).chain(others).collect();
    if !left_out.is_empty() {
        out.push('\n');
        paragraph(&format!("Add --details to see {}.", prose::listed(left_out, "and")), 0, &mut out);
    }
    out
}
