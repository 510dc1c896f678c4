//! Polynomials in several variables over the integers, with their greatest common divisor.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use dashu_base::{BitTest, Gcd};
use dashu_int::IBig;

use super::Q;
pub use super::meter::Meter;
use super::random::Seed;
use crate::sorting::Sorting;

/// Operations give `None` past these sizes.
const MOST_TERM_PRODUCTS: usize = 40_000;
const MOST_BITS: usize = 4000;
const HIGHEST_POWER: u32 = 200;
/// The rough cost of making one term with a short coefficient, in operations on machine integers.
pub const WORK_PER_TERM: usize = 130;
/// The modulus of the quick test for common factors.
const PRIME: u64 = (1 << 31) - 1;

/// The variables that occur, ascending, each with its power. The order of monomials is lexicographic.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Monomial(Vec<(Reverse<usize>, u32)>);

impl Monomial {
    pub fn new(variable: usize, power: u32) -> Self {
        Self(if power == 0 { Vec::new() } else { vec![(Reverse(variable), power)] })
    }

    pub fn powers(&self) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().map(|&(Reverse(variable), power)| (variable, power))
    }

    pub fn degree(&self) -> u32 {
        self.powers().map(|(_, power)| power).sum()
    }

    pub fn power_of(&self, variable: usize) -> u32 {
        self.0.binary_search_by_key(&variable, |factor| factor.0.0).map_or(0, |place| self.0[place].1)
    }

    fn combined(&self, other: &Self, combine: impl Fn(u32, u32) -> Option<u32>) -> Option<Self> {
        let mut factors = [&self.0[..], &other.0].concat();
        factors.sort_unstable_by_key(|factor| factor.0.0);
        factors.dedup_by_key(|factor| factor.0);
        for (Reverse(variable), power) in &mut factors {
            *power = combine(self.power_of(*variable), other.power_of(*variable))?;
        }
        factors.retain(|factor| factor.1 > 0);
        Some(Self(factors))
    }

    fn over(&self, divisor: &Self) -> Option<Self> {
        self.combined(divisor, u32::checked_sub)
    }

    fn gcd(&self, other: &Self) -> Self {
        self.combined(other, |p, q| Some(p.min(q))).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Multivariate(pub BTreeMap<Monomial, IBig>);

impl Multivariate {
    pub fn term(monomial: Monomial, coefficient: IBig) -> Self {
        Self((!coefficient.is_zero()).then_some((monomial, coefficient)).into_iter().collect())
    }

    pub fn constant(value: impl Into<IBig>) -> Self {
        Self::term(Monomial::default(), value.into())
    }

    pub fn power_of(variable: usize, power: u32) -> Self {
        Self::term(Monomial::new(variable, power), IBig::ONE)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_constant(&self) -> Option<IBig> {
        self.0.keys().all(|monomial| monomial.0.is_empty()).then(|| self.0.values().sum())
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
        for (monomial, c) in other.0 {
            self.add_term(monomial, c);
        }
        self
    }

    /// The length of the longest coefficient.
    pub fn bits(&self) -> usize {
        self.0.values().map(IBig::bit_len).max().unwrap_or(0)
    }

    pub fn degree(&self) -> usize {
        self.0.keys().map(Monomial::degree).max().unwrap_or(0) as usize
    }

    pub fn variables(&self) -> BTreeSet<usize> {
        self.0.keys().flat_map(Monomial::powers).map(|(variable, _)| variable).collect()
    }

    pub fn degree_in(&self, variable: usize) -> u32 {
        self.0.keys().map(|monomial| monomial.power_of(variable)).max().unwrap_or(0)
    }

    /// The rough cost of one evaluation.
    pub fn cost(&self) -> usize {
        self.0.len() * (1 + self.degree()) * (WORK_PER_TERM / 2 + self.bits() / 8)
    }

    /// The cost of reading all variables of all terms.
    fn length(&self) -> usize {
        self.0.keys().map(|monomial| 4 * monomial.0.len()).sum()
    }

    pub fn times(&self, other: &Self, meter: &Meter) -> Option<Self> {
        let (products, bits) = (self.0.len() * other.0.len(), self.bits() + other.bits());
        if products > MOST_TERM_PRODUCTS || bits > MOST_BITS {
            return None;
        }
        let reading = self.length() * other.0.len() + other.length() * self.0.len();
        meter.spend((products + 1) * (WORK_PER_TERM + bits / 8) + reading)?;
        let mut product = Self::default();
        for (a, c) in &self.0 {
            for (b, d) in &other.0 {
                product.add_term(
                    a.combined(b, |p, q| Some(p + q).filter(|&power| power <= HIGHEST_POWER))?,
                    c * d,
                );
            }
        }
        Some(product)
    }

    /// The quotient by a polynomial that divides this one.
    pub fn over(&self, divisor: &Self, meter: &Meter) -> Option<Self> {
        if divisor.as_constant() == Some(IBig::ONE) {
            return Some(self.clone());
        }
        let (lead, lead_coefficient) = divisor.0.last_key_value()?;
        let (mut rest, mut quotient) = (self.clone(), Self::default());
        while let Some((top, coefficient)) = rest.0.last_key_value() {
            let (monomial, factor) = (top.over(lead)?, coefficient / lead_coefficient);
            if factor.is_zero() {
                return None;
            }
            rest = rest.plus(divisor.times(&Self::term(monomial.clone(), -&factor), meter)?);
            quotient.add_term(monomial, factor);
        }
        Some(quotient)
    }

    pub fn at(&self, value_of: &impl Fn(usize) -> Q) -> Q {
        let term = |(monomial, c): (&Monomial, &IBig)| {
            monomial
                .powers()
                .fold(Q::from(c.clone()), |product, (k, power)| product * value_of(k).pow(power as _))
        };
        self.0.iter().map(term).fold(Q::ZERO, |sum, term| sum + term)
    }

    /// The coefficients of each power of one variable, from the constant upward.
    pub fn in_powers_of(&self, variable: usize) -> Vec<Self> {
        let mut coefficients: Vec<Self> = Vec::new();
        for (monomial, c) in &self.0 {
            let power = monomial.power_of(variable);
            coefficients.resize(coefficients.len().max(power as usize + 1), Self::default());
            let rest = monomial.over(&Monomial::new(variable, power));
            coefficients[power as usize].add_term(rest.unwrap_or_default(), c.clone());
        }
        coefficients
    }

    pub fn derivative(&self, variable: usize) -> Self {
        let lowered = |(monomial, c): (&Monomial, &IBig)| {
            Some((monomial.over(&Monomial::new(variable, 1))?, c * monomial.power_of(variable)))
        };
        Self(self.0.iter().filter_map(lowered).collect())
    }

    /// The polynomial that is left when every variable is replaced by this one.
    pub fn on_diagonal(&self, variable: usize) -> Self {
        let mut diagonal = Self::default();
        for (monomial, c) in &self.0 {
            diagonal.add_term(Monomial::new(variable, monomial.degree()), c.clone());
        }
        diagonal
    }

    /// The largest single term that divides every term; positive.
    pub fn common_term(&self) -> Self {
        let mut terms = self.0.iter();
        let Some((first, c)) = terms.next() else { return Self::constant(1) };
        let (monomial, divisor) = terms.fold((first.clone(), c.gcd(c)), |(monomial, divisor), (other, c)| {
            (monomial.gcd(other), IBig::from(divisor).gcd(c))
        });
        Self::term(monomial, divisor.into())
    }

    pub fn gcd_of(mut parts: Vec<Self>, meter: &Meter) -> Option<Self> {
        parts.order_by_key(|part| part.0.len());
        parts.iter().try_fold(Self::default(), |divisor, part| divisor.gcd(part, meter))
    }

    /// A greatest common divisor, up to sign, by primitive remainder sequences (Brown 1971).
    pub fn gcd(&self, other: &Self, meter: &Meter) -> Option<Self> {
        meter.spend((self.0.len() + other.0.len()) * WORK_PER_TERM + self.length() + other.length())?;
        if self.is_zero() || other.is_zero() || self == other {
            return Some(if self.is_zero() { other } else { self }.clone());
        }
        if self.0.len() == 1 || other.0.len() == 1 {
            let (a, b) = (self.common_term(), other.common_term());
            let ((m, c), (n, d)) = (a.0.first_key_value()?, b.0.first_key_value()?);
            return Some(Self::term(m.gcd(n), c.gcd(d).into()));
        }
        let (variable, _) = self.0.keys().chain(other.0.keys()).flat_map(Monomial::powers).max()?;
        let (first, second) = (self.in_powers_of(variable), other.in_powers_of(variable));
        if are_coprime_in_this_variable(&first, &second) {
            return Self::gcd_of([first, second].concat(), meter);
        }
        let contents = [Self::gcd_of(first, meter)?, Self::gcd_of(second, meter)?];
        let (mut a, mut b) = (self.over(&contents[0], meter)?, other.over(&contents[1], meter)?);
        while !b.is_zero() {
            let lower = b.in_powers_of(variable);
            while let upper = a.in_powers_of(variable)
                && upper.len() >= lower.len()
            {
                let shifted =
                    b.times(&Self::power_of(variable, (upper.len() - lower.len()) as u32), meter)?;
                a = a.times(lower.last()?, meter)?.plus(shifted.times(upper.last()?, meter)?.negated());
            }
            if !a.is_zero() {
                a = a.over(&Self::gcd_of(a.in_powers_of(variable), meter)?, meter)?;
            }
            std::mem::swap(&mut a, &mut b);
        }
        a.times(&contents[0].gcd(&contents[1], meter)?, meter)
    }

    /// The value modulo [`PRIME`] at an arbitrary point.
    fn sample(&self) -> u64 {
        let term = |(monomial, c): (&Monomial, &IBig)| {
            let factors = monomial
                .powers()
                .flat_map(|(k, power)| std::iter::repeat_n(Seed(0).part(k as u64).0 % PRIME, power as usize));
            factors.fold((c % PRIME as i64).rem_euclid(PRIME as i64) as u64, |product, factor| {
                product * factor % PRIME
            })
        };
        self.0.iter().map(term).sum::<u64>() % PRIME
    }
}

/// A shared factor that holds the variable would survive, modulo a prime, giving the other variables
/// any values that keep the degree.
fn are_coprime_in_this_variable(a: &[Multivariate], b: &[Multivariate]) -> bool {
    if a.len() == 1 || b.len() == 1 {
        return true;
    }
    let [mut a, mut b] =
        [a, b].map(|coefficients| coefficients.iter().map(Multivariate::sample).collect::<Vec<u64>>());
    if a.last() == Some(&0) {
        return false;
    }
    // Euclid's algorithm, which cancels one leading term at a time.
    loop {
        while b.last() == Some(&0) {
            b.pop();
        }
        if b.len() < a.len() && !b.is_empty() {
            std::mem::swap(&mut a, &mut b);
        }
        let (Some(&lead), Some(&other_lead)) = (a.last(), b.last()) else { return a.len() == 1 };
        let shift = b.len() - a.len();
        for (power, c) in b.iter_mut().enumerate() {
            let shifted = power.checked_sub(shift).map_or(0, |k| a[k]);
            *c = (*c * lead + (PRIME - other_lead) * shifted) % PRIME;
        }
    }
}
