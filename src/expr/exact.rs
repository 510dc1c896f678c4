//! Expressions over the rationals. An irrational value is rounded, and the rounding is recorded.

use std::cell::Cell;
use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use dashu_int::{IBig, UBig};

use super::tree::{Algebra, Function, Operator};
use crate::error::{Error, Result};
use crate::math::rational::ratio;
use crate::math::{Q, Real};

/// Below this, exp(x) is 1 + x and ln(1 + x) is x, to all the digits that are kept.
const FIRST_ORDER: f64 = 1e-50;
pub const MAX_DIGITS: usize = 10_000;
const MAX_BITS: usize = MAX_DIGITS * 3322 / 1000;
/// The significant digits kept of an irrational value.
pub const ROUNDED_DIGITS: usize = 40;
/// Those kept to measure the error of that rounding.
const FINER_DIGITS: usize = 50;
const WORKING_BITS: usize = 200;

type Float = FBig<HalfEven, 2>;

pub fn too_many_digits() -> Error {
    Error::limit("the length of this number", format!("{MAX_DIGITS} digits"))
        .help("use a smaller power or fewer digits")
}

pub fn check_size(value: Q) -> Result<Q> {
    if value.bits() > MAX_BITS { Err(too_many_digits()) } else { Ok(value) }
}

pub fn divide(a: Q, b: Q) -> Result<Q> {
    if b.is_zero() {
        return Err(
            Error::input("division by zero").help("change the values, or guard it with if(test, a, b)")
        );
    }
    Ok(a / b)
}

/// The value to [`ROUNDED_DIGITS`] significant digits.
pub fn rounded(value: &Q) -> Q {
    to_digits(value, ROUNDED_DIGITS)
}

pub fn to_digits(value: &Q, digits: usize) -> Q {
    if value.is_zero() {
        return Q::ZERO;
    }
    let shift = digits as i64 - 1 - (value.log() / std::f64::consts::LN_10).floor() as i64;
    let ten = Q::from(UBig::from(10u8).pow(shift.unsigned_abs() as usize));
    let scale = if shift < 0 { Q::ONE / ten } else { ten };
    Q::from((value * &scale).round()) / scale
}

/// Exact evaluation, with names looked up by `F`.
pub struct Exact<F> {
    look_up: F,
    digits: usize,
    has_rounded: Cell<bool>,
}

impl<F> Exact<F> {
    pub fn new(look_up: F) -> Self {
        Self { look_up, digits: ROUNDED_DIGITS, has_rounded: Cell::new(false) }
    }

    /// Keeps more digits of an irrational value.
    pub fn finer(look_up: F) -> Self {
        Self { digits: FINER_DIGITS, ..Self::new(look_up) }
    }

    pub fn has_rounded(&self) -> bool {
        self.has_rounded.get()
    }

    fn rounded(&self, value: Q) -> Q {
        self.has_rounded.set(true);
        to_digits(&value, self.digits)
    }

    fn power(&self, base: Q, exponent: Q) -> Result<Q> {
        if base.is_zero() {
            return if exponent.is_below_zero() {
                divide(Q::ONE, base)
            } else {
                Ok(Q::from(u8::from(exponent.is_zero())))
            };
        }
        let (count, degree) = (exponent.numerator().unsigned_abs(), exponent.denominator());
        if base.is_below_zero() && !degree.bit(0) {
            return Err(Error::input("an even root of a negative number is not real")
                .help("check the sign, or use abs()"));
        }
        let sign = Q::from(if base.is_below_zero() && count.bit(0) { -1 } else { 1 });
        let base = base.magnitude();
        if base.is_one() {
            return Ok(sign);
        }
        let Some(root) = exact_root(&base, degree) else {
            return Ok(sign * self.rounded(exp(&(ln(&base) * exponent))?));
        };
        let count = usize::try_from(&count).ok().filter(|&c| c.saturating_mul(root.bits() - 1) <= MAX_BITS);
        let count = count.ok_or_else(too_many_digits)?;
        let power = Q::from_parts(root.numerator().pow(count), root.denominator().pow(count));
        Ok(if exponent.is_below_zero() { sign / power } else { sign * power })
    }
}

fn exact_root(value: &Q, degree: &UBig) -> Option<Q> {
    let degree = usize::try_from(degree).ok().filter(|&degree| degree <= value.bits())?;
    let root = |integer: &UBig| Some(integer.nth_root(degree)).filter(|root| root.pow(degree) == *integer);
    Some(Q::from_parts(root(&value.numerator().unsigned_abs())?.into(), root(value.denominator())?))
}

fn to_float(value: &Q) -> Float {
    let shift = WORKING_BITS as isize - (value.log() / std::f64::consts::LN_2) as isize;
    let (up, down) = (shift.max(0) as usize, (-shift).max(0) as usize);
    let significand = (value.numerator() << up) / IBig::from(value.denominator() << down);
    Float::from_parts(significand, -shift).with_precision(WORKING_BITS).value()
}

fn from_float(value: &Float) -> Q {
    let (significand, exponent) = (value.repr().significand(), value.repr().exponent());
    Q::from_parts(significand << exponent.max(0) as usize, UBig::ONE << (-exponent).max(0) as usize)
}

fn exp(value: &Q) -> Result<Q> {
    match value.float().abs() {
        size if size > MAX_DIGITS as f64 * std::f64::consts::LN_10 => Err(too_many_digits()),
        size if size < FIRST_ORDER => Ok(Q::ONE + value),
        _ => Ok(from_float(&to_float(value).exp())),
    }
}

fn ln(value: &Q) -> Q {
    let excess = value - Q::ONE;
    match excess.float().abs() {
        size if size < FIRST_ORDER => excess,
        size if size < 0.5 => from_float(&to_float(&excess).ln_1p()),
        _ => from_float(&to_float(value).ln()),
    }
}

impl<F: Fn(&str) -> Result<Q>> Algebra for Exact<F> {
    type Value = Q;

    fn number(&self, value: &Q) -> Q {
        value.clone()
    }

    fn name(&self, name: &str) -> Result<Q> {
        (self.look_up)(name)
    }

    fn apply(&self, operator: Operator, a: Q, b: Q) -> Result<Q> {
        check_size(match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => divide(a, b)?,
            Operator::Power => self.power(a, b)?,
        })
    }

    fn call(&self, function: Function, argument: Q) -> Result<Q> {
        check_size(match function {
            Function::Sqrt => self.power(argument, ratio(1, 2))?,
            Function::Exp if argument.is_zero() => Q::ONE,
            Function::Exp => self.rounded(exp(&argument)?),
            Function::Ln if argument.is_one() => Q::ZERO,
            Function::Ln if argument.is_above_zero() => self.rounded(ln(&argument)),
            Function::Ln => {
                return Err(Error::input("ln needs a positive argument").help("guard it with if(test, a, b)"));
            }
        })
    }

    fn compare(&self, a: &Q, b: &Q) -> Result<Ordering> {
        Ok(a.cmp(b))
    }
}
