//! A field under a rule: its coordinates, its clock, and the evaluation of its expressions.

use std::ops::Range;

use rand::RngExt;

use super::boundaries::stops_in_time;
use super::sliding::mixture;
use crate::control::Control;
use crate::engines::dynamics::flow::{ROUNDING, SMALLEST_SHARE};
use crate::engines::dynamics::law::Law;
use crate::engines::dynamics::rule::Rule;
use crate::error::{Error, Result, shorten};
use crate::expr::{Boundary, Register};
use crate::game::FieldGame;
use crate::game::field::Domain;
use crate::math::Real;
use crate::math::float::{largest, normalise_logs};
use crate::math::random::Seed;
use crate::sorting::Sorting;

/// So many states are sampled to see how large the payoffs and their differences are.
const SAMPLES: usize = 15;
/// Half the width of the ramp that replaces a jump, relative to the terms that are compared.
pub const RAMP: f64 = 1e-6;
const MOST_NAMED: usize = 12;

pub struct FieldSystem {
    pub game: FieldGame,
    pub rule: Rule,
    pub(super) law: Law,
    pub(super) populations: [Range<usize>; 1],
    /// A power of 2, so that a time is the same on the clock and off it.
    pub(super) time_scale: f64,
    /// For each stock, the domain that its coordinate covers: itself, its logarithm, or its log-odds.
    pub(super) domains: Vec<Domain>,
    /// For each stock, a size that is typical of it.
    pub(super) scales: Vec<f64>,
    /// The clocks at which a step must end.
    stops: Vec<f64>,
    /// Those that depend on the state.
    pub(super) boundaries: Vec<Boundary>,
    /// For each register, the width that a jump there gets if a population slides along it.
    pub(super) ramps: Vec<f64>,
    /// How large the rounding of the payoffs typically is, relative to their differences.
    pub noise: f64,
}

/// The results of the program at one state.
pub struct Values {
    pub registers: Vec<f64>,
}

/// A share or a variable that is present is never taken for absent, however rare.
pub fn exp_of_present(log: f64) -> f64 {
    if log.is_finite() { libm::exp(log).max(SMALLEST_SHARE) } else { libm::exp(log) }
}

impl Domain {
    pub fn value(self, coordinate: f64) -> f64 {
        match self {
            Self::Any => coordinate,
            Self::Positive => exp_of_present(coordinate),
            Self::Share => 1.0 / (1.0 + 1.0 / exp_of_present(coordinate)),
        }
    }

    pub fn coordinate(self, value: f64) -> f64 {
        match self {
            Self::Any => value,
            Self::Positive => libm::log(value),
            Self::Share => libm::log(value) - libm::log1p(-value),
        }
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.retain(|value| value.is_normal());
    values.order_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

impl FieldSystem {
    /// A run can be followed up to the time `end`.
    pub fn new(game: &FieldGame, rule: Rule, end: f64, control: &Control) -> Result<Self> {
        let (n, is_smooth) =
            (game.strategies.len(), !matches!(rule, Rule::Discrete { .. } | Rule::BestResponse));
        let mut system = Self {
            law: Law::new(&rule, |temperature| (1.0 / temperature.float()).min(f64::MAX)),
            populations: std::array::from_fn(|_| 0..n),
            time_scale: 1.0,
            domains: game
                .stocks
                .iter()
                .map(|stock| if is_smooth { stock.domain } else { Domain::Any })
                .collect(),
            scales: Vec::new(),
            stops: Vec::new(),
            boundaries: game
                .program
                .boundaries()
                .into_iter()
                .filter(|boundary| boundary.uses_state)
                .collect(),
            ramps: vec![0.0; game.program.registers()],
            noise: 0.0,
            game: game.clone(),
            rule,
        };
        system.measure();
        if game.depends_on_time() && !system.rule.is_discrete() {
            let stops = stops_in_time(&game.program, 1 + n + game.stocks.len(), end, control);
            let timed = game.outputs().find(|output| game.program.uses_time(output.register));
            let stops = stops.map_err(|error| {
                timed.into_iter().fold(error, |error, output| error.at(|| output.place.clone()))
            })?;
            system.stops = stops.into_iter().map(|time| time * system.time_scale).collect();
        }
        Ok(system)
    }

    /// Sets the scales from some random frequencies, with the variables at their start.
    fn measure(&mut self) {
        let (game, mut generator) = (&self.game, Seed(0).generator());
        let initial: Vec<f64> = game.stocks.iter().map(|stock| stock.initial).collect();
        let sample = |_| {
            let weight = |_| libm::log(-libm::log(generator.sample::<f64, _>(rand::distr::Open01)));
            let mut logs: Vec<f64> = self.populations[0].clone().map(weight).collect();
            normalise_logs(&mut logs);
            let mut values = self.values();
            self.evaluate(&mut values, 0.0, logs.into_iter().map(libm::exp).chain(initial.clone()), false);
            (game.program.sizes(&values.registers), values.registers)
        };
        let (sizes, values): (Vec<_>, Vec<_>) = (0..SAMPLES).map(sample).unzip();
        let typical = |of: &[Vec<f64>], measure: &dyn Fn(&[f64]) -> f64| {
            median(of.iter().map(|all| measure(all)).collect())
        };
        let of_payoffs =
            |all: &[f64], sign: f64| largest(game.payoffs.iter().map(|payoff| sign * all[payoff.register]));
        let spread = typical(&values, &|all| of_payoffs(all, 1.0) + of_payoffs(all, -1.0));
        let speed = |k: usize| typical(&values, &|all| all[game.stocks[k].rate.register].abs());
        let relative_speeds = (0..initial.len()).filter_map(|k| Some(speed(k)? / initial[k].abs()));
        let pace = spread.or_else(|| median(relative_speeds.collect())).unwrap_or(1.0);
        if self.rule.is_paced_by_payoffs() {
            self.time_scale = libm::exp2(libm::log2(pace).round().clamp(-300.0, 300.0));
        }
        let scale = |k: usize| {
            if initial[k] == 0.0 { speed(k).map_or(1.0, |speed| speed / pace) } else { initial[k].abs() }
        };
        self.scales = (0..initial.len()).map(scale).collect();
        let terms = typical(&sizes, &|all| of_payoffs(all, 1.0));
        self.noise = spread.zip(terms).map_or(0.0, |(spread, terms)| f64::EPSILON * terms / spread);
        for jump in self.boundaries.iter().filter(|boundary| boundary.is_jump) {
            let size = typical(&sizes, &|all| all[jump.left] + jump.right.map_or(0.0, |right| all[right]));
            self.ramps[jump.register] = RAMP * size.unwrap_or(1.0);
        }
    }

    pub fn strategies(&self) -> usize {
        self.populations[0].end
    }

    /// The first clock after this one at which a step must end.
    pub(super) fn stop_after(&self, clock: f64) -> f64 {
        self.stops.get(self.stops.partition_point(|&stop| stop <= clock)).copied().unwrap_or(f64::INFINITY)
    }

    /// Room for one evaluation.
    pub(super) fn values(&self) -> Values {
        Values { registers: vec![0.0; self.game.program.registers()] }
    }

    /// The program's inputs after the time: the frequencies, and then the stocks.
    pub(super) fn inputs<'a>(
        &'a self,
        logs: &'a [f64],
        coordinates: &'a [f64],
    ) -> impl Iterator<Item = f64> + 'a {
        let stocks =
            self.domains.iter().zip(coordinates).map(|(domain, &coordinate)| domain.value(coordinate));
        logs.iter().map(|&log| exp_of_present(log)).chain(stocks)
    }

    /// Tells whether every payoff, rate and stock has a value.
    pub(super) fn evaluate(
        &self,
        values: &mut Values,
        clock: f64,
        inputs: impl IntoIterator<Item = f64>,
        has_ramps: bool,
    ) -> bool {
        let all = [clock / self.time_scale].into_iter().chain(inputs);
        for (register, input) in values.registers.iter_mut().zip(all) {
            *register = input;
        }
        self.game.program.evaluate(&mut values.registers, &[]);
        if has_ramps
            && let Some(mixed) =
                mixture(self.sides(values).into_iter().map(|side| (side.0, side.1.registers)))
        {
            values.registers = mixed;
        }
        self.is_defined(values)
    }

    pub(super) fn is_defined(&self, values: &Values) -> bool {
        let stocks = (1 + self.strategies()..).take(self.domains.len());
        self.outputs().chain(stocks).all(|register| values.registers[register].is_finite())
    }

    /// The same, with an error that names the state if one has none.
    pub(super) fn evaluated(&self, clock: f64, inputs: impl IntoIterator<Item = f64>) -> Result<Values> {
        let mut values = self.values();
        if self.evaluate(&mut values, clock, inputs, false) {
            Ok(values)
        } else {
            Err(self.undefined(&values))
        }
    }

    /// The registers of the payoffs, and then those of the rates of the coordinates.
    pub(super) fn outputs(&self) -> impl Iterator<Item = Register> {
        let rates = (self.game.stocks.iter().zip(&self.domains)).map(|(stock, &domain)| {
            if domain == Domain::Any { stock.rate.register } else { stock.reduced_rate }
        });
        self.game.payoffs.iter().map(|payoff| payoff.register).chain(rates)
    }

    /// Each of the [`Self::outputs`], with the size of its terms.
    pub(super) fn with_sizes(&self, values: &Values) -> Vec<(f64, f64)> {
        let sizes = self.game.program.sizes(&values.registers);
        self.outputs().map(|register| (values.registers[register], sizes[register])).collect()
    }

    /// "at time 3, where A = 0.2 and B = 0.8".
    pub(super) fn place(&self, Values { registers }: &Values) -> String {
        let short = |value: f64| {
            format!("{value:.5e}").parse::<f64>().map_or(value.to_string(), |v| format!("{v:?}"))
        };
        let names = [&self.game.strategies[..], &self.game.stock_names()].concat();
        let named = |(name, &value): (&String, &f64)| {
            format!("{} = {}", shorten(name, 40), short(value).trim_end_matches(".0"))
        };
        let mut parts: Vec<String> = names.iter().zip(&registers[1..]).take(MOST_NAMED).map(named).collect();
        parts.extend((names.len() > MOST_NAMED).then(|| "and so on".to_owned()));
        let unit = if self.rule.is_discrete() { "generation" } else { "time" };
        format!("at {unit} {}, where {}", short(registers[0]).trim_end_matches(".0"), parts.join(", "))
    }

    /// Why the first of the outputs that has no value has none.
    pub(super) fn undefined(&self, values: &Values) -> Error {
        let mut outputs = self.outputs().zip(self.game.outputs());
        let Some((register, output)) = outputs.find(|(register, _)| !values.registers[*register].is_finite())
        else {
            return self.runaway(values);
        };
        let fault = self.game.program.fault(register, &values.registers);
        Error::input(format!("{} has no value {}: {fault}", output.name, self.place(values)))
            .help("start elsewhere, shorten `time`, or guard the expression with if(test, a, b)")
            .at(|| output.place.clone())
    }

    pub(super) fn runaway(&self, values: &Values) -> Error {
        Error::input(format!("a payoff or a variable grows without bound {}", self.place(values)))
            .help("check the expressions for a division by zero or for explosive growth, or shorten `time`")
    }

    /// The baseline plus each payoff. It is an error if that is negative for a strategy that is present.
    pub(super) fn fitnesses(&self, values: &Values) -> Result<Vec<f64>> {
        let (baseline, n) = (self.rule.baseline().map_or(0.0, Real::float), self.strategies());
        let payoffs = self.with_sizes(values);
        let is_negative = |&i: &usize| {
            values.registers[1 + i] > 0.0
                && baseline + payoffs[i].0 < -ROUNDING * (baseline.abs() + payoffs[i].1)
        };
        let Some(i) = (0..n).find(is_negative) else {
            return Ok(payoffs[..n].iter().map(|payoff| (baseline + payoff.0).max(0.0)).collect());
        };
        let (name, place) = (shorten(&self.game.strategies[i], 60), self.place(values));
        Err(Error::input(format!(
            "the fitness of `{name}` is negative {place}, but fitness counts offspring"
        ))
        .help(format!(
            "set `baseline` in [dynamics] to {} or more; it is added to every payoff",
            (-payoffs[i].0).floor() + 1.0
        )))
    }

    /// The payoffs at these frequencies, in a field without stocks. One that has no value is not-a-number.
    pub fn payoffs(&self, x: &[f64]) -> Vec<f64> {
        let mut values = self.values();
        self.evaluate(&mut values, 0.0, x.iter().copied(), false);
        let finite = |value: f64| if value.is_finite() { value } else { f64::NAN };
        self.outputs().map(|register| finite(values.registers[register])).collect()
    }
}
