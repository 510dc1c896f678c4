//! Expressions as rational functions of their names.

use std::cmp::Ordering;

use super::exact::Exact;
use super::tree::{Algebra, Function, Operator};
use crate::error::{Error, Result};
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;
use crate::math::{Q, Real};

const HIGHEST_POWER: i128 = 100;

/// Evaluation to a formula, with names looked up by `F`. It fails where there is no rational function.
pub struct Symbolic<F>(pub F);

fn not_rational() -> Error {
    Error::input(
        "an expression is not a rational function of the parameters, that is, a ratio of polynomials with powers up to 100",
    )
}

/// What exact arithmetic makes of constants, unless it has to round.
fn constant(work: impl FnOnce(&Exact<fn(&str) -> Result<Q>>) -> Option<Result<Q>>) -> Result<Formula> {
    let exact: Exact<fn(&str) -> Result<Q>> = Exact::new(|_| Err(not_rational()));
    let value = work(&exact).ok_or_else(not_rational)??;
    if exact.has_rounded() { Err(not_rational()) } else { Ok(Formula::of(&value)) }
}

impl<F: Fn(&str) -> Result<Formula>> Algebra for Symbolic<F> {
    type Value = Formula;

    fn number(&self, value: &Q) -> Formula {
        Formula::of(value)
    }

    fn name(&self, name: &str) -> Result<Formula> {
        self.0(name)
    }

    fn apply(&self, operator: Operator, a: Formula, b: Formula) -> Result<Formula> {
        Ok(match operator {
            Operator::Add => a.plus(&b),
            Operator::Subtract => a.minus(&b),
            Operator::Multiply => a.times(&b),
            Operator::Divide => a.over(&b),
            Operator::Power => match b
                .as_constant()
                .and_then(|power| power.integer())
                .filter(|power| power.abs() <= HIGHEST_POWER)
            {
                Some(power) => (0..power.abs()).fold(Formula::one(), |product, _| {
                    if power < 0 { product.over(&a) } else { product.times(&a) }
                }),
                None => constant(|exact| Some(exact.apply(operator, a.as_constant()?, b.as_constant()?)))?,
            },
        })
    }

    fn call(&self, function: Function, argument: Formula) -> Result<Formula> {
        constant(|exact| Some(exact.call(function, argument.as_constant()?)))
    }

    fn compare(&self, a: &Formula, b: &Formula) -> Result<Ordering> {
        a.minus(b).as_constant().map(|difference| difference.signum_order()).ok_or_else(not_rational)
    }
}
