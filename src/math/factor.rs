//! Factors of polynomials in several variables. They are those that are quick to find, and need not be irreducible.

use std::cmp::Ordering;

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_int::IBig;

use super::Q;
use super::algebraic::Root;
use super::integer::Integer;
use super::multivariate::{Meter, Monomial, Multivariate};
use super::polynomial::Polynomial;
use super::rational::primitive_integers;

/// A rational root is recognised if its numerator and denominator have about this many bits together.
const ROOT_BITS: usize = 48;

/// Polynomials with their powers. Each is [normal](Multivariate::normal), and has no repeated factor.
/// No two have a common factor.
#[derive(Clone, Default)]
pub struct Factors(pub Vec<(Multivariate, u32)>);

impl Factors {
    /// Multiplies by a power of a polynomial other than zero, whose constant factor is dropped.
    pub fn include(&mut self, polynomial: &Multivariate, power: u32, meter: &Meter) -> Option<()> {
        let common = polynomial.common_term();
        let mut pending = vec![(polynomial.over(&common, meter)?, power)];
        let letters = common.0.keys().flat_map(Monomial::powers);
        pending.extend(letters.map(|(variable, own)| (Multivariate::power_of(variable, 1), own * power)));
        while let Some((part, power)) = pending.pop() {
            if part.as_constant().is_some() {
                continue;
            }
            let part = part.normal();
            if let Some(known) = self.0.iter_mut().find(|known| known.0 == part) {
                known.1 += power;
            } else if let divisor = part.evident_divisor(meter)?
                && divisor.as_constant().is_none()
            {
                pending.extend([(part.over(&divisor, meter)?, power), (divisor, power)]);
            } else if let Some((place, shared)) = self.shared_with(&part, meter)? {
                let (known, known_power) = self.0.swap_remove(place);
                pending.push((known.over(&shared, meter)?, known_power));
                pending.extend([(part.over(&shared, meter)?, power), (shared, power + known_power)]);
            } else {
                self.0.push((part, power));
            }
        }
        Some(())
    }

    /// The first factor that has a divisor in common with `part`, and that divisor.
    fn shared_with(&self, part: &Multivariate, meter: &Meter) -> Option<Option<(usize, Multivariate)>> {
        // All factors of either have all its variables, since neither has an evident divisor.
        let variables = part.variables();
        for (place, (known, _)) in self.0.iter().enumerate() {
            if known.degree() + part.degree() > 2 && known.variables() == variables {
                let shared = known.gcd(part, meter)?;
                if shared.as_constant().is_none() {
                    return Some(Some((place, shared)));
                }
            }
        }
        Some(None)
    }

    /// Splits off the divisors of degree 1, those among the `hints`, and those of what is quadratic in a variable.
    pub fn refined<'a>(
        &self,
        hints: impl Iterator<Item = &'a Multivariate> + Clone,
        meter: &Meter,
    ) -> Option<Self> {
        let (mut pending, mut done) = (self.0.clone(), Vec::new());
        while let Some((part, power)) = pending.pop() {
            let variables = part.variables();
            // Without an evident divisor, what is linear in one variable is irreducible.
            if variables.iter().any(|&variable| part.degree_in(variable) == 1) {
                done.push((part, power));
                continue;
            }
            let planes = part.tangent_planes(meter)?;
            let fits = |hint: &&Multivariate| hint.degree() < part.degree() && hint.variables() == variables;
            let divide = |divisor: &Multivariate| Some([part.over(divisor, meter)?, divisor.clone()]);
            let by_plane = planes.iter().filter(fits).find_map(divide);
            let by_hint = || hints.clone().filter(fits).find_map(divide);
            match by_plane.or_else(by_hint).or_else(|| divide(&part.quadratic_divisor(meter)?)) {
                Some(parts) => pending.extend(parts.map(|part| (part.normal(), power))),
                None => done.push((part, power)),
            }
        }
        Some(Self(done))
    }
}

impl Multivariate {
    /// The sign of the leading coefficient. That of a product is the product of those of its factors.
    pub fn leading_sign(&self) -> Ordering {
        self.0.last_key_value().map_or(Ordering::Equal, |(_, c)| c.order())
    }

    /// The multiple with the smallest integer coefficients, of which the leading one is positive.
    pub fn normal(&self) -> Self {
        let content = self.common_term().0.into_values().sum::<IBig>() * self.leading_sign() as i8;
        Self(self.0.iter().map(|(monomial, c)| (monomial.clone(), c / &content)).collect())
    }

    /// The polynomial in one variable that is left when the others have these values.
    pub fn in_one(&self, variable: usize, value_of: &impl Fn(usize) -> Q) -> Polynomial {
        Polynomial::new(self.in_powers_of(variable).iter().map(|c| c.at(value_of)).collect())
    }

    /// A divisor that lacks one of the variables, or is repeated. It is a constant if there is none.
    fn evident_divisor(&self, meter: &Meter) -> Option<Self> {
        if self.degree() <= 1 {
            return Some(Self::constant(1));
        }
        let variables = self.variables();
        for &variable in &variables {
            let content = Self::gcd_of(self.in_powers_of(variable), meter)?;
            if content.as_constant().is_none() {
                return Some(content);
            }
        }
        match variables.into_iter().min_by_key(|&variable| self.degree_in(variable)) {
            Some(variable) if self.degree_in(variable) > 1 => self.gcd(&self.derivative(variable), meter),
            _ => Some(Self::constant(1)),
        }
    }

    /// The tangent planes at the rational zeros on an arbitrary line. A divisor of degree 1 is its own
    /// tangent plane, so it is among them unless it meets another divisor on that line.
    fn tangent_planes(&self, meter: &Meter) -> Option<Vec<Self>> {
        let variables: Vec<usize> = self.variables().into_iter().collect();
        let free = *variables.iter().min_by_key(|&&variable| self.degree_in(variable))?;
        let arbitrary =
            |variable: usize| Q::from((variables.partition_point(|&v| v < variable) + 2).pow(3) + 3);
        meter.spend(self.cost())?;
        let (line, mut planes) = (self.in_one(free, &arbitrary), Vec::new());
        if line.degree() == 0 {
            return Some(planes);
        }
        for place in line.real_roots(ROOT_BITS, meter)? {
            let root = Root::new(&line, place).middle();
            if line.sign_at(&root).is_ne() {
                continue;
            }
            meter.spend(self.cost() * variables.len())?;
            let value_of =
                |variable: usize| if variable == free { root.clone() } else { arbitrary(variable) };
            let mut coefficients: Vec<Q> =
                variables.iter().map(|&v| self.derivative(v).at(&value_of)).collect();
            let height =
                variables.iter().zip(&coefficients).fold(Q::ZERO, |sum, (&v, c)| sum - c * value_of(v));
            coefficients.push(height);
            let monomials = variables.iter().map(|&v| Monomial::new(v, 1)).chain([Monomial::default()]);
            let terms = monomials.zip(primitive_integers(&coefficients)).filter(|(_, c)| !c.is_zero());
            planes.push(Self(terms.collect()));
        }
        Some(planes)
    }

    /// A divisor by the formula for a quadratic equation, if the discriminant in some variable is a square.
    fn quadratic_divisor(&self, meter: &Meter) -> Option<Self> {
        let variable = self.variables().into_iter().find(|&variable| self.degree_in(variable) == 2)?;
        let [c, b, a]: [Self; 3] = self.in_powers_of(variable).try_into().ok()?;
        let discriminant = b.times(&b, meter)?.plus(a.times(&c, meter)?.times(&Self::constant(-4), meter)?);
        let multiple = self.derivative(variable).plus(discriminant.square_root(meter)?);
        Some(multiple.gcd(self, meter)?).filter(|divisor| divisor.degree_in(variable) == 1)
    }

    /// `None` if it is not a square.
    fn square_root(&self, meter: &Meter) -> Option<Self> {
        let content = self.common_term().0.into_values().sum::<IBig>().unsigned_abs();
        let (mut root, mut factors) = (Self::constant(content.sqrt()), Factors::default());
        if self.leading_sign().is_le() || content.sqrt().pow(2) != content {
            return None;
        }
        factors.include(self, 1, meter)?;
        for (factor, power) in &factors.0 {
            let half = power.is_multiple_of(2).then_some(*power as usize / 2)?;
            root = root.times(&factor.raised(half, meter)?, meter)?;
        }
        Some(root)
    }

    pub fn raised(&self, power: usize, meter: &Meter) -> Option<Self> {
        (0..power).try_fold(Self::constant(1), |product, _| product.times(self, meter))
    }

    /// The resultant in one variable, up to its sign, by subresultant remainders (Collins 1967).
    /// It is zero wherever the two have a common root in that variable.
    pub fn resultant(&self, other: &Self, variable: usize, meter: &Meter) -> Option<Self> {
        let (mut a, mut b) = (self.in_powers_of(variable), other.in_powers_of(variable));
        if a.len() < b.len() {
            std::mem::swap(&mut a, &mut b);
        }
        let (mut lead, mut scale) = (Self::constant(1), Self::constant(1));
        let rescaled = |lead: &Self, scale: &Self, gap: usize| {
            lead.raised(gap, meter)?.times(scale, meter)?.over(&scale.raised(gap, meter)?, meter)
        };
        while b.len() > 1 {
            let gap = a.len() - b.len();
            for shift in (0..=gap).rev() {
                let top = a.pop()?.negated();
                for (power, c) in a.iter_mut().enumerate() {
                    *c = c.times(b.last()?, meter)?;
                    if power >= shift {
                        *c = b[power - shift].times(&top, meter)?.plus(std::mem::take(c));
                    }
                }
            }
            while a.last().is_some_and(Self::is_zero) {
                a.pop();
            }
            let divisor = lead.times(&scale.raised(gap, meter)?, meter)?;
            let remainder = a.iter().map(|c| c.over(&divisor, meter)).collect::<Option<_>>()?;
            a = std::mem::replace(&mut b, remainder);
            lead = a.last()?.clone();
            scale = rescaled(&lead, &scale, gap)?;
        }
        b.last().map_or(Some(Self::default()), |last| rescaled(last, &scale, a.len() - 1))
    }
}
