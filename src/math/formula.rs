//! Rational functions in lowest terms, and how a textbook would write them.

use std::cmp::{Ordering, Reverse};

use dashu_base::UnsignedAbs;
use dashu_int::IBig;

use super::multivariate::{Meter, Monomial, Multivariate, WORK_PER_TERM};
use super::scalar::Scalar;
use super::{Q, Real};
use crate::sorting::Sorting;

pub const TOO_LARGE: &str = "the formulas grew too large";
const SHORT_BITS: usize = 128;

#[derive(Clone)]
pub struct Formula {
    /// A numerator and a denominator; or nothing, once they have grown too large or the meter has
    /// stopped the work. That spreads like not-a-number.
    parts: Option<(Multivariate, Multivariate)>,
    /// It passes from the variables to all that is made of them.
    meter: Meter,
}

impl Formula {
    fn reduced(
        numerator: Multivariate,
        denominator: Multivariate,
        meter: &Meter,
    ) -> Option<(Multivariate, Multivariate)> {
        if numerator.is_zero() || denominator.is_zero() {
            return (!denominator.is_zero()).then(|| (numerator, Multivariate::constant(1)));
        }
        let divisor = numerator.gcd(&denominator, meter)?;
        Some((numerator.over(&divisor, meter)?, denominator.over(&divisor, meter)?))
    }

    pub fn variable(index: usize, meter: &Meter) -> Self {
        Self {
            parts: Some((Multivariate::power_of(index, 1), Multivariate::constant(1))),
            meter: meter.clone(),
        }
    }

    pub fn polynomial(polynomial: Multivariate, meter: &Meter) -> Self {
        Self { parts: Some((polynomial, Multivariate::constant(1))), meter: meter.clone() }
    }

    pub fn parts(&self) -> Option<(&Multivariate, &Multivariate)> {
        self.parts.as_ref().map(|(numerator, denominator)| (numerator, denominator))
    }

    /// Lowest terms are unique up to their sign, so this takes no arithmetic.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.parts()
            .zip(other.parts())
            .is_some_and(|((a, b), (c, d))| a == c && b == d || *a == c.negated() && *b == d.negated())
    }

    pub fn as_constant(&self) -> Option<Q> {
        let (numerator, denominator) = self.parts()?;
        let (numerator, denominator) = (numerator.as_constant()?, denominator.as_constant()?);
        Some(if denominator.is_one() {
            numerator.into()
        } else {
            Q::from_parts_signed(numerator, denominator)
        })
    }

    pub fn at(&self, values: &[Q]) -> Option<Q> {
        let (numerator, denominator) = self.parts()?;
        let [top, bottom] = [numerator, denominator].map(|part| part.at(&|k| values[k].clone()));
        (!bottom.is_zero()).then(|| top / bottom)
    }

    pub fn derivative(&self, variable: usize) -> Self {
        self.combine(self, |[top, bottom, ..], meter| {
            let falling = top.times(&bottom.derivative(variable), meter)?.negated();
            Some((top.derivative(variable).times(bottom, meter)?.plus(falling), bottom.times(bottom, meter)?))
        })
    }

    /// The formula with the variable `other` in the place of `variable`.
    pub fn substituted(&self, variable: usize, other: usize) -> Self {
        self.combine(self, |[top, bottom, ..], meter| {
            let replaced = |part: &Multivariate| {
                (0..).zip(part.in_powers_of(variable)).try_fold(
                    Multivariate::default(),
                    |sum, (power, factor)| {
                        Some(sum.plus(factor.times(&Multivariate::power_of(other, power), meter)?))
                    },
                )
            };
            Some((replaced(top)?, replaced(bottom)?))
        })
    }

    /// The numerator alone, which is zero at the same values.
    pub fn numerator(&self) -> Self {
        self.combine(self, |[top, ..], _| Some((top.clone(), Multivariate::constant(1))))
    }

    pub fn denominator(&self) -> Self {
        self.combine(self, |[_, bottom, ..], _| Some((bottom.clone(), Multivariate::constant(1))))
    }

    /// Two short numbers are combined as numbers, which is far quicker than as polynomials.
    fn combine_numbers(&self, other: &Self, rule: impl Fn(Q, Q) -> Option<Q>) -> Option<Self> {
        let short = |formula: &Self| formula.as_constant().filter(|value| value.bits() <= SHORT_BITS);
        let (value, meter) = (rule(short(self)?, short(other)?)?, self.meter.or(&other.meter));
        Some(Self { parts: meter.spend(2 * WORK_PER_TERM).and(Self::of(&value).parts), meter: meter.clone() })
    }

    fn combine(
        &self,
        other: &Self,
        rule: impl Fn([&Multivariate; 4], &Meter) -> Option<(Multivariate, Multivariate)>,
    ) -> Self {
        let meter = self.meter.or(&other.meter);
        let parts = self.parts().zip(other.parts()).and_then(|((a, b), (c, d))| rule([a, b, c, d], meter));
        Self {
            parts: parts.and_then(|(top, bottom)| Self::reduced(top, bottom, meter)),
            meter: meter.clone(),
        }
    }

    /// The parts, with a denominator that is positive at these values.
    fn oriented(&self, values: &[Q]) -> Option<(Multivariate, Multivariate)> {
        let (numerator, denominator) = self.parts()?;
        let is_flipped = denominator.at(&|k| values[k].clone()).is_below_zero();
        Some(if is_flipped {
            (numerator.negated(), denominator.negated())
        } else {
            (numerator.clone(), denominator.clone())
        })
    }

    /// An expression in `names`, with its signs chosen to read well at `values`.
    pub fn written(&self, names: &[String], values: &[Q]) -> Option<String> {
        let (numerator, denominator) = self.oriented(values)?;
        if denominator.as_constant() == Some(IBig::ONE) {
            return Some(sum_text(&numerator, names));
        }
        let [top, bottom] = [&numerator, &denominator].map(|part| factors(part, names));
        Some(if bottom.len() > 1 {
            format!("{}/({})", top.join("*"), bottom.join("*"))
        } else {
            format!("{}/{}", top.join("*"), bottom[0])
        })
    }

    /// The statement that this formula is below, at or above zero, with no minus sign if it is a polynomial.
    pub fn compared(&self, order: Ordering, names: &[String], values: &[Q]) -> Option<String> {
        let symbol = |order: Ordering| ["<", "==", ">"][(order as isize + 1) as usize];
        let (numerator, denominator) = self.oriented(values)?;
        if denominator.as_constant().is_none() && order.is_ne() {
            return Some(format!("{} {} 0", self.written(names, values)?, symbol(order)));
        }
        let content = Multivariate::constant(numerator.common_term().0.into_values().sum::<IBig>());
        let ([left, right], is_swapped) = sides(numerator.over(&content, &self.meter)?, names);
        Some(format!("{left} {} {right}", symbol(if is_swapped { order.reverse() } else { order })))
    }
}

/// The positive and the negative terms of a polynomial, and whether they were swapped to put letters first.
pub(super) fn sides(polynomial: Multivariate, names: &[String]) -> ([String; 2], bool) {
    let (gains, losses) = polynomial.0.into_iter().partition(|(_, c)| *c > IBig::ZERO);
    let (gains, losses) = (Multivariate(gains), Multivariate(losses).negated());
    let is_swapped = gains.as_constant().is_some();
    (
        if is_swapped { [losses, gains] } else { [gains, losses] }.map(|side| sum_text(&side, names)),
        is_swapped,
    )
}

fn term_factors(monomial: &Monomial, coefficient: &IBig, names: &[String]) -> Vec<String> {
    let number = coefficient.unsigned_abs();
    let letters = monomial
        .powers()
        .map(|(k, power)| if power == 1 { names[k].clone() } else { format!("{}^{power}", names[k]) });
    (!number.is_one() || monomial.degree() == 0)
        .then(|| number.to_string())
        .into_iter()
        .chain(letters)
        .collect()
}

/// Positive terms first, then by falling degree, then in the order of the names.
pub(super) fn sum_text(polynomial: &Multivariate, names: &[String]) -> String {
    let mut terms: Vec<(&Monomial, &IBig)> = polynomial.0.iter().collect();
    terms.order_by_key(|&(monomial, c)| (*c < IBig::ZERO, Reverse(monomial.degree()), Reverse(monomial)));
    let signed = |(k, (monomial, c)): (usize, (&Monomial, &IBig))| {
        [["", "-"], [" + ", " - "]][usize::from(k > 0)][usize::from(*c < IBig::ZERO)].to_owned()
            + &term_factors(monomial, c, names).join("*")
    };
    if terms.is_empty() { "0".to_owned() } else { terms.into_iter().enumerate().map(signed).collect() }
}

/// What is common to all terms, and then the bracketed rest.
fn factors(polynomial: &Multivariate, names: &[String]) -> Vec<String> {
    let common = polynomial.common_term();
    if polynomial.0.len() <= 1 {
        return sum_text(polynomial, names).split('*').map(str::to_owned).collect();
    }
    let outside = common
        .0
        .iter()
        .flat_map(|(monomial, c)| term_factors(monomial, c, names))
        .filter(|factor| factor != "1");
    outside
        .chain(
            polynomial.over(&common, &Meter::default()).map(|rest| format!("({})", sum_text(&rest, names))),
        )
        .collect()
}

impl Scalar for Formula {
    fn of(value: &Q) -> Self {
        let parts = (
            Multivariate::constant(value.numerator().clone()),
            Multivariate::constant(value.denominator().clone()),
        );
        Self { parts: Some(parts), meter: Meter::default() }
    }

    fn plus(&self, other: &Self) -> Self {
        if let Some(sum) = self.combine_numbers(other, |a, b| Some(a + b)) {
            return sum;
        }
        self.combine(other, |[a, b, c, d], meter| {
            let shared = b.gcd(d, meter)?;
            let (b_only, d_only) = (b.over(&shared, meter)?, d.over(&shared, meter)?);
            Some((a.times(&d_only, meter)?.plus(c.times(&b_only, meter)?), b.times(&d_only, meter)?))
        })
    }

    fn minus(&self, other: &Self) -> Self {
        if let Some(difference) = self.combine_numbers(other, |a, b| Some(a - b)) {
            return difference;
        }
        let parts = other.parts().map(|(numerator, denominator)| (numerator.negated(), denominator.clone()));
        self.plus(&Self { parts, meter: other.meter.clone() })
    }

    fn times(&self, other: &Self) -> Self {
        self.combine_numbers(other, |a, b| Some(a * b)).unwrap_or_else(|| {
            self.combine(other, |[a, b, c, d], meter| Some((a.times(c, meter)?, b.times(d, meter)?)))
        })
    }

    fn over(&self, other: &Self) -> Self {
        self.combine_numbers(other, |a, b| (!b.is_zero()).then(|| a / b)).unwrap_or_else(|| {
            self.combine(other, |[a, b, c, d], meter| Some((a.times(d, meter)?, b.times(c, meter)?)))
        })
    }

    fn vanishes(&self) -> bool {
        self.parts().is_some_and(|(numerator, _)| numerator.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::random::Seed;

    #[test]
    fn common_factors_cancel() {
        let mut generator = Seed(1).generator();
        let mut random = || {
            let mut term = || {
                (0..3).fold(Formula::of(&generator.random_range(1..4).into()), |product, k| {
                    if generator.random_bool(0.4) {
                        product.times(&Formula::variable(k, &Meter::default()))
                    } else {
                        product
                    }
                })
            };
            term().plus(&term()).minus(&term()).plus(&Formula::variable(3, &Meter::default()))
        };
        let (names, values) = (["a", "b", "c", "d"].map(String::from), [2, 3, 5, 701].map(Q::from));
        for _ in 0..200 {
            let (p, q, shared) = (random(), random(), random().times(&random()));
            let found = p.times(&shared).over(&q.times(&shared));
            assert_eq!(found.written(&names, &values).unwrap(), p.over(&q).written(&names, &values).unwrap());
            assert_eq!(found.at(&values), Some(p.at(&values).unwrap() / q.at(&values).unwrap()));
        }
    }
}
