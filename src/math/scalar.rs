//! The arithmetic that numbers and formulas share, so that one piece of code can serve both.

use dashu_ratio::RBig as Q;

pub trait Scalar: Clone {
    fn of(value: &Q) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// The divisor must not vanish.
    fn over(&self, other: &Self) -> Self;
    fn vanishes(&self) -> bool;

    fn zero() -> Self {
        Self::of(&Q::ZERO)
    }

    fn one() -> Self {
        Self::of(&Q::ONE)
    }

    fn sum(values: &[Self]) -> Self {
        values.iter().fold(Self::zero(), |sum, value| sum.plus(value))
    }

    fn are_equal(a: &[Self], b: &[Self]) -> bool {
        a.iter().zip(b).all(|(u, v)| u.minus(v).vanishes())
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        let terms = a.iter().zip(b).filter(|(u, v)| !u.vanishes() && !v.vanishes());
        terms.fold(Self::zero(), |sum, (u, v)| sum.plus(&u.times(v)))
    }
}

impl Scalar for Q {
    fn of(value: &Q) -> Self {
        value.clone()
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn vanishes(&self) -> bool {
        self.is_zero()
    }
}
