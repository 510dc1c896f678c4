//! The stationary distribution of a large, sparse chain by Gauss-Seidel iteration, with a proof of its accuracy.
//!
//! An iteration can seem to have converged while the chain is merely slow to leave a well. So the result counts
//! only if its error is bounded: by the sum, over the states, of the residual times the mean time to reach the
//! likeliest state.

use crate::control::Control;
use crate::error::Result;

const MOST_SWEEPS: usize = 3000;
const SWEEPS_BETWEEN_TESTS: usize = 25;
/// The sum of the errors of all shares.
const TOLERANCE: f64 = 1e-10;
/// The rounding error of a short sum, relative to its terms.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// For each state, other states with a rate.
type Links = Vec<Vec<(usize, f64)>>;

struct Chain {
    out: Links,
    into: Links,
    leaving: Vec<f64>,
}

fn weighted(links: &[(usize, f64)], values: &[f64]) -> f64 {
    links.iter().map(|&(state, rate)| rate * values[state]).sum()
}

impl Chain {
    /// Sweeps over the `values` until the `test` gives a result.
    fn iterate<T>(
        values: &mut [f64],
        next: impl Fn(usize, &[f64]) -> f64,
        test: impl Fn(&[f64]) -> Option<T>,
        control: &Control,
    ) -> Result<Option<T>> {
        for sweep in 1..=MOST_SWEEPS {
            for state in 0..values.len() {
                values[state] = next(state, values);
            }
            control.check()?;
            if sweep.is_multiple_of(SWEEPS_BETWEEN_TESTS)
                && let Some(found) = test(values)
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// How far each state is from balance, with the rounding of that.
    fn residuals(&self, shares: &[f64]) -> impl Iterator<Item = (f64, f64)> {
        (0..shares.len()).map(|state| {
            let outflow = shares[state] * self.leaving[state];
            ((weighted(&self.into[state], shares) - outflow).abs(), ROUNDING * outflow)
        })
    }

    fn shares(&self, control: &Control) -> Result<Option<Vec<f64>>> {
        let balanced =
            |state: usize, shares: &[f64]| weighted(&self.into[state], shares) / self.leaving[state];
        let converged = |shares: &[f64]| {
            let total: f64 = shares.iter().sum();
            let is_balanced = total.is_normal()
                && self.residuals(shares).all(|(residual, rounding)| residual <= 2.0 * rounding);
            is_balanced.then(|| shares.iter().map(|share| share / total).collect())
        };
        Self::iterate(&mut vec![1.0; self.out.len()], balanced, converged, control)
    }

    /// An upper bound on the mean time from each state to the `goal`, whose share is given. The true times fall
    /// at a rate of 1 along the chain, so any that fall at least half as fast are at least half as long.
    fn hitting_times(&self, goal: usize, share: f64, control: &Control) -> Result<Option<Vec<f64>>> {
        // With this term at the goal the equations hold there too, and converge as fast as the chain mixes.
        let passed = |state: usize| if state == goal { 1.0 - 1.0 / share } else { 1.0 };
        let next = |state: usize, times: &[f64]| {
            (passed(state) + weighted(&self.out[state], times)) / self.leaving[state]
        };
        let bound = |times: &[f64]| {
            let falls = |state: usize| {
                let own = times[state] * self.leaving[state];
                own - weighted(&self.out[state], times) - 4.0 * ROUNDING * own.abs() >= 0.5
            };
            let is_bound = (0..times.len()).all(|state| state == goal || falls(state));
            is_bound.then(|| times.iter().map(|time| 2.0 * (time - times[goal])).collect())
        };
        Self::iterate(&mut vec![0.0; self.out.len()], next, bound, control)
    }
}

/// `out` has the steps from each state. `None` if the accuracy could not be proved.
pub fn stationary(out: Links, control: &Control) -> Result<Option<Vec<f64>>> {
    let mut into: Links = vec![Vec::new(); out.len()];
    for (from, links) in out.iter().enumerate() {
        for &(to, rate) in links {
            into[to].push((from, rate));
        }
    }
    let leaving: Vec<f64> = out.iter().map(|links| links.iter().map(|link| link.1).sum()).collect();
    if !leaving.iter().all(|rate| rate.is_normal()) {
        return Ok(None);
    }
    let chain = Chain { out, into, leaving };
    let Some(shares) = chain.shares(control)? else { return Ok(None) };
    let goal = (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
    let Some(times) = chain.hitting_times(goal, shares[goal], control)? else { return Ok(None) };
    let error: f64 = chain
        .residuals(&shares)
        .zip(times)
        .map(|((residual, rounding), time)| (residual + rounding) * time)
        .sum();
    Ok((2.0 * error <= TOLERANCE).then_some(shares))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::float::distance;

    /// Two pairs of states, between which the chain passes at these rates.
    fn wells(there: f64, back: f64) -> Option<Vec<f64>> {
        let out = vec![vec![(1, 1.0)], vec![(0, 1.0), (2, there)], vec![(1, back), (3, 1.0)], vec![(2, 1.0)]];
        stationary(out, &Control::default()).unwrap()
    }

    #[test]
    fn a_chain_that_only_seems_to_have_converged_gives_no_result() {
        assert!(distance(&wells(0.3, 0.1).unwrap(), &[0.125, 0.125, 0.375, 0.375]) < 1e-14);
        assert_eq!(wells(3e-18, 1e-18), None);
    }
}
