//! The tree of an expression, and its evaluation.

use std::cmp::Ordering;

use crate::error::Result;
use crate::math::Q;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Q),
    Name(String),
    Negate(Box<Expr>),
    /// Operations applied from left to right. A flat list keeps a long sum from nesting.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Box<[Expr; 2]>, Comparison),
    If(Box<[Expr; 3]>),
    Call(Function, Box<Expr>),
    Abs(Box<Expr>),
    /// `min` keeps what is `Less`, `max` what is `Greater`.
    Extreme(Ordering, Box<Expr>, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Exp,
    Ln,
    Sqrt,
}

/// Whether the comparison holds when the left side is less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison(pub(super) [bool; 3]);

impl Comparison {
    pub fn holds(self, order: Ordering) -> bool {
        self.0[(order as isize + 1) as usize]
    }
}

/// A kind of number that expressions can be evaluated over.
pub trait Algebra {
    type Value;

    fn number(&self, value: &Q) -> Self::Value;
    fn name(&self, name: &str) -> Result<Self::Value>;
    fn apply(&self, operator: Operator, a: Self::Value, b: Self::Value) -> Result<Self::Value>;
    fn call(&self, function: Function, argument: Self::Value) -> Result<Self::Value>;
    fn compare(&self, a: &Self::Value, b: &Self::Value) -> Result<Ordering>;

    fn abs(&self, value: Self::Value) -> Result<Self::Value> {
        let zero = self.number(&Q::ZERO);
        if self.compare(&value, &zero)?.is_lt() {
            self.apply(Operator::Subtract, zero, value)
        } else {
            Ok(value)
        }
    }
}

impl Expr {
    pub fn evaluate<A: Algebra>(&self, algebra: &A) -> Result<A::Value> {
        let zero = || algebra.number(&Q::ZERO);
        match self {
            Self::Number(value) => Ok(algebra.number(value)),
            Self::Name(name) => algebra.name(name),
            Self::Negate(inner) => algebra.apply(Operator::Subtract, zero(), inner.evaluate(algebra)?),
            Self::Chain(first, rest) => {
                rest.iter().try_fold(first.evaluate(algebra)?, |total, (operator, next)| {
                    algebra.apply(*operator, total, next.evaluate(algebra)?)
                })
            }
            Self::Compare(sides, comparison) => {
                let order = algebra.compare(&sides[0].evaluate(algebra)?, &sides[1].evaluate(algebra)?)?;
                Ok(algebra.number(&Q::from(u8::from(comparison.holds(order)))))
            }
            Self::If(parts) => {
                let is_true = algebra.compare(&parts[0].evaluate(algebra)?, &zero())?.is_ne();
                parts[if is_true { 1 } else { 2 }].evaluate(algebra)
            }
            Self::Call(function, argument) => algebra.call(*function, argument.evaluate(algebra)?),
            Self::Abs(inner) => algebra.abs(inner.evaluate(algebra)?),
            Self::Extreme(keep, first, rest) => {
                rest.iter().try_fold(first.evaluate(algebra)?, |best, next| {
                    let next = next.evaluate(algebra)?;
                    Ok(if algebra.compare(&next, &best)? == *keep { next } else { best })
                })
            }
        }
    }

    /// Every name used, in branches that are not taken too, with repeats.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        let mut pending = vec![self];
        while let Some(expr) = pending.pop() {
            match expr {
                Self::Number(_) => {}
                Self::Name(name) => names.push(name.as_str()),
                Self::Negate(inner) | Self::Call(_, inner) | Self::Abs(inner) => pending.push(inner),
                Self::Chain(first, rest) => {
                    pending.extend(rest.iter().rev().map(|part| &part.1).chain([&**first]))
                }
                Self::Compare(sides, _) => pending.extend(sides.iter().rev()),
                Self::If(parts) => pending.extend(parts.iter().rev()),
                Self::Extreme(_, first, rest) => pending.extend(rest.iter().rev().chain([&**first])),
            }
        }
        names
    }
}
