//! Integers of a few words, without allocation. Products may wrap round, since an exact quotient
//! is fixed by its low bits; the caller shows beforehand that every quotient fits.

use std::cmp::Ordering;

use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};
use ruint::Uint;

use super::integer::{Integer, Overflow};

/// Dividing by 2^k loses the top k bits, so this many are kept spare.
const SPARE_BITS: usize = 40;

#[derive(Clone)]
pub struct Wide<const BITS: usize, const WORDS: usize>(Uint<BITS, WORDS>);

impl<const BITS: usize, const WORDS: usize> Wide<BITS, WORDS> {
    /// Every result must be smaller than 2 to this power.
    pub const CAPACITY: usize = BITS - SPARE_BITS - 1;

    #[inline(always)]
    fn is_negative(&self) -> bool {
        self.0.as_limbs()[WORDS - 1] >> 63 == 1
    }

    #[inline(always)]
    fn magnitude(&self) -> Uint<BITS, WORDS> {
        if self.is_negative() { self.0.wrapping_neg() } else { self.0 }
    }
}

impl<const BITS: usize, const WORDS: usize> Integer for Wide<BITS, WORDS> {
    /// The power of two in the divisor, and the inverse of its odd part.
    type Divisor = (u32, Uint<BITS, WORDS>);
    type Wider = IBig;

    fn from_big(value: &IBig) -> Result<Self, Overflow> {
        let magnitude = Self(Uint::try_from_le_slice(&value.unsigned_abs().to_le_bytes()).ok_or(Overflow)?);
        Ok(if value.order().is_lt() { magnitude.negated() } else { magnitude })
    }

    fn to_big(&self) -> IBig {
        let magnitude =
            IBig::from(UBig::from_le_bytes(&self.magnitude().as_limbs().map(u64::to_le_bytes).concat()));
        if self.is_negative() { -magnitude } else { magnitude }
    }

    #[inline(always)]
    fn rough(&self) -> f64 {
        let size = self
            .magnitude()
            .as_limbs()
            .iter()
            .rev()
            .fold(0.0, |sum, &word| sum * (1u128 << 64) as f64 + word as f64);
        if self.is_negative() { -size } else { size }
    }

    #[inline(always)]
    fn order(&self) -> Ordering {
        if self.is_negative() { Ordering::Less } else { u8::from(!self.0.is_zero()).cmp(&0) }
    }

    fn negated(&self) -> Self {
        Self(self.0.wrapping_neg())
    }

    fn divisor(&self) -> Self::Divisor {
        let shift = self.0.trailing_zeros();
        (shift as u32, (self.0 >> shift).inv_ring().unwrap_or_default())
    }

    #[inline(always)]
    fn cross(
        a: &Self,
        b: &Self,
        c: &Self,
        d: &Self,
        &(shift, inverse): &Self::Divisor,
    ) -> Result<Self, Overflow> {
        if shift as usize > SPARE_BITS {
            return Err(Overflow);
        }
        let mut words =
            a.0.wrapping_mul(b.0).wrapping_sub(c.0.wrapping_mul(d.0)).wrapping_mul(inverse).into_limbs();
        for k in 0..WORDS - 1 {
            words[k] = ((u128::from(words[k + 1]) << 64 | u128::from(words[k])) >> (shift & 63)) as u64;
        }
        words[WORDS - 1] = (words[WORDS - 1] as i64 >> (shift & 63)) as u64;
        Ok(Self(Uint::from_limbs(words)))
    }

    fn cost(&self) -> usize {
        WORDS * WORDS / 2
    }
}
