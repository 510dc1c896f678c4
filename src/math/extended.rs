//! Floats that are never negative and never underflow: a mantissa with a 64-bit exponent of its own.

use std::f64::consts::LN_2;

use super::lanes::{Lanes, exp};

/// A float holds any number whose logarithm is smaller than this in size.
const PLAIN_LOG: f64 = 600.0;
/// The exponent of zero; sums of a few of them still fit.
const NOTHING: i64 = i64::MIN / 8;

#[derive(Clone, Copy, Debug)]
pub struct Extended {
    /// From 1 to 2, or 0.
    pub mantissa: f64,
    pub exponent: i64,
}

/// 2 to a power that is not positive; 0 past the range of floats.
#[inline(always)]
pub fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023).max(0) as u64) << 52)
}

impl Extended {
    pub const ZERO: Self = Self { mantissa: 0.0, exponent: NOTHING };
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    #[inline(always)]
    pub fn new(mantissa: f64, exponent: i64) -> Self {
        let bits = mantissa.to_bits();
        if mantissa < f64::MIN_POSITIVE || exponent < NOTHING / 2 {
            return Self::ZERO;
        }
        Self {
            mantissa: f64::from_bits(bits & ((1 << 52) - 1) | 1023 << 52),
            exponent: exponent + (bits >> 52) as i64 - 1023,
        }
    }

    pub fn from_log(log: f64) -> Self {
        if log == f64::NEG_INFINITY {
            return Self::ZERO;
        }
        let twos = if log.abs() < PLAIN_LOG { 0.0 } else { (log / LN_2) as i64 as f64 };
        Self::new(exp((log - twos * LN_2).clamp(-PLAIN_LOG, PLAIN_LOG)), twos as i64)
    }

    /// The same for several at once, which is quicker.
    #[inline(always)]
    pub fn from_logs<const L: usize>(logs: [f64; L]) -> [Self; L] {
        let values = Lanes(logs).map(|log| log.min(PLAIN_LOG)).exp().0;
        std::array::from_fn(|k| {
            if logs[k].abs() < PLAIN_LOG { Self::new(values[k], 0) } else { Self::from_log(logs[k]) }
        })
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    pub fn log(self) -> f64 {
        libm::log(self.mantissa) + self.exponent as f64 * LN_2
    }

    pub fn float(self) -> f64 {
        libm::scalbn(self.mantissa, self.exponent.clamp(-2000, 2000) as i32)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let top = self.exponent.max(other.exponent);
        Self::new(
            self.mantissa * power_of_two(self.exponent - top)
                + other.mantissa * power_of_two(other.exponent - top),
            top,
        )
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }

    /// The divisor must not be zero.
    #[inline(always)]
    pub fn over(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }

    pub fn sum(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().fold(Self::ZERO, Self::plus)
    }
}
