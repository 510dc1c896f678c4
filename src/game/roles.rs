//! Games between any number of roles, with a payoff to each role for each outcome.

use std::ops::Range;

use super::{Names, TwoRoleGame};
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q};

/// Each role is a population. An outcome is one strategy for each, and outcomes are numbered with the last
/// role varying fastest.
#[derive(Clone, Debug)]
pub struct RoleGame {
    pub roles: Names,
    /// Those of each role.
    pub strategies: Vec<Names>,
    /// The strategies of all roles, one role after another, as in `Male.Faithful`.
    pub labels: Names,
    /// A row for each outcome, and a column for each role.
    pub payoffs: Matrix<Q>,
    pub outcomes: Outcomes,
}

/// The numbering of the outcomes.
#[derive(Clone, Debug)]
pub struct Outcomes {
    /// The places of each role's strategies among all.
    pub populations: Vec<Range<usize>>,
    /// For each role, how far apart two outcomes are that differ by one place in its list.
    strides: Vec<usize>,
}

impl Outcomes {
    /// The product of the `counts` of strategies must fit a `usize`.
    pub fn new(counts: impl IntoIterator<Item = usize>) -> Self {
        let block = |end: &mut usize, count: usize| Some(std::mem::replace(end, *end + count)..*end);
        let populations: Vec<Range<usize>> = counts.into_iter().scan(0, block).collect();
        let stride = |role: usize| populations[role + 1..].iter().map(Range::len).product();
        Self { strides: (0..populations.len()).map(stride).collect(), populations }
    }

    pub fn count(&self) -> usize {
        self.populations.iter().map(Range::len).product()
    }

    pub fn roles(&self) -> Range<usize> {
        0..self.populations.len()
    }

    /// The number of strategies of this role.
    pub fn size(&self, role: usize) -> usize {
        self.populations[role].len()
    }

    /// The number of strategies of all roles together.
    pub fn strategies(&self) -> usize {
        self.populations.last().map_or(0, |block| block.end)
    }

    /// The role that has this place among all strategies, and the place in its own list.
    pub fn owner(&self, strategy: usize) -> (usize, usize) {
        let role = self.populations.partition_point(|block| block.end <= strategy);
        (role, strategy - self.populations[role].start)
    }

    /// What the role plays in this outcome, by its place in the role's own list.
    pub fn choice(&self, outcome: usize, role: usize) -> usize {
        outcome / self.strides[role] % self.size(role)
    }

    /// The same for every role, by the place among all strategies.
    pub fn played(&self, outcome: usize) -> impl Iterator<Item = usize> {
        self.roles().map(move |role| self.populations[role].start + self.choice(outcome, role))
    }

    /// The outcome's number in Gambit's order.
    pub fn first_role_fastest(&self, outcome: usize) -> usize {
        self.roles().rev().fold(0, |number, role| number * self.size(role) + self.choice(outcome, role))
    }

    /// The outcome in which this role alone has changed to `choice`.
    pub fn switched(&self, outcome: usize, role: usize, choice: usize) -> usize {
        outcome - self.choice(outcome, role) * self.strides[role] + choice * self.strides[role]
    }

    /// One outcome for each choice of the other roles: that in which this role plays its first strategy.
    pub fn of_the_others(&self, role: usize) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(move |&outcome| self.choice(outcome, role) == 0)
    }

    /// The place in that list of the other roles' choices in this outcome.
    pub fn place_among_the_others(&self, outcome: usize, role: usize) -> usize {
        let stride = self.strides[role];
        outcome / (stride * self.size(role)) * stride + outcome % stride
    }

    /// Each way for one role to leave an outcome, in order: the role, and the outcome that it reaches.
    pub fn switches(&self, outcome: usize) -> impl Iterator<Item = (usize, usize)> {
        let of_role = move |role: usize| {
            (0..self.size(role)).map(move |choice| (role, self.switched(outcome, role, choice)))
        };
        self.roles().flat_map(of_role).filter(move |switch| switch.1 != outcome)
    }

    /// Each pair of outcomes that one switch joins.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = (0..self.count()).flat_map(|from| self.switches(from).map(move |(_, to)| [from, to]));
        pairs.filter(|[from, to]| from < to)
    }

    /// The frequencies of all strategies when everyone plays this outcome.
    pub fn state(&self, outcome: usize) -> Vec<Q> {
        let mut x = vec![Q::ZERO; self.strategies()];
        for strategy in self.played(outcome) {
            x[strategy] = Q::ONE;
        }
        x
    }

    /// What each strategy earns at the frequencies `x`, given the `payoffs` of each outcome to each role.
    pub fn expected<S: Scalar>(&self, payoffs: &Matrix<S>, x: &[S]) -> Vec<S> {
        let mut earned = vec![S::zero(); x.len()];
        for (role, block) in self.populations.iter().enumerate() {
            // The outcomes in which the others can be met, with this role's first strategy, and their chances.
            let mut met = vec![(0, S::one())];
            for other in self.roles().filter(|&other| other != role) {
                let shares = x[self.populations[other].clone()].iter().enumerate();
                let present = shares.filter(|(_, share)| !share.vanishes());
                let extended = present.flat_map(|(choice, share)| {
                    met.iter().map(move |(k, chance)| (self.switched(*k, other, choice), chance.times(share)))
                });
                met = extended.collect();
            }
            for (choice, sum) in earned[block.clone()].iter_mut().enumerate() {
                for (k, chance) in &met {
                    *sum = sum.plus(&chance.times(&payoffs[(self.switched(*k, role, choice), role)]));
                }
            }
        }
        earned
    }
}

impl RoleGame {
    pub fn new(roles: Names, strategies: Vec<Names>, payoffs: Matrix<Q>) -> Self {
        let labels = (roles.iter().zip(&strategies))
            .flat_map(|(role, names)| names.iter().map(move |name| format!("{role}.{name}")));
        let outcomes = Outcomes::new(strategies.iter().map(|names| names.len()));
        Self { labels: labels.collect(), roles, strategies, payoffs, outcomes }
    }

    /// The strategy of each role in this outcome.
    pub fn names_in(&self, outcome: usize) -> impl Iterator<Item = &String> {
        self.outcomes.roles().map(move |role| &self.strategies[role][self.outcomes.choice(outcome, role)])
    }

    /// Each outcome as a scenario writes it, such as `Faithful.Coy`.
    pub fn outcome_names(&self) -> Names {
        let name = |outcome| self.names_in(outcome).map(String::as_str).collect::<Vec<_>>().join(".");
        (0..self.outcomes.count()).map(name).collect()
    }

    /// The same game as two matrices, if it has two roles.
    pub fn as_two_roles(&self) -> Option<TwoRoleGame> {
        let [rows, columns] = <[Names; 2]>::try_from(self.strategies.clone()).ok()?;
        let [payoffs, column_payoffs] = [0, 1].map(|role| {
            Matrix::from_fn(rows.len(), columns.len(), |i, j| {
                self.payoffs[(i * columns.len() + j, role)].clone()
            })
        });
        Some(TwoRoleGame { rows, columns, payoffs, column_payoffs })
    }
}

impl TwoRoleGame {
    /// The same game by its outcomes, with the roles `row` and `column`.
    pub fn by_outcomes(&self) -> RoleGame {
        let matrices = [self.payoffs.entries(), self.column_payoffs.entries()];
        RoleGame::new(
            ["row", "column"].map(String::from).into(),
            vec![self.rows.clone(), self.columns.clone()],
            Matrix::from_fn(matrices[0].len(), 2, |outcome, role| matrices[role][outcome].clone()),
        )
    }
}
