//! Turns the cells of a table into payoffs, and notes the liberties that this took.

use super::cell;
use super::lines::Line;
use super::reader::{Reader, empty_cell};
use crate::error::Result;
use crate::expr::parse_number;
use crate::math::Matrix;
use crate::report::prose;
use crate::scenario::node::{Kind, Node};

#[derive(Default)]
pub struct Liberties {
    /// How the first number with a comma was read.
    pub with_comma: Option<String>,
    /// The numbers that were printed in full from floating point.
    pub printed_doubles: Vec<f64>,
}

pub fn read(reader: &Reader, cells: &Matrix<(&Line, usize)>) -> Result<(Matrix<Node>, Liberties)> {
    let texts = cells.entries().iter().map(|&(line, column)| line.text(column));
    let mut marks = texts.filter(|text| cell::is_numeral(text)).filter_map(cell::proven_mark);
    let mark = marks.next().filter(|&first| marks.all(|mark| mark == first));
    let mut liberties = Liberties::default();
    let mut payoff = |line: &Line, column: usize| {
        reader.control.check()?;
        let text = line.text(column);
        if text.is_empty() {
            return Err(empty_cell(column));
        }
        cell::check(text, line.content(column))?;
        if !cell::is_numeral(text) {
            return Ok(Kind::text(text));
        }
        let mut plain = cell::plain_numeral(text, mark, reader.delimiter)?;
        if liberties.with_comma.is_none() && text.contains(',') {
            liberties.with_comma =
                Some(format!("`{}` was read as {}", prose::name(text), prose::name(&plain)));
        }
        if let Some(double) = cell::shortest_decimal(&plain) {
            plain = format!("{double:e}");
            liberties.printed_doubles.push(double);
        }
        parse_number(&plain).map(Kind::Number)
    };
    let nodes = cells.try_map(|&(line, column)| match payoff(line, column) {
        Ok(kind) => Ok(reader.node(kind, (line, column))),
        Err(error) => Err(line.locate(column, reader.source, error)),
    })?;
    Ok((nodes, liberties))
}
