//! `[game]`: a matrix written out or read from a file, and its mixed strategies.

use super::field::{Field, MAX_STRATEGIES};
use super::import::matrix_csv;
use super::schema::{Key, MATRIX, NAMES, NUMBERS, Shape, key};
use super::source::{Inputs, MAX_TEXT_BYTES};
use crate::error::{Error, Result};
use crate::game::{Game, MatrixGame};

pub const KEYS: &[Key] = &[
    key("strategies", NAMES, "the names of the strategies, as in [\"Hawk\", \"Dove\"]"),
    key("payoffs", MATRIX, "what the row earns against the column, as in [[-1, 2], [0, 1]]"),
    key("file", Shape::Text, "a CSV matrix, relative to the scenario"),
    key("mixed", Shape::Map(&NUMBERS), "heritable mixed strategies, as in Half = [0.5, 0.5]"),
];

pub fn read(table: Field, inputs: &Inputs, warnings: &mut Vec<String>) -> Result<Game> {
    let game = match table.get("file") {
        Some(file) => {
            table.forbid(
                &["strategies", "payoffs"],
                "cannot stand beside `file`, which holds the whole game",
            )?;
            from_file(file, inputs).map_err(|error| file.locate(error))?
        }
        None => {
            let strategies = table.require("strategies", "[\"Hawk\", \"Dove\"]")?.names()?;
            let payoffs =
                table.require("payoffs", "[[-1, 2], [0, 1]]")?.matrix(strategies.len(), strategies.len())?;
            MatrixGame { strategies, payoffs }
        }
    };
    Ok(Game::Matrix(match table.get("mixed") {
        Some(mixed) => with_mixed(&game, mixed, warnings)?,
        None => game,
    }))
}

fn from_file(file: Field, inputs: &Inputs) -> Result<MatrixGame> {
    let name = file.text()?;
    let matrix = inputs
        .cached(name, || matrix_csv::read(&inputs.source(name, MAX_TEXT_BYTES)?, file.scope.parameters))?;
    Ok(MatrixGame {
        strategies: matrix.strategies.clone(),
        payoffs: matrix.cells.try_map(|cell| file.scope.number(cell))?,
    })
}

fn with_mixed(game: &MatrixGame, table: Field, warnings: &mut Vec<String>) -> Result<MatrixGame> {
    let mut mixed = Vec::new();
    for (name, weights) in table.entries() {
        if name.trim().is_empty() || game.strategies.iter().any(|pure| pure == name) {
            return Err(weights.error(
                format!("`{name}` cannot name a mixed strategy"),
                "give it a name that no other strategy has",
            ));
        }
        if game.strategies.len() + mixed.len() == MAX_STRATEGIES {
            return Err(weights.locate(Error::limit("the number of strategies", MAX_STRATEGIES)));
        }
        mixed.push((name.to_owned(), weights.weights(game.strategies.len(), warnings)?));
    }
    Ok(game.with_mixed(mixed))
}
