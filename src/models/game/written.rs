//! The game as the scenario wrote it, before repeated play, mixed types and assortment were added.

use crate::error::Result;
use crate::game::{Game, Names};
use crate::math::{Matrix, Q};
use crate::report::notation::Notation;
use crate::scenario::field::Field;
use crate::scenario::game::Definition;
use crate::scenario::game::file::{GameFile, file_of};
use crate::scenario::game::repeated::RepeatedPlay;
use crate::scenario::game::roles;
use crate::scenario::node::Node;
use crate::scenario::source::Inputs;
use crate::scenario::typed::{Typed, as_written, is_formula};

use super::repeated_play::Rules;

/// A larger matrix is not printed.
pub const MOST_SHOWN: usize = 12;
const MOST_OUTCOMES_SHOWN: usize = 32;
/// A matrix with a longer formula is shown by its values alone.
const LONGEST_FORMULA: usize = 80;

pub struct Written {
    /// That of the payoffs, and of all that is computed from them.
    pub notation: Notation,
    pub mixed: Vec<MixedType>,
    pub base: Option<Base>,
    pub(super) rules: Option<Rules>,
    /// The one expression that the matrix is made of.
    pub(super) payoff: Option<String>,
    /// The chance of meeting one's own type.
    pub assortment: Option<String>,
}

#[derive(Clone)]
pub struct MixedType {
    /// Its place among the strategies of the final game.
    pub index: usize,
    pub weights: Vec<Q>,
    pub notation: Notation,
}

/// There is a matrix for each player whose payoffs are shown. With named roles there is one, by outcome and role.
pub struct Base {
    pub rows: Names,
    pub columns: Names,
    pub values: Vec<Matrix<String>>,
    /// `None` if every payoff is a plain number.
    pub formulas: Option<Vec<Matrix<String>>>,
}

/// The column's payoffs are left out where they are the row's, negated.
fn matrices(game: &Game) -> Vec<&Matrix<Q>> {
    match game {
        Game::Matrix(game) => vec![&game.payoffs],
        Game::TwoRoles(game) if game.constant_sum().is_some_and(|sum| sum.is_zero()) => vec![&game.payoffs],
        Game::TwoRoles(game) => vec![&game.payoffs, &game.column_payoffs],
        Game::Roles(game) => vec![&game.payoffs],
        Game::Group(_) | Game::Field(_) => Vec::new(),
    }
}

pub fn recall(definition: &Definition, root: Field, inputs: &Inputs) -> Result<Written> {
    let (game, repeated, typed) = (definition.unassorted(), &definition.repeated, Typed::new(root.scope));
    let table = root.require("game", "{}")?;
    let mixed = mixed_types(table, game.strategies().len(), &typed)?;
    let (rows, payoffs): (Names, _) = match repeated.as_deref() {
        Some(RepeatedPlay { stage, .. }) => (stage.strategies.clone(), vec![&stage.payoffs]),
        None => (game.strategies()[..game.strategies().len() - mixed.len()].into(), matrices(game)),
    };
    let (columns, most_rows, rows) = match &**game {
        Game::Roles(game) => (game.roles.clone(), MOST_OUTCOMES_SHOWN, game.outcome_names()),
        _ => (game.columns().unwrap_or(&rows).clone(), MOST_SHOWN, rows),
    };
    let file = table.optional("file", |file| file_of(table, file, inputs))?;
    let nodes: Vec<Vec<&Node>> = match file.as_deref() {
        Some(GameFile::Sheet(sheet)) => vec![sheet.cells.entries().iter().collect()],
        Some(GameFile::Gambit(_)) => Vec::new(),
        None if table.get("roles").is_some() => vec![roles::cells(table)?.entries().to_vec()],
        None => {
            let given = ["payoffs", "column_payoffs"].into_iter().filter_map(|key| table.get(key));
            let cells = given.map(|field| Ok(field.cells(rows.len(), columns.len())?.entries().to_vec()));
            cells.collect::<Result<_>>()?
        }
    };
    // Gambit's files leave no trace of how a number was typed.
    let own = match table.get("payoff") {
        Some(payoff) => typed.notation([payoff.node]).max(typed.notation_of(table.get("values"))),
        None if nodes.is_empty() => Notation::Decimals,
        None => typed.notation(nodes.concat()),
    };
    let notation = own
        .max(typed.notation_of(table.get("mixed")))
        .max(typed.notation_of(root.get("repeated")))
        .max(typed.notation_of(table.get("assortment")))
        .max(Notation::suiting(matrices(&definition.game).into_iter().flat_map(Matrix::entries)));
    let base = (rows.len() <= most_rows && columns.len() <= MOST_SHOWN).then(|| {
        let node = |player: usize, i: usize, j: usize| Some(nodes.get(player)?[i * columns.len() + j]);
        let value = |player: usize, i: usize, j: usize| match node(player, i, j) {
            Some(node) => typed.show(node, &payoffs[player][(i, j)], own),
            None => own.show(&payoffs[player][(i, j)]),
        };
        let formula = |player: usize, i: usize, j: usize| {
            node(player, i, j).filter(|node| is_formula(node)).map_or_else(|| value(player, i, j), as_written)
        };
        let tabulate = |cell: &dyn Fn(usize, usize, usize) -> String| -> Vec<Matrix<String>> {
            let of_player = |player| Matrix::from_fn(rows.len(), columns.len(), |i, j| cell(player, i, j));
            (0..payoffs.len()).map(of_player).collect()
        };
        let (values, formulas) = (tabulate(&value), tabulate(&formula));
        let texts = || formulas.iter().flat_map(Matrix::entries);
        let are_worth_showing = texts().ne(values.iter().flat_map(Matrix::entries))
            && texts().all(|text| text.len() <= LONGEST_FORMULA);
        let formulas = are_worth_showing.then_some(formulas);
        Base { rows: rows.clone(), columns: columns.clone(), values, formulas }
    });
    let rules = match (root.get("repeated"), repeated) {
        (Some(table), Some(play)) => Some(Rules::recall(table, play, &typed)?),
        _ => None,
    };
    let assortment = table.get("assortment").zip(definition.assortment.as_ref());
    let assortment = assortment.map(|(field, assortment)| typed.echo(field.node, &assortment.chance));
    let payoff = table.get("payoff").map(|field| as_written(field.node));
    Ok(Written { notation, mixed, base, rules, payoff, assortment })
}

/// They are the last of the game's `count` strategies.
fn mixed_types(table: Field, count: usize, typed: &Typed) -> Result<Vec<MixedType>> {
    let fields: Vec<Field> =
        table.get("mixed").into_iter().flat_map(Field::entries).map(|entry| entry.1).collect();
    let pure = count - fields.len();
    let read = |(index, field): (usize, Field)| {
        let weights = field.weights(pure, &mut Vec::new())?;
        Ok(MixedType { index, weights, notation: typed.notation_of(Some(field)) })
    };
    (pure..).zip(fields).map(read).collect()
}
