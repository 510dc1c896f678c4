//! Exact rationals, and the way to and from floats.

use std::cmp::Ordering;

use dashu_base::{Abs, BitTest, Gcd, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::control::Control;
use crate::error::{Error, Result};

pub type Q = dashu_ratio::RBig;

const MOST_TABLE_BYTES: usize = 1 << 30;

pub fn ratio(numerator: i64, denominator: u64) -> Q {
    Q::from_parts(numerator.into(), denominator.into())
}

/// A quotient of integers; the denominator must not be zero.
pub fn quotient(numerator: IBig, denominator: &IBig) -> Q {
    Q::from_parts_signed(numerator, denominator.clone())
}

/// The exact value of a finite float, and 0 for any other.
pub fn from_float(value: f64) -> Q {
    Q::try_from(value).unwrap_or_default()
}

pub fn sum<'a>(values: impl IntoIterator<Item = &'a Q>) -> Q {
    values.into_iter().fold(Q::ZERO, |total, value| total + value)
}

pub fn dot(a: &[Q], b: &[Q]) -> Q {
    super::scalar::Scalar::dot(a, b)
}

/// The weights scaled to sum to 1; their sum must not be zero.
pub fn normalised(weights: &[Q]) -> Vec<Q> {
    let total = sum(weights);
    weights.iter().map(|weight| weight / &total).collect()
}

pub fn floats(values: &[Q]) -> Vec<f64> {
    values.iter().map(Q::float).collect()
}

/// The pure strategy `index` among `n`.
pub fn unit(n: usize, index: usize) -> Vec<Q> {
    (0..n).map(|i| if i == index { Q::ONE } else { Q::ZERO }).collect()
}

pub fn support(x: &[Q]) -> Vec<usize> {
    (0..x.len()).filter(|&i| !x[i].is_zero()).collect()
}

/// The largest magnitude, or 1 if all are zero, so that one can always divide by it.
pub fn scale_of<'a>(values: impl IntoIterator<Item = &'a Q>) -> Q {
    values.into_iter().map(Q::magnitude).max().filter(|m| !m.is_zero()).unwrap_or(Q::ONE)
}

/// The smallest integers that are a positive multiple of `values`.
pub fn primitive_integers(values: &[Q]) -> Vec<IBig> {
    let mut multiple = UBig::ONE;
    for denominator in values.iter().map(Q::denominator).filter(|d| !d.is_one()) {
        multiple = &multiple / (&multiple).gcd(denominator) * denominator;
    }
    let whole = |v: &Q| match *v.denominator() == multiple {
        true => v.numerator().clone(),
        false => v.numerator() * (&multiple / v.denominator()),
    };
    let mut integers: Vec<IBig> = values.iter().map(whole).collect();
    let mut divisor = UBig::ZERO;
    for integer in integers.iter().filter(|i| !i.is_zero()) {
        divisor = (&divisor).gcd(integer.unsigned_abs());
        if divisor.is_one() {
            return integers;
        }
    }
    if !divisor.is_zero() {
        for integer in integers.iter_mut() {
            *integer /= &divisor;
        }
    }
    integers
}

/// The same for a whole table, whose common denominator can be far longer than any of its entries.
pub fn table_of_integers(values: &[Q], control: &Control) -> Result<Vec<IBig>> {
    let mut multiple = UBig::ONE;
    for denominator in values.iter().map(Q::denominator).filter(|d| !d.is_one()) {
        let factor = denominator / (&multiple).gcd(denominator);
        // Every entry grows by this factor, and so does the cost of the first product that it is in.
        let (words, added) = (multiple.bit_len() / 64, factor.bit_len() - 1);
        control.spend(words + (values.len() * added).saturating_mul(64 + words) / 128)?;
        multiple *= factor;
        if multiple.bit_len().saturating_mul(values.len()) > MOST_TABLE_BYTES.saturating_mul(8) {
            return Err(Error::limit("the size of the payoffs over one denominator", "1 GiB")
                .help("use fewer strategies, or leave this result out of `compute`"));
        }
    }
    Ok(primitive_integers(values))
}

/// What the rest of the crate asks of a rational.
pub trait Real {
    /// The nearest float; infinite past the largest.
    fn float(&self) -> f64;
    /// The natural logarithm of the magnitude, also where the value itself is beyond floats.
    fn log(&self) -> f64;
    fn signum_order(&self) -> Ordering;
    fn magnitude(&self) -> Self;
    /// The length of the longer of numerator and denominator.
    fn bits(&self) -> usize;
    fn integer(&self) -> Option<i128>;

    fn is_above_zero(&self) -> bool {
        self.signum_order().is_gt()
    }

    fn is_below_zero(&self) -> bool {
        self.signum_order().is_lt()
    }
}

impl Real for Q {
    fn float(&self) -> f64 {
        match (i32::try_from(self.numerator()), u32::try_from(self.denominator())) {
            (Ok(numerator), Ok(denominator)) => f64::from(numerator) / f64::from(denominator),
            _ => self.to_f64().value(),
        }
    }

    fn log(&self) -> f64 {
        let value = self.float().abs();
        if value.is_normal() || self.is_zero() {
            return libm::log(value);
        }
        let log = |integer: &UBig| {
            let shift = integer.bit_len().saturating_sub(64);
            libm::log((integer >> shift).to_f64().value()) + shift as f64 * std::f64::consts::LN_2
        };
        log(&self.numerator().unsigned_abs()) - log(self.denominator())
    }

    fn signum_order(&self) -> Ordering {
        match self.sign() {
            _ if self.is_zero() => Ordering::Equal,
            Sign::Positive => Ordering::Greater,
            Sign::Negative => Ordering::Less,
        }
    }

    fn magnitude(&self) -> Self {
        self.clone().abs()
    }

    fn bits(&self) -> usize {
        self.numerator().bit_len().max(self.denominator().bit_len())
    }

    #[inline]
    fn integer(&self) -> Option<i128> {
        self.denominator().is_one().then(|| i128::try_from(self.numerator()).ok()).flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_reach_past_floats() {
        let tiny = Q::ONE / Q::from(UBig::from(10u8).pow(400));
        assert_eq!(tiny.float(), 0.0);
        assert!((tiny.log() / std::f64::consts::LN_10 + 400.0).abs() < 1e-10);
    }

    #[test]
    fn integers_are_in_lowest_terms() {
        let integers = primitive_integers(&[ratio(4, 3), ratio(-2, 5), Q::ZERO]);
        assert_eq!(integers, [10, -3, 0].map(IBig::from));
    }
}
