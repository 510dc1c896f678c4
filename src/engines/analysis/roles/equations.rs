//! The payoff differences in the replicator equations, as polynomials in the frequencies.
//!
//! Each role's last strategy has the frequency that the others leave, so it does not appear.

use crate::game::Outcomes;
use crate::math::Matrix;
use crate::math::scalar::Scalar;
use crate::sorting::Sorting;

/// How fast the frequency of one strategy changes, written out.
pub struct Equation {
    pub strategy: usize,
    pub letter: String,
    pub rate: String,
}

/// A coefficient, times the frequencies of some strategies of different roles.
pub struct Term<S> {
    pub coefficient: S,
    pub strategies: Vec<usize>,
}

/// What the `strategy` earns, less what the last of its role does. Terms of higher degree come first.
pub fn advantage<S: Scalar>(outcomes: &Outcomes, payoffs: &Matrix<S>, strategy: usize) -> Vec<Term<S>> {
    let ((role, choice), last) = (outcomes.owner(strategy), |role: usize| outcomes.size(role) - 1);
    let met: Vec<usize> = outcomes.of_the_others(role).collect();
    let earned = |outcome: usize, choice: usize| &payoffs[(outcomes.switched(outcome, role, choice), role)];
    let mut coefficients: Vec<S> =
        met.iter().map(|&k| earned(k, choice).minus(earned(k, last(role)))).collect();
    // x a + (1 - x) b = x (a - b) + b, for one other role after another.
    for other in outcomes.roles().filter(|&other| other != role) {
        for (place, &k) in met.iter().enumerate().filter(|(_, k)| outcomes.choice(**k, other) != last(other))
        {
            let base = outcomes.place_among_the_others(outcomes.switched(k, other, last(other)), role);
            coefficients[place] = coefficients[place].minus(&coefficients[base]);
        }
    }
    let term = |(coefficient, &k): (S, &usize)| {
        let is_shown =
            |&(other, _): &(usize, usize)| other != role && outcomes.choice(k, other) != last(other);
        Term {
            coefficient,
            strategies: outcomes.played(k).enumerate().filter(is_shown).map(|pair| pair.1).collect(),
        }
    };
    let mut terms: Vec<Term<S>> = coefficients.into_iter().zip(&met).map(term).collect();
    terms.retain(|term| !term.coefficient.vanishes());
    terms.order_by_key(|term| std::cmp::Reverse(term.strategies.len()));
    terms
}
