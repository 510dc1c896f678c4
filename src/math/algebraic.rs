//! A real root of a polynomial, known by an interval that can be narrowed at will.

use std::cmp::Ordering;

use dashu_int::{IBig, UBig};
use dashu_ratio::Relaxed;

use super::polynomial::Polynomial;
use super::rational::primitive_integers;
use super::{Q, Real};
use crate::control::Control;
use crate::error::Result;

/// The bits, relative to the root, that are found before it is given as a float.
const FLOAT_BITS: usize = 60;

pub fn value_at(polynomial: &Polynomial, x: &Q) -> Q {
    polynomial.coefficients().iter().rev().fold(Q::ZERO, |value, c| value * x + c)
}

/// `value` over 2 to the power of `bits`.
pub fn halved(value: &Q, bits: usize) -> Q {
    value / Q::from(UBig::ONE << bits)
}

pub struct Root<'a> {
    /// It changes its sign at the root, and has no other root from `low` to `high`.
    polynomial: &'a Polynomial,
    low: Q,
    high: Q,
}

impl<'a> Root<'a> {
    pub fn new(polynomial: &'a Polynomial, (low, high): (Q, Q)) -> Self {
        let mut root = Self { polynomial, low, high };
        root.try_simplest();
        root
    }

    /// A rational root is the simplest fraction in an interval that is narrow enough.
    fn try_simplest(&mut self) {
        if self.low != self.high {
            let spans_zero = !self.low.is_above_zero() && !self.high.is_below_zero();
            let simplest =
                if spans_zero { Q::ZERO } else { Q::simplest_in(self.low.clone(), self.high.clone()) };
            if self.polynomial.sign_at(&simplest).is_eq() {
                (self.low, self.high) = (simplest.clone(), simplest);
            }
        }
    }

    pub fn middle(&self) -> Q {
        (&self.low + &self.high) / Q::from(2)
    }

    fn width(&self) -> Q {
        &self.high - &self.low
    }

    /// Quadratic interval refinement (Abbott 2006): the secant picks one of many equal parts, and their
    /// number is squared each time that it picks the right one.
    pub fn narrow_to(&mut self, width: &Q, control: &Control) -> Result<()> {
        let integers = primitive_integers(self.polynomial.coefficients());
        // Reducing these long fractions would cost far more than finding them.
        let value = |x: &Q| integers.iter().rev().fold(Relaxed::ZERO, |value, c| value * x.as_relaxed() + c);
        let mut bits = 1;
        while self.width() > *width {
            control.check()?;
            let (opening, closing) = (value(&self.low), value(&self.high));
            let parts = IBig::ONE << bits;
            let chosen = (&opening * &parts / (&opening - closing)).floor();
            let part = halved(&self.width(), bits);
            let from = &self.low + &part * chosen;
            for cut in [&from + &part, from] {
                match value(&cut) {
                    _ if cut <= self.low || cut >= self.high => {}
                    found if found.is_zero() => (self.low, self.high) = (cut.clone(), cut),
                    found if found.sign() == opening.sign() => self.low = cut,
                    _ => self.high = cut,
                }
            }
            let missing = self.width().log() - width.log();
            let next = if self.width() <= part { 2 * bits } else { bits / 2 };
            bits = next.min((missing / std::f64::consts::LN_2) as usize + 1).max(1);
        }
        Ok(())
    }

    pub fn float(&mut self, control: &Control) -> Result<f64> {
        while self.width() > halved(&self.middle().magnitude(), FLOAT_BITS) {
            self.narrow_to(&halved(&self.width(), FLOAT_BITS), control)?;
            self.try_simplest();
        }
        Ok(self.middle().float())
    }

    /// The sign of `other` over the whole interval, if its steepest possible slope cannot change it.
    fn evident_sign(&self, other: &Polynomial) -> Option<Ordering> {
        let slopes = Polynomial::new(other.derivative().coefficients().iter().map(Q::magnitude).collect());
        let reach = value_at(&slopes, &self.low.magnitude().max(self.high.magnitude())) * self.width();
        let value = value_at(other, &self.middle());
        (reach.is_zero() || value.magnitude() > reach).then(|| value.signum_order())
    }

    /// The exact sign of `other` at the root. The root's own polynomial must have no repeated root.
    pub fn sign_of(&mut self, other: &Polynomial, control: &Control) -> Result<Ordering> {
        control.check()?;
        if let Some(sign) = self.evident_sign(other) {
            return Ok(sign);
        }
        let shared = self.polynomial.gcd(other);
        if shared.sign_at(&self.low) != shared.sign_at(&self.high) {
            return Ok(Ordering::Equal);
        }
        loop {
            self.narrow_to(&halved(&self.width(), FLOAT_BITS), control)?;
            if let Some(sign) = self.evident_sign(other) {
                return Ok(sign);
            }
        }
    }
}
