//! Integers for fraction-free elimination (Bareiss 1968): machine words while they suffice.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::IBig;

use crate::error::Error;

/// Products that differ by this much, relative to their size, are in the same order exactly as in floats.
const CLEAR_IN_FLOATS: f64 = 1e-12;

/// The result does not fit; the caller starts again with wider integers.
#[derive(Debug)]
pub struct Overflow;

impl From<Overflow> for Error {
    /// Only where the integers are big ones already, so in truth never.
    fn from(Overflow: Overflow) -> Self {
        Self::unfinished("big integers overflowed")
    }
}

pub trait Integer: Clone + Send + Sync {
    /// A positive number, made ready for many exact divisions.
    type Divisor: Sync;
    /// What to try on overflow.
    type Wider: Integer;

    fn from_big(value: &IBig) -> Result<Self, Overflow>;
    fn to_big(&self) -> IBig;
    /// A float within a few units in the last place, or infinite.
    fn rough(&self) -> f64;
    fn order(&self) -> Ordering;
    fn negated(&self) -> Self;
    fn divisor(&self) -> Self::Divisor;
    /// (ab - cd) / divisor, which must leave no remainder.
    fn cross(a: &Self, b: &Self, c: &Self, d: &Self, divisor: &Self::Divisor) -> Result<Self, Overflow>;
    /// The rough cost of `cross` on numbers of this size, in machine operations.
    fn cost(&self) -> usize;

    /// Compares ab with cd: in floats where they leave no doubt, and else exactly.
    #[inline(always)]
    fn compare_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Ordering {
        let (left, right) = (a.rough() * b.rough(), c.rough() * d.rough());
        if (left - right).abs() > CLEAR_IN_FLOATS * (left.abs() + right.abs()) {
            return left.total_cmp(&right);
        }
        // Floats hold small whole numbers exactly, which spares a degenerate game most of its big integers.
        if left.abs() + right.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64 {
            return (left + 0.0).total_cmp(&(right + 0.0));
        }
        (a.to_big() * b.to_big()).cmp(&(c.to_big() * d.to_big()))
    }
}

/// What `i64` and `i128` do alike. The least value is left out, so that negating never overflows.
macro_rules! machine_integer_basics {
    () => {
        fn from_big(value: &IBig) -> Result<Self, Overflow> {
            Self::try_from(value).ok().filter(|&v| v != Self::MIN).ok_or(Overflow)
        }

        fn to_big(&self) -> IBig {
            (*self).into()
        }

        fn rough(&self) -> f64 {
            *self as f64
        }

        fn order(&self) -> Ordering {
            self.cmp(&0)
        }

        fn negated(&self) -> Self {
            -self
        }
    };
}

/// The inverse of an odd number modulo 2^64, by Newton's iteration.
fn odd_inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |x, _| x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x))))
}

/// Exact division is a shift and a multiplication, several times faster than dividing.
pub struct WordDivisor {
    value: i64,
    shift: u32,
    inverse: u64,
}

impl Integer for i64 {
    type Divisor = WordDivisor;
    type Wider = i128;

    machine_integer_basics!();

    fn divisor(&self) -> WordDivisor {
        let shift = self.trailing_zeros();
        WordDivisor { value: *self, shift, inverse: odd_inverse((self >> shift) as u64) }
    }

    #[inline(always)]
    fn cross(a: &Self, b: &Self, c: &Self, d: &Self, divisor: &WordDivisor) -> Result<Self, Overflow> {
        let product = |u: i64, v: i64| i128::from(u) * i128::from(v);
        let numerator = product(*a, *b) - product(*c, *d);
        let quotient = ((numerator >> (divisor.shift & 63)) as u64).wrapping_mul(divisor.inverse) as i64;
        if product(quotient, divisor.value) == numerator && quotient != i64::MIN {
            Ok(quotient)
        } else {
            Err(Overflow)
        }
    }

    fn cost(&self) -> usize {
        1
    }
}

fn length(value: i128) -> u32 {
    128 - value.unsigned_abs().leading_zeros()
}

/// Products may wrap round: the quotient is fixed by its low bits, and the lengths show that it fits.
impl Integer for i128 {
    /// The power of two in the divisor, the inverse of its odd part, and the longest product allowed.
    type Divisor = (u32, u128, u32);
    type Wider = IBig;

    machine_integer_basics!();

    fn divisor(&self) -> Self::Divisor {
        let shift = self.trailing_zeros();
        let (odd, half) = ((self >> shift) as u128, u128::from(odd_inverse((self >> shift) as u64)));
        (shift, half.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(half))), 124 + length(*self) - shift)
    }

    #[inline(always)]
    fn cross(
        a: &Self,
        b: &Self,
        c: &Self,
        d: &Self,
        &(shift, inverse, longest): &Self::Divisor,
    ) -> Result<Self, Overflow> {
        if (length(*a) + length(*b)).max(length(*c) + length(*d)) > longest {
            return Err(Overflow);
        }
        Ok(a.wrapping_mul(*b).wrapping_sub(c.wrapping_mul(*d)).wrapping_mul(inverse as i128) >> shift)
    }

    fn cost(&self) -> usize {
        3
    }
}

impl Integer for IBig {
    type Divisor = IBig;
    type Wider = IBig;

    fn from_big(value: &IBig) -> Result<Self, Overflow> {
        Ok(value.clone())
    }

    fn to_big(&self) -> IBig {
        self.clone()
    }

    fn rough(&self) -> f64 {
        self.to_f64().value()
    }

    fn order(&self) -> Ordering {
        self.cmp(&IBig::ZERO)
    }

    fn negated(&self) -> Self {
        -self
    }

    fn divisor(&self) -> IBig {
        self.clone()
    }

    fn cross(a: &Self, b: &Self, c: &Self, d: &Self, divisor: &IBig) -> Result<Self, Overflow> {
        Ok((a * b - c * d) / divisor)
    }

    fn cost(&self) -> usize {
        let words = self.bit_len() / 64;
        30 + 10 * words + words * words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_division_is_exact_or_says_overflow() {
        assert_eq!(i64::cross(&(3 << 40), &(-5 << 40), &0, &0, &(15i64 << 30).divisor()).unwrap(), -1 << 50);
        assert!(i64::cross(&(1 << 40), &(3 << 40), &0, &0, &3i64.divisor()).is_err());
    }
}
