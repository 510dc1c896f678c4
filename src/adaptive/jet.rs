//! G as a float, and with its derivatives by automatic differentiation.

use std::cell::Cell;
use std::cmp::Ordering;

use super::Trait;
use crate::error::{Error, Result};
use crate::expr::{Algebra, Function, Operator};
use crate::math::{Q, Real};

/// A value with the derivatives that adaptive dynamics needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jet {
    pub value: f64,
    pub x: f64,
    pub y: f64,
    pub xx: f64,
    pub xy: f64,
}

impl Jet {
    fn constant(value: f64) -> Self {
        Self { value, ..Self::default() }
    }

    fn is_constant(self) -> bool {
        [self.x, self.y, self.xx, self.xy] == [0.0; 4]
    }

    fn plus(self, sign: f64, o: Self) -> Self {
        Self {
            value: self.value + sign * o.value,
            x: self.x + sign * o.x,
            y: self.y + sign * o.y,
            xx: self.xx + sign * o.xx,
            xy: self.xy + sign * o.xy,
        }
    }

    fn times(self, o: Self) -> Self {
        Self {
            value: self.value * o.value,
            x: self.x * o.value + self.value * o.x,
            y: self.y * o.value + self.value * o.y,
            xx: self.xx * o.value + 2.0 * self.x * o.x + self.value * o.xx,
            xy: self.xy * o.value + self.x * o.y + self.y * o.x + self.value * o.xy,
        }
    }

    /// The chain rule, given a function's value and two derivatives. An infinite slope counts only where it is used.
    fn through(self, [value, first, second]: [f64; 3]) -> Self {
        let scaled = |slope: f64, inner: f64| if inner == 0.0 { 0.0 } else { slope * inner };
        Self {
            value,
            x: scaled(first, self.x),
            y: scaled(first, self.y),
            xx: scaled(first, self.xx) + scaled(second, self.x * self.x),
            xy: scaled(first, self.xy) + scaled(second, self.x * self.y),
        }
    }

    fn power(self, p: f64) -> Self {
        let term = |factor: f64, exponent: f64| {
            if factor == 0.0 { 0.0 } else { factor * power(self.value, exponent) }
        };
        self.through([term(1.0, p), term(p, p - 1.0), term(p * (p - 1.0), p - 2.0)])
    }

    fn call(self, function: Function) -> Self {
        match function {
            Function::Exp => self.through([libm::exp(self.value); 3]),
            Function::Ln => {
                self.through([libm::log(self.value), 1.0 / self.value, -1.0 / (self.value * self.value)])
            }
            Function::Sqrt => self.power(0.5),
        }
    }
}

pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}

pub fn call(function: Function, value: f64) -> f64 {
    match function {
        Function::Exp => libm::exp(value),
        Function::Ln => libm::log(value),
        Function::Sqrt => value.sqrt(),
    }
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
        Ok(call(function, argument))
    }

    fn compare(&self, a: &f64, b: &f64) -> Result<Ordering> {
        order(*a, *b)
    }
}

struct Jets<'a> {
    model: &'a Trait,
    at: f64,
    has_kink: Cell<bool>,
}

impl Algebra for Jets<'_> {
    type Value = Jet;

    fn number(&self, value: &Q) -> Jet {
        Jet::constant(value.float())
    }

    fn name(&self, name: &str) -> Result<Jet> {
        let here = Jet::constant(self.at);
        Ok(self
            .model
            .look_up(name, Jet { x: 1.0, ..here }, Jet { y: 1.0, ..here }, |value| self.number(value)))
    }

    fn apply(&self, operator: Operator, a: Jet, b: Jet) -> Result<Jet> {
        Ok(match operator {
            Operator::Add => a.plus(1.0, b),
            Operator::Subtract => a.plus(-1.0, b),
            Operator::Multiply => a.times(b),
            Operator::Divide => a.times(b.power(-1.0)),
            Operator::Power if b.is_constant() => a.power(b.value),
            Operator::Power => a.call(Function::Ln).times(b).call(Function::Exp),
        })
    }

    fn call(&self, function: Function, argument: Jet) -> Result<Jet> {
        Ok(argument.call(function))
    }

    fn compare(&self, a: &Jet, b: &Jet) -> Result<Ordering> {
        self.has_kink.set(self.has_kink.get() || a.value == b.value && a.x != b.x);
        order(a.value, b.value)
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

    /// G and its derivatives at x = y, and whether it switches between branches just there.
    pub(super) fn on_diagonal(&self, y: f64) -> (Jet, bool) {
        let jets = Jets { model: self, at: y, has_kink: Cell::new(false) };
        (self.payoff.evaluate(&jets).unwrap_or(Jet { x: f64::NAN, ..Jet::default() }), jets.has_kink.get())
    }
}
