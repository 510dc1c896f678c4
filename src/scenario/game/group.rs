//! `[group]`: a game of many players, with payoffs in the head counts.

use crate::error::{Error, Result, shorten};
use crate::game::{GroupGame, Names, compositions, count_compositions};
use crate::math::{Matrix, Q};
use crate::report::prose;
use crate::scenario::field::Field;
use crate::scenario::node::Kind;
use crate::scenario::schema::{Key, NAMES, Shape, key};

const MAX_SIZE: usize = 5000;
const MAX_PAYOFFS: f64 = 2e6;
const ROWS_BETWEEN_CHECKS: usize = 32;
/// What papers call the size of a group.
const SIZE_NAMES: [&str; 4] = ["N", "n", "G", "size"];

pub const KEYS: &[Key] = &[
    key("size", Shape::Count, "the players in a group; on a [network] it can be left out"),
    key("strategies", NAMES, "the names of the strategies, which stand for their head counts in the payoffs"),
    key(
        "payoffs",
        Shape::List(&Shape::Either(&[Shape::Number, Shape::List(&Shape::Anything)])),
        "for each strategy, an expression in the head counts, which include the player, or a list by the counts of the others",
    )
    .with_long_lists(),
];

/// Whether the groups are only those of a network, so that there is no well-mixed game.
pub fn is_sized_by_network(root: Field) -> bool {
    root.get("network").is_some() && root.get("group").is_some_and(|table| table.get("size").is_none())
}

pub fn read(table: Field) -> Result<GroupGame> {
    let size_field = table.require("size", "5")?;
    let (size, n) = (size_field.size(2..=MAX_SIZE)?, strategies(table)?.len());
    if count_compositions(size - 1, n) * n as f64 > MAX_PAYOFFS {
        let error = Error::limit(
            format!("the table of payoffs for groups of {size} with {n} strategies"),
            format!("{MAX_PAYOFFS} entries"),
        );
        return Err(size_field.locate(error.help("use smaller groups, or fewer strategies")));
    }
    of_size(table, size)
}

pub fn strategies(table: Field) -> Result<Names> {
    let field = table.require("strategies", "[\"C\", \"D\"]")?;
    let strategies = field.names()?;
    match strategies.iter().find(|name| table.scope.parameters.has(name)) {
        Some(name) => {
            Err(field.error(format!("`{name}` is both a strategy and a parameter"), "rename one of them"))
        }
        None => Ok(strategies),
    }
}

/// Each strategy's payoff, whose names are all known.
pub fn payoffs<'a>(table: Field<'a>, strategies: &Names) -> Result<Vec<Field<'a>>> {
    let list = table.require("payoffs", "[\"3*C/5 - 1\", \"3*C/5\"]")?;
    list.exactly(strategies.len(), "strategy", |field| {
        let Some(expr) = field.node.expression()? else { return Ok(field) };
        table.scope.check_names(field.node, expr, strategies).map(|()| field).map_err(|error| {
            let is_meant_as_size =
                |name: &&str| SIZE_NAMES.contains(name) && !table.scope.knows(name, strategies);
            match expr.names().iter().any(is_meant_as_size) {
                true => error.also(&format!(
                    "the size of a group is the sum of its head counts, `{}`",
                    shorten(&strategies.join(" + "), 60)
                )),
                false => error,
            }
        })
    })
}

/// A list of payoffs has an entry for each number of the `others` who play the first strategy.
/// With more than two strategies, that entry is such a list for the next strategy.
fn listed<'a>(list: Field<'a>, others: &[u32], strategies: &[String]) -> Result<Field<'a>> {
    let (mut field, mut left) = (list, others.iter().sum::<u32>() as usize);
    for (&count, name) in others[..others.len() - 1].iter().zip(strategies) {
        match &field.node.kind {
            Kind::List(items) if items.len() == left + 1 => field = field.with(&items[count as usize]),
            _ => {
                return Err(field.error(
                    format!(
                        "`{}` needs a list of {} here",
                        field.path(),
                        prose::count(left + 1, "entry", "entries")
                    ),
                    format!(
                        "give one for each number of other members who play `{}`, from 0 to {left}",
                        shorten(name, 60)
                    ),
                ));
            }
        }
        left -= count as usize;
    }
    Ok(field)
}

/// The game in groups of this size. The caller limits the size of its table.
pub fn of_size(table: Field, size: usize) -> Result<GroupGame> {
    let strategies = strategies(table)?;
    let (fields, n) = (payoffs(table, &strategies)?, strategies.len());
    let others = compositions(size - 1, n);
    let task = table.scope.control.task("payoffs in groups", others.rows() as u64);
    let payoff = |&(row, own): &(usize, usize)| {
        if own == 0 && (row + 1) % ROWS_BETWEEN_CHECKS == 0 {
            task.advance(ROWS_BETWEEN_CHECKS as u64)?;
        }
        let (field, heads) = (fields[own], |i: usize| others[(row, i)] + u32::from(i == own));
        if field.is_list() {
            return listed(field, others.row(row), &strategies)?.number();
        }
        let Some(expr) = field.node.expression()? else { return field.number() };
        let look_up = |name: &str| {
            strategies
                .iter()
                .position(|s| s == name)
                .map_or_else(|| table.scope.value(name), |i| Ok(Q::from(heads(i))))
        };
        table.scope.evaluate(field.node, expr, look_up).map_err(|error| {
            error.also(&format!(
                "in a group with {}",
                (0..n).map(|i| format!("{} = {}", strategies[i], heads(i))).collect::<Vec<_>>().join(", ")
            ))
        })
    };
    let mut payoffs = Matrix::from_fn(others.rows(), n, |row, own| (row, own)).try_map(payoff)?;
    // What is computed from rounded values gains nothing from long denominators, and their common multiple would be vast.
    if !table.scope.rounded().is_empty() {
        payoffs = payoffs.map(crate::expr::rounded);
    }
    Ok(GroupGame { size, strategies, others, payoffs })
}
