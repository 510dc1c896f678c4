//! The final game's payoffs as formulas in the parameters.

use std::cmp::Ordering;

use super::letters::{Letters, TOO_LARGE};
use super::repeated;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::game::{Game, MatrixGame, mixed_payoffs};
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q, Real};
use crate::scenario::field::Field;
use crate::scenario::game::file::{GameFile, cached_file};
use crate::scenario::game::repeated::RepeatedPlay;
use crate::scenario::source::Inputs;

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
    let means = mixed_payoffs(&means, mixes);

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

/// The payoffs as `[game]` gives them, before repeated play and mixed strategies.
fn stage_game(table: Field, inputs: &Inputs, letters: &Letters) -> Result<Matrix<Formula>> {
    Ok(match table.optional("file", |file| cached_file(file, inputs))?.as_deref() {
        Some(GameFile::Gambit(Game::Matrix(stage))) => stage.payoffs.map(Formula::of),
        Some(GameFile::Sheet(sheet)) => sheet.cells.try_map(|cell| letters.of(cell))?,
        _ => {
            let cells = table.require("payoffs", "[]")?;
            cells.cells(cells.list()?.len(), cells.list()?.len())?.try_map(|cell| letters.of(cell))?
        }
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
