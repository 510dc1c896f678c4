//! The payoffs as values and as a table.

use crate::game::Game;
use crate::math::{Matrix, Q};
use crate::models::common::Wanted;
use crate::report::{Section, Value, prose, record};

const MOST_SHOWN: usize = 12;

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

pub fn text(game: &Game) -> Option<Section> {
    let (title, matrices) = match game {
        Game::Matrix(game) => ("Payoffs to the row, against the column", vec![&game.payoffs]),
        Game::TwoRoles(game) if game.constant_sum().is_some_and(|sum| sum.is_zero()) => {
            ("Payoffs to the row, paid by the column", vec![&game.payoffs])
        }
        Game::TwoRoles(game) => {
            ("Payoffs to the row, and to the column", vec![&game.payoffs, &game.column_payoffs])
        }
        Game::Group(_) => return None,
    };
    let (mut section, rows) = (Section::new(title), game.strategies());
    tabulate(&mut section, rows, game.columns().unwrap_or(rows), &matrices);
    Some(section)
}

fn tabulate(section: &mut Section, rows: &[String], columns: &[String], matrices: &[&Matrix<Q>]) {
    if rows.len().max(columns.len()) > MOST_SHOWN {
        return section.text(format!(
            "{} rows and {} columns; the matrix is in report.json.",
            rows.len(),
            columns.len()
        ));
    }
    let cell = |i: usize, j: usize| {
        matrices.iter().map(|matrix| prose::exact(&matrix[(i, j)])).collect::<Vec<_>>().join(", ")
    };
    let row = |i: usize| {
        std::iter::once(prose::name(&rows[i])).chain((0..columns.len()).map(|j| cell(i, j))).collect()
    };
    let header = std::iter::once(String::new()).chain(columns.iter().map(|name| prose::name(name))).collect();
    section.table(header, (0..rows.len()).map(row), rows.len(), MOST_SHOWN);
}
