//! Linear programming: it decides linear systems, and refutes some others.

use dashu_int::IBig;

use super::constraint::{Constraint, Point};
use super::signs::Signs;
use super::system::singles;
use crate::math::multivariate::{Meter, Monomial, Multivariate};
use crate::math::simplex::maximise;
use crate::math::{Matrix, Q};
use crate::sorting::distinct;

/// The rough cost of one entry of the tableau in one pivot.
const WORK_PER_ENTRY: usize = 12;
/// A relaxation takes in no more products than make up this many rows, and has at most this many monomials.
const LARGEST_RELAXATION: usize = 40;

/// Values for the monomials, taken as independent unknowns, that give each polynomial its signs.
/// The inner `None` says that there are none. A row that only rules out zero is ignored.
fn solve(rows: &[(Multivariate, Signs)], meter: &Meter) -> Option<Option<Vec<(Monomial, Q)>>> {
    let monomials = distinct(rows.iter().flat_map(|(polynomial, _)| polynomial.0.keys()));
    let unknowns: Vec<&Monomial> = monomials.into_iter().filter(|monomial| monomial.degree() > 0).collect();
    // An unknown is (u - v)/t, and each strict row has the margin m. The columns are u, v, t and m.
    let (k, width) = (unknowns.len(), 2 * unknowns.len() + 2);
    let words = 1 + rows.iter().map(|(polynomial, _)| polynomial.bits()).max()? / 16;
    meter.spend((rows.len() + 2) * width * (rows.len().min(k) + 2) * WORK_PER_ENTRY * words)?;
    let mut entries: Vec<IBig> = Vec::new();
    for (polynomial, signs) in rows {
        for (side, ruled_out) in [(1, Signs::POSITIVE), (-1, Signs::NEGATIVE)] {
            if signs.and(ruled_out) == Signs::NONE {
                let of = |monomial: &Monomial| polynomial.0.get(monomial).map_or(IBig::ZERO, |c| c * side);
                entries.extend(unknowns.iter().map(|monomial| of(monomial)));
                entries.extend(unknowns.iter().map(|monomial| -of(monomial)));
                entries.extend([of(&Monomial::default()), u8::from(signs.is_strict()).into()]);
            }
        }
    }
    let row = |t: i8, m: i8| std::iter::repeat_n(0, 2 * k).chain([t, m]).map(IBig::from);
    // The margin is at most t, and at most 1.
    entries.extend(row(-1, 1).chain(row(0, 1)));
    let height = entries.len() / width;
    let bounds: Vec<IBig> = (1..=height).map(|i| u8::from(i == height).into()).collect();
    let gains: Vec<IBig> = row(0, 1).collect();
    let x = maximise(&Matrix::new(height, width, entries), &bounds, &gains, &meter.control()).ok()?.primal;
    let value = |j: usize| (unknowns[j].clone(), (&x[j] - &x[k + j]) / &x[2 * k]);
    Some((!x[2 * k + 1].is_zero()).then(|| (0..k).map(value).collect()))
}

fn rows(system: &[Constraint]) -> Vec<(Multivariate, Signs)> {
    singles(system).map(|(polynomial, signs)| (polynomial.clone(), signs)).collect()
}

/// A solution of linear equations and inequalities, or the inner `None` if there is none.
pub fn solution(system: &[Constraint], meter: &Meter) -> Option<Option<Point>> {
    let entry = |(monomial, value): (Monomial, Q)| Some((monomial.powers().next()?.0, value));
    Some(solve(&rows(system), meter)?.map(|values| values.into_iter().filter_map(entry).collect()))
}

/// Whether the system contradicts itself even if its monomials are independent, given that products of
/// its constraints hold too (Handelman 1988), and that squares are not negative.
pub fn relaxation_refutes(system: &[Constraint], meter: &Meter) -> Option<bool> {
    let mut rows = rows(system);
    let monomials = distinct(rows.iter().flat_map(|row| row.0.0.keys().cloned()));
    if monomials.len() > LARGEST_RELAXATION {
        return Some(false);
    }
    let (given, highest) = (rows.len(), monomials.iter().map(Monomial::degree).max()? as usize);
    let mut next = 0;
    while next < rows.len() {
        for other in 0..given.min(next + 1) {
            let ((a, a_signs), (b, b_signs)) = (&rows[next], &rows[other]);
            if rows.len() < LARGEST_RELAXATION && a.degree() + b.degree() <= highest {
                let product = (a.times(b, meter)?, a_signs.times(*b_signs));
                // A product that brings mostly new monomials can hardly cancel anything.
                let fresh = product.0.0.keys().filter(|monomial| !monomials.contains(monomial)).count();
                if 2 * fresh <= product.0.0.len() && !rows.contains(&product) {
                    rows.push(product);
                }
            }
        }
        next += 1;
    }
    let squares = monomials.into_iter().filter(|monomial| monomial.powers().all(|(_, power)| power % 2 == 0));
    rows.extend(squares.map(|square| (Multivariate::term(square, IBig::ONE), Signs::NOT_NEGATIVE)));
    Some(solve(&rows, meter)?.is_none())
}
