//! The payoffs as values.

use crate::game::Game;
use crate::models::common::Wanted;
use crate::report::{Value, record};

pub fn values(game: &Game, wanted: Wanted) -> Value {
    let mut values = record! {};
    match game {
        Game::Matrix(game) => {
            let names = &game.strategies;
            if wanted.has("strategies") {
                values.put("strategies", Value::list(names.iter()));
            }
            if wanted.has_any(&["payoffs", "column_payoffs"]) {
                values.put("payoffs", Value::matrix(names, names, &game.payoffs));
            }
        }
        Game::TwoRoles(game) if wanted.has_any(&["rows", "columns", "payoffs", "column_payoffs"]) => {
            values.merge(record! {
                "rows" => Value::list(game.rows.iter()),
                "columns" => Value::list(game.columns.iter()),
                "payoffs" => Value::matrix(&game.rows, &game.columns, &game.payoffs),
                "column_payoffs" => Value::matrix(&game.rows, &game.columns, &game.column_payoffs),
            });
        }
        Game::TwoRoles(_) | Game::Group(_) => {}
    }
    values
}
