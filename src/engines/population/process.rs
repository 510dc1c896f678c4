//! Payoffs, fitness and the chances of one step in a well-mixed population.

use super::mutation::Mutation;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::math::float::largest;
use crate::math::lanes::exp;
use crate::math::{Matrix, Q, Real};
use crate::named::named_enum;

/// The largest product of selection and payoff.
const STRONGEST: f64 = 1e9;

named_enum! {
    pub enum Process {
        Fermi = "fermi",
        Moran = "moran",
        WrightFisher = "wright-fisher",
    }
}

named_enum! {
    pub enum Fitness {
        /// 1 - w + w payoff.
        Linear = "linear",
        /// exp(w payoff); the Fermi rule compares these too.
        Exponential = "exponential",
    }
}

impl Fitness {
    /// Refuses a selection that makes the fitness of these extreme payoffs negative or vast.
    pub fn check(self, selection: &Q, lowest: &Q, highest: &Q) -> Result<()> {
        let worst = Q::ONE - selection + selection * lowest;
        if self == Self::Linear && worst.is_below_zero() {
            return Err(Error::input(format!(
                "the linear fitness 1 - w + w*payoff can be negative, down to {:.6}",
                worst.float()
            ))
            .help("add `fitness = \"exponential\"`, or lower `selection`"));
        }
        let spread = selection * if self == Self::Linear { highest.magnitude() } else { highest - lowest };
        if spread.float() > STRONGEST {
            return Err(Error::limit("`selection` times the payoffs", "1e9")
                .help("lower it: far weaker selection already decides every contest"));
        }
        Ok(())
    }
}

/// A score is a linear fitness, or the logarithm of an exponential one. Both are means over the others.
#[derive(Clone, Debug)]
enum Scores {
    Pairs(Matrix<f64>),
    Groups { others: Matrix<u32>, table: Matrix<f64> },
}

#[derive(Clone, Debug)]
pub struct Population {
    pub size: u32,
    pub strategies: usize,
    pub process: Process,
    pub fitness: Fitness,
    pub mutation: Mutation,
    scores: Scores,
    /// In a game of pairs, row j has what one individual of strategy j adds to each score.
    effects: Matrix<f64>,
}

impl Scores {
    fn effects(&self, size: u32) -> Matrix<f64> {
        match self {
            Self::Pairs(table) => table.transpose().map(|entry| entry / f64::from(size - 1)),
            Self::Groups { .. } => Matrix::new(0, 0, Vec::new()),
        }
    }
}

#[inline(always)]
pub fn logistic(lead: f64) -> f64 {
    1.0 / (1.0 + exp((-lead).min(700.0)))
}

impl Population {
    /// An error that is the fault of the selection passes through `blame_selection`.
    pub fn new(
        game: &Game,
        size: u32,
        process: Process,
        fitness: Fitness,
        selection: &Q,
        mutation: Mutation,
        blame_selection: impl FnOnce(Error) -> Error,
    ) -> Result<Self> {
        let payoffs = match game {
            Game::Matrix(game) => &game.payoffs,
            Game::Group(game) => &game.payoffs,
            _ => {
                return Err(Error::input("[population] needs a [game] or a [group]")
                    .help("a [field] describes an infinite population, which [dynamics] follows"));
            }
        };
        let [lowest, highest] = [payoffs.entries().iter().min(), payoffs.entries().iter().max()]
            .map(|end| end.unwrap_or(&payoffs[(0, 0)]));
        fitness.check(selection, lowest, highest).map_err(blame_selection)?;
        let offset = if fitness == Fitness::Linear { Q::ONE - selection } else { -(selection * lowest) };
        let table = payoffs.map(|payoff| (selection * payoff + &offset).float());
        let scores = match game {
            Game::Group(game) if game.size > size as usize => {
                return Err(Error::input(format!(
                    "a group of {} cannot be drawn from {size} individuals",
                    game.size
                ))
                .help("raise `size`"));
            }
            Game::Group(game) => Scores::Groups { others: game.others.clone(), table },
            _ => Scores::Pairs(table),
        };
        let effects = scores.effects(size);
        Ok(Self { size, strategies: game.strategies().len(), process, fitness, mutation, scores, effects })
    }

    /// The population of just these two strategies, without mutation.
    pub fn pair(&self, invader: usize, resident: usize) -> Self {
        let both = [invader, resident];
        let scores = match &self.scores {
            Scores::Pairs(table) => Scores::Pairs(table.select(&both, &both)),
            Scores::Groups { others, table } => {
                let is_of_both = |&row: &usize| {
                    others[(row, invader)] + others[(row, resident)] == others.row(row).iter().sum::<u32>()
                };
                let rows: Vec<usize> = (0..others.rows()).filter(is_of_both).collect();
                Scores::Groups { others: others.select(&rows, &both), table: table.select(&rows, &both) }
            }
        };
        Self {
            strategies: 2,
            mutation: Mutation::uniform(2, 0.0),
            effects: scores.effects(self.size),
            scores,
            ..*self
        }
    }

    /// Whether some step is too unlikely for a float. A chance of a faithful copy, and of every mutant, prevents that.
    pub fn has_vanishing_steps(&self) -> bool {
        let (Scores::Pairs(table) | Scores::Groups { table, .. }) = &self.scores;
        let is_steep =
            self.fitness == Fitness::Exponential && table.entries().iter().any(|&score| score > 600.0);
        (self.mutation.highest == 1.0 || self.mutation.has_gaps())
            && self.process != Process::Fermi
            && is_steep
    }

    /// The rough cost of [`Self::score`], in machine operations.
    pub fn cost(&self) -> usize {
        match &self.scores {
            Scores::Pairs(table) => table.entries().len(),
            Scores::Groups { table, .. } => 30 * table.entries().len(),
        }
    }

    /// Fills in the score of each strategy that is present.
    pub fn score(&self, counts: &[u32], scores: &mut [f64]) {
        match &self.scores {
            Scores::Pairs(table) => {
                for (i, score) in scores.iter_mut().enumerate() {
                    let met = table
                        .row(i)
                        .iter()
                        .zip(counts)
                        .enumerate()
                        .map(|(j, (a, &count))| a * (f64::from(count) - f64::from(i == j)));
                    *score = met.sum::<f64>() / f64::from(self.size - 1);
                }
            }
            Scores::Groups { others, table } => {
                let mates = others.row(0).iter().sum::<u32>();
                let log_binomials = |count: u32| {
                    let step = |log: &mut f64, k: u32| {
                        Some(std::mem::replace(
                            log,
                            *log + libm::log(f64::from(count.saturating_sub(k)) / f64::from(k + 1)),
                        ))
                    };
                    (0..=mates).scan(0.0, step).collect::<Vec<f64>>()
                };
                let ways: Vec<Vec<f64>> = counts.iter().map(|&count| log_binomials(count)).collect();
                for (i, score) in scores.iter_mut().enumerate().filter(|(i, _)| counts[*i] > 0) {
                    let own = log_binomials(counts[i] - 1);
                    let log_weight = |row: &[u32]| {
                        row.iter()
                            .enumerate()
                            .map(|(j, &k)| if i == j { &own } else { &ways[j] }[k as usize])
                            .sum()
                    };
                    let logs: Vec<f64> = others.each_row().map(log_weight).collect();
                    let top = largest(logs.iter().copied());
                    let weighted =
                        logs.iter().enumerate().map(|(row, log)| (exp(log - top), table[(row, i)]));
                    let (gain, mass) = weighted.fold((0.0, 0.0), |(gain, mass), (weight, value)| {
                        (gain + weight * value, mass + weight)
                    });
                    *score = gain / mass;
                }
            }
        }
    }

    /// The same for two strategies, of which the first has this `count`.
    #[inline]
    pub fn scores_of_two(&self, count: u32) -> [f64; 2] {
        let (mut scores, [first, second]) = ([0.0; 2], [count, self.size - count].map(f64::from));
        match self.effects.entries() {
            &[a, b, c, d] => return [a * (first - 1.0) + c * second, b * first + d * (second - 1.0)],
            _ => self.score(&[count, self.size - count], &mut scores),
        }
        scores
    }

    /// Brings the scores up to date after one individual has changed; `counts` are the new ones.
    #[inline(always)]
    pub fn rescore(&self, counts: &[u32], from: usize, to: usize, scores: &mut [f64]) {
        match &self.scores {
            Scores::Pairs(_) => {
                for ((score, gain), loss) in
                    scores.iter_mut().zip(self.effects.row(to)).zip(self.effects.row(from))
                {
                    *score += gain - loss;
                }
            }
            Scores::Groups { .. } => self.score(counts, scores),
        }
    }

    /// The logarithm of a fitness.
    #[inline]
    pub fn log_fitness(&self, score: f64) -> f64 {
        if self.fitness == Fitness::Linear { libm::log(score.max(0.0)) } else { score }
    }

    /// The chance that an offspring plays each strategy. If no one has any fitness, all count alike.
    pub fn offspring(&self, counts: &[u32], scores: &[f64], chances: &mut [f64]) {
        let top =
            largest(scores.iter().zip(counts).filter(|(_, count)| **count > 0).map(|(score, _)| *score));
        for ((chance, &count), &score) in chances.iter_mut().zip(counts).zip(scores) {
            let fitness = match self.fitness {
                Fitness::Linear if top > 0.0 => score.max(0.0),
                Fitness::Linear => 1.0,
                Fitness::Exponential => exp((score - top).min(0.0)),
            };
            *chance = f64::from(count) * fitness;
        }
        let total: f64 = chances.iter().sum();
        if let Some(matrix) = self.mutation.matrix() {
            let parents = chances.to_vec();
            for (j, chance) in chances.iter_mut().enumerate() {
                *chance = parents.iter().enumerate().map(|(i, parent)| parent * matrix[(i, j)]).sum();
            }
        } else if self.mutation.occurs() {
            let (faithful, stray) = (self.mutation.chance(0, 0), self.mutation.chance(0, 1));
            // What the others leave is summed, not subtracted, so that a tiny chance keeps its digits.
            let commonest =
                (0..chances.len()).max_by(|&i, &j| chances[i].total_cmp(&chances[j])).unwrap_or(0);
            let rest: f64 =
                chances.iter().enumerate().filter(|(i, _)| *i != commonest).map(|(_, chance)| chance).sum();
            for (i, chance) in chances.iter_mut().enumerate() {
                *chance = *chance * faithful + stray * if i == commonest { rest } else { total - *chance };
            }
        }
        for chance in chances.iter_mut() {
            *chance /= total;
        }
    }

    /// Shows `visit` each change (from, to) that a one-step process can make, with its chance.
    pub fn changes(&self, counts: &[u32], mut visit: impl FnMut(usize, usize, f64)) {
        let (n, size) = (self.strategies, f64::from(self.size));
        let (mut scores, mut offspring) = (vec![0.0; n], vec![0.0; n]);
        self.score(counts, &mut scores);
        self.offspring(counts, &scores, &mut offspring);
        for from in (0..n).filter(|&from| counts[from] > 0) {
            for to in (0..n).filter(|&to| to != from) {
                let copies = || f64::from(counts[to]) / (size - 1.0) * logistic(scores[to] - scores[from]);
                let fermi = || self.mutation.chance(from, to) + self.mutation.chance(from, from) * copies();
                visit(
                    from,
                    to,
                    f64::from(counts[from]) / size
                        * if self.process == Process::Fermi { fermi() } else { offspring[to] },
                );
            }
        }
    }
}

/// Numbers the states in the order of [`crate::game::compositions`].
pub struct StateIndex {
    /// `ways[p][m]`: the ways to split m among p + 2 parts.
    ways: Vec<Vec<u32>>,
    size: u32,
}

impl StateIndex {
    pub fn new(size: u32, strategies: usize) -> Self {
        let mut ways: Vec<Vec<u32>> = vec![(1..=size + 1).collect()];
        for parts in 1..strategies - 1 {
            ways.push(
                ways[parts - 1]
                    .iter()
                    .scan(0, |sum, count| {
                        *sum += count;
                        Some(*sum)
                    })
                    .collect(),
            );
        }
        Self { ways, size }
    }

    /// The number of the state that `counts` becomes when one individual goes from one strategy to another.
    pub fn after(&self, counts: &[u32], from: usize, to: usize) -> usize {
        let (mut left, mut index) = (self.size as usize, 0);
        for (i, ways) in self.ways.iter().rev().enumerate() {
            let count = counts[i] as usize + usize::from(i == to) - usize::from(i == from);
            index += ways[left] - ways[left - count];
            left -= count;
        }
        index as usize
    }
}
