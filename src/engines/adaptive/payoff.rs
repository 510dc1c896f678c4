//! G as a float, and G without the terms that cannot matter.

use std::cmp::Ordering;

use super::Trait;
use crate::error::{Error, Result};
use crate::expr::{Algebra, Expr, Function, Operator};
use crate::math::float::evenly;
use crate::math::{Q, Real};

/// The rounding of a payoff in plain floats, relative to the largest in the range.
const ROUNDING: f64 = 1e-12;

pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}

fn order(a: f64, b: f64) -> Result<Ordering> {
    a.partial_cmp(&b).ok_or_else(|| Error::input("a comparison of undefined values"))
}

struct Floats<'a>(&'a Trait, f64, f64);

impl Algebra for Floats<'_> {
    type Value = f64;

    fn number(&self, value: &Q) -> f64 {
        value.float()
    }

    fn name(&self, name: &str) -> Result<f64> {
        Ok(self.0.look_up(name, self.1, self.2, Q::float))
    }

    fn apply(&self, operator: Operator, a: f64, b: f64) -> Result<f64> {
        Ok(match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            Operator::Power => power(a, b),
        })
    }

    fn call(&self, function: Function, argument: f64) -> Result<f64> {
        Ok(function.of_float(argument))
    }

    fn compare(&self, a: &f64, b: &f64) -> Result<Ordering> {
        order(*a, *b)
    }
}

/// The expression, less its terms that are the same for every mutant.
fn without_shared_terms(expr: &Expr) -> Expr {
    let has_mutant = |part: &Expr| part.names().contains(&"x");
    match expr {
        _ if !has_mutant(expr) => Expr::Number(Q::ZERO),
        Expr::Negate(inner) => Expr::Negate(Box::new(without_shared_terms(inner))),
        Expr::Chain(first, rest) => {
            let is_sum = rest.iter().all(|part| matches!(part.0, Operator::Add | Operator::Subtract));
            let parts = || {
                std::iter::once((Operator::Multiply, &**first))
                    .chain(rest.iter().map(|part| (part.0, &part.1)))
            };
            let is_multiple = parts().all(|part| part.0 != Operator::Power)
                && parts().filter(|part| has_mutant(part.1)).map(|part| part.0).eq([Operator::Multiply]);
            let reduced = |part: &Expr| {
                if is_sum || is_multiple && has_mutant(part) {
                    without_shared_terms(part)
                } else {
                    part.clone()
                }
            };
            Expr::Chain(
                Box::new(reduced(first)),
                rest.iter().map(|(operator, part)| (*operator, reduced(part))).collect(),
            )
        }
        _ => expr.clone(),
    }
}

impl Trait {
    /// The value of a name, which is known to be `x`, `y` or a parameter.
    pub(super) fn look_up<V>(&self, name: &str, x: V, y: V, number: impl Fn(&Q) -> V) -> V {
        match name {
            "x" => x,
            "y" => y,
            _ => number(self.parameters.get(name).unwrap_or(&Q::ZERO)),
        }
    }

    /// G(x, y); not finite where it is undefined.
    pub fn at(&self, x: f64, y: f64) -> f64 {
        self.payoff.evaluate(&Floats(self, x, y)).unwrap_or(f64::NAN)
    }

    /// G less a function of the resident alone. Mutants compare as before, and a large baseline fitness
    /// no longer drowns their differences in rounding.
    pub fn relative(&self) -> Self {
        Self {
            payoff: without_shared_terms(&self.payoff),
            parameters: self.parameters.clone(),
            range: self.range.clone(),
        }
    }

    /// A difference of two results of [`Self::at`] below this is rounding.
    pub fn resolution(&self) -> f64 {
        let coarse = || evenly(self.ends().0, self.ends().1, 9);
        ROUNDING * coarse().flat_map(|x| coarse().map(move |y| self.at(x, y).abs())).fold(0.0, f64::max)
    }
}
