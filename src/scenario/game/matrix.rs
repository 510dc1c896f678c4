//! `[game]`: the ways to give its payoffs, its mixed strategies, and its assortment.

use std::sync::Arc;

use super::file::{GameFile, file_of, is_zero_sum};
use super::repeated::{self, RepeatedPlay};
use super::{roles, valued};
use crate::error::{Error, Result};
use crate::game::{Game, MatrixGame, TwoRoleGame, assorted_payoffs};
use crate::math::Q;
use crate::scenario::field::{Field, MAX_STRATEGIES};
use crate::scenario::schema::{Key, Literal, MATRIX, NAMES, NUMBERS, Shape, key};
use crate::scenario::source::Inputs;
use crate::scenario::values::VALUES;

pub const KEYS: &[Key] = &[
    key("strategies", NAMES, "the names of the strategies, as in [\"Hawk\", \"Dove\"]"),
    key("payoffs", MATRIX, "what the row earns against the column, as in [[-1, 2], [0, 1]]"),
    key("rows", NAMES, "the strategies of the first of two roles"),
    key("columns", NAMES, "the strategies of the second of two roles"),
    key("column_payoffs", MATRIX, "what the column earns, indexed by row and then column too"),
    key("zero_sum", Shape::Flag, "whether the column pays the row's payoffs").or(Literal::Flag(false)),
    key("file", Shape::Text, "a CSV matrix or Gambit's .nfg, relative to the scenario"),
    key("mixed", Shape::Map(&NUMBERS), "heritable mixed strategies, as in Half = [0.5, 0.5]"),
    key("payoff", Shape::Number, "in place of `payoffs`: what the value x earns against the value y"),
    key("values", VALUES, "the value of each strategy, as a list or { from, to, count }"),
    key("assortment", Shape::Number, "the chance of meeting one's own type, and not a random partner"),
    key(
        "roles",
        Shape::Map(&NAMES),
        "two or more roles with their strategies, as in Female = [\"Coy\", \"Fast\"]",
    ),
    key(
        "outcomes",
        Shape::Map(&Shape::Anything),
        "a payoff for each role in each outcome, as in Faithful.Coy = [2, 2]",
    ),
];

const TWO_ROLE_KEYS: [&str; 4] = ["rows", "columns", "column_payoffs", "zero_sum"];

pub struct Assortment {
    /// The chance of meeting one's own type.
    pub chance: Q,
    /// The game before it.
    pub game: Arc<Game>,
}

/// The final game: repeated if the scenario says so, and then with its mixed strategies.
pub fn read(
    table: Field,
    repeated: Option<Field>,
    inputs: &Inputs,
    warnings: &mut Vec<String>,
) -> Result<(Game, Option<RepeatedPlay>)> {
    let stage = if let Some(file) = table.get("file") {
        table.forbid(
            &[
                "strategies",
                "payoffs",
                "rows",
                "columns",
                "column_payoffs",
                "payoff",
                "values",
                "roles",
                "outcomes",
            ],
            "cannot stand beside `file`, which holds the whole game",
        )?;
        from_file(table, file, inputs, warnings).map_err(|error| file.locate(error))?
    } else if table.get("roles").or(table.get("outcomes")).is_some() {
        let others = [&["strategies", "payoffs", "payoff", "values"][..], &TWO_ROLE_KEYS].concat();
        table.forbid(&others, "cannot stand beside `roles` and `outcomes`, which give the whole game")?;
        Game::Roles(roles::read(table)?)
    } else if table.get("payoff").or(table.get("values")).is_some() {
        let others = [&["payoffs"][..], &TWO_ROLE_KEYS].concat();
        table.forbid(&others, "cannot stand beside `payoff` and `values`, which give the whole matrix")?;
        Game::Matrix(valued::read(table)?)
    } else if table.get("strategies").is_none() && TWO_ROLE_KEYS.iter().any(|key| table.get(key).is_some()) {
        Game::TwoRoles(two_roles(table)?.into())
    } else {
        table.forbid(&TWO_ROLE_KEYS, "is for a game with `rows` and `columns` in place of `strategies`")?;
        let strategies = table.require("strategies", "[\"Hawk\", \"Dove\"]")?.names()?;
        let payoffs =
            table.require("payoffs", "[[-1, 2], [0, 1]]")?.matrix(strategies.len(), strategies.len())?;
        Game::Matrix(MatrixGame { strategies, payoffs })
    };
    let (game, play) = match (stage, repeated) {
        (stage, None) => (stage, None),
        (Game::Matrix(stage), Some(repeated)) => {
            repeated::read(repeated, &stage).map(|(game, play)| (Game::Matrix(game), Some(play)))?
        }
        (_, Some(repeated)) => {
            return Err(repeated
                .error("[repeated] needs a symmetric game", "give the game by `strategies` and `payoffs`"));
        }
    };
    match (&game, table.get("mixed")) {
        (Game::Matrix(game), Some(mixed)) => Ok((Game::Matrix(with_mixed(game, mixed, warnings)?), play)),
        _ => table.forbid(&["mixed"], "needs a symmetric game").map(|()| (game, play)),
    }
}

/// The game with the table's `assortment`, if it has one.
pub fn assort(table: Field, game: Game) -> Result<(Game, Option<Arc<Assortment>>)> {
    let (Game::Matrix(random), Some(field)) = (&game, table.get("assortment")) else {
        return table.forbid(&["assortment"], "needs a symmetric game").map(|()| (game, None));
    };
    let chance = field.chance()?;
    let assorted = MatrixGame {
        strategies: random.strategies.clone(),
        payoffs: assorted_payoffs(&random.payoffs, &chance),
    };
    Ok((Game::Matrix(assorted), Some(Arc::new(Assortment { chance, game: Arc::new(game) }))))
}

fn two_roles(table: Field) -> Result<TwoRoleGame> {
    let rows = table.require("rows", "[\"Up\", \"Down\"]")?.names()?;
    let columns = table.require("columns", "[\"Left\", \"Right\"]")?.names()?;
    let matrix = |key: &str| table.require(key, "[[1, 0], [0, 2]]")?.matrix(rows.len(), columns.len());
    let payoffs = matrix("payoffs")?;
    let column_payoffs = if is_zero_sum(table)? {
        table.forbid(&["column_payoffs"], "cannot stand beside `zero_sum = true`")?;
        payoffs.map(|payoff| -payoff)
    } else if table.get("column_payoffs").is_some() {
        matrix("column_payoffs")?
    } else {
        return Err(
            table.error("the column player has no payoffs", "add `column_payoffs`, or `zero_sum = true`")
        );
    };
    Ok(TwoRoleGame { rows, columns, payoffs, column_payoffs })
}

fn from_file(table: Field, file: Field, inputs: &Inputs, warnings: &mut Vec<String>) -> Result<Game> {
    let parsed = file_of(table, file, inputs)?;
    let sheet = match &*parsed {
        GameFile::Gambit(game) => {
            table.forbid(
                &["zero_sum"],
                "cannot stand beside an .nfg file, which has the payoffs of both players",
            )?;
            return Ok(game.clone());
        }
        GameFile::Sheet(sheet) => sheet,
    };
    let name = file.text()?;
    warnings.extend(sheet.warnings.iter().map(|warning| format!("in `{name}`, {warning}")));
    let (rows, payoffs) = (sheet.rows.clone(), file.scope.numbers(&sheet.cells)?);
    Ok(match is_zero_sum(table)? {
        true => {
            let (columns, column_payoffs) = (sheet.columns.clone(), payoffs.map(|payoff| -payoff));
            Game::TwoRoles(TwoRoleGame { rows, columns, payoffs, column_payoffs }.into())
        }
        false => Game::Matrix(MatrixGame { strategies: rows, payoffs }),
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
