//! A table in long form: a row for each pair of strategies, with their two names and the payoff.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::cell::Content;
use super::lines::{Line, too_many_strategies};
use super::reader::{Layout, Reader, TWO_ROLES_CURE};
use super::table::{Table, is_numbered};
use crate::error::{Result, shorten};
use crate::math::Matrix;
use crate::report::prose;
use crate::scenario::field::MAX_STRATEGIES;

/// A table with more columns is not taken for the long form, even to say what is wrong with it.
const MOST_COLUMNS: usize = 6;
/// Words by which a header marks the strategy that is played against.
const OPPONENT_WORDS: [&str; 7] = ["opponent", "against", "resident", "partner", "other", "column", "col"];
/// In the title of the payoffs, these come before the player who does not earn them.
const AGAINST_WORDS: [&str; 3] = ["against", "vs", "versus"];

/// Whether the second of the three `titles` names the strategy that earns the payoff.
fn is_second_paid(titles: [&str; 3]) -> bool {
    let [first, second, payoff] = titles.map(|title| {
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect::<Vec<String>>()
    });
    let has_any = |title: &[String], words: &[&str]| title.iter().any(|word| words.contains(&word.as_str()));
    let is_mentioned = |title: &[String], other: &[String]| {
        title.iter().any(|word| !other.contains(word) && payoff.contains(word))
    };
    match (is_mentioned(&first, &second), is_mentioned(&second, &first)) {
        (has_first, has_second) if has_first != has_second => has_second != has_any(&payoff, &AGAINST_WORDS),
        _ => has_any(&first, &OPPONENT_WORDS) && !has_any(&second, &OPPONENT_WORDS),
    }
}

/// The first column of names, if the table is in long form.
pub fn first_name_column(table: &Table) -> Option<usize> {
    let body = table.body;
    let width = body.iter().map(Line::len).max().filter(|width| (3..=MOST_COLUMNS).contains(width))?;
    let first = usize::from(width > 3 && is_numbered(body));
    let distinct = |column: usize| body.iter().map(|line| line.text(column)).collect::<FxHashSet<_>>().len();
    let pairs = || body.iter().map(|line| (line.text(first), line.text(first + 1))).collect::<FxHashSet<_>>();
    let (players, opponents) = (distinct(first), distinct(first + 1));
    let has_two_names = body.iter().all(|line| line.can_be_name(first) && line.can_be_name(first + 1))
        && (players < body.len() || body.iter().all(|line| line.content(first + 1) == Content::Word));
    let has_every_pair = width == first + 3
        && players.min(opponents) > 1
        && players * opponents == body.len()
        && pairs().len() == body.len();
    // Four rows and four columns of numbers are a matrix, whatever pattern they make.
    let is_square = body.len() == width && table.header.is_none_or(|header| header.row.filled() == width);
    (!table.has_matching_names && (has_two_names || has_every_pair && !is_square)).then_some(first)
}

/// Each name with the cell where it first stands.
type Seen<'a> = IndexMap<&'a str, (&'a Line, usize), FxBuildHasher>;

fn seen<'a>(reader: &Reader, body: &'a [Line], column: usize) -> Result<Seen<'a>> {
    let mut seen = Seen::default();
    for line in body {
        seen.entry(line.text(column)).or_insert((line, column));
        if seen.len() > MAX_STRATEGIES {
            return Err(line.locate(column, reader.source, too_many_strategies()));
        }
    }
    Ok(seen)
}

fn check_shape(reader: &Reader, body: &[Line], first: usize) -> Result<()> {
    let (source, top) = (reader.source, &body[0]);
    if let Some(line) = body.iter().find(|line| line.len() > first + 3) {
        return Err(line.fault(
            source,
            "this table is in long form, with a row for each pair of strategies, but has more than one column of results",
            "keep three columns: a strategy, its opponent, and what the first of them earns, with a decimal point",
        ));
    }
    if reader.has_two_roles && !top.can_be_name(first) && !top.can_be_name(first + 1) {
        return Err(top.fault(
            source,
            "this table may be a matrix of three columns, or in long form with a row for each pair of strategies",
            "name the strategies with words",
        ));
    }
    Ok(())
}

/// The line of each pair of a player and an opponent. Their names come with the column that holds them.
fn lines_by_pair<'a>(
    reader: &Reader,
    body: &'a [Line],
    [(players, own), (opponents, other)]: [(&Seen, usize); 2],
) -> Result<Matrix<Option<&'a Line>>> {
    let mut found: Matrix<Option<&Line>> = Matrix::from_fn(players.len(), opponents.len(), |_, _| None);
    for line in body {
        let place = players.get_index_of(line.text(own)).zip(opponents.get_index_of(line.text(other)));
        if let Some(earlier) = place.and_then(|place| found[place].replace(line)) {
            return Err(line.fault(
                reader.source,
                format!("this pair of strategies has a payoff already, on line {}", earlier.number),
                "a table in long form has one row for each pair; take the mean of repeated matches first",
            ));
        }
    }
    Ok(found)
}

pub fn read<'a>(reader: &Reader, table: &Table<'a>, first: usize) -> Result<Layout<'a>> {
    let (source, body) = (reader.source, table.body);
    check_shape(reader, body, first)?;
    // R leaves out the title above its row numbers.
    let title = |column: usize| {
        let header = table.header.filter(|header| header.len() >= 3);
        header.map(|header| header.text(header.len() - 3 + column - first))
    };
    let is_swapped = is_second_paid([0, 1, 2].map(|k| title(first + k).unwrap_or_default()));
    let [own, other] = if is_swapped { [first + 1, first] } else { [first, first + 1] };
    let (players, mut opponents) = (seen(reader, body, own)?, seen(reader, body, other)?);
    if !reader.has_two_roles {
        if let Some((name, (line, _))) = opponents.iter().find(|(name, _)| !players.contains_key(*name)) {
            let message = format!(
                "in this table in long form, `{}` is an opponent, but no row says what it earns",
                shorten(name, 40)
            );
            let help = format!("give a row for each pair of strategies, in both orders; {}", TWO_ROLES_CURE);
            return Err(line.fault(source, message, &help));
        }
        opponents = players.clone();
    }

    let found = lines_by_pair(reader, body, [(&players, own), (&opponents, other)])?;
    let (rows, columns) =
        (reader.names(players.values().copied())?, reader.names(opponents.values().copied())?);
    let cells = Matrix::from_fn(rows.len(), columns.len(), |i, j| (i, j)).try_map(|&(i, j)| {
        found[(i, j)].map(|line| (line, first + 2)).ok_or_else(|| {
            players[i].0.fault(
                source,
                format!("no row says what `{}` earns against `{}`", prose::name(&rows[i]), prose::name(&columns[j])),
                "a table in long form needs a row for each pair, in both orders, and for each strategy against itself",
            )
        })
    })?;
    let shown = |column: usize| {
        title(column).map_or(format!("column {}", column + 1), |title| format!("`{}`", prose::name(title)))
    };
    let remark = format!(
        "It has a row for each pair: {} is what the strategy in {} earns against the one in {}.",
        shown(first + 2),
        shown(own),
        shown(other)
    );
    let doubt = is_swapped.then(|| {
        format!(
            "the titles suggest that {} earns the payoff, not {}, and the table was read so",
            shown(own),
            shown(other)
        )
    });
    Ok(Layout { rows, columns, cells, remark, doubt })
}
