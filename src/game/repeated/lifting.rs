//! Exact counts for a large chain by p-adic lifting (Dixon 1982). The matrix is factored once in
//! machine words, and each further solve gives one more word of the answer.

use dashu_base::{BitTest, DivRem, RemEuclid};
use dashu_int::IBig;

use super::{Chain, Outcomes};
use crate::control::Control;
use crate::error::Result;
use crate::math::Q;
use crate::math::rational::{primitive_integers, quotient};

/// A prime so small that 16,000 products can be added before they are reduced.
const FIRST_MODULUS: u64 = (1 << 57) - 13;
/// Up to this many states, plain elimination is faster.
const MOST_STATES_TO_ELIMINATE: usize = 8;
/// The rough cost of one operation on integers of a few words.
const WORK_PER_INTEGER: usize = 20;

type Sparse<T> = Vec<Vec<(usize, T)>>;

fn inverse(value: u64, modulus: u64) -> Option<u64> {
    let (mut a, mut b) = ((modulus as i64, 0), (value as i64, 1));
    while b.0 != 0 {
        let times = a.0 / b.0;
        (a, b) = (b, (a.0 - times * b.0, a.1 - times * b.1));
    }
    (a.0 == 1).then(|| a.1.rem_euclid(modulus as i64) as u64)
}

fn residue(value: &IBig, modulus: u64) -> u64 {
    u64::try_from(value.rem_euclid(IBig::from(modulus))).unwrap_or(0)
}

/// The LU factors modulo a number. Entries off the diagonal are negated, so that solving only adds.
struct Factors {
    modulus: u64,
    lower: Sparse<u64>,
    upper: Sparse<u64>,
    inverse_pivots: Vec<u64>,
}

impl Factors {
    /// `None` if a pivot has no inverse. None is zero in truth, since the chain is sure to stop.
    fn new(matrix: &Sparse<IBig>, modulus: u64, control: &Control) -> Result<Option<Self>> {
        let mut factors = Self { modulus, lower: Vec::new(), upper: Vec::new(), inverse_pivots: Vec::new() };
        let reduced = |sum: u128| (sum % u128::from(modulus)) as u64;
        for (i, entries) in matrix.iter().enumerate() {
            let mut row = vec![0u128; matrix.len()];
            for (j, entry) in entries {
                row[*j] += u128::from(residue(entry, modulus));
            }
            let mut lower = Vec::new();
            for k in 0..i {
                if row[k] == 0 {
                    continue;
                }
                let factor = reduced(u128::from(reduced(row[k])) * u128::from(factors.inverse_pivots[k]));
                for &(j, entry) in &factors.upper[k] {
                    row[j] += u128::from(factor) * u128::from(entry);
                }
                control.spend(factors.upper[k].len())?;
                lower.push((k, modulus - factor));
            }
            let Some(inverse_pivot) = inverse(reduced(row[i]), modulus) else { return Ok(None) };
            let upper = (i + 1..row.len()).filter(|&j| row[j] != 0).map(|j| (j, modulus - reduced(row[j])));
            factors.upper.push(upper.collect());
            factors.lower.push(lower);
            factors.inverse_pivots.push(inverse_pivot);
        }
        Ok(Some(factors))
    }

    fn solve(&self, x: &mut [u64]) {
        let modulus = u128::from(self.modulus);
        let updated = |i: usize, row: &[(usize, u64)], x: &[u64]| {
            row.iter().fold(u128::from(x[i]), |sum, &(j, entry)| sum + u128::from(entry) * u128::from(x[j]))
                % modulus
        };
        for i in 0..x.len() {
            x[i] = updated(i, &self.lower[i], x) as u64;
        }
        for i in (0..x.len()).rev() {
            x[i] = (updated(i, &self.upper[i], x) * u128::from(self.inverse_pivots[i]) % modulus) as u64;
        }
    }
}

/// The fraction that equals `value` modulo `modulus`, and whose numerator has at most `bits` (Wang 1981).
fn fraction(value: IBig, modulus: &IBig, bits: usize, control: &Control) -> Result<Q> {
    let (mut a, mut b) = ((modulus.clone(), IBig::ZERO), (value % modulus, IBig::ONE));
    while b.0.bit_len() > bits {
        control.spend(WORK_PER_INTEGER + bits / 32)?;
        let (times, remainder) = a.0.div_rem(&b.0);
        let next = (remainder, a.1 - times * &b.1);
        a = std::mem::replace(&mut b, next);
    }
    Ok(quotient(b.0, &b.1))
}

/// Integers over their least common denominator.
pub(super) fn over_one_denominator(values: impl Iterator<Item = Q>) -> (Vec<IBig>, IBig) {
    let mut integers = primitive_integers(&values.chain([Q::ONE]).collect::<Vec<Q>>());
    let denominator = integers.pop().unwrap_or(IBig::ONE);
    (integers, denominator)
}

impl Chain<Q> {
    /// The fast solver.
    pub fn solve(self, control: &Control) -> Result<Outcomes<Q>> {
        if self.states() <= MOST_STATES_TO_ELIMINATE { self.eliminate(control) } else { self.lift(control) }
    }

    /// The visits y to the states solve y (I - P) = (1, 0, 0, ...). Each row of I - P is scaled to integers.
    pub(super) fn lift(self, control: &Control) -> Result<Outcomes<Q>> {
        let n = self.states();
        // Taking the states farthest from the start first keeps the factors sparse.
        let place = |state: usize| n - 1 - state;
        let (mut matrix, mut weights): (Sparse<IBig>, Vec<Q>) = (vec![Vec::new(); n], Vec::new());
        // Hadamard's bound on the determinant, and on every cofactor.
        let mut determinant_bits = 0;
        for state in (0..n).rev() {
            let row = &self.steps[state];
            let (chances, scale) = over_one_denominator(row.iter().map(|step| step.1.clone()));
            for ((to, _), chance) in row.iter().zip(chances) {
                matrix[place(*to)].push((place(state), -chance));
            }
            determinant_bits += scale.bit_len() + 1;
            weights.extend(self.outcomes[state].iter().map(|count| count * Q::from(scale.clone())));
            matrix[place(state)].push((place(state), scale));
        }
        let (weights, denominator) = over_one_denominator(weights.into_iter());
        let numerator_bits = determinant_bits + weights.iter().sum::<IBig>().bit_len();

        let mut modulus = FIRST_MODULUS;
        let factors = loop {
            match Factors::new(&matrix, modulus, control)? {
                Some(factors) => break factors,
                None => modulus -= 2,
            }
            control.check()?;
        };
        let entries: usize = factors.lower.iter().chain(&factors.upper).map(Vec::len).sum();
        let mut residual = vec![IBig::ZERO; n];
        residual[place(0)] = IBig::ONE;
        let (mut totals, mut power) = ([IBig::ZERO; 4], IBig::ONE);
        while power.bit_len() <= numerator_bits + determinant_bits + 2 {
            control.spend(entries + 10 * n * WORK_PER_INTEGER + power.bit_len() / 8)?;
            let mut digits: Vec<u64> = residual.iter().map(|value| residue(value, modulus)).collect();
            factors.solve(&mut digits);
            for (value, row) in residual.iter_mut().zip(&matrix) {
                *value -= row.iter().map(|(j, entry)| entry * digits[*j]).sum::<IBig>();
                *value /= modulus;
            }
            for (outcome, total) in totals.iter_mut().enumerate() {
                *total += (0..n).map(|i| &weights[4 * i + outcome] * digits[i]).sum::<IBig>() * &power;
            }
            power *= modulus;
        }
        let [a, b, c, d] = totals.map(|total| {
            fraction(total, &power, numerator_bits, control).map(|count| count / Q::from(denominator.clone()))
        });
        Ok([a?, b?, c?, d?])
    }
}
