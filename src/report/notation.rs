//! Exact numbers as people read them. Whatever is rounded follows a `~`.

use dashu_base::UnsignedAbs;
use dashu_int::UBig;

use super::prose::{from_log, joined, name, significant};
use crate::math::{Q, Real};

/// A longer decimal is rounded, unless it was typed.
const MOST_EXACT_DIGITS: usize = 15;
const ROUNDED_DIGITS: usize = 6;
const MOST_EXACT_SHARE_DIGITS: usize = 6;
const ROUNDED_SHARE_DIGITS: usize = 4;
/// A longer number is not searched for a short decimal.
const MOST_BITS: usize = 4096;

/// The form in which a reader expects a family of numbers, such as the payoffs of one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notation {
    /// Fractions, as long as they are short.
    #[default]
    Fractions,
    /// Decimals, apart from fractions like 1/3.
    Decimals,
}

fn is_within(value: &Q, numerator: u16, denominator: u16) -> bool {
    value.numerator().unsigned_abs() <= numerator.into() && *value.denominator() <= denominator.into()
}

/// Whether its size is seen at a glance.
fn is_plain(value: &Q) -> bool {
    value.is_int() || is_within(value, 99, 20)
}

fn is_short(value: &Q) -> bool {
    is_within(value, 999, 99)
}

/// The decimal that equals `value`, if it has at most this many significant digits.
pub fn exact_decimal(value: &Q, most_digits: usize) -> Option<String> {
    if value.is_zero() || value.bits() > MOST_BITS {
        return value.is_zero().then(|| "0".to_owned());
    }
    // A denominator has fewer twos, and fewer fives, than bits.
    let places = value.bits();
    let scaled = value.numerator().unsigned_abs() * UBig::from(10u8).pow(places);
    if !(&scaled % value.denominator()).is_zero() {
        return None;
    }
    let padded = (scaled / value.denominator()).to_string();
    let (digits, whole) = (padded.trim_end_matches('0'), padded.len() as isize - places as isize);
    if digits.len() > most_digits {
        return None;
    }
    let size = match whole {
        -5..=0 => format!("0.{}{digits}", "0".repeat(whole.unsigned_abs())),
        1.. if (whole as usize) < digits.len() => {
            format!("{}.{}", &digits[..whole as usize], &digits[whole as usize..])
        }
        1.. if whole <= 15 || whole as usize == digits.len() => padded[..whole as usize].to_owned(),
        _ if digits.len() == 1 => format!("{digits}e{}", whole - 1),
        _ => format!("{}.{}e{}", &digits[..1], &digits[1..], whole - 1),
    };
    Some(if value.is_below_zero() { format!("-{size}") } else { size })
}

fn rounded(value: &Q, digits: usize) -> String {
    if value.float().is_normal() {
        return format!("~{}", significant(value.float(), digits));
    }
    rounded_at_any_size(value)
}

/// By its logarithm, which also serves beyond the range of floats.
pub(super) fn rounded_at_any_size(value: &Q) -> String {
    format!("~{}{}", if value.is_below_zero() { "-" } else { "" }, from_log(value.log()))
}

/// One part of a mix that is not written in fractions.
pub fn decimal_share(share: &Q) -> String {
    exact_decimal(share, MOST_EXACT_SHARE_DIGITS).unwrap_or_else(|| rounded(share, ROUNDED_SHARE_DIGITS))
}

impl Notation {
    /// Fractions if all these are plain ones, so that a table does not mix the two forms.
    pub fn suiting<'a>(values: impl IntoIterator<Item = &'a Q>) -> Self {
        if values.into_iter().all(is_plain) { Self::Fractions } else { Self::Decimals }
    }

    pub fn show(self, value: &Q) -> String {
        if value.is_int() && value.bits() <= 64 {
            return value.to_string();
        }
        match (self, exact_decimal(value, MOST_EXACT_DIGITS)) {
            (Self::Fractions, Some(_)) | (Self::Decimals, None) if is_within(value, 99, 20) => {
                value.to_string()
            }
            (Self::Fractions, None) if is_short(value) => value.to_string(),
            (_, Some(decimal)) => decimal,
            (_, None) => rounded(value, ROUNDED_DIGITS),
        }
    }

    /// The same, with a decimal beside a fraction whose size is hard to see.
    pub fn with_size(self, value: &Q) -> String {
        let shown = self.show(value);
        if is_plain(value) || !shown.contains('/') {
            shown
        } else {
            format!("{shown} ({})", rounded(value, ROUNDED_SHARE_DIGITS))
        }
    }

    /// A remark for two numbers that differ, but look the same once they are rounded.
    pub fn hidden_gap(self, a: &Q, b: &Q) -> String {
        let [first, second] = [a, b].map(|value| self.show(value));
        if a == b || first.trim_start_matches('~') != second.trim_start_matches('~') {
            return String::new();
        }
        format!(" (they differ by {})", self.show(&(a - b).magnitude()))
    }

    /// Whether [`Self::mix`] writes these shares as fractions.
    pub fn keeps_fractions(self, shares: &[Q]) -> bool {
        self == Self::Fractions && shares.iter().all(is_short)
    }

    /// "Hawk", "2/5 Hawk + 3/5 Dove", or "~0.5757 Hawk + ~0.4243 Dove".
    pub fn mix(self, names: &[String], x: &[Q]) -> String {
        let keeps_fractions = self.keeps_fractions(x);
        let part = |(label, share): (&String, &Q)| {
            let share = match share {
                _ if share.is_one() => return name(label),
                _ if keeps_fractions => share.to_string(),
                _ => decimal_share(share),
            };
            // Without brackets, "1/2 x=0 + 1/2 x=1" would read as an equation.
            if label.contains('=') {
                format!("{share} ({})", name(label))
            } else {
                format!("{share} {}", name(label))
            }
        };
        joined(names.iter().zip(x).filter(|(_, share)| !share.is_zero()).map(part), " + ")
    }
}

#[cfg(test)]
mod tests {
    use super::Notation::{Decimals, Fractions};
    use super::*;
    use crate::math::rational::ratio;

    #[test]
    fn a_fraction_stays_only_while_it_is_easy_to_read() {
        for ((top, bottom), as_fraction, as_decimal) in [
            ((2, 5), "2/5", "0.4"),
            ((-1, 3), "-1/3", "-1/3"),
            ((373, 5), "74.6", "74.6"),
            ((48, 67), "48/67", "~0.716418"),
            ((-1656, 1675), "~-0.988657", "~-0.988657"),
            ((1, 1000), "0.001", "0.001"),
            ((-1, 400_000_000), "-2.5e-9", "-2.5e-9"),
            ((1200, 1), "1200", "1200"),
        ] {
            let value = ratio(top, bottom);
            assert_eq!([Fractions.show(&value), Decimals.show(&value)], [as_fraction, as_decimal]);
        }
    }

    #[test]
    fn vast_and_tiny_numbers_are_marked_only_if_rounded() {
        let vast = Q::from(UBig::from(10u8).pow(400));
        let values = [&vast * ratio(3, 2), Q::ONE / &vast, &vast + Q::ONE];
        assert_eq!(values.each_ref().map(|value| Decimals.show(value))[..2], ["1.5e400", "1e-400"]);
        assert!(Decimals.show(&values[2]).starts_with('~'));
        assert_eq!(Decimals.hidden_gap(&Q::ONE, &(Q::ONE + &values[1])), " (they differ by 1e-400)");
    }
}
