//! `[group]`: a game of many players, with payoffs in the head counts.

use crate::error::{Error, Result};
use crate::game::{GroupGame, compositions, count_compositions};
use crate::math::{Matrix, Q};
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, NAMES, NUMBERS, Shape, key};

const MAX_SIZE: usize = 5000;
const MAX_PAYOFFS: f64 = 2e6;
const ROWS_BETWEEN_CHECKS: usize = 32;

pub const KEYS: &[Key] = &[
    key("size", Shape::Count, "the players in a group"),
    key("strategies", NAMES, "the names of the strategies, which stand for their head counts in the payoffs"),
    key("payoffs", NUMBERS, "an expression for each strategy; a head count includes the player"),
];

pub fn read(table: Field) -> Result<GroupGame> {
    let (size_field, names_field) =
        (table.require("size", "5")?, table.require("strategies", "[\"C\", \"D\"]")?);
    let (size, strategies) = (size_field.size(2..=MAX_SIZE)?, names_field.names()?);
    if let Some(name) = strategies.iter().find(|name| table.scope.parameters.has(name)) {
        return Err(
            names_field.error(format!("`{name}` is both a strategy and a parameter"), "rename one of them")
        );
    }
    let n = strategies.len();
    if count_compositions(size - 1, n) * n as f64 > MAX_PAYOFFS {
        let error = Error::limit(
            format!("the table of payoffs for groups of {size} with {n} strategies"),
            format!("{MAX_PAYOFFS} entries"),
        );
        return Err(size_field.locate(error.help("use smaller groups, or fewer strategies")));
    }
    let fields = table.require("payoffs", "[\"3*C/5 - 1\", \"3*C/5\"]")?.exactly(n, "strategy", Ok)?;
    for field in &fields {
        field
            .node
            .expression()?
            .map_or(Ok(()), |expr| table.scope.check_names(field.node, expr, &strategies))?;
    }
    let others = compositions(size - 1, n);
    let task = table.scope.control.task("payoffs in groups", others.rows() as u64);
    let payoff = |&(row, own): &(usize, usize)| {
        if own == 0 && (row + 1) % ROWS_BETWEEN_CHECKS == 0 {
            task.advance(ROWS_BETWEEN_CHECKS as u64)?;
        }
        let (field, heads) = (fields[own], |i: usize| others[(row, i)] + u32::from(i == own));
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
