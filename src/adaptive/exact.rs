//! Singular points where G is a rational function: roots are isolated, and zero is told from small, exactly.

use std::cmp::Ordering;

use super::{Shape, Survey, Trait};
use crate::control::Control;
use crate::error::Result;
use crate::expr::Symbolic;
use crate::math::formula::Formula;
use crate::math::multivariate::Multivariate;
use crate::math::polynomial::Polynomial;
use crate::math::scalar::Scalar;
use crate::math::{Q, Real};

const HIGHEST_DEGREE: usize = 60;

/// The polynomial in one variable that is left when x = y.
fn on_diagonal(polynomial: &Multivariate) -> Polynomial {
    let mut coefficients = Vec::new();
    for (monomial, c) in &polynomial.0 {
        let degree = monomial.iter().sum::<u32>() as usize;
        coefficients.resize(coefficients.len().max(degree + 1), Q::ZERO);
        coefficients[degree] += Q::from(c.clone());
    }
    Polynomial::new(coefficients)
}

/// The sign of `other` at the root of the square-free `simple` that lies in `place`.
fn sign_at_root(other: &Polynomial, simple: &Polynomial, (low, high): &(Q, Q)) -> Ordering {
    let shared = simple.gcd(other);
    if low != high && shared.sign_at(low) != shared.sign_at(high) {
        Ordering::Equal
    } else {
        other.sign_at(&((low + high) / Q::from(2)))
    }
}

fn product(a: Ordering, b: Ordering) -> Ordering {
    (a as i8 * b as i8).cmp(&0)
}

impl Trait {
    /// `None` if G is no rational function of modest size.
    pub(super) fn exact_survey(&self, control: &Control) -> Result<Option<Survey>> {
        let symbolic = Symbolic(|name: &str| {
            Ok(self.look_up(name, Formula::variable(0), Formula::variable(1), Formula::of))
        });
        let Ok(payoff) = self.payoff.evaluate(&symbolic) else { return Ok(None) };
        let slope = payoff.derivative(0);
        let diagonal =
            |formula: &Formula| formula.parts().map(|(top, bottom)| [on_diagonal(top), on_diagonal(bottom)]);
        let (Some((top, _)), Some([gradient, below]), Some(xx), Some(xy)) =
            (slope.parts(), diagonal(&slope), diagonal(&slope.derivative(0)), diagonal(&slope.derivative(1)))
        else {
            return Ok(None);
        };
        let [low, high] = &self.range;
        if gradient.degree() > HIGHEST_DEGREE
            || below.is_zero()
            || !below.roots_between(low, high, control)?.places.is_empty()
        {
            return Ok(None);
        }
        let roots = gradient.roots_between(low, high, control)?;
        let simple = gradient.square_free_layers().into_iter().next().unwrap_or(gradient);
        let shape = |place: &(Q, Q)| {
            let sign = |polynomial: &Polynomial| sign_at_root(polynomial, &simple, place);
            let middle = (&place.0 + &place.1) / Q::from(2);
            let is_zero = place.0 <= Q::ZERO && place.1 >= Q::ZERO && simple.sign_at(&Q::ZERO).is_eq();
            Shape {
                value: if is_zero { 0.0 } else { middle.float() },
                curvatures: Some([&xx, &xy].map(|[top, bottom]| product(sign(top), sign(bottom)))),
                is_flat: top
                    .in_powers_of(0)
                    .iter()
                    .all(|coefficient| sign(&on_diagonal(coefficient)).is_eq()),
            }
        };
        let orientation = below.sign_at(&((low + high) / Q::from(2)));
        Ok(Some(Survey {
            shapes: roots.places.iter().map(shape).collect(),
            signs: roots.signs.iter().map(|&sign| product(sign, orientation)).collect(),
        }))
    }
}
