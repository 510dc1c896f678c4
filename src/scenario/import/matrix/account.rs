//! Sentences on what was read, and warnings of what may have been misread.

use super::lines::Line;
use super::pairs::hides_pairs;
use super::payoffs::Liberties;
use super::reader::{Layout, Reader};
use super::table::Table;
use crate::report::prose;
use crate::slips::PAIR_CURE;

impl Reader<'_> {
    pub fn account(
        &self,
        lines: &[Line],
        table: &Table,
        layout: &Layout,
        liberties: &Liberties,
    ) -> Vec<String> {
        let Liberties { with_comma, printed_doubles } = liberties;
        let mut account = vec![self.extent(table, layout), layout.remark.clone()];
        account.extend(self.skipped(lines, table));
        account.extend(with_comma.as_ref().map(|example| format!("Some numbers have commas: {example}.")));
        if let Some(example) = printed_doubles.first() {
            account.push(format!(
                "{} printed in full from floating point, and read as the shortest decimal, such as {example:?}.",
                prose::count(printed_doubles.len(), "number was", "numbers were")
            ));
        }
        account
    }

    /// `as_pairs` is how a cell with a comma was read, if all the cells could also be pairs.
    pub fn doubts(
        &self,
        lines: &[Line],
        table: &Table,
        layout: &Layout,
        as_pairs: Option<String>,
    ) -> Vec<String> {
        let mut doubts = Vec::from_iter(layout.doubt.clone());
        if let Some(example) = as_pairs {
            doubts.push(format!(
                "every cell could be a pair of payoffs, but {example}; if they are pairs, {PAIR_CURE}"
            ));
        }
        if hides_pairs(&layout.cells) {
            doubts.push(format!("every cell could be a pair of payoffs, but was read as one number; if they are pairs, {PAIR_CURE}"));
        }
        if let Some(note) = table.note_below.filter(|_| self.has_two_roles) {
            doubts.push(format!(
                "line {} was skipped as a note; if it is one, leave a blank line above it, and otherwise give it payoffs",
                note.number
            ));
        }
        if let Some(line) = table.others(lines).find(|line| line.payoffs() > 1) {
            doubts.push(format!(
                "line {} has numbers, but is not part of the table that was read",
                line.number
            ));
        }
        doubts
    }

    fn extent(&self, table: &Table, layout: &Layout) -> String {
        let game = match self.has_two_roles {
            true => format!(
                "a zero-sum game of {} and {}",
                prose::count(layout.rows.len(), "row", "rows"),
                prose::count(layout.columns.len(), "column", "columns")
            ),
            false => {
                format!("a symmetric game of {}", prose::count(layout.rows.len(), "strategy", "strategies"))
            }
        };
        let lines = match table.body {
            [first, .., last] => format!("Lines {} to {} were", first.number, last.number),
            _ => format!("Line {} was", table.body[0].number),
        };
        let delimiters = match self.delimiter {
            b'\t' => "tabs",
            b';' => "semicolons",
            b',' => "commas",
            b'|' => "bars",
            _ => "spaces",
        };
        format!("{lines} read as {game}, with {delimiters} between the cells.")
    }

    fn skipped(&self, lines: &[Line], table: &Table) -> Option<String> {
        let notes: Vec<usize> = table.others(lines).map(|line| line.number).collect();
        let mut parts = Vec::new();
        if self.comments > 0 {
            parts.push(prose::count(self.comments, "comment", "comments"));
        }
        if !notes.is_empty() {
            let what = if notes.len() == 1 { "a title or note on line" } else { "titles or notes on lines" };
            parts.push(format!("{what} {}", prose::joined(notes.iter().map(usize::to_string), ", ")));
        }
        (!parts.is_empty()).then(|| format!("Skipped: {}.", parts.join(", and ")))
    }
}
