//! The Markov chain of one match, over numbers or over formulas.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{MIRRORED, Outcomes, Player};
use crate::control::Control;
use crate::error::Result;
use crate::math::scalar::Scalar;

/// The rough cost of updating one entry, apart from what long numbers or formulas charge themselves.
const WORK_PER_ENTRY: usize = 500;

pub type JointStates = IndexSet<(usize, usize), FxBuildHasher>;

/// The pairs of states that two players reach with a positive chance, the opening pair first.
pub fn joint_states<S: Scalar>(a: &Player<S>, b: &Player<S>) -> JointStates {
    let mut states = JointStates::from_iter([(0, 0)]);
    let mut done = 0;
    while let Some(&(s, t)) = states.get_index(done) {
        states.extend(successors(a, b, (s, t)).map(|(_, next)| next));
        done += 1;
    }
    states
}

/// The outcomes that can occur in a pair of states, each with the pair that follows it.
fn successors<S: Scalar>(
    a: &Player<S>,
    b: &Player<S>,
    (s, t): (usize, usize),
) -> impl Iterator<Item = (usize, (usize, usize))> {
    (0..4)
        .filter(move |outcome| !a.moves[s][outcome / 2].vanishes() && !b.moves[t][outcome % 2].vanishes())
        .map(move |outcome| (outcome, (a.next[s][outcome], b.next[t][MIRRORED[outcome]])))
}

/// It starts in its first state, and stops with the chance that a row of `steps` leaves over.
pub struct Chain<S> {
    /// For each state, those that can follow it, with their chances.
    pub(super) steps: Vec<Vec<(usize, S)>>,
    /// What a visit to each state adds to the count of the outcomes.
    pub(super) outcomes: Vec<Outcomes<S>>,
}

/// Counts the outcomes of a chain that is sure to stop.
pub type Solver<S> = fn(Chain<S>, &Control) -> Result<Outcomes<S>>;

fn add_step<S: Scalar>(row: &mut Vec<(usize, S)>, to: usize, chance: S) {
    match row.iter_mut().find(|step| step.0 == to) {
        Some(step) => step.1 = step.1.plus(&chance),
        None => row.push((to, chance)),
    }
}

fn take_step<S>(row: &mut Vec<(usize, S)>, to: usize) -> Option<S> {
    row.iter().position(|step| step.0 == to).map(|place| row.swap_remove(place).1)
}

fn add_outcomes<S: Scalar>(total: &mut Outcomes<S>, factor: &S, more: &Outcomes<S>) {
    for (sum, count) in total.iter_mut().zip(more).filter(|(_, count)| !count.vanishes()) {
        *sum = sum.plus(&factor.times(count));
    }
}

fn no_outcomes<S: Scalar>() -> Outcomes<S> {
    std::array::from_fn(|_| S::zero())
}

/// Marks and lists the states not yet marked that `links` lead to from `start`, which comes first.
fn spread(links: &[Vec<usize>], start: usize, is_marked: &mut [bool]) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![start]);
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut is_marked[state], true) {
            found.push(state);
            pending.extend(&links[state]);
        }
    }
    found
}

impl<S: Scalar> Chain<S> {
    pub fn new(a: &Player<S>, b: &Player<S>) -> Self {
        Self::on(&joint_states(a, b), a, b)
    }

    /// The chain on these states, which the players must be unable to leave.
    pub fn on(states: &JointStates, a: &Player<S>, b: &Player<S>) -> Self {
        let mut chain = Self { steps: Vec::new(), outcomes: Vec::new() };
        for &(s, t) in states {
            let (mut row, mut chances) = (Vec::new(), no_outcomes());
            for (outcome, next) in successors(a, b, (s, t)) {
                chances[outcome] = a.moves[s][outcome / 2].times(&b.moves[t][outcome % 2]);
                add_step(&mut row, states.get_index_of(&next).unwrap_or(0), chances[outcome].clone());
            }
            chain.steps.push(row);
            chain.outcomes.push(chances);
        }
        chain
    }

    /// The same chain over another kind of number, if each chance converts.
    pub fn converted<T>(&self, convert: impl Fn(&S) -> Option<T>) -> Option<Chain<T>> {
        let row =
            |row: &Vec<(usize, S)>| row.iter().map(|(to, chance)| Some((*to, convert(chance)?))).collect();
        let counts = |[a, b, c, d]: &Outcomes<S>| Some([convert(a)?, convert(b)?, convert(c)?, convert(d)?]);
        Some(Chain {
            steps: self.steps.iter().map(row).collect::<Option<_>>()?,
            outcomes: self.outcomes.iter().map(counts).collect::<Option<_>>()?,
        })
    }

    /// The smallest sets of states that play never leaves.
    pub fn closed_classes(&self) -> Vec<Vec<usize>> {
        let n = self.steps.len();
        let (mut forward, mut backward) = (vec![Vec::new(); n], vec![Vec::new(); n]);
        for (from, row) in self.steps.iter().enumerate() {
            for &(to, _) in row {
                forward[from].push(to);
                backward[to].push(from);
            }
        }
        let leading_to_no_earlier = |mut states: Vec<usize>| {
            let mut is_marked = vec![false; n];
            states.retain(|&state| !spread(&backward, state, &mut is_marked).is_empty());
            states
        };
        // The first pass keeps a state of each closed class. Any other that it keeps leads to a later one.
        let candidates = leading_to_no_earlier((0..n).collect());
        let mut is_marked = vec![false; n];
        leading_to_no_earlier(candidates.into_iter().rev().collect())
            .into_iter()
            .map(|state| spread(&forward, state, &mut is_marked))
            .collect()
    }

    /// The chain that starts in the first of `states`, and stops when it leaves them.
    fn within(&self, states: &[usize], outcomes: impl Fn(usize) -> Outcomes<S>) -> Self {
        let mut places = vec![None; self.steps.len()];
        for (place, &state) in states.iter().enumerate() {
            places[state] = Some(place);
        }
        let row = |&state: &usize| {
            self.steps[state].iter().filter_map(|(to, chance)| Some((places[*to]?, chance.clone()))).collect()
        };
        Self {
            steps: states.iter().map(row).collect(),
            outcomes: states.iter().copied().map(outcomes).collect(),
        }
    }

    /// The plain [`Solver`]: it takes out one state after another, and sends play round it.
    pub fn eliminate(mut self, control: &Control) -> Result<Outcomes<S>> {
        let mut total = no_outcomes();
        while let Some((mut onward, outcomes)) = self.steps.pop().zip(self.outcomes.pop()) {
            let last = self.steps.len();
            let leaves = S::one().minus(&take_step(&mut onward, last).unwrap_or_else(S::zero));
            for (row, counts) in self.steps.iter_mut().zip(&mut self.outcomes) {
                let Some(enters) = take_step(row, last) else { continue };
                let visits = enters.over(&leaves);
                for (to, chance) in &onward {
                    control.spend(WORK_PER_ENTRY)?;
                    add_step(row, *to, visits.times(chance));
                }
                add_outcomes(counts, &visits, &outcomes);
            }
            if last == 0 {
                total = outcomes.map(|count| count.over(&leaves));
            }
        }
        Ok(total)
    }

    /// The outcomes when another round follows with the chance `continuation`.
    pub fn discounted(
        mut self,
        continuation: &S,
        solve: Solver<S>,
        control: &Control,
    ) -> Result<Outcomes<S>> {
        for (_, chance) in self.steps.iter_mut().flatten() {
            *chance = chance.times(continuation);
        }
        solve(self, control)
    }

    /// The outcomes in the long run. In a closed class they are those between two visits to one state,
    /// for periodic chains too; the classes are weighted by the chances of ending in them.
    pub fn long_run(&self, solve: Solver<S>, control: &Control) -> Result<Outcomes<S>> {
        let classes = self.closed_classes();
        let mut limits = vec![None; self.steps.len()];
        for class in &classes {
            let mut excursion = self.within(class, |state| self.outcomes[state].clone());
            for row in &mut excursion.steps {
                take_step(row, 0);
            }
            let counts = solve(excursion, control)?;
            if classes.len() == 1 {
                return Ok(counts);
            }
            let length = S::sum(&counts);
            let shares = counts.map(|count| count.over(&length));
            for &state in class {
                limits[state] = Some(shares.clone());
            }
        }
        let transient: Vec<usize> = (0..limits.len()).filter(|&state| limits[state].is_none()).collect();
        let on_leaving = |state: usize| {
            let mut total = no_outcomes();
            for (to, chance) in &self.steps[state] {
                if let Some(shares) = &limits[*to] {
                    add_outcomes(&mut total, chance, shares);
                }
            }
            total
        };
        solve(self.within(&transient, on_leaving), control)
    }

    /// The chances of the outcomes round by round, for at most `most` rounds. It stops early, and says
    /// so, if all later rounds are like the last one listed.
    pub fn opening(&self, most: u64, control: &Control) -> Result<(Vec<Outcomes<S>>, bool)> {
        let mut chances = vec![S::zero(); self.steps.len()];
        chances[0] = S::one();
        let mut rounds = Vec::new();
        for _ in 0..most {
            let (mut next, mut outcomes) = (vec![S::zero(); chances.len()], no_outcomes());
            for (state, chance) in chances.iter().enumerate().filter(|(_, chance)| !chance.vanishes()) {
                control.spend(8 * WORK_PER_ENTRY)?;
                add_outcomes(&mut outcomes, chance, &self.outcomes[state]);
                for (to, step) in &self.steps[state] {
                    next[*to] = next[*to].plus(&chance.times(step));
                }
            }
            control.spend(chances.len() * WORK_PER_ENTRY / 10)?;
            rounds.push(outcomes);
            if S::are_equal(&chances, &next) {
                while matches!(&rounds[..], [.., before, last] if S::are_equal(before, last)) {
                    rounds.pop();
                }
                return Ok((rounds, true));
            }
            chances = next;
        }
        Ok((rounds, false))
    }

    /// The outcomes of `length` rounds, if the last round of the `opening` repeats for as long as needed.
    pub fn prolonged(opening: &[Outcomes<S>], length: &S) -> Outcomes<S> {
        let mut total = no_outcomes();
        for (before, outcomes) in opening.iter().enumerate() {
            let is_last = before + 1 == opening.len();
            let repeats = if is_last { length.minus(&S::of(&before.into())) } else { S::one() };
            add_outcomes(&mut total, &repeats, outcomes);
        }
        total
    }

    pub fn states(&self) -> usize {
        self.steps.len()
    }
}
