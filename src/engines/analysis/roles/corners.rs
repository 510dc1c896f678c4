//! The states in which each role plays a single strategy. Only these can be an ESS (Selten 1980).

use crate::control::Control;
use crate::engines::analysis::stability::Stability;
use crate::error::Result;
use crate::game::{Outcomes, RoleGame};
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q, Real};

/// Pairs are examined among this many ties at a corner.
const MOST_TIES: usize = 16;
/// The rough cost of comparing two payoffs, and of keeping their difference.
const COMPARISON_COST: usize = 30;
const GAIN_COST: usize = 150;

pub struct Corner {
    /// What each role gains by each switch, in the order of [`Outcomes::switches`]. They are the eigenvalues of
    /// the replicator equation there.
    pub gains: Vec<Q>,
    pub stability: Stability,
}

impl Corner {
    pub fn is_nash(&self) -> bool {
        !self.gains.iter().any(Q::is_above_zero)
    }

    pub fn is_strict(&self) -> bool {
        self.stability == Stability::Stable
    }
}

pub fn gains<S: Scalar>(outcomes: &Outcomes, payoffs: &Matrix<S>, outcome: usize) -> Vec<S> {
    outcomes
        .switches(outcome)
        .map(|(role, to)| payoffs[(to, role)].minus(&payoffs[(outcome, role)]))
        .collect()
}

/// The outcomes from which every switch is a loss.
pub fn strict_equilibria(game: &RoleGame, control: &Control) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for outcome in 0..game.outcomes.count() {
        let is_no_loss =
            |(role, to): (usize, usize)| game.payoffs[(to, role)] >= game.payoffs[(outcome, role)];
        let first = game.outcomes.switches(outcome).position(is_no_loss);
        control.spend(COMPARISON_COST * first.map_or(game.outcomes.strategies(), |place| place + 1))?;
        found.extend(first.is_none().then_some(outcome));
    }
    Ok(found)
}

/// At an equilibrium with ties, a tied mutant spreads only through the tied mutants of other roles. With u and v
/// the shares of two of them, u' = c u v and v' = d u v, to leading order.
fn stability_with_ties(game: &RoleGame, ties: &[(usize, usize)]) -> Stability {
    let outcomes = &game.outcomes;
    let gain_beside = |(role, to): (usize, usize), (_, beside): (usize, usize)| {
        let both = outcomes.switched(beside, role, outcomes.choice(to, role));
        game.payoffs[(both, role)].cmp(&game.payoffs[(beside, role)])
    };
    let examined = &ties[..ties.len().min(MOST_TIES)];
    let mut pairs =
        examined.iter().flat_map(|&a| examined.iter().map(move |&b| (a, b))).filter(|(a, b)| a.0 != b.0);
    if pairs.any(|(a, b)| gain_beside(a, b).is_gt() && gain_beside(b, a).is_ge()) {
        return Stability::Unstable;
    }
    let is_of_one_role = ties.iter().all(|tie| tie.0 == ties[0].0);
    if is_of_one_role || ties.len() == 2 { Stability::Neutral } else { Stability::Undecided }
}

pub fn corners(game: &RoleGame, control: &Control) -> Result<Vec<Corner>> {
    let corner = |outcome: usize| {
        control.spend(GAIN_COST * game.outcomes.strategies())?;
        let gains = gains(&game.outcomes, &game.payoffs, outcome);
        let stability = if gains.iter().any(Q::is_above_zero) {
            Stability::Unstable
        } else {
            let switches = game.outcomes.switches(outcome).zip(&gains);
            match &switches.filter(|(_, gain)| gain.is_zero()).map(|(tie, _)| tie).collect::<Vec<_>>()[..] {
                [] => Stability::Stable,
                ties => stability_with_ties(game, ties),
            }
        };
        Ok(Corner { gains, stability })
    };
    (0..game.outcomes.count()).map(corner).collect()
}
