//! Expressions as formulas in the parameters, and whether two of them say the same.

use std::cmp::Ordering;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::expr::{Comparison, Expr, Symbolic};
use crate::math::Real;
use crate::math::conditions::{Condition, Signs};
use crate::math::formula::Formula;
pub use crate::math::formula::TOO_LARGE;
use crate::math::multivariate::Meter;
use crate::math::scalar::Scalar;
use crate::scenario::field::Field;
use crate::scenario::node::Node;

/// A parameter with a longer definition stays a letter, which also bounds the memory for each.
const MOST_TERMS_TO_REPLACE: usize = 100;

/// Each parameter as a letter of its own, or as its definition where that is a formula in the others.
pub struct Letters<'a> {
    root: Field<'a>,
    formulas: Vec<Formula>,
}

impl<'a> Letters<'a> {
    /// `root` is the whole scenario. All work on the formulas is charged to `control`.
    pub fn new(root: Field<'a>, control: &Control) -> Self {
        let (parameters, meter) = (root.scope.parameters, Meter::new(control));
        let formulas = (0..parameters.names.len()).map(|index| Formula::variable(index, &meter)).collect();
        let mut letters = Self { root, formulas };
        let grid = root.get("sweep").and_then(|sweep| sweep.get("grid"));
        for &index in &parameters.order {
            let is_swept = grid.is_some_and(|grid| grid.get(&parameters.names[index]).is_some());
            if !is_swept
                && let Ok(formula) = letters.of(parameters.definition(index))
                && formula.as_constant().is_none()
                && formula
                    .parts()
                    .is_some_and(|(top, bottom)| top.0.len() + bottom.0.len() <= MOST_TERMS_TO_REPLACE)
            {
                letters.formulas[index] = formula;
            }
        }
        letters
    }

    fn evaluate(&self, expr: &Expr) -> Result<Formula> {
        expr.evaluate(&Symbolic(|name: &str| self.named(name)))
    }

    pub fn named(&self, parameter: &str) -> Result<Formula> {
        Ok(self.formulas[self.root.scope.parameters.find(parameter)?].clone())
    }

    /// A comparison as a condition on the sign of the difference of its sides.
    pub fn condition(&self, comparison: &Expr) -> Result<Condition> {
        let (difference, comparison) = self.against_zero(Some(comparison))?;
        Ok(Condition::new(difference, Signs::such_that(|sign| comparison.holds(sign))))
    }

    pub fn of(&self, node: &Node) -> Result<Formula> {
        match node.expression()? {
            Some(expr) => self.evaluate(expr),
            None => Ok(Formula::of(&self.root.scope.number(node)?)),
        }
    }

    /// Whether the expression at `node` is the same function as the formula `written`.
    pub fn is_same_formula(&self, node: &Node, written: &str) -> Result<bool> {
        let (stated, found) =
            (comparable(self.of(node))?, comparable(self.evaluate(&Expr::parse(written)?))?);
        Ok(stated.is_same_as(&found))
    }

    /// Whether the comparison at `node` is the comparison `written`, with its terms moved or scaled.
    pub fn is_same_condition(&self, node: &Node, written: &str) -> Result<bool> {
        let (stated, comparison) = self.against_zero(node.expression()?)?;
        let (found, found_comparison) = self.against_zero(Some(&Expr::parse(written)?))?;
        let has_no_direction = comparison.holds(Ordering::Less) == comparison.holds(Ordering::Greater);
        let ratio =
            if has_no_direction { stated.numerator().over(&found.numerator()) } else { stated.over(&found) };
        let Some(ratio) = ratio.as_constant().filter(|ratio| !ratio.is_zero()) else { return Ok(false) };
        let stated_order = |order: Ordering| if ratio.is_above_zero() { order } else { order.reverse() };
        Ok([Ordering::Less, Ordering::Equal, Ordering::Greater]
            .into_iter()
            .all(|order| found_comparison.holds(order) == comparison.holds(stated_order(order))))
    }

    fn against_zero(&self, condition: Option<&Expr>) -> Result<(Formula, Comparison)> {
        let Some(Expr::Compare(sides, comparison)) = condition else {
            return Err(Error::input("a condition must be a comparison").help("write one such as \"R < P\""));
        };
        let difference = self.evaluate(&sides[0]).and_then(|left| Ok(left.minus(&self.evaluate(&sides[1])?)));
        Ok((comparable(difference)?, *comparison))
    }
}

fn comparable(formula: Result<Formula>) -> Result<Formula> {
    let formula = formula?;
    if formula.parts().is_none() {
        return Err(
            Error::input("this formula divides by zero, or is too large to compare").help("simplify it")
        );
    }
    Ok(formula)
}

/// Does some `work` on formulas within an `allowance`, and says why it was not finished, if it was not.
pub fn attempt(
    allowance: i64,
    control: &Control,
    work: impl FnOnce(&Control) -> Result<()>,
) -> Result<Option<String>> {
    const TOO_SLOW: &str =
        "they take long to work out (to wait for them, add \"formulas\" to `compute` under [analysis])";
    match control.within(allowance, work) {
        Ok(finished) => Ok(finished.is_none().then(|| TOO_SLOW.to_owned())),
        Err(error) if error.is_bad_input() => Ok(Some(error.message().to_owned())),
        Err(error) => Err(error),
    }
}
