//! A table with a row and a column for each strategy.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::cell::{Content, is_numeral};
use super::lines::{Line, too_many_strategies};
use super::reader::{Layout, Reader, TWO_ROLES_CURE, empty_cell};
use super::table::{Table, counts_from, is_numbered};
use crate::error::{Error, Result, shorten};
use crate::game::Names;
use crate::math::Matrix;
use crate::report::prose;
use crate::scenario::field::MAX_STRATEGIES;
use crate::slips::PAIR_CURE;

/// What R, MATLAB, Julia and spreadsheets put around a number to label a row or column that has no name.
const PLACEHOLDERS: [(&str, &str); 12] = [
    ("", ""),
    ("v", ""),
    ("x", ""),
    ("x.", ""),
    ("...", ""),
    ("var", ""),
    ("col", ""),
    ("column", ""),
    ("column_", ""),
    ("row", ""),
    ("[,", "]"),
    ("[", ",]"),
];

const UNNAMED: &str = "It has no names, so the strategies were numbered.";
const FROM_ROWS: &str = "The names are those in its first column.";
const FROM_HEADER: &str = "The names are those in its header row.";
const FROM_BOTH: &str = "The names are those in its first column and its header row.";

/// The last words in the names of a last row or column that sums up the others.
const TOTALS: [&str; 8] = ["total", "totals", "sum", "mean", "average", "all", "min", "max"];

fn are_placeholders(names: &[String]) -> bool {
    let lower: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    PLACEHOLDERS.iter().any(|(before, after)| {
        let numbers =
            || lower.iter().map(|name| name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)));
        (0..2).any(|first| counts_from(first, numbers().map(|number| number.unwrap_or("").trim())))
    })
}

fn numbered(letter: char, count: usize) -> Names {
    (1..=count).map(|number| format!("{letter}{number}")).collect()
}

fn has_row_names(table: &Table, has_two_roles: bool) -> bool {
    let Table { header, body, .. } = *table;
    let width = body.iter().map(Line::len).max().unwrap_or(0);
    let has_word = body.iter().any(|line| matches!(line.content(0), Content::Word | Content::Doubtful));
    let fits_a_square = !has_two_roles && width == body.len() + 1;
    let are_in_header = |header: &Line| body.iter().all(|line| header.row.cells.contains(&line.row.cells[0]));
    table.has_matching_names
        || has_word && body.iter().all(|line| line.can_be_name(0) || line.content(0) == Content::Empty)
        || header.is_some_and(|header| {
            let is_shorter = header.len() + 1 == width;
            header.content(0) == Content::Empty
                || (is_shorter || fits_a_square)
                    && (has_word || is_numbered(body) && (is_shorter || body.len() > 1))
                || fits_a_square && are_in_header(header)
        })
}

/// Names the cell that is to blame for a wrong shape, if one plainly is.
fn check_cells(reader: &Reader, table: &Table, skip: usize) -> Result<()> {
    let named_width = table.header.filter(|header| header.content(0) == Content::Empty).map_or(0, Line::len);
    for line in table.body {
        for column in skip..line.len().max(named_width) {
            let text = line.text(column);
            let error = match line.content(column) {
                Content::Empty => empty_cell(column),
                _ if text.starts_with('(') && !text.contains(')') => {
                    Error::input("the cells look like pairs of payoffs").help(PAIR_CURE)
                }
                Content::Word => Error::input(format!("`{}` is not a payoff", shorten(text, 40))).help(match reader.delimiter {
                    b' ' => "put a name that has spaces in quotes, or separate the cells by commas",
                    _ => "a row has one name and then payoffs; in long form, it has two names and then one payoff",
                }),
                _ => continue,
            };
            return Err(line.locate(column, reader.source, error));
        }
    }
    Ok(())
}

/// Refuses any row that does not fit, and gives the number of columns of payoffs.
fn check_shape(reader: &Reader, table: &Table, skip: usize) -> Result<usize> {
    let (source, body, rows) = (reader.source, table.body, table.body.len());
    let widest = body.iter().map(Line::len).max().unwrap_or(0) - skip;
    if let Some(line) = body.get(MAX_STRATEGIES).or(body.first().filter(|_| widest > MAX_STRATEGIES)) {
        return Err(line.locate(0, source, too_many_strategies()));
    }
    let columns = if reader.has_two_roles { (body[0].len() - skip).max(1) } else { rows };
    let Some(line) = body.iter().find(|line| line.len() != columns + skip) else { return Ok(columns) };
    check_cells(reader, table, skip)?;
    let found = prose::count(line.len() - skip, "payoff", "payoffs");
    let commas = "with decimal commas, separate the cells by semicolons; a cell holds one payoff, not a pair";
    if reader.has_two_roles {
        let message = format!("this row has {found}, but the first row has {columns}");
        return Err(line.fault(source, message, "give every row a payoff in each column").also(commas));
    }
    let message = format!("this row has {found}, but the matrix has {}", prose::count(rows, "row", "rows"));
    let is_rectangular = body.iter().all(|other| other.len() == line.len());
    let mut error = match is_rectangular {
        true => line.fault(
            source,
            message,
            &format!("a symmetric game is square, without totals; {}", TWO_ROLES_CURE),
        ),
        false => line.fault(source, message, "a symmetric game is square, with no empty cell"),
    };
    if reader.delimiter == b',' && line.len() > columns + skip {
        error = error.also(commas);
    } else if skip == 1 && table.header.is_none() && line.content(0) == Content::Doubtful {
        error = error
            .also(&format!("`{}` was read as a name, since no parameter has it", shorten(line.text(0), 20)));
    }
    Err(error)
}

pub fn read<'a>(reader: &Reader, table: &Table<'a>) -> Result<Layout<'a>> {
    let skip = usize::from(has_row_names(table, reader.has_two_roles));
    let (body, width) = (table.body, check_shape(reader, table, skip)?);
    let row_names = (skip == 1).then(|| reader.names(body.iter().map(|line| (line, 0)))).transpose()?;
    let column_names = match table.header {
        Some(header) if (width..=width + skip).contains(&header.len()) => {
            Some(reader.names((header.len() - width..header.len()).map(|column| (header, column)))?)
        }
        Some(header) => {
            return Err(header.fault(
                reader.source,
                format!("this row does not name the {width} columns of the matrix below it"),
                "give one name for each column; put a title in a single cell",
            ));
        }
        None => None,
    };
    let mut order: Vec<&Line> = body.iter().collect();
    let (rows, columns, origin) = match (row_names, column_names) {
        (None, None) if reader.has_two_roles => (numbered('R', body.len()), numbered('C', width), UNNAMED),
        (Some(rows), None) if reader.has_two_roles => (rows, numbered('C', width), FROM_ROWS),
        (None, Some(columns)) if reader.has_two_roles => (numbered('R', body.len()), columns, FROM_HEADER),
        (Some(rows), Some(columns)) if reader.has_two_roles => (rows, columns, FROM_BOTH),
        (None, None) => (numbered('S', width), numbered('S', width), UNNAMED),
        (Some(rows), None) => (rows.clone(), rows, FROM_ROWS),
        (None, Some(columns)) => (columns.clone(), columns, FROM_HEADER),
        (Some(rows), Some(columns)) => match matched(reader, body, &rows, &columns) {
            Ok((sorted, names)) => {
                order = sorted;
                (names.clone(), names, "The rows were matched to the columns by name.")
            }
            Err(_) if are_placeholders(&rows) && columns[0] == "[,1]" => {
                (numbered('S', width), numbered('S', width), UNNAMED)
            }
            Err(_) if are_placeholders(&rows) => (columns.clone(), columns, FROM_HEADER),
            Err(_) if are_placeholders(&columns) && !rows.iter().any(|name| columns.contains(name)) => {
                (rows.clone(), rows, FROM_ROWS)
            }
            Err(error) => return Err(error),
        },
    };
    let cells = Matrix::from_fn(rows.len(), width, |i, j| (order[i], j + skip));
    Ok(Layout { rows, columns, cells, remark: origin.to_owned(), doubt: doubt(reader, table, skip) })
}

/// The rows in the order of the columns, and the strategies' names.
fn matched<'a>(
    reader: &Reader,
    body: &'a [Line],
    rows: &[String],
    columns: &[String],
) -> Result<(Vec<&'a Line>, Names)> {
    let lower = |name: &str| name.to_lowercase().nfc().collect::<String>();
    let exactly: FxHashMap<&String, usize> = columns.iter().zip(0..).collect();
    let in_any_case: FxHashMap<String, usize> = columns.iter().map(|name| lower(name)).zip(0..).collect();
    let mut names = columns.to_vec();
    let mut order: Vec<Option<&Line>> = vec![None; columns.len()];
    for (line, name) in body.iter().zip(rows) {
        let as_written = exactly.get(name).or_else(|| in_any_case.get(&lower(name)));
        // R rewrites the header `Tit for Tat` as `Tit.for.Tat`, and `1` as `X1`.
        let dotted = name.replace(|c: char| !c.is_alphanumeric() && c != '_', ".");
        let spellings = ["", "x", "vs ", "vs. ", "against "].into_iter();
        let mut respelt =
            spellings.flat_map(|before| [name, &dotted].map(|name| lower(&format!("{before}{name}"))));
        let found = as_written.or_else(|| respelt.find_map(|spelling| in_any_case.get(&spelling)));
        let Some(&column) = found.filter(|&&column| order[column].is_none()) else {
            let error = Error::unknown("column for the row", name, columns).also(&format!(
                "rows and columns of a symmetric game have the same names; {}",
                TWO_ROLES_CURE
            ));
            return Err(line.locate(0, reader.source, error));
        };
        order[column] = Some(line);
        if as_written.is_none() {
            names[column] = name.clone();
        }
    }
    Ok((order.into_iter().flatten().collect(), names.into()))
}

/// A second reading that fits as well, where numbers may be either labels or payoffs.
fn doubt(reader: &Reader, table: &Table, skip: usize) -> Option<String> {
    let top = &table.body[0];
    let counts_columns = |line: &Line| counts_from(0, line.row.cells[skip..].iter().map(String::as_str));
    let is_like_a_row = |header: &Line| {
        let has_numbers = header.row.cells[skip..].iter().all(|text| is_numeral(text));
        has_numbers && header.len() == top.len() && header.content(0) != Content::Empty
    };
    let last_names = [
        table.body[table.body.len() - 1].text(0),
        table.header.map_or("", |header| header.text(header.len() - 1)),
    ];
    let total = last_names
        .into_iter()
        .find(|name| TOTALS.contains(&name.to_lowercase().rsplit(' ').next().unwrap_or_default()));
    if let Some(total) = total.filter(|_| reader.has_two_roles || table.body.len() > 2) {
        return Some(format!("`{total}` was read as a strategy; if it sums up the others, remove it"));
    }
    let doubt = match table.header {
        Some(header) if !reader.has_two_roles && !table.has_matching_names && is_like_a_row(header) => {
            format!("line {} was read as the numbers of the columns, not as payoffs", header.number)
        }
        _ if !reader.has_two_roles => return None,
        None if table.body.len() > 1 && top.len() > 2 + skip && counts_columns(top) => {
            format!("line {} was read as payoffs, though it may number the columns", top.number)
        }
        _ if skip == 0
            && table.body.len() > 2 - usize::from(table.header.is_some())
            && is_numbered(table.body) =>
        {
            "the first column was read as payoffs, though it may number the rows".to_owned()
        }
        Some(header) if header.is_payoff(1) && top.is_payoff(0) && skip == 1 && !is_numbered(table.body) => {
            "the first row and column were read as names, since the corner is empty".to_owned()
        }
        _ => return None,
    };
    Some(format!("{doubt}; to leave no doubt, name the rows and columns with words"))
}
