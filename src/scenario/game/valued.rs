//! `[game] payoff` and `values`: a matrix from one expression in the values x and y of two strategies.

use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::game::{MatrixGame, Names};
use crate::math::{Matrix, Q};
use crate::report::notation::exact_decimal;
use crate::scenario::field::{Field, MAX_STRATEGIES};
use crate::scenario::values::Values;

/// The own value, and the other's.
const LETTERS: [&str; 2] = ["x", "y"];
const MOST_DIGITS_IN_A_NAME: usize = 12;

/// The expression, and the value of each strategy.
pub struct Valued<'a> {
    pub field: Field<'a>,
    pub payoff: Expr,
    pub values: Vec<Q>,
}

impl<'a> Valued<'a> {
    pub fn read(table: Field<'a>) -> Result<Self> {
        let field = table.require("payoff", "\"if(x > y, 3 - y, -x)\"")?;
        let list = table.require("values", "{ from = 0, to = 4, count = 5 }")?;
        let payoff = field.in_x_and_y("the value of a strategy")?;
        let values = Values::read(list)?;
        let count = values.count();
        if count == 0 {
            return Err(list.error("`game.values` is empty", "list at least one"));
        }
        if count > MAX_STRATEGIES as u64 {
            return Err(list.locate(Error::limit("the number of strategies", MAX_STRATEGIES)));
        }
        let values: Vec<Q> = (0..count).map(|index| values.at(index)).collect();
        if let Some(k) = (1..values.len()).find(|&k| values[..k].contains(&values[k])) {
            return Err(
                list.error(format!("the value {} is there twice", name(&values[k])), "give each once")
            );
        }
        Ok(Self { field, payoff, values })
    }

    /// The strategy whose value `x` or `y` stands for in a cell.
    pub fn strategy(name: &str, (i, j): (usize, usize)) -> Option<usize> {
        LETTERS.iter().position(|&letter| letter == name).map(|side| [i, j][side])
    }

    pub fn cells(&self) -> Matrix<(usize, usize)> {
        Matrix::from_fn(self.values.len(), self.values.len(), |i, j| (i, j))
    }
}

/// A short decimal, or else the fraction.
fn name(value: &Q) -> String {
    exact_decimal(value, MOST_DIGITS_IN_A_NAME).unwrap_or_else(|| value.to_string())
}

/// The strategies are named by their values, as in `x=0.5`, unless the table names them.
pub fn read(table: Field) -> Result<MatrixGame> {
    let (valued, scope) = (Valued::read(table)?, table.scope);
    let values = &valued.values;
    let named = |list: Field| list.exactly(values.len(), "value", Ok).and_then(|_| list.names());
    let strategies: Names = table
        .optional("strategies", named)?
        .unwrap_or_else(|| values.iter().map(|value| format!("x={}", name(value))).collect());
    let task = scope.control.task("computing the payoffs", values.len() as u64);
    let payoffs = valued.cells().try_map(|&(i, j)| {
        if j == 0 && i > 0 {
            task.advance(1)?;
        }
        let look_up = |name: &str| {
            Valued::strategy(name, (i, j)).map_or_else(|| scope.value(name), |k| Ok(values[k].clone()))
        };
        let at = || format!("at x = {}, y = {}", name(&values[i]), name(&values[j]));
        scope.evaluate(valued.field.node, &valued.payoff, look_up).map_err(|error| error.also(&at()))
    })?;
    Ok(MatrixGame { strategies, payoffs })
}
