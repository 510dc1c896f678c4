//! Nash equilibria, Pareto optima, dominance and zero-sum values, as values.

use super::output::{Dominance, TwoRoles};
use crate::engines::analysis::dominance::Dominated;
use crate::engines::analysis::nash::Equilibrium;
use crate::engines::analysis::zero_sum::ZeroSum;
use crate::game::{Names, TwoRoleGame};
use crate::math::Q;
use crate::report::{Value, record};

pub fn values(found: &TwoRoles) -> Value {
    let (mut values, game) = (record! {}, &found.game);
    if let Some(nash) = &found.nash {
        values.put("nash", Value::set(nash.iter().map(|equilibrium| nash_value(game, equilibrium))));
    }
    if let Some(pareto) = &found.pareto {
        values.put("pareto", Value::set(pareto.iter().map(|&cell| cell_value(game, cell))));
    }
    if let Some(dominance) = &found.dominance {
        values.put("dominance", dominance_value(game, dominance));
    }
    if let Some(solved) = &found.zero_sum {
        values.put("zero_sum", zero_sum_value(game, solved));
    }
    values
}

fn cell_value(game: &TwoRoleGame, (i, j): (usize, usize)) -> Value {
    Value::list([&game.rows[i], &game.columns[j]])
}

fn chosen(names: &Names, indices: &[usize]) -> Value {
    Value::set(indices.iter().map(|&i| &names[i]))
}

fn nash_value(game: &TwoRoleGame, found: &Equilibrium) -> Value {
    let [row_payoff, column_payoff] = found.payoffs(game);
    record! {
        "row" => Value::vector(&game.rows, &found.row),
        "column" => Value::vector(&game.columns, &found.column),
        "component" => found.component,
        "row_payoff" => row_payoff,
        "column_payoff" => column_payoff,
    }
}

fn dominance_value(game: &TwoRoleGame, Dominance { dominated, elimination }: &Dominance) -> Value {
    let listed = |names: &Names, found: &[Dominated]| {
        Value::set(found.iter().map(|Dominated { strategy, by, is_strict }| {
            record! { "strategy" => &names[*strategy], "by" => Value::vector(names, by), "is_strict" => *is_strict }
        }))
    };
    let both = |[rows, columns]: &[Vec<usize>; 2]| {
        record! { "rows" => chosen(&game.rows, rows), "columns" => chosen(&game.columns, columns) }
    };
    record! {
        "rows" => listed(&game.rows, &dominated[0]),
        "columns" => listed(&game.columns, &dominated[1]),
        "rounds" => Value::list(elimination.rounds.iter().map(both)),
        "survivors" => both(&elimination.survivors),
    }
}

/// The cell that both safe rules lead to, and what each player would gain by leaving it alone.
pub fn deviation(game: &TwoRoleGame, solved: &ZeroSum) -> ((usize, usize), [Q; 2]) {
    let cell = (solved.maximin_rows[0], solved.minimax_columns[0]);
    (cell, [&solved.minimax - &game.payoffs[cell], &game.payoffs[cell] - &solved.maximin])
}

fn zero_sum_value(game: &TwoRoleGame, solved: &ZeroSum) -> Value {
    let (cell, [row_gain, column_gain]) = deviation(game, solved);
    record! {
        "maximin" => &solved.maximin,
        "minimax" => &solved.minimax,
        "maximin_rows" => chosen(&game.rows, &solved.maximin_rows),
        "minimax_columns" => chosen(&game.columns, &solved.minimax_columns),
        "saddle_points" => Value::set(solved.saddle_points().map(|cell| cell_value(game, cell))),
        "deviation" => record! { "row" => &game.rows[cell.0], "column" => &game.columns[cell.1], "row_gain" => row_gain, "column_gain" => column_gain },
        "value" => &solved.value,
        "row_strategy" => Value::vector(&game.rows, &solved.row_strategy),
        "column_strategy" => Value::vector(&game.columns, &solved.column_strategy),
    }
}
