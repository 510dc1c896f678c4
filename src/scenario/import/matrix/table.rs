//! Finds the table among a file's titles and notes.

use rustc_hash::FxHashSet;

use super::cell::Content;
use super::lines::Line;

/// Titles stand within this many lines of the top.
const MOST_TITLES: usize = 50;

pub struct Table<'a> {
    pub header: Option<&'a Line>,
    /// At least one line.
    pub body: &'a [Line],
    /// Whether the same names stand across and down, which settles the layout whatever the cells hold.
    pub has_matching_names: bool,
    /// A line directly below that was taken for a note.
    pub note_below: Option<&'a Line>,
}

impl Table<'_> {
    /// The lines that are no part of it.
    pub fn others<'l>(&self, lines: &'l [Line]) -> impl Iterator<Item = &'l Line> {
        let taken = self.header.unwrap_or(&self.body[0]).number..=self.body[self.body.len() - 1].number;
        lines.iter().filter(move |line| !taken.contains(&line.number))
    }
}

/// `None` if no line has a payoff. A game of two roles need not be square, so that nothing would betray
/// a lost row: there, every line that may be a row counts as one.
pub fn find(lines: &[Line], has_two_roles: bool) -> Option<Table<'_>> {
    let spacing = lines.windows(2).map(|pair| pair[1].number - pair[0].number).min().unwrap_or(1);
    let touches = |upper: usize| lines[upper + 1].number - lines[upper].number <= spacing;
    let note_below = |last: usize| lines.get(last + 1).filter(|_| touches(last));
    if let Some(top) = (0..lines.len().min(MOST_TITLES)).find(|&k| names_match(&lines[k..], has_two_roles)) {
        let last = top + lines[top].len() - 1;
        let (header, body) = (Some(&lines[top]), &lines[top + 1..=last]);
        return Some(Table { header, body, has_matching_names: true, note_below: note_below(last) });
    }

    let most = lines.iter().map(Line::payoffs).max().filter(|&most| most > 0)?;
    let is_surely_row = |line: &Line| 2 * line.payoffs() > most;
    let (mut first, mut last) =
        (lines.iter().position(is_surely_row)?, lines.iter().rposition(is_surely_row)?);
    let (width, is_named) = (lines[last].len(), !lines[last].is_payoff(0));
    let is_row_below = |line: &Line| match line.payoffs() {
        0 => has_two_roles && line.len() >= width,
        _ => is_named || line.is_payoff(0) || line.len() >= width,
    };
    let is_row_above = |line: &Line| {
        let is_shaped_so = line.len() >= width || line.is_payoff(0) && (has_two_roles || line.len() > 1);
        line.payoffs() > 0 && is_shaped_so && !is_all_names(line)
    };
    while note_below(last).is_some_and(is_row_below) {
        last += 1;
    }
    while first > 0 && touches(first - 1) && is_row_above(&lines[first - 1]) {
        first -= 1;
    }

    let body = &lines[first..=last];
    // Across a blank line, only what plainly belongs to the table is its header.
    let could_head = |line: &Line| {
        let shares_a_name = line.row.cells.contains(&body[0].row.cells[0]);
        line.content(0) == Content::Empty
            || shares_a_name
            || (has_two_roles || !is_named) && line.len() == width
    };
    let is_header = |line: &&Line| {
        let is_remark = line.text(0).starts_with(['#', '%']) && line.text(0).len() > 1 && !is_named;
        let names_one_column = line.len() == width && (body.len() == 1 || has_two_roles && width == 2);
        (line.row.filled() > 1 || names_one_column)
            && !is_remark
            && (touches(first - 1) || line.payoffs() == 0 && could_head(line))
    };
    let header = lines[..first].last().filter(is_header);
    let (header, body) = match body {
        [top, rest @ ..] if !rest.is_empty() && has_numbers_as_names(top, rest, header, has_two_roles) => {
            (Some(top), rest)
        }
        _ => (header, body),
    };
    Some(Table { header, body, has_matching_names: false, note_below: note_below(last) })
}

fn names_match(lines: &[Line], has_two_roles: bool) -> bool {
    let header = &lines[0];
    let Some(body) = lines.get(1..header.len()).filter(|body| body.len() > 1) else { return false };
    let names: FxHashSet<String> = header.row.cells[1..].iter().map(|name| name.to_lowercase()).collect();
    let is_note = |next: &Line| next.row.filled() < header.len() && !(has_two_roles && next.payoffs() > 0);
    let is_distinct = || body.iter().map(|line| line.text(0)).collect::<FxHashSet<_>>().len() == body.len();
    !header.is_payoff(0)
        && body
            .iter()
            .all(|line| line.content(0) != Content::Empty && names.contains(&line.text(0).to_lowercase()))
        && is_distinct()
        && lines.get(header.len()).is_none_or(is_note)
}

/// Whether the `top` line names the columns, though its cells could be payoffs.
fn has_numbers_as_names(top: &Line, rest: &[Line], header: Option<&Line>, has_two_roles: bool) -> bool {
    let is_named = rest.iter().all(|line| line.can_be_name(0));
    if top.content(0) == Content::Empty {
        // A header that names every column shows that this is a row with a gap.
        let is_under_header = header.is_some_and(|header| header.row.filled() >= top.row.filled());
        return !is_under_header && (is_named || has_two_roles || is_numbered(rest));
    }
    let corner = usize::from(!top.is_payoff(0));
    let columns = top.len() - corner;
    let is_counting = |from: usize| counts_from(from, top.row.cells[corner..].iter().map(String::as_str));
    let is_square = !has_two_roles && rest.len() == columns && columns > 1;
    header.is_none()
        && match is_named {
            true => {
                rest.iter().all(|line| line.len() == columns + 1)
                    && (corner == 0 || is_square && (is_counting(0) || is_counting(1)))
            }
            false => is_square && is_counting(0),
        }
}

/// Whether a line is names alone, of which a few happen to be those of parameters, as in `L, M, R`.
fn is_all_names(line: &Line) -> bool {
    2 * line.payoffs() <= line.row.filled()
        && (0..line.len()).all(|column| line.can_be_name(column) || line.content(column) == Content::Empty)
}

pub fn counts_from<'a>(first: usize, texts: impl IntoIterator<Item = &'a str>) -> bool {
    texts.into_iter().zip(first..).all(|(text, number)| text.parse() == Ok(number))
}

/// R and pandas number the rows of a table that has no row names.
pub fn is_numbered(body: &[Line]) -> bool {
    (0..2).any(|first| counts_from(first, body.iter().map(|line| line.text(0))))
}
