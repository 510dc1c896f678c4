//! Adjacency matrices: a sparse one in Matrix Market's format is read, and a dense one is recognised and refused.

use super::cells::{Cells, EMPTY, FRACTION, at};
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

impl Size {
    /// Reads Matrix Market's size line, and checks the entries against it.
    pub fn read(cells: &Cells) -> Result<Self> {
        let numbers: Vec<Option<usize>> = cells.row(0).iter().map(|&id| cells.count(id)).collect();
        let [Some(rows), Some(columns), Some(entries)] = numbers[..] else {
            let help = "give the numbers of rows, columns and entries on the first line below the comments";
            return Err(cells.fault(0, "this Matrix Market file has no size line", help));
        };
        if entries != cells.len() - 1 {
            return Err(cells.fault(
                0,
                format!(
                    "this Matrix Market size line announces {entries} entries, but the file has {}",
                    cells.len() - 1
                ),
                "the file may be truncated; if not, correct the size line",
            ));
        }
        let is_within =
            |id: u32, last: usize| cells.count(id).is_some_and(|index| (1..=last).contains(&index));
        match cells
            .rows_from(1)
            .position(|row| !is_within(at(row, 0), rows) || !is_within(at(row, 1), columns))
        {
            Some(entry) => Err(cells.fault(
                entry + 1,
                format!("this entry lies outside the matrix of {rows} by {columns}"),
                "Matrix Market counts rows and columns from 1",
            )),
            None => Ok(Self { rows, columns }),
        }
    }

    /// The rows and the columns of a matrix that is not square stand for different nodes.
    pub fn nodes(self) -> usize {
        if self.rows == self.columns { self.rows } else { self.rows.saturating_add(self.columns) }
    }
}

/// Whether an entry of a sparse matrix has a value, and that is 0.
pub fn is_zero(cells: &Cells, entry: &[u32]) -> bool {
    entry.len() > 2 && entry[2..].iter().all(|&id| cells.name(id) == "0")
}

/// Whether the rows from `first` on, after `labels` columns, are numbers that look like a matrix.
fn is_dense(cells: &Cells, first: usize, labels: usize) -> bool {
    let (count, rows) = (cells.len() - first, cells.rows_from(first));
    let width = rows.clone().next().map_or(0, <[u32]>::len).saturating_sub(labels);
    if width < 3 || count < 2 || rows.clone().any(|row| row.len() != labels + width) {
        return false;
    }
    let entry = |i: usize, j: usize| cells.row(first + i)[labels + j];
    let entries = || rows.clone().flat_map(|row| row[labels..].iter().copied());
    let is_zero = |id: u32| id == EMPTY || ["0", "NA", "FALSE", "False"].contains(&cells.name(id));
    let is_bit = |id: u32| is_zero(id) || ["1", "TRUE", "True"].contains(&cells.name(id));
    // Zeros and ones alone could only be the edges between two nodes.
    if entries().all(is_bit) && (labels == 0 || width == count || width > 3) {
        return true;
    }
    let is_mirrored = |i: usize, j: usize| {
        entry(i, j) == entry(j, i) || entry(j, i) == FRACTION && !cells.is_whole(entry(i, j))
    };
    let is_symmetric = || (0..count).all(|i| (0..i).all(|j| is_mirrored(i, j)));
    // A list of whole numbers can be symmetric by chance; a similarity matrix has 1 all along its diagonal.
    let has_even_diagonal = || (0..count).all(|i| entry(i, i) == entry(0, 0));
    width == count
        && entries().all(|id| is_bit(id) || cells.is_number(id))
        && ((0..count).all(|i| is_zero(entry(i, i))) || is_symmetric() && (has_even_diagonal() || count > 4))
}

/// `first` is the first row with two cells.
pub fn refuse_dense(cells: &Cells, first: usize) -> Result<()> {
    let (top, count) = (cells.row(first), cells.len() - first - 1);
    let below = cells.rows_from(first + 1);
    // The same names stand above the columns and before the rows. An adjacency list may do that too,
    // but then its corner is a number like the rest.
    let is_labelled = count >= 2
        && (count..=count + 1).contains(&top.len())
        && below.clone().map(|row| row[0]).eq(top[top.len() - count..].iter().copied())
        && below.clone().any(|row| row.len() > 2)
        && below.clone().all(|row| row[1..].iter().all(|&id| id == EMPTY || cells.is_number(id)))
        && (!cells.is_whole(top[0]) || top.len() == count && below.clone().all(|row| row.len() == count + 1));
    let is_square = [(0, 0), (1, 0), (1, 1), (0, 1)]
        .iter()
        .any(|&(header, labels)| is_dense(cells, first + header, labels));
    if is_labelled || is_square {
        return Err(cells.fault(
            first,
            "this looks like an adjacency matrix",
            "save the graph as a list of edges, one to a line; if it is one already, name its ends, as in `columns = [1, 2]`",
        ));
    }
    Ok(())
}
