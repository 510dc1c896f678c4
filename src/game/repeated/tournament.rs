//! The payoffs between all strategies as numbers, and the limits on that work.

use dashu_int::UBig;
use rayon::prelude::*;

use super::rounds::{DOUBTFUL_BITS, MOST_SINGLE_ROUNDS, MOST_STATES_TO_SQUARE, Precision};
use super::{Chain, Horizon, Outcomes, Player, Repeated, joint_states, mean_payoffs};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::rational::scale_of;
use crate::math::{Matrix, Q, Real};

/// The sum, over all pairs of strategies, of the square of the number of their joint states.
const MOST_WORK: usize = 100_000_000;
/// The joint states of one pair times the digits of its chances, which bounds the length of its payoffs.
const MOST_DIGITS: usize = 100_000;
/// Matches of a fixed length are exact up to these lengths, of one payoff and of the whole table.
const LONGEST_EXACT_BITS: usize = 8400;
const LONGEST_TABLE_BITS: usize = 400_000_000;
/// Past them, chances keep this many bits more than those of a single round have.
const KEPT_BITS: usize = 320;

impl Player<Q> {
    fn bits(&self) -> usize {
        self.moves.iter().flatten().map(Q::bits).max().unwrap_or(0)
    }
}

impl Chain<Q> {
    fn outcomes(
        self,
        horizon: &Horizon<Q>,
        precision: Precision,
        control: &Control,
    ) -> Result<Option<Outcomes<Q>>> {
        match horizon {
            Horizon::Rounds(rounds) => self.over_rounds(*rounds, precision, control),
            Horizon::Continuation(chance) => self.discounted(chance, Self::solve, control).map(Some),
            Horizon::Forever => self.long_run(Self::solve, control).map(Some),
        }
    }

    /// `None` if they are too long to be given exactly.
    pub fn exact_outcomes(self, horizon: &Horizon<Q>, control: &Control) -> Result<Option<Outcomes<Q>>> {
        self.outcomes(horizon, Precision::Exact(LONGEST_EXACT_BITS), control)
    }
}

impl Repeated<Q> {
    fn check_limits(&self, players: &[Player<Q>], control: &Control) -> Result<()> {
        const JOINT_STATES: &str = "a joint state is a pair of states that two strategies can be in together";
        let bits: Vec<usize> = players.iter().map(Player::bits).collect();
        let continuation_bits =
            if let Horizon::Continuation(chance) = &self.horizon { chance.bits() } else { 0 };
        let mut work = 0;
        for (i, j) in self.pairs() {
            control.check()?;
            let states = joint_states(&players[i], &players[j]).len();
            work += states * states;
            if work > MOST_WORK {
                let limit = format!(
                    "{MOST_WORK}, counted as the square of the number of joint states, summed over all pairs"
                );
                return Err(Error::limit("the work of playing these strategies", limit)
                    .help("use fewer strategies, or smaller automata")
                    .also(JOINT_STATES));
            }
            if states * (bits[i] + bits[j] + continuation_bits) * 3 / 10 > MOST_DIGITS {
                let what = format!("the length of the payoffs between strategies {} and {}", j + 1, i + 1);
                let limit = format!(
                    "{MOST_DIGITS} digits, counted as their {states} joint states times the digits of their chances"
                );
                return Err(Error::limit(what, limit)
                    .help("write the chances with fewer digits")
                    .also(JOINT_STATES));
            }
        }
        Ok(())
    }

    fn play(
        &self,
        players: &[Player<Q>],
        precision: Precision,
        control: &Control,
    ) -> Result<Option<Matrix<Q>>> {
        let pairs = self.pairs();
        let task = control.task("matches", pairs.len() as u64);
        task.advance(0)?;
        let earned = pairs.par_iter().map(|&(i, j)| {
            let outcomes = Chain::new(&players[i], &players[j]).outcomes(&self.horizon, precision, control);
            // Both an error and a match that gives up end the work on all threads.
            let outcomes = outcomes.map_err(Some)?.ok_or(None)?;
            task.advance(1).map_err(Some)?;
            Ok(mean_payoffs(&self.stage, &outcomes))
        });
        match earned.collect::<Result<Vec<[Q; 2]>, Option<Error>>>() {
            Ok(earned) => Ok(Some(self.table(&earned))),
            Err(error) => error.map_or(Ok(None), Err),
        }
    }

    /// The game between the strategies, and whether it is exact.
    pub fn payoffs(&self, control: &Control) -> Result<(Matrix<Q>, bool)> {
        let players = self.players();
        self.check_limits(&players, control)?;
        let longest = LONGEST_EXACT_BITS.min(LONGEST_TABLE_BITS / players.len().pow(2));
        if let Some(payoffs) = self.play(&players, Precision::Exact(longest), control)? {
            return Ok((payoffs, true));
        }
        let kept = KEPT_BITS + 2 * players.iter().map(Player::bits).max().unwrap_or(0);
        let payoffs = self.play(&players, Precision::Rounded(kept), control)?.ok_or_else(|| {
            let what = format!(
                "a match with more than {MOST_STATES_TO_SQUARE} joint states, whose chances keep changing,"
            );
            Error::limit(what, format!("{MOST_SINGLE_ROUNDS} rounds"))
                .help("use fewer `rounds`, or leave the key out to get the mean of the long run")
        })?;
        // Where gains and losses cancel, only the error of rounding is left.
        let doubtful = scale_of(&self.stage) / Q::from(UBig::ONE << (kept - DOUBTFUL_BITS));
        Ok((
            payoffs.map(|payoff| if payoff.magnitude() < doubtful { Q::ZERO } else { payoff.clone() }),
            false,
        ))
    }
}
