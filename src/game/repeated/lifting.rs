//! Exact counts for a large chain, by [lifting](crate::math::lifting).

use dashu_base::BitTest;
use dashu_int::IBig;

use super::{Chain, Outcomes};
use crate::control::Control;
use crate::error::Result;
use crate::math::Q;
use crate::math::lifting::{Lifting, PRIME, Sparse, fraction};
use crate::math::rational::primitive_integers;

/// Up to this many states, plain elimination is faster.
const MOST_STATES_TO_ELIMINATE: usize = 8;
/// The rough cost of adding one state's digit to the totals.
const WORK_PER_STATE: usize = 100;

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

        let mut start = vec![IBig::ZERO; n];
        start[place(0)] = IBig::ONE;
        // The chain is sure to stop, so the matrix has an inverse, and nearly every modulus serves.
        let mut modulus = PRIME;
        let mut lifting = loop {
            match Lifting::new(&matrix, &start, modulus, control)? {
                Some(lifting) => break lifting,
                None => modulus -= 2,
            }
            control.check()?;
        };
        let (mut totals, mut power) = ([IBig::ZERO; 4], IBig::ONE);
        while power.bit_len() <= numerator_bits + determinant_bits + 2 {
            control.spend(n * WORK_PER_STATE + power.bit_len() / 8)?;
            let digits = lifting.next_digits(control)?;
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
