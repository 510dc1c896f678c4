//! Interval arithmetic that rounds outward, so that a result always holds the true value. The ends have
//! exponents of their own, since a gradient that fades away must not underflow to a false zero.

use std::cmp::Ordering;
use std::f64::consts::LN_2;

use crate::math::extended::{Extended, power_of_two};
use crate::math::{Q, Real};

/// Past 2 to this power nothing is known; below its reciprocal, only that a value is that small.
const LARGEST_EXPONENT: i64 = 1 << 48;
/// The relative error allowed for one call of `exp` or `log`, for each unit of the logarithm.
const FUNCTION_ERROR: f64 = 4.0 * f64::EPSILON;

/// A signed mantissa times 2 to the exponent.
#[derive(Clone, Copy, Debug)]
struct End(f64, i64);

impl End {
    const ZERO: Self = Self(0.0, Extended::ZERO.exponent);

    fn new(mantissa: f64, exponent: i64) -> Self {
        let size = Extended::new(mantissa.abs(), exponent);
        Self(size.mantissa.copysign(mantissa), size.exponent)
    }

    fn of(value: f64) -> Self {
        let (mantissa, exponent) = libm::frexp(value);
        Self::new(mantissa, exponent.into())
    }

    fn float(self) -> f64 {
        self.size().float().copysign(self.0)
    }

    fn size(self) -> Extended {
        Extended { mantissa: self.0.abs(), exponent: self.1 }
    }

    fn negated(self) -> Self {
        Self(-self.0, self.1)
    }

    fn plus(self, other: Self) -> Self {
        let top = self.1.max(other.1);
        Self::new(self.0 * power_of_two(self.1 - top) + other.0 * power_of_two(other.1 - top), top)
    }

    fn times(self, other: Self) -> Self {
        Self::new(self.0 * other.0, self.1 + other.1)
    }

    fn is_below(self, other: Self) -> bool {
        self.plus(other.negated()).0 < 0.0
    }

    /// Lower by at least this share of itself, so zero stays zero.
    fn lowered(self, share: f64) -> Self {
        Self::new(self.0 - share * self.0.abs(), self.1)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Interval(End, End);

impl Interval {
    pub const ZERO: Self = Self(End::ZERO, End::ZERO);

    pub fn new(low: f64, high: f64) -> Self {
        Self(End::of(low), End::of(high))
    }

    pub fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn of(value: &Q) -> Option<Self> {
        let is_exact = value.bits() <= 53
            && value
                .denominator()
                .trailing_zeros()
                .is_some_and(|twos| (value.denominator() >> twos).is_one());
        match value.float() {
            float if is_exact => Some(Self::point(float)),
            float if float.is_normal() => Self::point(float).widened(f64::EPSILON),
            _ => {
                let size = Self::point(value.log()).widened(FUNCTION_ERROR)?.exp()?;
                Some(if value.is_below_zero() { size.negated() } else { size })
            }
        }
    }

    fn widened(self, share: f64) -> Option<Self> {
        let lower = |end: End| match end.lowered(share) {
            end if end.1 > LARGEST_EXPONENT => None,
            end if end.1 >= -LARGEST_EXPONENT => Some(end),
            end => Some(if end.0 < 0.0 { End(-1.0, -LARGEST_EXPONENT) } else { End::ZERO }),
        };
        Some(Self(lower(self.0)?, lower(self.1.negated())?.negated()))
    }

    /// `None` if it holds zero and more.
    pub fn sign(self) -> Option<Ordering> {
        match (self.0.0, self.1.0) {
            (low, _) if low > 0.0 => Some(Ordering::Greater),
            (_, high) if high < 0.0 => Some(Ordering::Less),
            (low, high) => (low == 0.0 && high == 0.0).then_some(Ordering::Equal),
        }
    }

    /// Whether it holds a value of this sign.
    pub fn allows(self, sign: Ordering) -> bool {
        match sign {
            Ordering::Less => self.0.0 < 0.0,
            Ordering::Equal => self.0.0 <= 0.0 && self.1.0 >= 0.0,
            Ordering::Greater => self.1.0 > 0.0,
        }
    }

    pub fn middle(self) -> f64 {
        self.0.plus(self.1).float() / 2.0
    }

    fn width(self) -> End {
        self.1.plus(self.0.negated())
    }

    pub fn is_at_most_as_wide(self, factor: f64, other: Self) -> bool {
        !other.width().times(End::of(factor)).is_below(self.width())
    }

    /// Whether it is farther from zero than `factor` times its own width.
    pub fn is_clear_of_zero(self, factor: f64) -> bool {
        let margin = self.width().times(End::of(factor));
        margin.is_below(self.0) || margin.is_below(self.1.negated())
    }

    pub fn hull(self, other: Self) -> Self {
        Self(
            if other.0.is_below(self.0) { other.0 } else { self.0 },
            if self.1.is_below(other.1) { other.1 } else { self.1 },
        )
    }

    /// What both hold; `None` if that is nothing.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let both = Self(
            if self.0.is_below(other.0) { other.0 } else { self.0 },
            if other.1.is_below(self.1) { other.1 } else { self.1 },
        );
        (!both.1.is_below(both.0)).then_some(both)
    }

    pub fn negated(self) -> Self {
        Self(self.1.negated(), self.0.negated())
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        Self(self.0.plus(other.0), self.1.plus(other.1)).widened(f64::EPSILON)
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Option<Self> {
        let scaled = |end: End| {
            let (first, second) = (end.times(other.0), end.times(other.1));
            if end.0 < 0.0 { Self(second, first) } else { Self(first, second) }
        };
        scaled(self.0).hull(scaled(self.1)).widened(f64::EPSILON)
    }

    pub fn reciprocal(self) -> Option<Self> {
        let inverted = |end: End| End::new(1.0 / end.0, -end.1);
        self.sign().filter(|sign| sign.is_ne())?;
        Self(inverted(self.1), inverted(self.0)).widened(f64::EPSILON)
    }

    pub fn whole_power(self, exponent: i32) -> Option<Self> {
        let count = exponent.unsigned_abs();
        let raised = |end: End| {
            let (base, mut power) = (Self(end, end), Self::point(1.0));
            for bit in (0..u32::BITS - count.leading_zeros()).rev() {
                power = power.times(power)?;
                power = if count >> bit & 1 == 1 { power.times(base)? } else { power };
            }
            Some(power)
        };
        let ends = raised(self.0)?.hull(raised(self.1)?);
        let power = if count > 0 && self.allows(Ordering::Equal) { ends.hull(Self::ZERO) } else { ends };
        if exponent < 0 { power.reciprocal() } else { Some(power) }
    }

    /// The base is known not to be negative, so any part of it below zero is left out.
    pub fn power(self, exponent: Self) -> Option<Self> {
        let raised = |base: Self| base.ln()?.times(exponent)?.exp();
        match self.sign() {
            Some(Ordering::Greater) => raised(self),
            _ if exponent.sign() != Some(Ordering::Greater) => None,
            _ if self.1.0 == 0.0 => Some(Self::ZERO),
            _ => Some(raised(Self(self.1, self.1))?.hull(Self::ZERO)),
        }
    }

    pub fn exp(self) -> Option<Self> {
        let of_end = |end: End| {
            let log = end.float().clamp(-2.0 * LARGEST_EXPONENT as f64, 2.0 * LARGEST_EXPONENT as f64);
            let twos = if log.abs() < 600.0 { 0.0 } else { (log / LN_2).floor() };
            let value = End::new(libm::exp(log - twos * LN_2), twos as i64);
            Self(value, value).widened(FUNCTION_ERROR * (1.0 + twos.abs()))
        };
        Some(Self(of_end(self.0)?.0, of_end(self.1)?.1))
    }

    pub fn ln(self) -> Option<Self> {
        let of_end = |end: End| if end.1.abs() < 1000 { libm::log(end.float()) } else { end.size().log() };
        self.sign().filter(|sign| sign.is_gt())?;
        Self::new(of_end(self.0), of_end(self.1)).widened(FUNCTION_ERROR)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::expr::{Algebra, Exact, Function, Operator};
    use crate::math::random::Seed;
    use crate::math::rational::{from_float, ratio};

    fn holds(interval: Option<Interval>, value: &Q) -> bool {
        let exact =
            |end: End| if end.0 == 0.0 { Q::ZERO } else { from_float(end.0) * Q::from(2).pow(end.1 as _) };
        interval.is_some_and(|found| {
            exact(found.0) <= *value
                && *value <= exact(found.1)
                && (value.is_zero() || found.is_clear_of_zero(1e6))
        })
    }

    #[test]
    fn results_hold_the_exact_values_tightly_also_beyond_floats() {
        let mut generator = Seed(1).generator();
        let exact = Exact::new(|_: &str| Ok(Q::ZERO));
        for _ in 0..200 {
            let [p, q] = [30_000, 300]
                .map(|most| ratio(generator.random_range(1..most), 7) - ratio(most, 14) + ratio(1, 3));
            let (a, b) = (Interval::of(&p).unwrap(), Interval::of(&q).unwrap());
            assert!(holds(a.plus(b), &(&p + &q)) && holds(a.times(b), &(&p * &q)));
            assert!(holds(a.whole_power(-5), &(Q::ONE / p.pow(5))));
            let large = exact.call(Function::Exp, p).unwrap();
            assert!(holds(a.exp(), &large) && holds(Interval::of(&large), &large));
            assert!(holds(a.exp().and_then(Interval::ln), &exact.call(Function::Ln, large).unwrap()));
            let power = exact.apply(Operator::Power, ratio(7, 3), q).unwrap();
            assert!(holds(Interval::of(&ratio(7, 3)).unwrap().power(b), &power));
        }
    }
}
