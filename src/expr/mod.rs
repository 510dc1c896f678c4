//! Arithmetic expressions: parsed once, then evaluated over any kind of number.

mod exact;
mod parse;
mod symbolic;

use std::cmp::Ordering;

pub use exact::{Exact, ROUNDED_DIGITS, check_size, rounded};
pub use parse::{is_name, parse_number};
pub use symbolic::Symbolic;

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
pub struct Comparison([bool; 3]);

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
    pub fn parse(text: &str) -> Result<Self> {
        parse::parse(text)
    }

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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::Error;

    fn value(text: &str) -> Result<(String, bool)> {
        let algebra = Exact::new(|name: &str| Err(Error::input(name)));
        Ok((Expr::parse(text)?.evaluate(&algebra)?.to_string(), algebra.has_rounded()))
    }

    #[test]
    fn exact_values() {
        for (text, expected) in [
            ("-2^2", "-4"),
            ("2^3^2", "512"),
            ("2^-1", "1/2"),
            ("0.1 + 0.2", "3/10"),
            ("\u{2212}3 \u{d7} 2", "-6"),
            ("1 - 2 - 3", "-4"),
            ("12/2/3", "2"),
            ("if(1 > 2, 1/0, 1e-2)", "1/100"),
            ("min(3, 1, 2) + max(1, 5) + abs(-1)", "7"),
            ("sqrt(9/4) + 8^(2/3) + (-27)^(1/3)", "5/2"),
            ("exp(0) + ln(1) + (1 != 2) + (2 <= 1)", "2"),
            ("1^(10^30) + (-1)^(10^30 + 1)", "0"),
        ] {
            assert_eq!(value(text).unwrap(), (expected.to_owned(), false), "{text}");
        }
    }

    #[test]
    fn irrational_values_are_rounded_and_say_so() {
        for (text, digits) in [
            ("sqrt(2)", "141421356237309504880168872421"),
            ("exp(1)", "271828182845904523536028747135"),
            ("ln(10)", "230258509299404568401799145468"),
            ("ln(1 + 1/3e50) * 3e50 * 3", "299999999999999999999999999999"),
        ] {
            let (found, has_rounded) = value(&format!("abs(({text}) * 1e29 - {digits}) < 1")).unwrap();
            assert_eq!((found.as_str(), has_rounded), ("1", true), "{text}");
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        let deep = "(".repeat(500) + "1";
        for (text, word) in [
            ("1/0", "zero"),
            ("0^-1", "zero"),
            ("ln(0)", "positive"),
            ("sqrt(-1)", "negative"),
            ("10^10^10", "limit"),
            ("1e999999999999", "limit"),
            ("exp(1e9)", "limit"),
            (deep.as_str(), "limit"),
            ("2R", "`*`"),
            ("1,5", "point"),
            ("1 < 2 < 3", "chain"),
            ("sin(1)", "function"),
        ] {
            let message = value(text).unwrap_err().brief();
            assert!(message.contains(word), "{text}: {message}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn any_text_is_a_value_or_an_error(text in r"([0-9.e+*/^(), <=é−-]|if\(|min\(|exp\(|ln\(|sqrt\(){0,16}") {
            if let Err(error) = value(&text) {
                prop_assert!(error.is_bad_input());
            }
        }
    }
}
