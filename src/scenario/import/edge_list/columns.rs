//! What each column of an edge list holds, and which columns hold the same names.

use rustc_hash::FxHashMap;

use super::cells::{Cells, EMPTY, FRACTION, at};
use super::names;
use crate::control::Control;
use crate::error::Result;

/// Any further columns count as one with the last of these.
pub const MOST_COMPARED: usize = 32;

/// A set of columns, as bits.
fn bit(column: usize) -> u32 {
    1 << column.min(MOST_COMPARED - 1)
}

pub struct Columns {
    pub rows: usize,
    /// The cells of the longest row.
    pub width: usize,
    /// The columns at the left that are empty all the way down.
    pub margin: usize,
    /// For each cell's number, the columns where it stands.
    found_in: Vec<u32>,
    /// How many different names stand in exactly each set of columns.
    counts: FxHashMap<u32, usize>,
    with_wholes: u32,
    with_words: u32,
    with_fractions: u32,
    with_gaps: u32,
}

impl Columns {
    /// Looks at the rows from `first` on, except those that equal `header`.
    pub fn of(cells: &Cells, first: usize, header: &[u32], control: &Control) -> Result<Self> {
        let (mut found_in, mut rows, mut width) = (vec![0; cells.names.len()], 0, 0);
        let mut shortest = usize::MAX;
        for row in cells.rows_from(first).filter(|row| *row != header) {
            control.check()?;
            (rows, width, shortest) = (rows + 1, width.max(row.len()), shortest.min(row.len()));
            for (column, &id) in row.iter().enumerate() {
                found_in[id as usize] |= bit(column);
            }
        }
        let with_gaps = (shortest..width).fold(found_in[EMPTY as usize], |set, column| set | bit(column));
        let (mut counts, mut with_words, mut with_fractions) =
            (FxHashMap::default(), 0, found_in[FRACTION as usize]);
        let (mut filled, mut with_wholes) = (with_fractions, 0);
        for (id, &set) in (0..).zip(&found_in).filter(|&(id, &set)| id > FRACTION && set != 0) {
            control.check()?;
            filled |= set;
            *counts.entry(set).or_default() += 1;
            match (cells.is_whole(id), cells.is_number(id)) {
                (true, _) => with_wholes |= set,
                (_, true) => with_fractions |= set,
                _ if names::is_missing(cells.name(id)) => {}
                _ => with_words |= set,
            }
        }
        let margin = (filled.trailing_zeros() as usize).min(width);
        Ok(Self { rows, width, margin, found_in, counts, with_wholes, with_words, with_fractions, with_gaps })
    }

    fn names_in(&self, is_counted: impl Fn(u32) -> bool) -> usize {
        self.counts.iter().filter(|(set, _)| is_counted(**set)).map(|(_, count)| count).sum()
    }

    pub fn names_in_either(&self, a: usize, b: usize) -> usize {
        self.names_in(|set| set & (bit(a) | bit(b)) != 0)
    }

    /// The share of two columns' names that stand in both (Jaccard's index).
    pub fn overlap(&self, a: usize, b: usize) -> f64 {
        let both = bit(a) | bit(b);
        self.names_in(|set| set & both == both) as f64 / self.names_in_either(a, b).max(1) as f64
    }

    /// All pairs of the columns from `first` on.
    pub fn pairs_from(&self, first: usize) -> impl Iterator<Item = [usize; 2]> {
        let end = self.width.min(MOST_COMPARED);
        (first..end).flat_map(move |a| (a + 1..end).map(move |b| [a, b]))
    }

    pub fn holds(&self, id: u32) -> bool {
        id > FRACTION && self.found_in[id as usize] != 0
    }

    pub fn holds_in(&self, id: u32, column: usize) -> bool {
        self.found_in[id as usize] & bit(column) != 0
    }

    pub fn has_wholes(&self, column: usize) -> bool {
        self.with_wholes & bit(column) != 0
    }

    pub fn has_words(&self, column: usize) -> bool {
        self.with_words & bit(column) != 0
    }

    pub fn has_fractions(&self, column: usize) -> bool {
        self.with_fractions & bit(column) != 0
    }

    pub fn has_gaps(&self, column: usize) -> bool {
        self.with_gaps & bit(column) != 0
    }

    pub fn is_whole(&self, column: usize) -> bool {
        column < self.width && !self.has_words(column) && !self.has_fractions(column)
    }

    pub fn different_names(&self, column: usize) -> usize {
        self.names_in(|set| set & bit(column) != 0)
    }

    pub fn has_no_repeat(&self, column: usize) -> bool {
        self.different_names(column) == self.rows
    }
}

/// Whether a column counts the rows from `first` on, starting at 0 or at 1.
pub fn counts_rows(cells: &Cells, first: usize, column: usize) -> bool {
    let numbers = cells.rows_from(first).map(|row| cells.count(at(row, column)));
    (0..2).any(|start| numbers.clone().zip(start..).all(|(number, place)| number == Some(place)))
}
