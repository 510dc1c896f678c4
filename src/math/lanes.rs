//! `L` floats that move in step. The loops are plain, so the compiler fits them to whatever
//! vector instructions the caller enables. No operation is fused or reordered, so a lane's
//! result does not depend on `L` or on the processor.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

#[derive(Clone, Copy, Debug)]
pub struct Lanes<const L: usize>(pub [f64; L]);

impl<const L: usize> Lanes<L> {
    pub const ZERO: Self = Self([0.0; L]);

    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([value; L])
    }

    #[inline(always)]
    pub fn map(mut self, operation: impl Fn(f64) -> f64) -> Self {
        for lane in 0..L {
            self.0[lane] = operation(self.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..L {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.map(f64::abs)
    }

    /// e^x for x up to 700, within two units in the last place. It goes through all lanes one operation
    /// at a time, because the compiler does not vectorise a short loop with a long body.
    #[inline(always)]
    pub fn exp(self) -> Self {
        const LN_2_HIGH: f64 = f64::from_bits(std::f64::consts::LN_2.to_bits() & !0xffff_ffff);
        const LN_2_LOW: f64 = 4.749_325_039_031_672_6e-7;
        // Adding 1.5 * 2^52 rounds to an integer, and leaves that integer in the low bits.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        const TAYLOR: [f64; 14] = {
            let (mut terms, mut k) = ([1.0; 14], 1);
            while k < 14 {
                terms[k] = terms[k - 1] / k as f64;
                k += 1;
            }
            terms
        };
        let clamped = self.map(|x| if x < LOG_UNDERFLOW { LOG_UNDERFLOW } else { x });
        let rounded = clamped * std::f64::consts::LOG2_E + ROUNDER;
        let twos = rounded - ROUNDER;
        let r = clamped - twos * LN_2_HIGH - twos * LN_2_LOW;
        let (r2, c) = (r * r, TAYLOR);
        let r4 = r2 * r2;
        let low = (r * c[3] + c[2]) + (r * c[5] + c[4]) * r2;
        let middle = (r * c[7] + c[6]) + (r * c[9] + c[8]) * r2;
        let high = (r * c[11] + c[10]) + (r * c[13] + c[12]) * r2;
        let series = (r + r2 * (low + r4 * (middle + r4 * high))) + 1.0;
        let power = rounded.map(|rounded| f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52));
        series * power.zip(self, |power, x| if x < LOG_UNDERFLOW { 0.0 } else { power })
    }
}

/// Below this, [`exp`] gives exactly zero.
pub const LOG_UNDERFLOW: f64 = -700.0;

/// [`Lanes::exp`] of one number.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    Lanes([x]).exp().0[0]
}

macro_rules! lanewise {
    ($($name:ident $method:ident $operator:tt),*) => {$(
        impl<const L: usize> $name for Lanes<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, |a, b| a $operator b)
            }
        }

        impl<const L: usize> $name<f64> for Lanes<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.map(|a| a $operator other)
            }
        }
    )*};
}

lanewise!(Add add +, Sub sub -, Mul mul *, Div div /);

impl<const L: usize> AddAssign for Lanes<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_libm() {
        for x in crate::math::float::evenly(-700.0, 700.0, 100_003) {
            assert!((exp(x) / libm::exp(x) - 1.0).abs() < 2.0 * f64::EPSILON, "at {x}");
        }
        assert_eq!((exp(0.0), exp(f64::NEG_INFINITY)), (1.0, 0.0));
    }
}
