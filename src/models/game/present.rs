//! The payoffs as values.

use crate::game::Game;
use crate::models::common::Wanted;
use crate::report::{Value, record};
use crate::scenario::game::Definition;

pub fn values(definition: &Definition, wanted: Wanted) -> Value {
    let mut values = record! {};
    match &*definition.game {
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
        Game::Roles(game) if wanted.has_any(&["roles", "strategies", "outcomes"]) => {
            let outcome = |k: usize| {
                record! {
                    "strategies" => Value::list(game.names_in(k)),
                    "payoffs" => Value::vector(&game.roles, game.payoffs.row(k)),
                }
            };
            values.merge(record! {
                "roles" => Value::list(game.roles.iter()),
                "strategies" => Value::list(game.labels.iter()),
                "outcomes" => Value::list((0..game.outcomes.count()).map(outcome)),
            });
        }
        _ => {}
    }
    if let Some(assortment) = &definition.assortment {
        values.put("assortment", &assortment.chance);
    }
    values
}
