//! The final game's payoffs as formulas in the parameters.

use super::Checked;
use super::field::Field;
use super::game::{GameFile, cached_file};
use super::node::Node;
use super::repeated::read_rules;
use crate::error::{Error, Result};
use crate::expr::{Expr, Symbolic};
use crate::game::{Game, mixed_payoffs};
use crate::math::Matrix;
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;

/// Each parameter as a letter of its own, or as its definition where that is a formula in the others.
pub struct Letters<'a> {
    root: Field<'a>,
    formulas: Vec<Formula>,
}

impl<'a> Letters<'a> {
    pub fn new(root: Field<'a>) -> Self {
        let parameters = root.scope.parameters;
        let mut letters =
            Self { root, formulas: (0..parameters.names.len()).map(Formula::variable).collect() };
        for &index in &parameters.order {
            let is_swept = root
                .get("sweep")
                .and_then(|sweep| sweep.get("grid")?.get(&parameters.names[index]))
                .is_some();
            if let Some(formula) = letters
                .of(parameters.definition(index))
                .ok()
                .filter(|f| !is_swept && f.as_constant().is_none())
            {
                letters.formulas[index] = formula;
            }
        }
        letters
    }

    fn evaluate(&self, expr: &Expr) -> Result<Formula> {
        expr.evaluate(&Symbolic(|name: &str| {
            Ok(self.formulas[self.root.scope.parameters.find(name)?].clone())
        }))
    }

    /// Whether the expression at `node` is the same function as the formula `written`.
    pub fn are_equal(&self, node: &Node, written: &str) -> Result<bool> {
        Ok(self.of(node)?.minus(&self.evaluate(&Expr::parse(written)?)?).vanishes())
    }

    pub fn of(&self, node: &Node) -> Result<Formula> {
        match node.expression()? {
            Some(expr) => self.evaluate(expr),
            None => Ok(Formula::of(&self.root.scope.number(node)?)),
        }
    }
}

/// Fails where the payoffs are no rational functions.
pub fn payoffs(checked: &Checked) -> Result<Matrix<Formula>> {
    let (letters, table) = (Letters::new(checked.root), checked.root.require("game", "{}")?);
    let stage = match table.optional("file", |file| cached_file(file, checked.inputs))?.as_deref() {
        Some(GameFile::Gambit(Game::Matrix(stage))) => stage.payoffs.map(Formula::of),
        Some(GameFile::Sheet(sheet)) => sheet.cells.try_map(|cell| letters.of(cell))?,
        _ => {
            let cells = table.require("payoffs", "[]")?;
            cells.cells(cells.list()?.len(), cells.list()?.len())?.try_map(|cell| letters.of(cell))?
        }
    };
    let stage = match checked.root.get("repeated").zip(checked.repeated.as_ref()) {
        None => stage,
        Some((table, play)) => {
            let (_, rules) =
                read_rules(table, &stage, play.cooperative_move, &|chance| letters.of(chance.node))?;
            rules
                .payoffs(|formula| formula)
                .ok_or_else(|| Error::input("the payoffs of repeated play grew too large as formulas"))?
        }
    };
    let mix = |(_, weights): (&str, Field)| {
        let weights = weights.each(|weight| letters.of(weight.node))?;
        let total = weights.iter().fold(Formula::zero(), |sum, weight| sum.plus(weight));
        Ok(weights.iter().map(|weight| weight.over(&total)).collect())
    };
    let mixes = table.get("mixed").into_iter().flat_map(Field::entries).map(mix).collect::<Result<_>>()?;
    Ok(mixed_payoffs(&stage, mixes))
}
