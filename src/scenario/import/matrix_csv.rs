//! A symmetric game's matrix, as a spreadsheet saves it.

use std::sync::Arc;

use super::sheet::{self, Row};
use crate::error::{Error, Result, shorten};
use crate::expr::Expr;
use crate::game::Names;
use crate::math::Matrix;
use crate::scenario::field::{MAX_STRATEGIES, distinct_names};
use crate::scenario::node::Node;
use crate::scenario::parameters::Parameters;
use crate::scenario::source::Source;

const GROUPING_SPACES: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\''];

const PAIR_CURE: &str = "give only the row player's payoff in each cell";

pub struct MatrixFile {
    pub strategies: Names,
    pub cells: Matrix<Node>,
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    parameters: &'a Parameters,
}

/// Whether the text is digits and the marks that group or split them, with perhaps an exponent.
fn is_numeral(text: &str) -> bool {
    let mantissa =
        text.trim_start_matches(['+', '-', '\u{2212}', '\u{2013}']).split(['e', 'E']).next().unwrap_or("");
    mantissa.contains(|c: char| c.is_ascii_digit())
        && mantissa
            .chars()
            .all(|c| c.is_ascii_digit() || c == '.' || c == ',' || GROUPING_SPACES.contains(&c))
        && !text.contains(|c: char| c.is_alphabetic() && c != 'e' && c != 'E')
}

/// Whether `mark` could separate thousands here, as in 12,345.
fn could_group(text: &str, marks: &[char]) -> bool {
    let mut groups =
        text.trim_start_matches(|c: char| !c.is_ascii_digit() && !marks.contains(&c)).split(marks);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or("");
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal mark that this numeral proves, if it proves one.
fn proven_mark(text: &str) -> Option<char> {
    let last = text.chars().rev().find(|&c| c == '.' || c == ',')?;
    let other = if last == '.' { ',' } else { '.' };
    if text.matches(last).count() > 1 {
        return Some(other);
    }
    (text.contains(other) || !could_group(text, &[last])).then_some(last)
}

/// Finds a name, in any case if it is not there as written.
fn position_of(names: &[String], name: &str) -> Option<usize> {
    let lower = name.to_lowercase();
    names
        .iter()
        .position(|other| other == name)
        .or_else(|| names.iter().position(|other| other.to_lowercase() == lower))
}

/// Why a cell that would pass for arithmetic was probably not meant so, and the cure.
fn disguise(text: &str) -> Option<(&'static str, &'static str)> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_date = |mark: char| text.split(mark).count() == 3 && text.split(mark).all(is_digits);
    match text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        _ if is_date('-') || is_date('/') => {
            Some(("looks like a date", "a spreadsheet turns 1/2 into one; write 0.5"))
        }
        Some(inner) if inner.contains([',', ';']) && !inner.contains('(') => {
            Some(("looks like a pair of payoffs", PAIR_CURE))
        }
        Some(inner) if is_numeral(inner) && !inner.starts_with('-') => {
            Some(("may be negative, as in accounts", "write it with a minus sign, or without the brackets"))
        }
        _ => None,
    }
}

impl Reader<'_> {
    fn is_payoff(&self, text: &str) -> bool {
        is_numeral(text)
            || Expr::parse(text).is_ok_and(|expr| expr.names().iter().all(|name| self.parameters.has(name)))
    }

    fn node(&self, text: &str, row: &Row, column: usize) -> Node {
        // Finding the cell takes a scan of the row, which is too slow for every cell of a large game.
        let span = if column < 50 { row.span_of(column, self.source) } else { row.span.clone() };
        Node::text(text, "game.file".into(), self.source, span)
    }

    fn error(&self, row: &Row, column: usize, message: String, help: &str) -> Error {
        Error::input(message).help(help).at(|| self.source.place(row.span_of(column, self.source)))
    }

    /// The header, if any, and the rows of payoffs. Titles above and notes below are left out.
    fn split<'r>(&self, rows: &'r [Row]) -> Result<(Option<&'r Row>, &'r [Row])> {
        // Names that stand both across and down settle it, whatever the cells hold.
        for (k, header) in rows.iter().enumerate().take(50) {
            if let Some(body) = rows.get(k + 1..k + header.cells.len()).filter(|body| body.len() > 1)
                && (header.cells[0].is_empty() || !self.is_payoff(&header.cells[0]))
                && body.iter().all(|row| position_of(&header.cells[1..], &row.cells[0]).is_some())
                && rows.get(k + header.cells.len()).is_none_or(|next| next.filled() < header.cells.len())
            {
                return Ok((Some(header), body));
            }
        }
        let payoffs_in = |row: &Row| row.cells.iter().filter(|cell| self.is_payoff(cell)).count();
        let Some(last) =
            rows.iter().rposition(|row| payoffs_in(row) > 0 && 2 * payoffs_in(row) + 1 >= row.filled())
        else {
            return Err(Error::input(format!("`{}` holds no row of payoffs", self.source.name))
                .help("save one row of numbers for each strategy")
                .at(|| self.source.place(rows.last().map_or(0..0, |row| row.span.clone()))));
        };
        let width = rows.iter().filter(|row| payoffs_in(row) > 0).map(Row::filled).max().unwrap_or(0);
        let is_data = |row: &Row| {
            payoffs_in(row) > 0
                && (2 * payoffs_in(row) >= width || payoffs_in(row) == row.filled() && width <= 2)
        };
        let first = rows.iter().position(is_data).unwrap_or(last).min(last);

        let body = &rows[first..=last];
        let is_header =
            |row: &&Row| row.filled() > 1 || body.len() == 1 && row.cells.len() == body[0].cells.len();
        Ok((rows[..first].last().filter(is_header), body))
    }

    /// The one row that has a word such as "Player" to the left of its name.
    fn row_with_side_label<'r>(&self, rows: &'r mut [Row]) -> Option<&'r mut Row> {
        let mut outermost = rows.iter_mut().filter(|row| row.filled() > 1 && !row.cells[0].is_empty());
        let is_word = |cell: &String| !cell.is_empty() && !self.is_payoff(cell);
        outermost.next().filter(|row| {
            outermost.next().is_none()
                && row.cells.len() > 3
                && row.cells[..2].iter().all(is_word)
                && row.cells[2..].iter().all(|cell| self.is_payoff(cell))
        })
    }

    fn read(&self, delimiter: u8) -> Result<MatrixFile> {
        let mut rows: Vec<Row> =
            sheet::rows(self.source, delimiter).take(2 * MAX_STRATEGIES).collect::<Result<_>>()?;
        rows.retain(|row| !row.cells[0].starts_with("# "));
        if let Some(row) =
            rows.iter().find(|row| row.cells.len() > 2 * MAX_STRATEGIES).or(rows.get(MAX_STRATEGIES + 100))
        {
            return Err(Error::limit("the number of strategies", MAX_STRATEGIES)
                .at(|| self.source.place(row.span.clone())));
        }
        // A table may start some columns in, under a title that does not.
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let trim = |rows: &mut [Row]| {
            let margin = rows.iter().filter(|row| row.filled() > 1).map(indent).min().unwrap_or(0);
            rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin.min(indent(row)))));
        };
        trim(&mut rows);
        if let Some(row) = self.row_with_side_label(&mut rows) {
            row.cells[0].clear();
            trim(&mut rows);
        }

        let (header, body) = self.split(&rows)?;
        let n = body.len();
        // R and pandas number the rows of a table that has no row names.
        let is_numbered = header.is_some_and(|header| header.cells.len() == n || header.cells[0].is_empty())
            && (0..2).any(|first| {
                body.iter()
                    .zip(first..)
                    .all(|(row, k)| row.cells.len() == n + 1 && row.cells[0] == k.to_string())
            });
        let has_row_names = body.iter().all(|row| !self.is_payoff(&row.cells[0]))
            || header.is_some_and(|header| {
                body.iter().all(|row| row.cells.len() == n + 1 && header.cells.contains(&row.cells[0]))
            });
        let skip = usize::from(has_row_names || is_numbered);
        if let Some(row) = body.iter().find(|row| row.cells.len() != n + skip) {
            let found = row.cells.len() - skip;
            let message = format!("this row has {found} payoffs, but the matrix has {n} rows");
            let help = "a symmetric game is square, with no empty cell; with decimal commas, separate the cells by semicolons";
            return Err(self.error(row, usize::MAX - 1, message, help));
        }
        let named = |row: &Row, column: usize| self.node(&row.cells[column], row, column);
        let names_of = |nodes: &[Node]| {
            distinct_names(
                nodes.iter().map(|node| Ok((node.as_text().unwrap_or("").to_owned(), node))),
                &nodes[0],
            )
        };
        let row_names = has_row_names
            .then(|| names_of(&body.iter().map(|row| named(row, 0)).collect::<Vec<_>>()))
            .transpose()?;
        let strategies = match header {
            Some(header) if header.cells.len() == n || header.cells.len() == n + skip => names_of(
                &(header.cells.len() - n..header.cells.len()).map(|j| named(header, j)).collect::<Vec<_>>(),
            )?,
            Some(header) => {
                let message = format!("this row does not name the {n} columns of the matrix below it");
                return Err(self.error(
                    header,
                    usize::MAX - 1,
                    message,
                    "give one name for each column; put a title in a single cell",
                ));
            }
            None => row_names.clone().unwrap_or_else(|| (1..=n).map(|i| format!("S{i}")).collect()),
        };
        let (mut order, mut is_placed): (Vec<&Row>, _) = (body.iter().collect(), vec![false; n]);
        for (row, name) in body.iter().zip(row_names.iter().flat_map(|names| names.iter())) {
            let column = position_of(&strategies, name)
                .filter(|&column| !std::mem::replace(&mut is_placed[column], true))
                .ok_or_else(|| {
                    Error::unknown("column for the row", name, strategies.iter())
                        .also("rows and columns of a symmetric game have the same names")
                        .at(|| self.source.place(row.span_of(0, self.source)))
                })?;
            order[column] = row;
        }
        let pair =
            |i: usize, j: usize| order[i].cells[j + skip].split_once(',').map(|(a, b)| (a.trim(), b.trim()));
        if n > 1
            && (0..n).all(|i| {
                (0..n).all(|j| pair(i, j).is_some() && pair(i, j) == pair(j, i).map(|(a, b)| (b, a)))
            })
        {
            return Err(self.error(
                order[0],
                skip,
                "the cells look like pairs of payoffs, not decimals".to_owned(),
                PAIR_CURE,
            ));
        }
        let marks: Vec<char> = body
            .iter()
            .flat_map(|row| &row.cells[skip..])
            .filter(|c| is_numeral(c))
            .filter_map(|c| proven_mark(c))
            .collect();
        let mark = marks.first().copied().filter(|first| marks.iter().all(|mark| mark == first));
        let cells = Matrix::from_fn(n, n, |i, j| (order[i], j + skip)).try_map(|&(row, column)| {
            self.payoff_text(row, column, mark, delimiter).map(|text| self.node(&text, row, column))
        })?;
        Ok(MatrixFile { strategies, cells })
    }

    /// A cell as an expression, given the decimal mark that the whole matrix agrees on.
    fn payoff_text(&self, row: &Row, column: usize, mark: Option<char>, delimiter: u8) -> Result<String> {
        let text = &row.cells[column];
        if text.is_empty() {
            return Err(self.error(
                row,
                column,
                format!("cell {} of this row is empty", column + 1),
                "write 0 if the payoff is zero",
            ));
        }
        if let Some((doubt, cure)) = disguise(text) {
            return Err(self.error(row, column, format!("`{}` {doubt}", shorten(text, 40)), cure));
        }
        if !is_numeral(text) {
            return Ok(text.clone());
        }
        let customary = match (delimiter, text.contains(',')) {
            (b';', true) => Some(','),
            (b';', false) if text.contains('.') => None,
            (_, true) => None,
            (_, false) => Some('.'),
        };
        let ambiguous = || {
            let message =
                format!("`{}` is ambiguous: its mark may split decimals or thousands", shorten(text, 40));
            self.error(
                row,
                column,
                message,
                "save the numbers without thousands separators, or with one more decimal",
            )
        };
        let mark = proven_mark(text).or(mark).or(customary).ok_or_else(ambiguous)?;
        let (whole, fraction) =
            text.split_once(mark).map_or((text.as_str(), None), |(whole, fraction)| (whole, Some(fraction)));
        let grouping = [&GROUPING_SPACES[..], &['.', ',']].concat();
        if whole.contains(&grouping[..]) && !could_group(whole, &grouping) {
            return Err(self.error(
                row,
                column,
                format!("`{}` is not one number", shorten(text, 40)),
                "put one number in each cell",
            ));
        }
        Ok(whole.replace(&grouping[..], "") + &fraction.map_or(String::new(), |digits| format!(".{digits}")))
    }
}

pub fn read(source: &Arc<Source>, parameters: &Parameters) -> Result<MatrixFile> {
    Reader { source, parameters }.read(sheet::likely_delimiter(source))
}
