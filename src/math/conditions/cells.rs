//! Which values of one variable are worth trying: the base of a cylindrical decomposition into open cells
//! (McCallum 1993), and the symmetries that make a variable needless.

use std::collections::BTreeMap;

use super::constraint::Constraint;
use super::system::{singles, variables_of};
use crate::math::factor::Factors;
use crate::math::linear::solve;
use crate::math::multivariate::{Meter, Monomial, Multivariate, WORK_PER_TERM};
use crate::math::polynomial::Polynomial;
use crate::math::{Matrix, Q};
use crate::sorting::Sorting;

/// The line of one variable, cut at the values where the solutions of a system can appear or vanish.
pub struct Line {
    pub variable: usize,
    /// One value in each open interval. Strict inequalities that have a solution have one at one of these.
    pub samples: Vec<Q>,
    /// The cuts that are known to be rational.
    pub cuts: Vec<Q>,
    pub has_other_cuts: bool,
}

/// Polynomials without `variable`. Wherever none of them is zero, the roots of the `factors` in that
/// variable keep their number and their order.
fn projected(factors: Factors, variable: usize, meter: &Meter) -> Option<Factors> {
    let (with, without): (Vec<_>, _) = factors.0.into_iter().partition(|(f, _)| f.degree_in(variable) > 0);
    let mut lower = Factors(without);
    for (k, (factor, _)) in with.iter().enumerate() {
        lower.include(factor.in_powers_of(variable).last()?, 1, meter)?;
        let slope = (factor.degree_in(variable) > 1).then(|| factor.derivative(variable));
        for other in slope.iter().chain(with[..k].iter().map(|(other, _)| other)) {
            lower.include(&factor.resultant(other, variable, meter).filter(|r| !r.is_zero())?, 1, meter)?;
        }
    }
    Some(lower)
}

/// The polynomials in one variable that are left when the `others` are eliminated. Without a `last`, one of those is kept.
fn base(
    system: &[Constraint],
    mut others: Vec<usize>,
    last: Option<usize>,
    meter: &Meter,
) -> Option<(usize, Factors)> {
    let mut factors = Factors::default();
    for (polynomial, _) in singles(system) {
        factors.include(polynomial, 1, meter)?;
    }
    while others.len() > usize::from(last.is_none()) {
        // Eliminating a variable of low degree, which few polynomials have, keeps the resultants small.
        let burden = |&variable: &usize| {
            let degrees = factors.0.iter().map(|(factor, _)| factor.degree_in(variable));
            (degrees.clone().max(), degrees.sum::<u32>())
        };
        others.order_by_key(burden);
        factors = projected(factors, others.remove(0), meter)?;
    }
    Some((last.or(others.pop())?, factors))
}

pub fn line(system: &[Constraint], meter: &Meter) -> Option<Line> {
    let (variable, factors) = base(system, variables_of(system), None, meter)?;
    let places = places(&factors, variable, meter)?;
    let lowest = places.first().map_or(Q::ZERO, |first| Q::from(first.0.ceil() - 1));
    let samples = (0..places.len()).map(|k| after(&places, k)).chain([lowest]).collect();
    let cuts: Vec<Q> =
        places.iter().filter(|place| place.0 == place.1).map(|place| place.0.clone()).collect();
    Some(Line { variable, samples, has_other_cuts: cuts.len() < places.len(), cuts })
}

/// For each root of an `equation` in one variable, a rational value at which the strict inequalities of the system
/// have a solution if and only if they have one at that root. It is `None` for a root that is a cut of their own.
pub fn stand_ins(
    system: &[Constraint],
    equation: &Multivariate,
    variable: usize,
    meter: &Meter,
) -> Option<Vec<Option<Q>>> {
    let others = variables_of(system).into_iter().filter(|&other| other != variable).collect();
    let (_, factors) = base(system, others, Some(variable), meter)?;
    let (places, equation) = (places(&factors, variable, meter)?, equation.in_one(variable, &|_| Q::ZERO));
    let factor = |k: usize| &factors.0[places[k].2];
    let is_root = |&k: &usize| equation.divide(&factor(k).0.in_one(variable, &|_| Q::ZERO)).1.is_zero();
    // A factor that only the equation has was included once.
    Some((0..places.len()).filter(is_root).map(|k| (factor(k).1 == 1).then(|| after(&places, k))).collect())
}

/// The ends of an interval about a root, and the number of its polynomial.
type Place = (Q, Q, usize);

/// A value between one root and the next.
fn after(places: &[Place], k: usize) -> Q {
    places.get(k + 1).map_or_else(|| Q::from(places[k].1.floor() + 1), |next| between(&places[k].1, &next.0))
}

/// A short fraction strictly between two others.
fn between(low: &Q, high: &Q) -> Q {
    Some(Q::simplest_in(low.clone(), high.clone()))
        .filter(|simplest| low < simplest && simplest < high)
        .unwrap_or_else(|| (low + high) / Q::from(2))
}

/// Disjoint intervals in ascending order, one about each root.
fn places(factors: &Factors, variable: usize, meter: &Meter) -> Option<Vec<Place>> {
    let polynomials: Vec<Polynomial> =
        factors.0.iter().map(|(f, _)| f.in_one(variable, &|_| Q::ZERO)).collect();
    let mut places = Vec::new();
    for (k, polynomial) in polynomials.iter().enumerate() {
        match polynomial.coefficients() {
            [constant, slope] => places.push((-constant / slope, -constant / slope, k)),
            _ => {
                places.extend(polynomial.real_roots(0, meter)?.into_iter().map(|(low, high)| (low, high, k)))
            }
        }
    }
    loop {
        places.order();
        let Some(first) = places.windows(2).position(|pair| pair[0].1 >= pair[1].0) else {
            return Some(places);
        };
        for (low, high, k) in &mut places[first..first + 2] {
            let (polynomial, middle) = (&polynomials[*k], (&*low + &*high) / Q::from(2));
            meter.spend(4 * WORK_PER_TERM * (polynomial.degree() + 4))?;
            match polynomial.sign_at(&middle) {
                sign if sign.is_eq() => (*low, *high) = (middle.clone(), middle),
                sign if sign == polynomial.sign_at(low) => *low = middle,
                _ => *high = middle,
            }
        }
    }
}

/// A variable whose entry is not zero in some vector that all `rows` are orthogonal to.
fn moved_variable(rows: Vec<Vec<Q>>, variables: &[usize], meter: &Meter) -> Option<usize> {
    let (height, width) = (rows.len(), variables.len());
    meter.spend(height * width * width * WORK_PER_TERM / 8)?;
    let solutions = solve(&Matrix::new(height, width, rows.concat()), &vec![Q::ZERO; height])?;
    Some(variables[solutions.directions.first()?.iter().rposition(|entry| !entry.is_zero())?])
}

/// A variable that may be taken as 0, because some shift that moves it changes no polynomial.
pub fn shifted_variable(system: &[Constraint], meter: &Meter) -> Option<usize> {
    let variables = variables_of(system);
    let mut rows: BTreeMap<(usize, Monomial), Vec<Q>> = BTreeMap::new();
    for (k, (polynomial, _)) in singles(system).enumerate() {
        meter.spend(polynomial.cost())?;
        for (column, &variable) in variables.iter().enumerate() {
            for (monomial, c) in polynomial.derivative(variable).0 {
                rows.entry((k, monomial)).or_insert_with(|| vec![Q::ZERO; variables.len()])[column] =
                    c.into();
            }
        }
    }
    moved_variable(rows.into_values().collect(), &variables, meter)
}

/// A variable that may be taken as 1, -1 or 0, because some change of units that scales it changes no sign.
pub fn scaled_variable(system: &[Constraint], meter: &Meter) -> Option<usize> {
    let variables = variables_of(system);
    let gaps = |polynomial: &Multivariate| {
        let pairs = polynomial.0.keys().zip(polynomial.0.keys().skip(1));
        let gap =
            |a: &Monomial, b: &Monomial, v| Q::from(i64::from(a.power_of(v)) - i64::from(b.power_of(v)));
        pairs.map(|(a, b)| variables.iter().map(|&v| gap(a, b, v)).collect()).collect::<Vec<Vec<Q>>>()
    };
    moved_variable(singles(system).flat_map(|(polynomial, _)| gaps(polynomial)).collect(), &variables, meter)
}
