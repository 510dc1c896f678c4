//! Sets of signs, and their arithmetic.

use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The signs that a quantity may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const NEGATIVE: Self = Self(0b001);
    pub const ZERO: Self = Self(0b010);
    pub const POSITIVE: Self = Self(0b100);
    pub const NOT_POSITIVE: Self = Self(0b011);
    pub const NOT_ZERO: Self = Self(0b101);
    pub const NOT_NEGATIVE: Self = Self(0b110);
    pub const ANY: Self = Self(0b111);

    pub fn only(sign: Ordering) -> Self {
        Self(1 << (sign as i8 + 1))
    }

    pub fn such_that(is_allowed: impl Fn(Ordering) -> bool) -> Self {
        Self::ANY.each().filter(|&sign| is_allowed(sign)).map(Self::only).fold(Self::NONE, Self::or)
    }

    pub fn allows(self, sign: Ordering) -> bool {
        self.and(Self::only(sign)) != Self::NONE
    }

    pub fn each(self) -> impl Iterator<Item = Ordering> {
        [Greater, Less, Equal].into_iter().filter(move |&sign| self.allows(sign))
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn complement(self) -> Self {
        Self(self.0 ^ Self::ANY.0)
    }

    pub fn is_strict(self) -> bool {
        self == Self::POSITIVE || self == Self::NEGATIVE
    }

    pub fn is_weak(self) -> bool {
        self == Self::NOT_POSITIVE || self == Self::NOT_NEGATIVE
    }

    fn combined(self, other: Self, rule: fn(Ordering, Ordering) -> Self) -> Self {
        self.each().flat_map(|a| other.each().map(move |b| rule(a, b))).fold(Self::NONE, Self::or)
    }

    pub fn times(self, other: Self) -> Self {
        self.combined(other, |a, b| Self::only((a as i8 * b as i8).cmp(&0)))
    }

    pub fn plus(self, other: Self) -> Self {
        self.combined(
            other,
            |a, b| if a.is_ne() && a == b.reverse() { Self::ANY } else { Self::only(a.then(b)) },
        )
    }

    /// The power must be positive.
    pub fn raised(self, power: u32) -> Self {
        if power.is_multiple_of(2) { self.times(self).and(Self::NOT_NEGATIVE) } else { self }
    }

    /// How a quantity with one or two such signs compares with zero.
    pub fn symbol(self) -> &'static str {
        ["", "<", "==", "<=", ">", "!=", ">=", ""][usize::from(self.0)]
    }
}
