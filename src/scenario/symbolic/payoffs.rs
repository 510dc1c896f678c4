//! The final game's payoffs as formulas in the parameters.

use std::cmp::Ordering;

use super::letters::{Letters, TOO_LARGE};
use super::repeated;
use crate::control::Control;
use crate::error::{Error, Result, shorten};
use crate::expr::Symbolic;
use crate::game::{Game, MatrixGame, RoleGame, assorted_payoffs, mixed_payoffs};
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q, Real};
use crate::scenario::field::Field;
use crate::scenario::game::file::{GameFile, cached_file, file_of};
use crate::scenario::game::repeated::RepeatedPlay;
use crate::scenario::game::roles;
use crate::scenario::game::valued::Valued;
use crate::scenario::node::Node;
use crate::scenario::source::Inputs;
use crate::scenario::typed::as_written;

pub struct Payoffs {
    /// The payoffs, or a positive multiple of them that is simpler.
    pub matrix: Matrix<Formula>,
    /// Comparisons that hold at the present values, and outside which the formulas may be false.
    pub provisos: Vec<String>,
}

/// An error of bad input says why there are no formulas.
pub fn payoffs(
    root: Field,
    inputs: &Inputs,
    game: &MatrixGame,
    play: Option<&RepeatedPlay>,
    control: &Control,
) -> Result<Payoffs> {
    let scope = root.scope;
    if scope.values.is_empty() && scope.rounded().is_empty() {
        return Ok(Payoffs { matrix: game.payoffs.map(Formula::of), provisos: Vec::new() });
    }
    let found = derive(root, inputs, game, play, control);
    // Work that was stopped leaves lost formulas behind, which must not be taken for the cause.
    control.spend(0).and(found)
}

fn derive(
    root: Field,
    inputs: &Inputs,
    game: &MatrixGame,
    play: Option<&RepeatedPlay>,
    control: &Control,
) -> Result<Payoffs> {
    let (letters, table) = (Letters::new(root, control), root.require("game", "{}")?);
    let stage = stage_game(table, inputs, &letters)?;
    let repeated::Played { means, length, positive } = match root.get("repeated").zip(play) {
        None => repeated::Played { means: stage, length: Formula::one(), positive: Vec::new() },
        Some((table, play)) => repeated::play(table, play, &stage, &letters, control)?,
    };
    let mix = |(_, weights): (&str, Field)| {
        let weights = weights.each(|weight| letters.of(weight.node))?;
        let total = Formula::sum(&weights);
        Ok(weights.iter().map(|weight| weight.over(&total)).collect())
    };
    let mixes = table.get("mixed").into_iter().flat_map(Field::entries).map(mix).collect::<Result<_>>()?;
    let mut means = mixed_payoffs(&means, mixes);
    if let Some(chance) = table.get("assortment") {
        means = assorted_payoffs(&means, &letters.of(chance.node)?);
    }

    let (names, values) = (&root.scope.parameters.names, &root.scope.values);
    let proviso = |formula: &Formula| match formula.compared(Ordering::Greater, names, values) {
        Some(text) if formula.at(values).is_some_and(|value| value.is_above_zero()) => Ok(text),
        Some(text) => Err(Error::input(format!(
            "the general formulas for these payoffs need {text}, which is false at these values"
        ))),
        None => Err(Error::input(TOO_LARGE)),
    };
    let provisos = positive
        .iter()
        .filter(|formula| formula.as_constant().is_none())
        .map(proviso)
        .collect::<Result<_>>()?;
    check_against(&game.payoffs, &means, values, control)?;
    Ok(Payoffs { matrix: means.map(|mean| mean.times(&length)), provisos })
}

/// The payoffs of a game of roles, or of rows and columns, by outcome and role. `None` if they are all plain numbers.
pub fn role_payoffs(
    root: Field,
    inputs: &Inputs,
    game: &RoleGame,
    control: &Control,
) -> Result<Option<Matrix<Formula>>> {
    if root.scope.values.is_empty() {
        return Ok(None);
    }
    let (table, outcomes) = (root.require("game", "{}")?, &game.outcomes);
    let file = table.optional("file", |file| file_of(table, file, inputs))?;
    // Each role's payoffs by outcome. In a zero-sum game, only the rows' are written.
    let written: Vec<Vec<&Node>> = match file.as_deref() {
        Some(GameFile::Gambit(_)) => return Ok(None),
        Some(GameFile::Sheet(sheet)) => vec![sheet.cells.entries().iter().collect()],
        None if table.get("roles").is_some() => {
            roles::cells(table)?.transpose().each_row().map(<[_]>::to_vec).collect()
        }
        None => (["payoffs", "column_payoffs"].into_iter().filter_map(|key| table.get(key)))
            .map(|field| Ok(field.cells(outcomes.size(0), outcomes.size(1))?.entries().to_vec()))
            .collect::<Result<_>>()?,
    };
    let has_letters =
        |node: &&Node| node.expression().is_ok_and(|expr| expr.is_some_and(|expr| !expr.names().is_empty()));
    if !written.iter().flatten().any(has_letters) {
        return Ok(None);
    }
    let letters = Letters::new(root, control);
    let of = |node: &Node| {
        letters.of(node).map_err(|error| {
            let (cause, payoff) = (error.message(), shorten(&as_written(node), 60));
            Error::input(format!(
                "{cause} (the payoff is `{payoff}`, and a parameter of its own could stand for it)"
            ))
        })
    };
    let formula = |&(outcome, role): &(usize, usize)| match written.get(role) {
        Some(own) => of(own[outcome]),
        None => Ok(Formula::zero().minus(&of(written[0][outcome])?)),
    };
    let found =
        Matrix::from_fn(outcomes.count(), game.roles.len(), |outcome, role| (outcome, role)).try_map(formula);
    let checked = found.and_then(|found| {
        check_against(&game.payoffs, &found, &root.scope.values, control).map(|()| Some(found))
    });
    control.spend(0).and(checked)
}

/// The payoffs as `[game]` gives them, before repeated play and mixed strategies.
fn stage_game(table: Field, inputs: &Inputs, letters: &Letters) -> Result<Matrix<Formula>> {
    Ok(match table.optional("file", |file| cached_file(file, inputs))?.as_deref() {
        Some(GameFile::Gambit(Game::Matrix(stage))) => stage.payoffs.map(Formula::of),
        Some(GameFile::Sheet(sheet)) => sheet.cells.try_map(|cell| letters.of(cell))?,
        _ if table.get("payoff").is_some() => from_values(table, letters)?,
        _ => {
            let cells = table.require("payoffs", "[]")?;
            cells.cells(cells.list()?.len(), cells.list()?.len())?.try_map(|cell| letters.of(cell))?
        }
    })
}

/// The values of the strategies may be formulas too, as in `values = [0, "V/2", "V"]`.
fn from_values(table: Field, letters: &Letters) -> Result<Matrix<Formula>> {
    let (valued, list) = (Valued::read(table)?, table.require("values", "[]")?);
    let count = valued.values.len();
    let values = if list.is_list() {
        list.each(|value| letters.of(value.node))?
    } else {
        let [from, to] = ["from", "to"].map(|end| letters.of(list.require(end, "0")?.node));
        let (from, stated_count) = (from?, letters.of(list.require("count", "2")?.node)?);
        if stated_count.as_constant().is_none() {
            return Err(Error::input("the number of strategies depends on a parameter"));
        }
        let step = to?.minus(&from).over(&Formula::of(&Q::from(count.max(2) - 1)));
        (0..count).map(|k| from.plus(&step.times(&Formula::of(&Q::from(k))))).collect()
    };
    valued.cells().try_map(|&cell| {
        let look_up = |name: &str| match Valued::strategy(name, cell) {
            Some(k) => Ok(values[k].clone()),
            None => letters.named(name),
        };
        valued.payoff.evaluate(&Symbolic(look_up))
    })
}

/// Refuses formulas that do not give the game's own payoffs at the present values.
fn check_against(
    payoffs: &Matrix<Q>,
    formulas: &Matrix<Formula>,
    values: &[Q],
    control: &Control,
) -> Result<()> {
    for (formula, payoff) in formulas.entries().iter().zip(payoffs.entries()) {
        control.check()?;
        if formula.parts().is_none() {
            return Err(Error::input(TOO_LARGE));
        }
        if formula.at(values).as_ref() != Some(payoff) {
            return Err(Error::input(
                "the payoffs were rounded, or their formulas do not cover these values",
            ));
        }
    }
    Ok(())
}
