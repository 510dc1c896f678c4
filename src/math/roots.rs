//! The real roots of a polynomial in an interval, isolated exactly by Descartes' rule of signs and
//! bisection (Collins and Akritas 1976).

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::Q;
use super::integer::Integer;
use super::meter::Meter;
use super::polynomial::Polynomial;
use super::rational::primitive_integers;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::sorting::Sorting;

/// Roots are narrowed to within 2 to minus this power.
const PRECISION: usize = 80;
/// Bisection this deep suggests a repeated root, which is divided out if the degree allows.
const SUSPICIOUS_DEPTH: usize = 40;
const HIGHEST_DEGREE_TO_FACTOR: usize = 150;
/// Where the work is metered, bisection gives up at this depth.
const DEEPEST_METERED: usize = 400;
/// The rough cost of adding two short coefficients, and of one step with fractions.
const WORK_PER_SUM: usize = 10;
const WORK_PER_FRACTION: usize = 200;

pub struct Roots {
    /// Ascending, each as the ends of an interval that holds it alone. They are equal if it was hit exactly.
    pub places: Vec<(Q, Q)>,
    /// The signs before, between and after the roots.
    pub signs: Vec<Ordering>,
    /// False if some place is only known to hold roots, real or complex, too close to tell apart.
    pub are_separated: bool,
}

/// p(x) becomes p(x + 1).
fn shift(c: &mut [IBig], control: &Control) -> Result<()> {
    for start in 0..c.len() {
        control.check()?;
        for k in (start + 1..c.len()).rev() {
            let (low, high) = c.split_at_mut(k);
            low[k - 1] += &high[0];
        }
    }
    Ok(())
}

/// The sign of the polynomial with coefficients `c` at x.
fn sign_at(c: &[IBig], x: &Q) -> Ordering {
    let (mut value, mut scale) = (IBig::ZERO, UBig::ONE);
    for coefficient in c.iter().rev() {
        value = value * x.numerator() + coefficient * &scale;
        scale *= x.denominator();
    }
    value.order()
}

/// Narrows an interval with one simple root, given the sign just after its start.
fn narrow(
    c: &[IBig],
    (mut low, mut high): (Q, Q),
    opening: Ordering,
    precision: usize,
    control: &Control,
) -> Result<(Q, Q)> {
    let ends = (low.clone(), high.clone());
    for step in 0.. {
        // Leaving both ends behind keeps the place apart from its neighbours.
        if step >= precision && low != ends.0 && high != ends.1 {
            break;
        }
        control.check()?;
        let middle = (&low + &high) / Q::from(2);
        match sign_at(c, &middle) {
            Ordering::Equal => return Ok((middle.clone(), middle)),
            sign if sign == opening => low = middle,
            _ => high = middle,
        }
    }
    Ok((low, high))
}

/// The roots in (0, 1), each halved `precision` times, and whether all were separated before `deepest`.
fn isolate(
    whole: &[IBig],
    deepest: usize,
    precision: usize,
    meter: &Meter,
    control: &Control,
) -> Result<(Vec<(Q, Q)>, bool)> {
    let (mut places, mut are_separated) = (Vec::new(), true);
    let mut pending = vec![(whole.to_vec(), Q::ZERO, Q::ONE, 0)];
    while let Some((part, low, high, depth)) = pending.pop() {
        let words = part.iter().map(IBig::bit_len).max().unwrap_or(0) / 128;
        let work = part.len() * part.len() * (WORK_PER_SUM + words)
            + (precision / 2 + 4) * (WORK_PER_FRACTION + part.len() * (WORK_PER_SUM + words));
        meter.spend(work).ok_or_else(|| Error::unfinished("the work is past its allowance"))?;
        let mut mapped: Vec<IBig> = part.iter().rev().cloned().collect();
        shift(&mut mapped, control)?;
        let signs: Vec<Ordering> = mapped.iter().map(Integer::order).filter(|sign| sign.is_ne()).collect();
        let middle = (&low + &high) / Q::from(2);
        match signs.windows(2).filter(|pair| pair[0] != pair[1]).count() {
            0 => {}
            1 => places.push(narrow(whole, (low, high), signs[signs.len() - 1], precision, control)?),
            _ if depth >= deepest => {
                places.push((low, high));
                are_separated = false;
            }
            _ => {
                let left: Vec<IBig> =
                    part.iter().enumerate().map(|(power, c)| c << (part.len() - 1 - power)).collect();
                let mut right = left.clone();
                shift(&mut right, control)?;
                places.extend(right[0].is_zero().then(|| (middle.clone(), middle.clone())));
                pending.extend([(left, low, middle.clone(), depth + 1), (right, middle, high, depth + 1)]);
            }
        }
    }
    places.order();
    Ok((places, are_separated))
}

impl Polynomial {
    pub fn sign_at(&self, x: &Q) -> Ordering {
        sign_at(&primitive_integers(self.coefficients()), x)
    }

    /// Disjoint places of all real roots, each halved at least `precision` times after it was isolated.
    /// `None` if the meter stops the work, or roots cannot be told apart, as a repeated one cannot.
    pub fn real_roots(&self, precision: usize, meter: &Meter) -> Option<Vec<(Q, Q)>> {
        let (integers, degree) = (primitive_integers(self.coefficients()), self.degree());
        let lead = integers.last()?.bit_len();
        // Fujiwara's bound on the roots, rounded up to a power of 2.
        let reach = |k: usize| (integers[degree - k].bit_len() + 1).saturating_sub(lead).div_ceil(k);
        let bits = 1 + (1..=degree).map(reach).max().unwrap_or(0);
        let mut places = Vec::from_iter(integers[0].is_zero().then_some((Q::ZERO, Q::ZERO)));
        for bound in [IBig::ONE << bits, IBig::NEG_ONE << bits] {
            let scaled: Vec<IBig> =
                integers.iter().enumerate().map(|(power, c)| c * bound.pow(power)).collect();
            let (found, true) = isolate(&scaled, DEEPEST_METERED, precision, meter, &meter.control()).ok()?
            else {
                return None;
            };
            for (from, to) in found {
                let (from, to) = (from * &bound, to * &bound);
                places.push(if from < to { (from, to) } else { (to, from) });
            }
        }
        places.order();
        Some(places)
    }

    /// The distinct roots strictly between `low` and `high`.
    pub fn roots_between(&self, low: &Q, high: &Q, control: &Control) -> Result<Roots> {
        let width = high - low;
        let mut on_unit = self.coefficients().to_vec();
        if !low.is_zero() || !width.is_one() {
            for start in 0..on_unit.len() {
                for k in (start + 1..on_unit.len()).rev() {
                    on_unit[k - 1] = &on_unit[k - 1] + low * &on_unit[k];
                }
            }
            for (power, c) in on_unit.iter_mut().enumerate() {
                *c *= width.pow(power as _);
            }
        }
        let integers = primitive_integers(&on_unit);
        let (mut places, mut are_separated) =
            isolate(&integers, SUSPICIOUS_DEPTH, PRECISION, &Meter::default(), control)?;
        if !are_separated && self.degree() <= HIGHEST_DEGREE_TO_FACTOR {
            let simple = Self::new(on_unit).square_free_layers().swap_remove(0);
            (places, are_separated) = isolate(
                &primitive_integers(simple.coefficients()),
                usize::MAX,
                PRECISION,
                &Meter::default(),
                control,
            )?;
        }
        let (zero, one) = (Q::ZERO, Q::ONE);
        let gaps = std::iter::once(&zero)
            .chain(places.iter().map(|place| &place.1))
            .zip(places.iter().map(|place| &place.0).chain([&one]));
        let signs = gaps.map(|(from, to)| sign_at(&integers, &((from + to) / Q::from(2)))).collect();
        Ok(Roots {
            places: places.iter().map(|(from, to)| (low + from * &width, low + to * &width)).collect(),
            signs,
            are_separated,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Real;
    use crate::math::rational::ratio;

    #[test]
    fn close_pairs_and_repeated_roots_are_found() {
        let close = ratio(1, 3) + crate::expr::parse_number("1e-30").unwrap();
        let roots = [Q::ZERO, ratio(1, 5), ratio(1, 5), ratio(1, 3), close, ratio(1, 2), Q::ONE, Q::from(2)];
        let product = roots.iter().fold(vec![Q::ONE], |c, root| {
            (0..=c.len())
                .map(|k| {
                    k.checked_sub(1).map_or(Q::ZERO, |j| c[j].clone())
                        - c.get(k).map_or(Q::ZERO, |c| c * root)
                })
                .collect()
        });
        let found = Polynomial::new(product).roots_between(&Q::ZERO, &Q::ONE, &Control::default()).unwrap();
        assert_eq!(
            found.places.iter().map(|place| place.0.float()).collect::<Vec<_>>(),
            [0.2, 1.0 / 3.0, 1.0 / 3.0, 0.5]
        );
        assert_eq!(found.signs.iter().map(|&sign| sign as i8).collect::<Vec<_>>(), [-1, -1, 1, -1, 1]);
    }
}
