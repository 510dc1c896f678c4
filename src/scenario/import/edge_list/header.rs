//! Where the edges begin: below any titles, a header, or a line that counts the nodes and the edges.

use rustc_hash::FxHashSet;

use super::cells::{Cells, EMPTY, at};
use super::columns::Columns;
use super::delimiter::BLANKS;
use super::formats::not_read;
use super::names;
use super::options::{Column, Options};
use crate::control::Control;
use crate::error::{Error, Result};

/// A header is looked for among this many rows.
const MOST_ROWS_ABOVE: usize = 5;

/// How surely two words at the top of a file name the ends of its edges.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    Sure,
    /// They could also be nodes, or the two ends of a stretch of time.
    Likely,
    /// They are common names of nodes, and count only in a row that is known to be a header.
    InHeader,
}

const END_NAMES: [([&str; 2], Trust); 16] = [
    (["source", "target"], Trust::Sure),
    (["from", "to"], Trust::Sure),
    (["src", "dst"], Trust::Sure),
    (["source", "destination"], Trust::Sure),
    (["node1", "node2"], Trust::Sure),
    (["fromnode", "tonode"], Trust::Sure),
    (["origin", "destination"], Trust::Likely),
    (["tail", "head"], Trust::Likely),
    (["u", "v"], Trust::InHeader),
    (["i", "j"], Trust::InHeader),
    (["sender", "receiver"], Trust::InHeader),
    (["ego", "alter"], Trust::InHeader),
    (["nodea", "nodeb"], Trust::InHeader),
    (["vertex1", "vertex2"], Trust::InHeader),
    (["id1", "id2"], Trust::InHeader),
    (["start", "end"], Trust::Likely),
];

/// The columns whose labels are usual names of the two ends, however they are spelled: `From`, `source_id`.
pub fn named_ends(labels: &[impl AsRef<str>]) -> Option<([usize; 2], Trust)> {
    let stem = |label: &str| {
        let letters: String = label.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        letters.strip_suffix("id").map_or(letters.clone(), str::to_owned)
    };
    let stems: Vec<String> = labels.iter().map(|label| stem(label.as_ref())).collect();
    let find = |word: &str| {
        let exact = labels.iter().position(|label| label.as_ref().eq_ignore_ascii_case(word));
        exact.or_else(|| stems.iter().position(|stem| stem == word))
    };
    END_NAMES.iter().find_map(|([from, to], trust)| Some(([find(from)?, find(to)?], *trust)))
}

/// The rows above the edges.
#[derive(Clone, Copy)]
pub enum Top {
    /// The edges begin in this row.
    Edges(usize),
    Header(usize),
    Counts(usize),
}

impl Top {
    pub fn titles(self) -> usize {
        let (Self::Edges(row) | Self::Header(row) | Self::Counts(row)) = self;
        row
    }

    pub fn first_edge(self) -> usize {
        self.titles() + usize::from(!matches!(self, Self::Edges(_)))
    }

    /// The header's cells, or none.
    pub fn header<'a>(self, cells: &'a Cells) -> &'a [u32] {
        if let Self::Header(row) = self { cells.row(row) } else { &[] }
    }
}

fn ask(cells: &Cells, row: usize, doubt: &str) -> Error {
    cells.fault(
        row,
        doubt,
        "add `header = true` beside `file` to skip this row, or `header = false` to read it",
    )
}

/// Whether a cell of `row` stands in a different row further down.
fn reappears(cells: &Cells, row: usize, id: u32) -> bool {
    id != EMPTY && cells.rows_from(row + 1).any(|other| other.contains(&id) && other != cells.row(row))
}

/// A row near the top that has the names given in `columns`, or the usual names of the ends.
fn named_header(cells: &Cells, first: usize, options: &Options) -> Result<Option<usize>> {
    let wanted = options.columns.iter().flatten().filter_map(|column| match column {
        Column::Named(name) => Some(name.as_str()),
        Column::Numbered(_) => None,
    });
    let wanted: Vec<&str> = wanted.collect();
    for row in first..cells.len().min(first + MOST_ROWS_ABOVE) {
        let (labels, ids) = (cells.texts(row), cells.row(row));
        let is_edge = |above: usize| {
            cells.row(above).len() == ids.len()
                && cells.row(above).iter().take(2).any(|&id| reappears(cells, above, id))
        };
        let has_wanted = !wanted.is_empty() && wanted.iter().all(|name| labels.contains(name));
        let width = cells.rows_from(row + 1).next().map_or(usize::MAX, <[u32]>::len);
        let named = named_ends(&labels)
            .filter(|(ends, trust)| *trust != Trust::InHeader && ends[0].max(ends[1]) < width.max(2));
        if (!has_wanted && named.is_none()) || (first..row).any(is_edge) {
            continue;
        }
        let Some((ends, trust)) = named.filter(|_| !has_wanted) else { return Ok(Some(row)) };
        let reused = ends.iter().filter(|&&column| reappears(cells, row, ids[column])).count();
        if reused <= usize::from(trust == Trust::Sure) || options.header == Some(true) {
            return Ok(Some(row));
        }
        if row == first {
            return Err(ask(
                cells,
                row,
                "this row looks like a header, but its names are also nodes further down",
            ));
        }
    }
    Ok(None)
}

/// The last of a few rows of words above nodes that are all numbers.
fn words_above_numbers(cells: &Cells, first: usize) -> Option<usize> {
    let ends = |row: &[u32]| [at(row, 0), at(row, 1)];
    let is_of_words = |row: &usize| ends(cells.row(*row)).iter().all(|&id| !cells.is_number(id));
    let last = (first..cells.len()).take(MOST_ROWS_ABOVE).take_while(is_of_words).last()?;
    let is_numbered = |row: &[u32]| {
        row == cells.row(last)
            || ends(row)
                .iter()
                .all(|&id| id == EMPTY || cells.is_whole(id) || names::is_missing(cells.name(id)))
    };
    let is_apart = |row: usize| !ends(cells.row(row)).iter().any(|&id| reappears(cells, row, id));
    // Several rows of words are taken for titles only if the numbered rows outnumber them.
    (cells.len() - (last + 1) > 2 * (last - first)
        && cells.rows_from(last + 1).all(is_numbered)
        && (first..=last).all(is_apart))
    .then_some(last)
}

/// Whether a row could give the numbers of the nodes and of the edges below it.
fn is_count_line(cells: &Cells, row: usize, below: &Columns) -> bool {
    let Some(numbers) = cells.row(row).iter().map(|&id| cells.count(id)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let (edges, found) = (cells.len() - row - 1, below.names_in_either(0, 1));
    let fits = |nodes: usize, count: usize| {
        // Nodes without an edge may be counted too, and an edge may be listed in both directions.
        let is_within =
            |row: &[u32]| row.iter().take(2).all(|&id| cells.count(id).is_none_or(|node| node <= nodes));
        (count == edges || count.checked_mul(2) == Some(edges))
            && (nodes == found && edges > 2 || nodes >= found && cells.rows_from(row + 1).all(is_within))
    };
    match numbers[..] {
        [rows, columns, count] if rows == columns && fits(rows, count) => true,
        [nodes, count, ..] => fits(nodes, count) || edges > 2 && nodes == edges && fits(count, nodes),
        _ => false,
    }
}

/// METIS counts the nodes and the edges, and then lists each node's neighbours without the node itself.
fn refuse_metis(cells: &Cells, row: usize) -> Result<()> {
    let below = cells.rows_from(row + 1);
    if let [nodes, edges] = *cells.row(row)
        && cells.count(nodes) == Some(cells.len() - row - 1)
        && below.clone().any(|row| row.len() != 2)
        && cells.count(edges).and_then(|edges| edges.checked_mul(2)) == Some(below.map(<[u32]>::len).sum())
    {
        return Err(not_read(&cells.source.name, "METIS"));
    }
    Ok(())
}

/// The top of a list with an edge in each row. `first` is the first row with two cells.
pub fn of_edges(cells: &Cells, first: usize, options: &Options, control: &Control) -> Result<Top> {
    let is_networkx = cells.first_attributes == Some(cells.lines[first] as usize);
    if options.header == Some(false) || is_networkx && options.header.is_none() {
        return Ok(Top::Edges(first));
    }
    if let Some(row) = named_header(cells, first, options)?.or_else(|| words_above_numbers(cells, first)) {
        return Ok(Top::Header(row));
    }
    if options.header == Some(true) {
        return Ok(Top::Header(first));
    }
    let top = cells.row(first);
    let below = Columns::of(cells, first + 1, top, control)?;
    if below.rows == 0 {
        return Ok(Top::Edges(first));
    }
    refuse_metis(cells, first)?;
    if is_count_line(cells, first, &below) {
        let is_unlike = cells.rows_from(first + 1).all(|row| row.len() != top.len());
        let doubt = "this row may be an edge, or may count the nodes and the edges below it";
        return if is_unlike { Ok(Top::Counts(first)) } else { Err(ask(cells, first, doubt)) };
    }
    let is_new = top.iter().all(|&id| !below.holds(id));
    if labels_other_columns(cells, first, &below, is_new)? {
        return Ok(Top::Header(first));
    }
    by_its_ends(cells, first, &below, is_new, options)
}

fn is_word(cells: &Cells, id: u32) -> bool {
    id != EMPTY && !cells.is_number(id) && !names::is_missing(cells.name(id))
}

/// Whether the row stands above row names or numbers as a header does. It `is_new` if none of its names is below.
fn labels_other_columns(cells: &Cells, first: usize, below: &Columns, is_new: bool) -> Result<bool> {
    let (top, margin) = (cells.row(first), below.margin);
    let has_row_numbers = below.is_whole(margin) && below.has_no_repeat(margin);
    // Above the row names, pandas and R's `write.csv` leave the corner empty, and `write.table` leaves it out.
    let has_corner = at(top, margin) == EMPTY && below.width > margin + 2 && (is_new || has_row_numbers);
    let is_of_new_words = is_new && top.iter().all(|&id| is_word(cells, id));
    let has_row_names = below.has_no_repeat(0) && below.overlap(0, 1) == 0.0 && below.overlap(1, 2) > 0.0;
    let is_short = top.len() + 1 == below.width && is_of_new_words && (has_row_numbers || has_row_names);
    let labels_row_numbers = top.len() > 2 && is_of_new_words && below.is_whole(margin);
    let labels_numbers = (margin + 2..top.len().min(below.width))
        .any(|column| is_word(cells, top[column]) && !below.has_words(column));
    if has_corner || is_short || labels_row_numbers || labels_numbers && is_new {
        return Ok(true);
    }
    if labels_numbers {
        return Err(ask(
            cells,
            first,
            "this row has a word above a column of numbers, like a header, but it also names a node",
        ));
    }
    Ok(false)
}

/// Judges the first row by the two cells that would be the ends of its edge.
fn by_its_ends(cells: &Cells, first: usize, below: &Columns, is_new: bool, options: &Options) -> Result<Top> {
    let (top, margin) = (cells.row(first), below.margin);
    let ends = match options.columns {
        Some([Column::Numbered(from), Column::Numbered(to)]) => [from, to],
        _ if names::arrow(cells.name(at(top, margin + 1))).is_some() => return Ok(Top::Edges(first)),
        _ => [margin, margin + 1],
    };
    if ends.iter().all(|&column| is_word(cells, at(top, column)) && below.is_whole(column)) && is_new {
        return Ok(Top::Header(first));
    }
    // pandas numbers the columns that have no names.
    let numbers_columns =
        cells.delimiter != BLANKS && top.iter().zip(0..).all(|(&id, column)| cells.count(id) == Some(column));
    let is_numbered = ends.iter().all(|&column| cells.is_number(at(top, column)) && !below.has_words(column));
    let is_reused = ends.iter().any(|&column| {
        let id = at(top, column);
        id == EMPTY
            || below.holds_in(id, ends[0])
            || below.holds_in(id, ends[1])
            || below.holds(id) && !numbers_columns
    });
    if is_reused || is_numbered && !numbers_columns {
        return Ok(Top::Edges(first));
    }
    Err(ask(cells, first, "this row may be a header or an edge, since its names appear nowhere else"))
}

/// The top of a list with a node and its neighbours in each row.
pub fn of_adjacency(cells: &Cells, options: &Options) -> Result<Top> {
    match options.header {
        Some(true) => return Ok(Top::Header(0)),
        Some(false) => return Ok(Top::Edges(0)),
        None => {}
    }
    refuse_metis(cells, 0)?;
    if let Some(row) = words_above_numbers(cells, 0) {
        return Ok(Top::Header(row));
    }
    let top = cells.row(0);
    let in_top: FxHashSet<&u32> = top.iter().filter(|&&id| id != EMPTY).collect();
    let is_new = cells.len() > 1 && !cells.rows_from(1).flatten().any(|id| in_top.contains(id));
    let is_listed_again = cells.rows_from(1).any(|row| row[0] == top[0]);
    if top.len() <= 2
        && cells.count(top[0]) == Some(cells.len() - 1)
        && (is_new || is_listed_again || top.len() == 1)
    {
        return Err(ask(cells, 0, "this row may be a node, or may count the nodes below it"));
    }
    if is_new && !top.iter().all(|&id| cells.is_number(id)) {
        return Err(ask(cells, 0, "this row may be a header or a node, since its names appear nowhere else"));
    }
    Ok(Top::Edges(0))
}
