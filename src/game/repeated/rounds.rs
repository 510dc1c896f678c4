//! A match of a fixed number of rounds, by powers of the chain's matrix in integers.

use dashu_base::{BitTest, Gcd};
use dashu_int::IBig;

use super::lifting::over_one_denominator;
use super::{Chain, Outcomes};
use crate::control::Control;
use crate::error::Result;
use crate::math::Q;

/// Up to this many states, squaring the matrix is always quick.
const FEW_STATES: usize = 8;
/// Past this many it is too slow, unless nothing is left to chance.
pub const MOST_STATES_TO_SQUARE: usize = 150;
pub const MOST_SINGLE_ROUNDS: u64 = 100_000;
const ROUNDS_BETWEEN_TESTS: u64 = 32;
/// Rounded chances have settled when they change only in this many last bits.
const UNSETTLED_BITS: usize = 80;
/// The last bits of a rounded result that may be wrong: those, times 1e12 rounds and 1,000 states.
pub const DOUBTFUL_BITS: usize = UNSETTLED_BITS + 50;

#[derive(Clone, Copy)]
pub enum Precision {
    /// Gives up when a denominator is longer than this many bits.
    Exact(usize),
    /// Keeps this many bits after the point.
    Rounded(usize),
}

/// Sparse rows of fractions with one denominator. After the states come four columns that count the outcomes.
struct Block {
    rows: Vec<Vec<(usize, IBig)>>,
    denominator: IBig,
}

impl Block {
    fn entries(&mut self) -> impl Iterator<Item = &mut IBig> {
        self.rows.iter_mut().flatten().map(|entry| &mut entry.1)
    }

    /// `None` if it is to be exact, and is too long.
    fn shortened(mut self, precision: Precision) -> Option<Self> {
        let denominator = self.denominator.clone();
        match precision {
            Precision::Exact(most) if denominator.bit_len() > most => {
                let divisor = self.entries().fold(denominator, |divisor, entry| divisor.gcd(&*entry).into());
                for entry in self.entries() {
                    *entry /= &divisor;
                }
                self.denominator /= divisor;
                return (self.denominator.bit_len() <= most).then_some(self);
            }
            Precision::Exact(_) => {}
            Precision::Rounded(kept) => {
                let is_product = denominator == IBig::ONE << (2 * kept);
                for entry in self.entries() {
                    *entry = if is_product { &*entry >> kept } else { (&*entry << kept) / &denominator };
                }
                self.denominator = IBig::ONE << kept;
            }
        }
        Some(self)
    }

    fn times(&self, other: &Self, precision: Precision, control: &Control) -> Result<Option<Self>> {
        let words = |block: &Self| 2 + block.denominator.bit_len() / 64;
        let mut sums = vec![IBig::ZERO; other.rows.len()];
        let mut rows = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            for (k, left) in row {
                control.spend(other.rows[*k].len() * words(self) * words(other))?;
                for (j, right) in &other.rows[*k] {
                    sums[*j] += left * right;
                }
            }
            let filled = sums.iter_mut().enumerate().filter(|(_, sum)| !sum.is_zero());
            rows.push(filled.map(|(j, sum)| (j, std::mem::take(sum))).collect());
        }
        Ok(Self { rows, denominator: &self.denominator * &other.denominator }.shortened(precision))
    }

    /// The first row in full, times `factor`.
    fn first_row(&self, columns: usize, factor: &IBig) -> Vec<IBig> {
        let mut full = vec![IBig::ZERO; columns];
        for (j, entry) in &self.rows[0] {
            full[*j] = entry * factor;
        }
        full
    }
}

impl Chain<Q> {
    fn one_round(&self) -> Block {
        let n = self.states();
        let of_state = |state: usize| {
            let counts = (n..).zip(self.outcomes[state].iter().cloned()).filter(|count| !count.1.is_zero());
            self.steps[state].iter().cloned().chain(counts).collect()
        };
        let rows: Vec<Vec<(usize, Q)>> =
            (0..n).map(of_state).chain((n..n + 4).map(|j| vec![(j, Q::ONE)])).collect();
        let (integers, denominator) =
            over_one_denominator(rows.iter().flatten().map(|entry| entry.1.clone()));
        let mut integers = integers.into_iter();
        let rows =
            rows.iter().map(|row| row.iter().map(|entry| entry.0).zip(&mut integers).collect()).collect();
        Block { rows, denominator }
    }

    /// The outcomes of the first `rounds`. `None` if exact numbers grow too long, or if a chain too large
    /// to square has not settled within [`MOST_SINGLE_ROUNDS`].
    pub fn over_rounds(
        &self,
        rounds: u64,
        precision: Precision,
        control: &Control,
    ) -> Result<Option<Outcomes<Q>>> {
        let (n, step) = (self.states(), self.one_round());
        let is_quick_to_square = n <= FEW_STATES || step.denominator.is_one();
        // Rounds are played one by one until they have cost as much as squaring would.
        let singly = match n {
            _ if is_quick_to_square => 0,
            ..=MOST_STATES_TO_SQUARE => (n * n) as u64 * u64::from(rounds.ilog2()) / 4,
            _ => MOST_SINGLE_ROUNDS,
        };
        let start = Block { rows: vec![vec![(0, IBig::ONE)]], denominator: IBig::ONE };
        let (Some(mut step), Some(mut now)) = (step.shortened(precision), start.shortened(precision)) else {
            return Ok(None);
        };
        for played in 0..singly.min(rounds) {
            let Some(next) = now.times(&step, precision, control)? else { return Ok(None) };
            if played.is_multiple_of(ROUNDS_BETWEEN_TESTS)
                && let Some(outcomes) = extrapolated(&now, &next, n, rounds - played, precision)
            {
                return Ok(Some(outcomes));
            }
            now = next;
        }
        let mut blocks = rounds.saturating_sub(singly);
        if blocks > 0 && !is_quick_to_square && n > MOST_STATES_TO_SQUARE {
            return Ok(None);
        }
        while blocks > 0 {
            let (changing, is_odd) = if blocks % 2 == 1 { (&now, true) } else { (&step, false) };
            let Some(product) = changing.times(&step, precision, control)? else { return Ok(None) };
            if is_odd {
                (now, blocks) = (product, blocks - 1);
            } else {
                (step, blocks) = (product, blocks / 2);
            }
        }
        let last = now.first_row(n + 4, &IBig::ONE);
        Ok(Some(std::array::from_fn(|outcome| last[n + outcome].clone().into())))
    }
}

/// The outcomes `later` rounds after `now`, if the chances of the `n` states have stopped changing.
/// In a Markov chain no later round changes them by more than this one did.
fn extrapolated(
    now: &Block,
    next: &Block,
    n: usize,
    later: u64,
    precision: Precision,
) -> Option<Outcomes<Q>> {
    let (before, after) = (now.first_row(n + 4, &next.denominator), next.first_row(n + 4, &now.denominator));
    let change = |j: usize| &after[j] - &before[j];
    let is_settled = |j: usize| match precision {
        Precision::Exact(_) => change(j).is_zero(),
        Precision::Rounded(kept) => change(j).bit_len() <= kept + UNSETTLED_BITS,
    };
    (0..n).all(is_settled).then(|| std::array::from_fn(|k| (&before[n + k] + change(n + k) * later).into()))
}
