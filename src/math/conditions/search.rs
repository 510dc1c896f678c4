//! A random search in floats for a point that meets some inequalities. What it finds is checked exactly.

use rand::RngExt;

use super::constraint::{Constraint, Point};
use super::signs::Signs;
use super::system::{singles, variables_of};
use crate::math::multivariate::{Meter, Multivariate};
use crate::math::random::Seed;
use crate::math::rational::from_float;
use crate::math::{Q, Real};

const STEPS_PER_VARIABLE: usize = 120;
const STEPS_PER_START: usize = 200;
/// A polynomial counts as having its sign if it is this far from zero, relative to its terms.
const MARGIN: f64 = 1e-9;
/// A step is up to 2 to this power times larger or smaller than 1.
const STEP_OCTAVES: i32 = 5;

/// The terms of a polynomial that should be positive, each a coefficient and its variables with repeats.
type Terms = Vec<(f64, Vec<usize>)>;

/// How far the polynomials are from being positive; zero if all are.
fn shortfall(polynomials: &[Terms], x: &[f64]) -> f64 {
    let of = |terms: &Terms| {
        let values = terms.iter().map(|(c, letters)| letters.iter().fold(*c, |product, &k| product * x[k]));
        let (sum, size) = values.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
        if sum > MARGIN * size { 0.0 } else { (0.1 - sum / size).min(2.0) }
    };
    polynomials.iter().map(of).sum()
}

/// The search begins at `start`.
pub fn witness(system: &[Constraint], start: &Point, meter: &Meter) -> Option<Point> {
    let variables = variables_of(system);
    let terms = |(polynomial, signs): (&Multivariate, Signs)| -> Terms {
        let side = if signs.and(Signs::POSITIVE) == Signs::NONE { -1.0 } else { 1.0 };
        let repeated = |(v, power): (usize, u32)| vec![variables.partition_point(|&u| u < v); power as usize];
        let terms = polynomial.0.iter();
        terms
            .map(|(m, c)| (side * Q::from(c.clone()).float(), m.powers().flat_map(repeated).collect()))
            .collect()
    };
    let polynomials: Vec<Terms> = singles(system).map(terms).collect();
    let step_cost = 20 + polynomials.iter().flatten().map(|term| 1 + term.1.len()).sum::<usize>();
    let mut generator = Seed(0).generator();
    let first: Vec<f64> = variables.iter().map(|v| start.get(v).map_or(0.0, Q::float)).collect();
    let (mut x, mut least) = (first.clone(), f64::INFINITY);
    for step in 0..STEPS_PER_VARIABLE * variables.len() {
        meter.spend(step_cost)?;
        if step % (STEPS_PER_START + 20 * variables.len()) == 0 {
            (x, least) = (first.clone(), f64::INFINITY);
        }
        let mut moved = x.clone();
        for _ in 0..generator.random_range(1..=3) {
            let k = generator.random_range(0..x.len() as u32) as usize;
            let size = libm::ldexp(1.0 / 16.0, generator.random_range(-STEP_OCTAVES..=STEP_OCTAVES));
            moved[k] += size * f64::from(generator.random_range(-16..=16));
        }
        let found = shortfall(&polynomials, &moved);
        if found <= least {
            (x, least) = (moved, found);
        }
        if least == 0.0 {
            let point: Point = variables.iter().copied().zip(x.into_iter().map(from_float)).collect();
            meter.spend(system.iter().map(Constraint::cost).sum())?;
            return system.iter().all(|constraint| constraint.holds_at(&point)).then_some(point);
        }
    }
    None
}
