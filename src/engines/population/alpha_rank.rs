//! A finite population for each role, with rare mutations: the share of time at each outcome (alpha-Rank;
//! Omidshafiei and others 2019).
//!
//! A mutant meets only the other roles, so its fitness is constant while it spreads.

use super::chain::reduce;
use super::{Fitness, Mutation, Population, Process};
use super::{fixation, iteration};
use crate::control::Control;
use crate::error::Result;
use crate::game::{Game, MatrixGame, RoleGame};
use crate::math::extended::Extended;
use crate::math::{Matrix, Q, Real};
use crate::sorting::Sorting;

/// A chain that would take more machine operations than this to reduce is iterated first.
const WORTH_ITERATING: f64 = 1e8;

/// How the individuals of a population are replaced; with roles, those of each.
pub struct Replacement {
    pub size: u32,
    pub process: Process,
    pub fitness: Fitness,
    pub selection: Q,
}

/// The logarithm of (1 - 1/r) / (1 - 1/r^N), for the `lead` ln r.
fn log_fixation(lead: f64, size: f64) -> f64 {
    if lead == 0.0 {
        return -libm::log(size);
    }
    let ratio = libm::expm1(-lead.abs()) / libm::expm1(-size * lead.abs());
    libm::log(ratio) + (size - 1.0) * lead.min(0.0)
}

impl Replacement {
    /// The logarithm of the chance that one mutant takes over, when it earns `mutant` and the others `resident`.
    pub fn log_probability(&self, mutant: &Q, resident: &Q, control: &Control) -> Result<f64> {
        if self.process == Process::WrightFisher {
            let payoffs = Matrix::from_fn(2, 2, |i, _| [mutant, resident][i].clone());
            let game = Game::Matrix(MatrixGame { strategies: vec![String::new(); 2].into(), payoffs });
            let pair = Population::new(
                &game,
                self.size,
                self.process,
                self.fitness,
                &self.selection,
                Mutation::uniform(2, 0.0),
                |error| error,
            )?;
            let quiet = control.quiet();
            return fixation::log_probability(&pair, &quiet, &quiet.task("", 0));
        }
        let gain = &self.selection * (mutant - resident);
        let lead = match self.fitness {
            Fitness::Exponential => gain.float(),
            Fitness::Linear => {
                // ln r as ln(1 + d), where d is the better fitness over the worse, less 1.
                let worse = Q::ONE - &self.selection + &self.selection * mutant.min(resident);
                let size = if worse.is_zero() {
                    f64::INFINITY
                } else {
                    libm::log1p((gain.magnitude() / worse).float())
                };
                if gain.is_zero() { 0.0 } else { size.copysign(gain.float()) }
            }
        };
        Ok(log_fixation(lead, self.size.into()))
    }

    /// The rough cost of [`Self::small_mutation_limit`], in machine operations.
    pub fn cost(&self, game: &RoleGame) -> f64 {
        let (size, switches) =
            (f64::from(self.size), (game.outcomes.count() * game.outcomes.strategies()) as f64);
        let each =
            if self.process == Process::WrightFisher { size * size * (100.0 + size / 2.0) } else { 300.0 };
        switches * each + Order::new(game).cost()
    }

    /// The share of time at each outcome; `None` if it depends on the start.
    pub fn small_mutation_limit(&self, game: &RoleGame, control: &Control) -> Result<Option<Vec<f64>>> {
        let (order, task) =
            (Order::new(game), control.task("fixation chances", game.outcomes.count() as u64));
        let ways_out = |&outcome: &usize| {
            let way = |(role, to): (usize, usize)| {
                let log =
                    self.log_probability(&game.payoffs[(to, role)], &game.payoffs[(outcome, role)], control)?;
                Ok((order.places[to], Extended::from_log(log)))
            };
            task.advance(1).and_then(|()| game.outcomes.switches(outcome).map(way).collect())
        };
        let ways: Vec<Vec<(usize, Extended)>> = order.outcomes.iter().map(ways_out).collect::<Result<_>>()?;
        let by_outcome = |shares: Vec<f64>| order.places.iter().map(|&place| shares[place]).collect();
        if order.cost() > WORTH_ITERATING {
            let in_floats = |ways: &Vec<(usize, Extended)>| {
                ways.iter().map(|&(to, chance)| (to, chance.float())).collect()
            };
            if let Some(shares) = iteration::stationary(ways.iter().map(in_floats).collect(), control)? {
                return Ok(Some(by_outcome(shares)));
            }
        }
        let steps = |from: usize, visit: &mut dyn FnMut(usize, Extended)| {
            for &(to, chance) in &ways[from] {
                visit(to, chance);
            }
        };
        let reduced = reduce(&order.reach, false, steps, control)?;
        let can_step = |from: usize, to: usize| ways[from].iter().any(|way| way.0 == to && !way.1.is_zero());
        let sources = |to: usize| ways[to].iter().map(|way| way.0).filter(move |&from| can_step(from, to));
        Ok(reduced.only_stationary(sources).map(by_outcome))
    }
}

/// The outcomes in an order in which each is near those that one switch reaches, which keeps the chain's band narrow.
struct Order {
    outcomes: Vec<usize>,
    /// Where each outcome stands in it.
    places: Vec<usize>,
    /// For each place, the last that it or an earlier one has a switch to.
    reach: Vec<u32>,
}

impl Order {
    /// That of reducing the chain.
    fn cost(&self) -> f64 {
        self.reach.iter().enumerate().map(|(k, &last)| (f64::from(last) - k as f64).powi(2)).sum()
    }

    /// By the sum of the choices, which is the best order for roles of two strategies (Harper 1966).
    fn new(game: &RoleGame) -> Self {
        let (all, count) = (&game.outcomes, game.outcomes.count());
        let mut outcomes: Vec<usize> = (0..count).collect();
        outcomes.order_by_key(|&outcome| (all.played(outcome).sum::<usize>(), std::cmp::Reverse(outcome)));
        let mut places = vec![0; count];
        for (place, &outcome) in outcomes.iter().enumerate() {
            places[outcome] = place;
        }
        let farthest = |last: &mut usize, &outcome: &usize| {
            *last =
                all.switches(outcome).map(|(_, to)| places[to]).fold(places[outcome].max(*last), usize::max);
            Some(*last as u32)
        };
        Self { reach: outcomes.iter().scan(0, farthest).collect(), outcomes, places }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::float::distance;
    use crate::math::random::Seed;
    use crate::math::rational::ratio;
    use crate::testing::{game, random_roles};

    fn rule(process: Process, fitness: Fitness, selection: Q) -> Replacement {
        Replacement { size: 12, process, fitness, selection }
    }

    #[test]
    fn the_closed_form_is_the_fixation_of_a_constant_game() {
        let control = Control::default();
        for (process, fitness) in [(Process::Fermi, Fitness::Exponential), (Process::Moran, Fitness::Linear)]
        {
            for earned in [[3, 1], [1, 3], [2, 2], [-3, 40]].map(|pair| pair.map(Q::from)) {
                let (selection, game) = (ratio(1, 5), game(Matrix::from_fn(2, 2, |i, _| earned[i].clone())));
                let pair = Population::new(
                    &game,
                    12,
                    process,
                    fitness,
                    &selection,
                    Mutation::uniform(2, 0.0),
                    |error| error,
                )
                .unwrap();
                let plain =
                    fixation::fixation(&pair, &control, &control.task("", 0)).unwrap().log_probability;
                let found =
                    rule(process, fitness, selection).log_probability(&earned[0], &earned[1], &control);
                assert!((found.unwrap() - plain).abs() < 1e-12);
            }
        }
    }

    /// With a common payoff, the chain is reversible, and the shares are proportional to exp((N - 1) w payoff).
    #[test]
    fn a_common_payoff_gives_the_gibbs_distribution_by_either_method() {
        for (counts, selection) in
            [(&[3, 2, 4][..], ratio(1, 10)), (&[2; 11], ratio(1, 500)), (&[2; 11], Q::ONE)]
        {
            let mut game = random_roles(counts, 9, &mut Seed(1).generator());
            game.payoffs =
                Matrix::from_fn(game.payoffs.rows(), counts.len(), |k, _| game.payoffs[(k, 0)].clone());
            let weights: Vec<f64> =
                game.payoffs.each_row().map(|row| libm::exp(11.0 * (&selection * &row[0]).float())).collect();
            let total: f64 = weights.iter().sum();
            let rule = rule(Process::Fermi, Fitness::Exponential, selection);
            let shares = rule.small_mutation_limit(&game, &Control::default()).unwrap().unwrap();
            assert!(distance(&shares, &Vec::from_iter(weights.iter().map(|weight| weight / total))) < 1e-12);
        }
    }
}
