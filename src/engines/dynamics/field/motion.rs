//! Which method moves a field, under each rule.

use std::ops::Range;

use super::continuous::{self, has_ramps};
use super::equations::Equations;
use super::rest::Balance;
use super::system::FieldSystem;
use crate::engines::dynamics::best_response::curved;
use crate::engines::dynamics::discrete;
use crate::engines::dynamics::linearisation::CLEAR_GAIN;
use crate::engines::dynamics::outcome::Tolerance;
use crate::engines::dynamics::rule::Rule;
use crate::engines::dynamics::run::{Dynamics, End, Remark, Run, Segment};
use crate::engines::dynamics::spectrum::{Instability, Signs};
use crate::error::{Error, Result};
use crate::game::field::Domain;
use crate::math::float::normalise_logs;

/// Where payoffs depend on the time, best replies are compared at least this often.
const LONGEST_UNWATCHED: f64 = 0.02;

impl FieldSystem {
    fn at(&self, clock: f64, has_ramps: bool) -> Balance<'_> {
        Balance { system: self, clock, has_ramps }
    }

    /// x_i becomes x_i (b + f_i) / (b + m), and each stock grows by its rate.
    fn next_generation(&self, run: &Run) -> Result<[Vec<f64>; 2]> {
        let values = self.evaluated(run.clock, self.inputs(&run.logs, &run.coordinates))?;
        let grown = |(log, fitness): (&f64, f64)| log + libm::log(fitness);
        let mut logs: Vec<f64> = run.logs.iter().zip(self.fitnesses(&values)?).map(grown).collect();
        if logs.iter().all(|log| log.is_infinite()) {
            return Err(Error::input(format!(
                "every fitness is zero {}, but fitness counts offspring",
                self.place(&values)
            ))
            .help("raise `baseline` in [dynamics]; it is added to every payoff"));
        }
        normalise_logs(&mut logs);
        let rates = self.outputs().skip(logs.len()).map(|register| values.registers[register]);
        let stocks: Vec<f64> = run.coordinates.iter().zip(rates).map(|(value, rate)| value + rate).collect();
        if stocks.iter().all(|value| value.is_finite()) {
            Ok([logs, stocks])
        } else {
            Err(self.runaway(&values))
        }
    }

    /// A state in this system's coordinates, from the frequencies and then the stocks.
    fn coordinates(&self, state: &[f64]) -> Vec<f64> {
        let (x, stocks) = state.split_at(self.strategies());
        let stocks = self.domains.iter().zip(stocks).map(|(domain, &value)| domain.coordinate(value));
        x.iter().map(|&share| libm::log(share)).chain(stocks).collect()
    }

    /// How fast the frequencies and then the stocks change, on the clock. It is not-a-number where an expression has no value.
    pub fn velocity(&self, state: &[f64]) -> Vec<f64> {
        let (n, mut equations, coordinates) =
            (self.strategies(), Equations::new(self, false), self.coordinates(state));
        let y = equations.state(&coordinates[..n], &coordinates[n..]);
        let mut rate = y.clone();
        if !equations.derivative(0.0, &y, &mut rate) {
            return vec![f64::NAN; state.len()];
        }
        let mean: f64 = state[..n].iter().zip(&rate).map(|(share, rate)| share * rate).sum();
        let speed = |k: usize| match k.checked_sub(n).map(|stock| self.domains[stock]) {
            None if self.law.is_logarithmic() => state[k] * (rate[k] - mean),
            None | Some(Domain::Any) => rate[k],
            Some(Domain::Positive) => state[k] * rate[k],
            Some(Domain::Share) => state[k] * (1.0 - state[k]) * rate[k],
        };
        (0..state.len()).map(speed).collect()
    }

    /// Whether the frequencies and stocks in `state`, which are right to within rounding, are a rest point.
    pub fn rests_at(&self, state: &[f64]) -> bool {
        self.at(0.0, false).rest_point(&self.coordinates(state), Tolerance::COMPUTED).is_some()
    }

    /// Those at such a rest point; `None` for a rule that has no eigenvalues to go by.
    pub fn eigenvalue_signs(&self, state: &[f64]) -> Option<Signs> {
        self.rule.has_eigenvalues().then_some(())?;
        Some(Signs::of(&self.at(0.0, false).blocks(&self.coordinates(state))?))
    }
}

impl Dynamics for FieldSystem {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn populations(&self) -> &[Range<usize>] {
        &self.populations
    }

    fn time_scale(&self) -> f64 {
        self.time_scale
    }

    fn span(&self) -> f64 {
        1.0
    }

    fn advance(&self, run: &mut Run, segment: Segment) -> Result<()> {
        self.evaluated(run.clock, self.inputs(&run.logs, &run.coordinates))?;
        match self.rule {
            Rule::Discrete { .. } => discrete::follow(run, segment, |run| self.next_generation(run)),
            Rule::BestResponse => curved::advance(run, self, segment),
            _ => continuous::advance(run, self, segment),
        }
    }

    fn is_at_rest(&self, run: &Run, tolerance: Tolerance) -> bool {
        let y = [&run.logs[..], &run.coordinates].concat();
        self.at(run.clock, has_ramps(&run.remarks)).rest_point(&y, tolerance).is_some()
    }

    fn instability(&self, end: &End) -> Option<Instability> {
        let balance = self.at(end.time * self.time_scale, has_ramps(&end.remarks));
        let y = [&end.logs[..], &end.coordinates].concat();
        if balance.has_invader(&y, CLEAR_GAIN) {
            return Some(Instability::Invader);
        }
        self.rule.has_eigenvalues().then_some(())?;
        Signs::of(&balance.blocks(&balance.rest_point(&y, Tolerance::settled(1.0))?)?).instability()
    }

    fn first_coordinates(&self) -> Vec<f64> {
        self.domains
            .iter()
            .zip(&self.game.stocks)
            .map(|(domain, stock)| domain.coordinate(stock.initial))
            .collect()
    }

    fn variables(&self, clock: f64, logs: &[f64], coordinates: &[f64], remarks: &[Remark]) -> Vec<f64> {
        let mut values = self.values();
        self.evaluate(&mut values, clock, self.inputs(logs, coordinates), has_ramps(remarks));
        self.game.values.iter().map(|&register| values.registers[register]).collect()
    }

    fn units(&self, coordinates: &[f64]) -> Vec<f64> {
        let unit = |((domain, scale), &coordinate): ((&Domain, &f64), &f64)| match domain {
            Domain::Any => scale.max(coordinate.abs()),
            Domain::Positive => (scale / domain.value(coordinate)).max(1.0),
            Domain::Share => libm::exp(coordinate.abs()),
        };
        self.domains.iter().zip(&self.scales).zip(coordinates).map(unit).collect()
    }
}

impl curved::Rewards for FieldSystem {
    fn at(&self, clock: f64, x: &[f64], stocks: &[f64]) -> Result<Vec<(f64, f64)>> {
        Ok(self.with_sizes(&self.evaluated(clock, x.iter().chain(stocks).copied())?))
    }

    fn next_stop(&self, from: f64, to: f64) -> f64 {
        let to = self.stop_after(from).min(to);
        if self.game.depends_on_time() { to.min(from + LONGEST_UNWATCHED).max(from.next_up()) } else { to }
    }
}
