//! A condition on the sign of a product of polynomials.

use std::cmp::Ordering::{Equal, Greater};
use std::collections::{BTreeMap, BTreeSet};

use super::signs::Signs;
use crate::math::factor::Factors;

use crate::math::multivariate::{Meter, Multivariate};
use crate::math::{Q, Real};
use crate::sorting::Sorting;

/// The value of each variable. One that is not listed is zero.
pub type Point = BTreeMap<usize, Q>;

pub fn value_at(polynomial: &Multivariate, point: &Point) -> Q {
    polynomial.at(&|variable| point.get(&variable).cloned().unwrap_or_default())
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constraint {
    /// [Normal](Multivariate::normal) polynomials, with their powers.
    pub factors: Vec<(Multivariate, u32)>,
    pub signs: Signs,
}

impl Constraint {
    pub fn on(factor: &Multivariate, signs: Signs) -> Self {
        Self { factors: vec![(factor.clone(), 1)], signs }
    }

    /// That the product of any polynomials has one of the `signs`.
    pub fn of_product(polynomials: &[(Multivariate, u32)], mut signs: Signs, meter: &Meter) -> Option<Self> {
        let mut factors = Factors::default();
        for (polynomial, power) in polynomials {
            if polynomial.is_zero() {
                return Some(Self::constant(signs.allows(Equal)));
            }
            signs = signs.times(Signs::only(polynomial.leading_sign()).raised(*power));
            factors.include(polynomial, *power, meter)?;
        }
        Some(Self { factors: factors.0, signs })
    }

    pub fn constant(is_true: bool) -> Self {
        Self { factors: Vec::new(), signs: if is_true { Signs::ANY } else { Signs::NONE } }
    }

    pub fn with_signs(&self, signs: Signs) -> Self {
        Self { factors: self.factors.clone(), signs }
    }

    pub fn negated(&self) -> Self {
        self.with_signs(self.signs.complement())
    }

    /// Its polynomial, if it is on a single one.
    pub fn single(&self) -> Option<&Multivariate> {
        if let [(factor, 1)] = &self.factors[..] { Some(factor) } else { None }
    }

    pub fn is_linear(&self) -> bool {
        self.single().is_some_and(|factor| factor.degree() == 1)
    }

    pub fn variables(&self) -> BTreeSet<usize> {
        self.factors.iter().flat_map(|(factor, _)| factor.variables()).collect()
    }

    pub fn cost(&self) -> usize {
        self.factors.iter().map(|(factor, _)| factor.cost()).sum()
    }

    pub fn holds_at(&self, point: &Point) -> bool {
        let sign = |(factor, power): &(Multivariate, u32)| {
            Signs::only(value_at(factor, point).signum_order()).raised(*power)
        };
        self.factors.iter().map(sign).fold(Signs::POSITIVE, Signs::times).and(self.signs) != Signs::NONE
    }

    /// The same as a conjunction, with the powers lowered and what can stand alone set apart. `None` if it is false.
    pub fn parts(mut self) -> Option<Vec<Self>> {
        if self.signs == Signs::NONE || self.factors.is_empty() {
            return self.signs.allows(Greater).then(Vec::new);
        }
        if self.factors.iter().all(|(_, power)| power.is_multiple_of(2)) {
            self.signs =
                Signs::such_that(|sign| self.signs.allows(if sign.is_eq() { Equal } else { Greater }));
        }
        if self.signs == Signs::NONE || self.signs == Signs::ANY {
            return (self.signs == Signs::ANY).then(Vec::new);
        }
        let mut parts = Vec::new();
        for (factor, power) in std::mem::take(&mut self.factors) {
            if self.signs == Signs::NOT_ZERO || self.signs.is_strict() && power.is_multiple_of(2) {
                parts.push(Self::on(&factor, Signs::NOT_ZERO));
            } else {
                self.factors.push((factor, if self.signs == Signs::ZERO { 1 } else { 2 - power % 2 }));
            }
        }
        self.factors.order();
        parts.extend((!self.factors.is_empty()).then_some(self));
        Some(parts)
    }

    /// What is left to hold when `factor` is known to have the strict sign `known`.
    pub fn without(mut self, factor: &Multivariate, known: Signs) -> Self {
        for (_, power) in self.factors.extract_if(.., |own| own.0 == *factor) {
            self.signs = self.signs.times(known.raised(power));
        }
        self
    }

    /// The constraint where `variable` is `top/bottom`, provided that `bottom` is not zero.
    pub fn substituted(
        &self,
        variable: usize,
        [top, bottom]: &[Multivariate; 2],
        meter: &Meter,
    ) -> Option<Self> {
        if !self.variables().contains(&variable) {
            return Some(self.clone());
        }
        let mut product = Vec::new();
        for (factor, power) in &self.factors {
            let (mut value, mut scale) = (Multivariate::default(), Multivariate::constant(1));
            for coefficient in factor.in_powers_of(variable).iter().rev() {
                value = value.times(top, meter)?.plus(coefficient.times(&scale, meter)?);
                scale = scale.times(bottom, meter)?;
            }
            product.push((value, *power));
            product.extend((factor.degree_in(variable) % 2 == 1).then(|| (bottom.clone(), *power)));
        }
        Self::of_product(&product, self.signs, meter)
    }
}
