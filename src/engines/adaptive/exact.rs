//! Singular points where G is a rational function: roots are isolated, and zero is told from small, exactly.

use std::cmp::Ordering;

use super::{Condition, Landscape, SingularPoint, Trait};
use crate::control::Control;
use crate::error::Result;
use crate::expr::Symbolic;
use crate::math::algebraic::{Root, halved, value_at};
use crate::math::formula::Formula;
use crate::math::interval::Interval;
use crate::math::multivariate::{Meter, Multivariate};
use crate::math::polynomial::Polynomial;
use crate::math::scalar::Scalar;
use crate::math::{Q, Real};

const HIGHEST_DEGREE: usize = 60;
/// Past this degree, or this precision, distant mutants are tested in floats.
const HIGHEST_GLOBAL_DEGREE: usize = 24;
const MOST_TIE_BITS: usize = 1500;
/// Two payoffs tie if they agree to this many bits more than the numbers in G and its range can account for.
const TIE_BITS: usize = 200;
/// Those that isolated roots are good for without narrowing.
const ROUGH_BITS: usize = 50;

/// The polynomial in `variable` that is left when the other trait has this value.
fn in_one_trait(polynomial: &Multivariate, variable: usize, other: &Q) -> Polynomial {
    Polynomial::new(polynomial.in_powers_of(variable).iter().map(|c| c.at(&|_| other.clone())).collect())
}

/// The polynomial that is left when x = y.
fn on_diagonal(polynomial: &Multivariate) -> Polynomial {
    in_one_trait(&polynomial.on_diagonal(0), 0, &Q::ZERO)
}

fn product(a: Ordering, b: Ordering) -> Ordering {
    (a as i8 * b as i8).cmp(&0)
}

/// G(x, y) - G(y, y) times both denominators. They have no zero in the range, so their product is positive.
fn mutant_lead(payoff: &Formula, meter: &Meter) -> Option<Multivariate> {
    let (top, bottom) = payoff.parts()?;
    Some(top.times(&bottom.on_diagonal(1), meter)?.plus(top.on_diagonal(1).times(bottom, meter)?.negated()))
}

impl Trait {
    /// `None` if G is no rational function of modest size.
    pub(super) fn exact_landscape(&self, control: &Control) -> Result<Option<Landscape>> {
        let meter = Meter::new(control);
        let symbolic = Symbolic(|name: &str| {
            Ok(self.look_up(name, Formula::variable(0, &meter), Formula::variable(1, &meter), Formula::of))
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
        let orientation = below.sign_at(&((low + high) / Q::from(2)));
        let signs: Vec<Ordering> = roots.signs.iter().map(|&sign| product(sign, orientation)).collect();
        let simple = gradient.square_free_layers().into_iter().next().unwrap_or(gradient);
        let lead = mutant_lead(&payoff, &meter);
        let mut points = Vec::new();
        for (place, sides) in roots.places.into_iter().zip(signs.windows(2)) {
            let mut root = Root::new(&simple, place);
            let value = root.float(control)?;
            let mut sign = |polynomial: &Polynomial| root.sign_of(polynomial, control);
            let curvature = product(sign(&xx[0])?, sign(&xx[1])?);
            let mut is_flat = curvature.is_eq();
            for coefficient in top.in_powers_of(0) {
                is_flat = is_flat && sign(&on_diagonal(&coefficient))?.is_eq();
            }
            let tie_break = if is_flat { Some(product(sign(&xy[0])?, sign(&xy[1])?)) } else { None };
            let mut point = SingularPoint::new(value, [sides[0], sides[1]], Some(curvature), tie_break);
            if let Some(condition) = point.condition {
                let exact = lead.as_ref().map(|lead| self.resists_all(lead, &mut root, condition, control));
                point.is_global_ess = match exact.transpose()?.flatten() {
                    None => self.relative().is_global_ess(
                        Interval::new(value.next_down(), value.next_up()),
                        condition,
                        control,
                    )?,
                    verdict => verdict,
                };
            }
            points.push(point);
        }
        Ok(Some(Landscape {
            jumps: Vec::new(),
            points,
            attracting_ends: self.attracting_ends([signs.first().copied(), signs.last().copied()]),
            is_exact: true,
            is_sampled: false,
            has_neutral_stretch: Some(signs.contains(&Ordering::Equal)),
            unresolved: Vec::new(),
        }))
    }

    /// Whether a local ESS resists the mutants that do best against it, which are at the ends of the range
    /// or at peaks of their `lead`. `None` if the polynomials are too large.
    fn resists_all(
        &self,
        lead: &Multivariate,
        root: &mut Root,
        condition: Condition,
        control: &Control,
    ) -> Result<Option<bool>> {
        let [low, high] = &self.range;
        let (reach, width) = (low.magnitude().max(high.magnitude()), high - low);
        let terms = lead
            .0
            .iter()
            .map(|(monomial, c)| Q::from(c.clone()).magnitude() * reach.pow(monomial.degree() as _));
        let size = terms.fold(Q::ZERO, |sum, term| sum + term);
        let tie_bits = TIE_BITS + lead.bits() + lead.degree() * low.bits().max(high.bits());
        // A rough look settles all but near ties. A flat peak's place is less certain than its height, so
        // places are found to several times the bits that are compared.
        for (bits, place_bits) in [(ROUGH_BITS, ROUGH_BITS + 30), (tie_bits, 4 * tie_bits)] {
            if lead.degree() > HIGHEST_GLOBAL_DEGREE || bits > MOST_TIE_BITS {
                return Ok(None);
            }
            let (tolerance, place_width) = (halved(&size, bits), halved(&width, place_bits));
            root.narrow_to(&place_width, control)?;
            let y = root.middle();
            let resident_lead = in_one_trait(lead, 1, &y);
            let decisive = match condition {
                Condition::First => in_one_trait(lead, 0, &y),
                Condition::Second => {
                    Polynomial::new(resident_lead.coefficients().iter().map(|c| -c).collect())
                }
            };
            // The resident ties with itself, so that double root is divided out.
            let (distant, _) = decisive.divide(&Polynomial::new(vec![&y * &y, Q::from(-2) * &y, Q::ONE]));
            let (slope, mut mutants) = (distant.derivative(), self.range.to_vec());
            let turns = slope.roots_between(low, high, control)?;
            for (place, sides) in turns.places.into_iter().zip(turns.signs.windows(2)) {
                if sides == [Ordering::Greater, Ordering::Less] {
                    let mut peak = Root::new(&slope, place);
                    peak.narrow_to(&place_width, control)?;
                    mutants.push(peak.middle());
                }
            }
            let height = |x: &Q| value_at(&distant, x) * &reach * &reach;
            mutants.retain(|x| height(x) >= -&tolerance);
            if mutants.is_empty() || mutants.iter().any(|x| height(x) > tolerance) {
                return Ok(Some(mutants.is_empty()));
            }
            if bits == tie_bits {
                return Ok(Some(
                    condition == Condition::First
                        && mutants.iter().all(|x| value_at(&resident_lead, x) > tolerance),
                ));
            }
        }
        Ok(None)
    }
}
