//! Polynomials in one variable over the rationals, and where their roots lie.

use super::rational::primitive_integers;
use super::{Matrix, Q, Real};

/// Coefficients from the constant upward, with no leading zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial(Vec<Q>);

/// Where the roots lie in the complex plane, counted with multiplicity.
#[derive(Debug, PartialEq)]
pub struct RootPlaces {
    pub has_positive_real_part: bool,
    pub zeros: usize,
    /// Those on the imaginary axis, other than zero.
    pub imaginary: usize,
}

impl Polynomial {
    pub fn new(mut coefficients: Vec<Q>) -> Self {
        while coefficients.last().is_some_and(Q::is_zero) {
            coefficients.pop();
        }
        Self(coefficients)
    }

    /// A positive multiple of det(sI - a), by Berkowitz's division-free recursion.
    pub fn characteristic(a: &Matrix<Q>) -> Self {
        use dashu_int::IBig;
        let n = a.rows();
        // With a = m / d the roots are those of m over d, and integers need no reducing.
        let mut m = primitive_integers(&[a.entries(), &[Q::ONE]].concat());
        let d = m.pop().unwrap_or(IBig::ONE);
        let dot = |row: usize, v: &[IBig]| v.iter().zip(&m[row * n..]).map(|(x, y)| x * y).sum::<IBig>();
        let mut descending = vec![IBig::ONE];
        for k in 0..n {
            let mut toeplitz = vec![IBig::ONE, -&m[k * n + k]];
            let mut column: Vec<IBig> = (0..k).map(|i| m[i * n + k].clone()).collect();
            for _ in 0..k {
                toeplitz.push(-dot(k, &column));
                column = (0..k).map(|i| dot(i, &column)).collect();
            }
            descending =
                (0..k + 2).map(|i| (0..=i.min(k)).map(|j| &toeplitz[i - j] * &descending[j]).sum()).collect();
        }
        Self::new(descending.iter().rev().enumerate().map(|(power, c)| Q::from(c * d.pow(power))).collect())
            .primitive()
    }

    pub fn coefficients(&self) -> &[Q] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub fn derivative(&self) -> Self {
        Self(self.0.iter().enumerate().skip(1).map(|(power, c)| c * Q::from(power)).collect())
    }

    /// The positive multiple with the smallest integer coefficients.
    fn primitive(&self) -> Self {
        Self(primitive_integers(&self.0).into_iter().map(Q::from).collect())
    }

    /// Quotient and remainder; the divisor must not be zero.
    pub fn divide(&self, divisor: &Self) -> (Self, Self) {
        let mut remainder = self.0.clone();
        let mut quotient = vec![Q::ZERO; (self.0.len() + 1).saturating_sub(divisor.0.len())];
        for shift in (0..quotient.len()).rev() {
            quotient[shift] = &remainder[shift + divisor.degree()] / &divisor.0[divisor.degree()];
            for (power, c) in divisor.0.iter().enumerate() {
                remainder[shift + power] -= &quotient[shift] * c;
            }
        }
        (Self::new(quotient), Self::new(remainder))
    }

    pub fn gcd(&self, other: &Self) -> Self {
        let (mut a, mut b) = (self.primitive(), other.primitive());
        while !b.is_zero() {
            let remainder = a.divide(&b).1.primitive();
            a = std::mem::replace(&mut b, remainder);
        }
        a
    }

    /// Factors without repeated roots: the k-th has the roots of multiplicity at least k.
    pub fn square_free_layers(&self) -> Vec<Self> {
        let mut layers = Vec::new();
        let mut rest = self.clone();
        while rest.degree() > 0 {
            let repeated = rest.gcd(&rest.derivative());
            layers.push(rest.divide(&repeated).0);
            rest = repeated;
        }
        layers
    }

    /// Sturm's count of the distinct negative roots; zero must not be a root.
    fn negative_roots(&self) -> usize {
        let mut chain = vec![self.clone(), self.derivative()];
        while let [.., a, b] = &chain[..]
            && !b.is_zero()
        {
            let remainder = a.divide(b).1.primitive();
            chain.push(Self(remainder.0.iter().map(|c| -c).collect()));
        }
        chain.pop();
        let changes = |signs: Vec<bool>| signs.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let far_left =
            chain.iter().map(|p| p.0[p.degree()].is_above_zero() == (p.degree() % 2 == 0)).collect();
        let at_zero = chain.iter().filter(|p| !p.0[0].is_zero()).map(|p| p.0[0].is_above_zero()).collect();
        changes(far_left) - changes(at_zero)
    }

    /// Routh's test that every root has a negative real part.
    fn is_hurwitz(&self) -> bool {
        let lead = &self.0[self.degree()];
        let every_other =
            |skip: usize| self.0.iter().rev().skip(skip).step_by(2).map(|c| c / lead).collect::<Vec<Q>>();
        let (mut upper, mut lower) = (every_other(0), every_other(1));
        while let Some(pivot) = lower.first() {
            if !pivot.is_above_zero() {
                return false;
            }
            let factor = &upper[0] / pivot;
            let next =
                (1..upper.len()).map(|i| &upper[i] - &factor * lower.get(i).unwrap_or(&Q::ZERO)).collect();
            upper = std::mem::replace(&mut lower, next);
        }
        true
    }

    /// Locates the roots of a non-zero polynomial exactly.
    pub fn root_places(&self) -> RootPlaces {
        if self.is_hurwitz() {
            return RootPlaces { has_positive_real_part: false, zeros: 0, imaginary: 0 };
        }
        let zeros = self.0.iter().take_while(|c| c.is_zero()).count();
        let rest = Self(self.0[zeros..].to_vec());
        // The roots s for which -s is a root too are those shared by the even and the odd part.
        let part = |skip: usize| Self::new(rest.0.iter().skip(skip).step_by(2).cloned().collect());
        let in_squares = part(0).gcd(&part(1));
        let imaginary = 2 * in_squares.square_free_layers().iter().map(Self::negative_roots).sum::<usize>();
        let mirrored = Self::new(in_squares.0.iter().flat_map(|c| [c.clone(), Q::ZERO]).collect());
        let has_positive_real_part = imaginary < mirrored.degree() || !rest.divide(&mirrored).0.is_hurwitz();
        RootPlaces { has_positive_real_part, zeros, imaginary }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(coefficients: &[i64]) -> (bool, usize, usize) {
        let found = Polynomial::new(coefficients.iter().map(|&c| c.into()).collect()).root_places();
        (found.has_positive_real_part, found.zeros, found.imaginary)
    }

    #[test]
    fn roots_are_placed_exactly() {
        assert_eq!(places(&[2, 3, 1]), (false, 0, 0), "(s + 1)(s + 2)");
        assert_eq!(places(&[0, 1, 1, 1, 1]), (false, 1, 2), "s (s + 1)(s^2 + 1)");
        assert_eq!(places(&[1, 0, 2, 0, 1]), (false, 0, 4), "(s^2 + 1)^2");
        assert_eq!(places(&[-1, 0, 0, 0, 1]), (true, 0, 2), "s^4 - 1");
        assert_eq!(places(&[1, 0, 0, 0, 1]), (true, 0, 0), "s^4 + 1");
        assert_eq!(places(&[8, 2, 1, 1]), (true, 0, 0), "positive coefficients, yet unstable");
    }

    #[test]
    fn characteristic_polynomial_of_a_fractional_matrix() {
        let a = Matrix::new(3, 3, [1, 2, 0, 0, 3, 4, 5, 0, 6].map(|v| Q::from(v) / Q::from(2)).to_vec());
        assert_eq!(Polynomial::characteristic(&a).coefficients(), [-29, 27, -20, 4].map(Q::from));
    }
}
