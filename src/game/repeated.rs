//! Repeated play between automata. A pair of them is a Markov chain, whose mean payoff per round
//! is found exactly (Nowak and Sigmund 1990), over numbers or over formulas.

use indexmap::IndexSet;

use crate::math::Matrix;
use crate::math::linear::solve;
use crate::math::scalar::Scalar;

#[derive(Clone)]
pub struct State<S> {
    /// The chance of meaning to cooperate.
    pub cooperates: S,
    /// The next state after CC, CD, DC and DD, own move first.
    pub next: [usize; 4],
}

/// It starts in its first state.
pub type Automaton<S> = Vec<State<S>>;

pub fn memory_one<S>(first: S, after: Vec<S>) -> Automaton<S> {
    std::iter::once(first).chain(after).map(|cooperates| State { cooperates, next: [1, 2, 3, 4] }).collect()
}

pub enum Horizon<S> {
    Rounds(u64),
    /// The chance of another round; below 1.
    Continuation(S),
    Forever,
}

pub struct Repeated<S> {
    /// The payoffs of CC, CD, DC and DD.
    pub stage: [S; 4],
    pub strategies: Vec<Automaton<S>>,
    pub noise: S,
    pub horizon: Horizon<S>,
}

/// The pairs of states that two automata can reach, whatever they play.
pub fn pair_states<S>(a: &Automaton<S>, b: &Automaton<S>) -> IndexSet<(usize, usize)> {
    let mut states = IndexSet::from([(0, 0)]);
    let mut done = 0;
    while let Some(&(s, t)) = states.get_index(done) {
        states.extend((0..4).map(|outcome| (a[s].next[outcome], b[t].next[mirrored(outcome)])));
        done += 1;
    }
    states
}

fn mirrored(outcome: usize) -> usize {
    [0, 2, 1, 3][outcome]
}

impl<S: Scalar> Repeated<S> {
    /// The chain of a pair, and the first player's expected payoff in each of its states.
    fn chain(&self, a: &Automaton<S>, b: &Automaton<S>) -> (Matrix<S>, Vec<S>) {
        let states = pair_states(a, b);
        let moves = |state: &State<S>| {
            let cooperates = state
                .cooperates
                .plus(&self.noise.times(&S::one().minus(&state.cooperates).minus(&state.cooperates)));
            [cooperates.clone(), S::one().minus(&cooperates)]
        };
        let mut steps = Matrix::from_fn(states.len(), states.len(), |_, _| S::zero());
        let mut payoffs = Vec::new();
        for (from, &(s, t)) in states.iter().enumerate() {
            let (own, other) = (moves(&a[s]), moves(&b[t]));
            let chances: Vec<S> = (0..4).map(|outcome| own[outcome / 2].times(&other[outcome % 2])).collect();
            for (outcome, chance) in chances.iter().enumerate() {
                let to =
                    states.get_index_of(&(a[s].next[outcome], b[t].next[mirrored(outcome)])).unwrap_or(0);
                steps[(from, to)] = steps[(from, to)].plus(chance);
            }
            payoffs.push(S::dot(&chances, &self.stage));
        }
        (steps, payoffs)
    }

    fn mean_payoff(&self, a: &Automaton<S>, b: &Automaton<S>, tidy: &impl Fn(S) -> S) -> Option<S> {
        let (steps, payoffs) = self.chain(a, b);
        let n = payoffs.len();
        let identity = |i: usize, j: usize| if i == j { S::one() } else { S::zero() };
        let solutions = match &self.horizon {
            Horizon::Rounds(rounds) => {
                return Some(total_over(*rounds, steps, payoffs, tidy).over(&S::of(&(*rounds).into())));
            }
            Horizon::Continuation(d) => {
                let weighted: Vec<S> =
                    payoffs.iter().map(|payoff| payoff.times(&S::one().minus(d))).collect();
                solve(
                    &Matrix::from_fn(n, n, |i, j| identity(i, j).minus(&d.times(&steps[(i, j)]))),
                    &weighted,
                )
            }
            // The long-run mean g solves g = Pg and g + h = r + Ph. That fixes g for periodic and
            // reducible chains too (Puterman 1994, section 8.2).
            Horizon::Forever => {
                let entry = |i: usize, j: usize| match (i < n, j < n) {
                    (true, false) => S::zero(),
                    (false, true) => identity(i - n, j),
                    _ => identity(i, j).minus(&steps[(i % n, j % n)]),
                };
                solve(&Matrix::from_fn(2 * n, 2 * n, entry), &[vec![S::zero(); n], payoffs].concat())
            }
        };
        solutions?.point.into_iter().next()
    }

    /// The game between the strategies. `tidy` may shorten the numbers of a long match.
    /// `None` only for formulas that have grown too large.
    pub fn payoffs(&self, tidy: impl Fn(S) -> S) -> Option<Matrix<S>> {
        let n = self.strategies.len();
        let pairs = Matrix::from_fn(n, n, |i, j| (&self.strategies[i], &self.strategies[j]));
        pairs.try_map(|(a, b)| self.mean_payoff(a, b, &tidy).ok_or(())).ok()
    }
}

/// The total payoff from the first state, by doubling the length of a block of rounds.
fn total_over<S: Scalar>(
    mut rounds: u64,
    mut block: Matrix<S>,
    mut block_total: Vec<S>,
    tidy: &impl Fn(S) -> S,
) -> S {
    let n = block_total.len();
    let mut total = vec![S::zero(); n];
    while rounds > 0 {
        let after_block = |later: &[S]| {
            (0..n).map(|i| tidy(block_total[i].plus(&S::dot(block.row(i), later)))).collect::<Vec<S>>()
        };
        if rounds % 2 == 1 {
            total = after_block(&total);
        }
        rounds /= 2;
        if rounds > 0 {
            block_total = after_block(&block_total);
            let columns = block.transpose();
            block = Matrix::from_fn(n, n, |i, j| tidy(S::dot(block.row(i), columns.row(j))));
        }
    }
    total.swap_remove(0)
}
