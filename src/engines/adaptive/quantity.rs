//! A function of the traits over a box: bounds on its values, and a test of whether it is zero everywhere.
//!
//! Bounds alone never show that x - y is zero where x = y, nor that a gradient is zero over a stretch. So the
//! same arithmetic is done exactly, modulo a prime, at one arbitrary point. A function that is zero there is
//! zero everywhere, but for a chance of about 1e-18 times its degree (Schwartz 1980).

use std::cmp::Ordering;

use dashu_int::IBig;

use crate::math::Q;
use crate::math::interval::Interval;
use crate::math::random::Seed;

const PRIME: u64 = (1 << 61) - 1;

fn product(a: u64, b: u64) -> u64 {
    let full = u128::from(a) * u128::from(b);
    ((full >> 61) as u64 + (full as u64 & PRIME)) % PRIME
}

fn power(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
        let square = product(power, power);
        if exponent >> bit & 1 == 1 { product(square, base) } else { square }
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    /// `None` where no bounds are known.
    pub bounds: Option<Interval>,
    /// The value at the arbitrary point, as a fraction. The denominator is 0 if it is defined nowhere.
    sample: (u64, u64),
}

impl Quantity {
    pub const ZERO: Self = Self { bounds: Some(Interval::ZERO), sample: (0, 1) };
    const UNDEFINED: Self = Self { bounds: None, sample: (0, 0) };

    fn new(bounds: Option<Interval>, sample: (u64, u64)) -> Self {
        match sample {
            (_, 0) => Self::UNDEFINED,
            (0, _) if bounds.is_none_or(|bounds| bounds.allows(Ordering::Equal)) => Self::ZERO,
            _ => Self { bounds, sample },
        }
    }

    pub fn number(value: &Q) -> Self {
        let residue = |integer: &IBig| (integer % PRIME as i64).rem_euclid(PRIME as i64) as u64;
        // A multiple of the prime is given another sample, so that it passes neither for zero nor for a pole.
        let part = |integer: &IBig| if integer.is_zero() { 0 } else { residue(integer).max(1) };
        Self::new(Interval::of(value), (part(value.numerator()), part(&value.denominator().clone().into())))
    }

    pub fn integer(value: i32) -> Self {
        Self::new(Some(Interval::point(value.into())), (i64::from(value).rem_euclid(PRIME as i64) as u64, 1))
    }

    /// Variables with the same `label` are equal.
    pub fn variable(label: u64, bounds: Interval) -> Self {
        Self::new(Some(bounds), (Seed(1).part(label).0 % PRIME, 1))
    }

    pub fn is_defined(self) -> bool {
        self.sample.1 != 0
    }

    pub fn is_always_zero(self) -> bool {
        self.sample.0 == 0 && self.sign() == Some(Ordering::Equal)
    }

    pub fn sign(self) -> Option<Ordering> {
        self.bounds?.sign()
    }

    /// Whether it has bounds, and they hold zero.
    pub fn touches_zero(self) -> bool {
        self.bounds.is_some_and(|bounds| bounds.allows(Ordering::Equal))
    }

    fn as_integer(self) -> Option<i32> {
        let nearest = self.bounds?.middle().round().clamp(-1e9, 1e9) as i32;
        self.minus(Self::integer(nearest)).is_always_zero().then_some(nearest)
    }

    pub fn plus(self, other: Self) -> Self {
        if self.is_always_zero() || other.is_always_zero() {
            return if self.is_always_zero() { other } else { self };
        }
        let ((a, b), (c, d)) = (self.sample, other.sample);
        let bounds = self.bounds.zip(other.bounds).and_then(|(own, other)| own.plus(other));
        Self::new(bounds, ((product(a, d) + product(c, b)) % PRIME, product(b, d)))
    }

    pub fn minus(self, other: Self) -> Self {
        let (top, bottom) = other.sample;
        self.plus(Self {
            bounds: other.bounds.map(Interval::negated),
            sample: ((PRIME - top) % PRIME, bottom),
        })
    }

    pub fn times(self, other: Self) -> Self {
        if self.is_always_zero() && other.is_defined() || other.is_always_zero() && self.is_defined() {
            return Self::ZERO;
        }
        let ((a, b), (c, d)) = (self.sample, other.sample);
        let bounds = self.bounds.zip(other.bounds).and_then(|(own, other)| own.times(other));
        Self::new(bounds, (product(a, c), product(b, d)))
    }

    /// Stands for the sample of a function that has none: equal arguments give equal values.
    fn hashed(self, function: u64) -> u64 {
        let (top, bottom) = self.sample;
        let value = if bottom == 1 { top } else { product(top, power(bottom, PRIME - 2)) };
        Seed(function).part(value).0 % PRIME
    }

    fn is_always_one(self) -> bool {
        self.minus(Self::integer(1)).is_always_zero()
    }

    pub fn exp(self) -> Self {
        if self.is_always_zero() {
            return Self::integer(1);
        }
        Self::new(self.bounds.and_then(Interval::exp), (self.hashed(2), self.is_defined().into()))
    }

    pub fn ln(self) -> Self {
        if self.is_always_one() {
            return Self::ZERO;
        }
        Self::new(self.bounds.and_then(Interval::ln), (self.hashed(3), (self.sample.0 != 0).into()))
    }

    pub fn whole_power(self, exponent: i32) -> Self {
        let [top, bottom] =
            [self.sample.0, self.sample.1].map(|part| power(part, exponent.unsigned_abs().into()));
        let bounds = self.bounds.and_then(|bounds| bounds.whole_power(exponent));
        Self::new(bounds, if exponent < 0 { (bottom, top) } else { (top, bottom) })
    }

    /// Itself to the powers `exponent`, `exponent - 1` and `exponent - 2`.
    pub fn falling_powers(self, exponent: Self) -> [Self; 3] {
        if let Some(whole) = exponent.as_integer() {
            return [0, 1, 2].map(|k| self.whole_power(whole - k));
        }
        let root = if self.is_always_one() { 1 } else { self.hashed(exponent.hashed(4)) };
        [0, 1, 2].map(|k| {
            let lowered = exponent.minus(Self::integer(k));
            if self.is_always_zero() {
                return if lowered.sign() == Some(Ordering::Greater) { Self::ZERO } else { Self::UNDEFINED };
            }
            let (top, bottom) = (power(self.sample.1, k as u64), power(self.sample.0, k as u64));
            let bounds = self.bounds.zip(lowered.bounds).and_then(|(base, exponent)| base.power(exponent));
            Self::new(bounds, (product(root, top), if self.is_defined() { bottom } else { 0 }))
        })
    }
}
