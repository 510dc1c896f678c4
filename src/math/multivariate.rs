//! Polynomials in several variables over the integers, with their greatest common divisor.

use std::collections::BTreeMap;

use dashu_base::{BitTest, Gcd};
use dashu_int::IBig;

use super::Q;
use super::polynomial::Polynomial;

/// The powers of variables 0, 1, ..., without zeros at the end.
pub type Monomial = Vec<u32>;

/// Operations give `None` past these sizes, so that none takes long.
const MOST_TERM_PRODUCTS: usize = 40_000;
const MOST_BITS: usize = 4000;
const HIGHEST_POWER: u32 = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Multivariate(pub BTreeMap<Monomial, IBig>);

fn combined(a: &[u32], b: &[u32], combine: impl Fn(u32, u32) -> Option<u32>) -> Option<Monomial> {
    let power = |monomial: &[u32], k: usize| monomial.get(k).copied().unwrap_or(0);
    let mut powers: Monomial =
        (0..a.len().max(b.len())).map(|k| combine(power(a, k), power(b, k))).collect::<Option<_>>()?;
    while powers.last() == Some(&0) {
        powers.pop();
    }
    Some(powers)
}

impl Multivariate {
    pub fn term(monomial: Monomial, coefficient: IBig) -> Self {
        Self((!coefficient.is_zero()).then_some((monomial, coefficient)).into_iter().collect())
    }

    pub fn constant(value: impl Into<IBig>) -> Self {
        Self::term(Vec::new(), value.into())
    }

    pub fn power_of(variable: usize, power: u32) -> Self {
        Self::term(if power == 0 { Vec::new() } else { [vec![0; variable], vec![power]].concat() }, IBig::ONE)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_constant(&self) -> Option<IBig> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|(monomial, c)| (monomial.clone(), -c)).collect())
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: IBig) {
        let sum = self.0.remove(&monomial).unwrap_or_default() + coefficient;
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
    }

    pub fn plus(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(monomial, c)| self.add_term(monomial, c));
        self
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let bits = |p: &Self| p.0.values().map(IBig::bit_len).max().unwrap_or(0);
        if self.0.len() * other.0.len() > MOST_TERM_PRODUCTS || bits(self) + bits(other) > MOST_BITS {
            return None;
        }
        let mut product = Self::default();
        for (a, c) in &self.0 {
            for (b, d) in &other.0 {
                product.add_term(
                    combined(a, b, |p, q| Some(p + q).filter(|&power| power <= HIGHEST_POWER))?,
                    c * d,
                );
            }
        }
        Some(product)
    }

    /// The quotient by a polynomial that divides this one.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        let (lead, lead_coefficient) = divisor.0.last_key_value()?;
        let (mut rest, mut quotient) = (self.clone(), Self::default());
        while let Some((top, coefficient)) = rest.0.last_key_value() {
            let (monomial, factor) = (combined(top, lead, u32::checked_sub)?, coefficient / lead_coefficient);
            if factor.is_zero() {
                return None;
            }
            rest = rest.plus(divisor.times(&Self::term(monomial.clone(), -&factor))?);
            quotient.add_term(monomial, factor);
        }
        Some(quotient)
    }

    pub fn at(&self, value_of: &impl Fn(usize) -> Q) -> Q {
        let term = |(monomial, c): (&Monomial, &IBig)| {
            let powers = monomial.iter().enumerate().filter(|(_, power)| **power > 0);
            powers.fold(Q::from(c.clone()), |product, (k, &power)| product * value_of(k).pow(power as _))
        };
        self.0.iter().map(term).fold(Q::ZERO, |sum, term| sum + term)
    }

    /// The coefficients of each power of one variable, from the constant upward.
    pub fn in_powers_of(&self, variable: usize) -> Vec<Self> {
        let mut coefficients: Vec<Self> = Vec::new();
        for (monomial, c) in &self.0 {
            let power = monomial.get(variable).copied().unwrap_or(0);
            coefficients.resize(coefficients.len().max(power as usize + 1), Self::default());
            let rest = combined(monomial, &[vec![0; variable], vec![power]].concat(), u32::checked_sub);
            coefficients[power as usize].add_term(rest.unwrap_or_default(), c.clone());
        }
        coefficients
    }

    pub fn derivative(&self, variable: usize) -> Self {
        let lowered = |(monomial, c): (&Monomial, &IBig)| {
            let rest = combined(monomial, &[vec![0; variable], vec![1]].concat(), u32::checked_sub)?;
            Some((rest, c * monomial[variable]))
        };
        Self(self.0.iter().filter_map(lowered).collect())
    }

    /// The largest single term that divides every term; positive.
    pub fn common_term(&self) -> Self {
        let mut terms = self.0.iter();
        let Some((first, c)) = terms.next() else { return Self::constant(1) };
        let (monomial, divisor) = terms.fold((first.clone(), c.gcd(c)), |(monomial, divisor), (other, c)| {
            (
                combined(&monomial, other, |p, q| Some(p.min(q))).unwrap_or_default(),
                IBig::from(divisor).gcd(c),
            )
        });
        Self::term(monomial, divisor.into())
    }

    fn gcd_of(mut parts: Vec<Self>) -> Option<Self> {
        parts.sort_by_key(|part| part.0.len());
        parts.iter().try_fold(Self::default(), |divisor, part| divisor.gcd(part))
    }

    /// A greatest common divisor, up to sign, by primitive remainder sequences (Brown 1971).
    pub fn gcd(&self, other: &Self) -> Option<Self> {
        if self.is_zero() || other.is_zero() || self == other {
            return Some(if self.is_zero() { other } else { self }.clone());
        }
        if self.0.len() == 1 || other.0.len() == 1 {
            let (a, b) = (self.common_term(), other.common_term());
            let ((m, c), (n, d)) = (a.0.first_key_value()?, b.0.first_key_value()?);
            return Some(Self::term(combined(m, n, |p, q| Some(p.min(q)))?, c.gcd(d).into()));
        }
        let variable = self.0.keys().chain(other.0.keys()).map(Vec::len).max()? - 1;
        let (first, second) = (self.in_powers_of(variable), other.in_powers_of(variable));
        if are_coprime_in_this_variable(&first, &second) {
            return Self::gcd_of([first, second].concat());
        }
        let contents = [Self::gcd_of(first)?, Self::gcd_of(second)?];
        let (mut a, mut b) = (self.over(&contents[0])?, other.over(&contents[1])?);
        while !b.is_zero() {
            let lower = b.in_powers_of(variable);
            while let upper = a.in_powers_of(variable)
                && upper.len() >= lower.len()
            {
                let shifted = b.times(&Self::power_of(variable, (upper.len() - lower.len()) as u32))?;
                a = a.times(lower.last()?)?.plus(shifted.times(upper.last()?)?.negated());
            }
            let remainder = if a.is_zero() { a } else { a.over(&Self::gcd_of(a.in_powers_of(variable))?)? };
            a = std::mem::replace(&mut b, remainder);
        }
        a.times(&contents[0].gcd(&contents[1])?)
    }
}

/// A shared factor that holds the variable would survive giving the others any values that keep the degree.
fn are_coprime_in_this_variable(a: &[Multivariate], b: &[Multivariate]) -> bool {
    let value_of = |k: usize| Q::from(super::random::Seed(0).part(k as u64).0 % 9973 + 2);
    let [image, other] =
        [a, b].map(|coefficients| Polynomial::new(coefficients.iter().map(|c| c.at(&value_of)).collect()));
    a.len() == 1 || b.len() == 1 || image.coefficients().len() == a.len() && image.gcd(&other).degree() == 0
}
