//! What a run is asked to do, its state on the way, and what it leaves at the end.

use super::flow::{Flow, ROUNDING};
use super::oscillation::Oscillations;
use super::outcome::{Outcome, SHORTEST_RUN, Tolerance, presence};
use super::system::System;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::float::{exponentials, log_add, normalise_logs};
use crate::math::{Q, Real};

const MAX_STEPS: u64 = 5_000_000;
/// A twin run is perturbed where this run had taken so many steps, twice as many, four times, and so on.
const FIRST_PERTURBATION: u64 = 32;
/// A run that waits to settle takes at least this many steps to double its clock.
const STEPS_PER_DOUBLING: f64 = 8.0;

/// Newcomers: at `time`, their population becomes (1 - share) x plus `share` of `strategy`.
#[derive(Clone, Debug)]
pub struct Introduction {
    pub time: f64,
    /// With two roles, the columns are numbered after the rows.
    pub strategy: usize,
    pub share: Q,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    /// `None` runs until the population settles or is seen to cycle, within a bound.
    pub time: Option<f64>,
    /// Where a run with no `time` goes on to, once it has taken the very steps that it would take anyway.
    pub common_end: Option<f64>,
    pub accuracy: f64,
    /// In order of time.
    pub introductions: Vec<Introduction>,
}

impl Schedule {
    pub fn until(time: f64, accuracy: f64) -> Self {
        Self { time: Some(time), common_end: None, accuracy, introductions: Vec::new() }
    }

    pub fn end(&self) -> Option<f64> {
        self.time.or(self.common_end)
    }
}

/// Gives the logarithms of the frequencies at a time within the step.
pub type Interpolant<'a> = &'a mut dyn FnMut(f64) -> Vec<f64>;

/// Sees a run step by step, as the times `from` and `to`.
pub type Observer<'a> = &'a mut dyn FnMut(f64, f64, Interpolant) -> Result<()>;

pub struct End {
    pub time: f64,
    /// The logarithms of the final frequencies; minus infinity for an absent strategy.
    pub logs: Vec<f64>,
    /// The time average of the frequencies.
    pub mean: Vec<f64>,
    pub outcome: Outcome,
    /// A measure of speed that needs no clock.
    pub steps: u64,
    /// When a twin of this run is to be perturbed, on the flow's clock.
    pub(super) perturbation_times: Vec<f64>,
    /// Why the run stopped early, if it did.
    pub stopped: Option<Error>,
}

/// A run under way. Its clock is in the flow's units of time.
pub struct Run<'a, 'o> {
    pub system: &'a System,
    pub accuracy: f64,
    pub clock: f64,
    pub logs: Vec<f64>,
    /// The integral of the frequencies over time.
    pub integral: Vec<f64>,
    pub steps: u64,
    /// In continuous time, the run is given up after this many steps.
    pub most_steps: u64,
    pub perturbation_times: Vec<f64>,
    pub oscillations: Oscillations,
    pub observer: Option<Observer<'o>>,
    pub control: &'a Control,
    /// Its name in reports of progress.
    pub task: &'static str,
    can_have_negative_fitness: bool,
}

/// The part of a run that lies between two introductions.
#[derive(Clone, Copy)]
pub struct Segment {
    pub end: f64,
    /// With no `time`, the step at which it ends if it has not settled.
    pub step_limit: Option<u64>,
}

impl Segment {
    pub fn until(end: f64) -> Self {
        Self { end, step_limit: None }
    }

    /// A run that waits to settle must not stride far past the moment that it does.
    pub fn longest_step(self, clock: f64) -> f64 {
        if self.step_limit.is_some() { clock.max(SHORTEST_RUN) / STEPS_PER_DOUBLING } else { f64::INFINITY }
    }
}

impl<'a, 'o> Run<'a, 'o> {
    pub fn new(
        system: &'a System,
        logs: Vec<f64>,
        accuracy: f64,
        observer: Option<Observer<'o>>,
        control: &'a Control,
    ) -> Self {
        Self {
            system,
            accuracy,
            clock: 0.0,
            integral: vec![0.0; logs.len()],
            steps: 0,
            most_steps: MAX_STEPS,
            perturbation_times: Vec::new(),
            oscillations: Oscillations::new(logs.len()),
            logs,
            observer,
            control,
            task: "running the population",
            can_have_negative_fitness: system.can_have_negative_fitness(),
        }
    }

    /// Moves the clock on, by a step that counts as `cost`.
    #[inline]
    pub fn move_clock(&mut self, clock: f64, cost: u64) {
        (self.clock, self.steps) = (clock, self.steps + cost);
        if self.steps >= FIRST_PERTURBATION << self.perturbation_times.len() {
            self.perturbation_times.push(clock);
        }
    }

    pub fn check_step_limit(&self) -> Result<()> {
        if self.steps <= self.most_steps {
            return Ok(());
        }
        let reached = self.clock / self.system.time_scale;
        Err(Error::unfinished(format!(
            "the integration stopped at time {reached:.6}, after its limit of {} steps",
            self.most_steps
        ))
        .help("shorten `time`: the population moves too fast to follow for that long"))
    }

    pub fn checks_fitness(&self) -> bool {
        self.can_have_negative_fitness
    }

    /// Fails if a strategy that is present has a fitness below zero by more than rounding.
    pub fn check_fitness(&self, flow: &Flow, x: &[f64]) -> Result<()> {
        if !self.can_have_negative_fitness {
            return Ok(());
        }
        let chances = flow.payoffs.chances(x);
        for i in (0..x.len()).filter(|&i| x[i] > 0.0 || self.logs[i].is_finite()) {
            let (fitness, size) = flow.payoffs.terms(x.len() + i, &chances);
            if fitness < -ROUNDING * size {
                return Err(self.system.fitness_error("a fitness is negative", self.clock));
            }
        }
        Ok(())
    }

    /// Whether a run with no `time` may stop at the frequencies `x`.
    pub fn has_finished(
        &self,
        flow: &Flow,
        segment: Segment,
        has_turned: bool,
        x: impl Iterator<Item = f64>,
    ) -> bool {
        segment.step_limit.is_some_and(|last| {
            self.steps >= last
                || has_turned && self.oscillations.is_plainly_cycling(self.clock)
                || flow.may_stop(&x.collect::<Vec<_>>(), &presence(&self.logs), self.clock)
        })
    }

    pub fn introduce(&mut self, newcomers: &Introduction) {
        let log_kept = (Q::ONE - &newcomers.share).log();
        for block in self.system.flow.populations.iter().filter(|block| block.contains(&newcomers.strategy)) {
            for log in &mut self.logs[block.clone()] {
                *log += log_kept;
            }
            self.logs[newcomers.strategy] = log_add(self.logs[newcomers.strategy], newcomers.share.log());
            normalise_logs(&mut self.logs[block.clone()]);
        }
        self.oscillations = Oscillations::new(self.logs.len());
    }

    fn outcome(&self, x: &[f64]) -> Outcome {
        if self.system.flow.is_at_rest(x, &presence(&self.logs), Tolerance::settled(self.accuracy)) {
            Outcome::Settled
        } else if self.oscillations.is_cycling(self.clock) {
            Outcome::Cycling
        } else {
            Outcome::Moving
        }
    }

    pub fn into_end(self, time: f64, stopped: Option<Error>) -> End {
        let x = exponentials(&self.logs);
        let outcome = self.outcome(&x);
        let mut mean = if self.clock > 0.0 { self.integral } else { x };
        self.system.flow.normalise(&mut mean);
        End {
            time,
            logs: self.logs,
            mean,
            outcome,
            steps: self.steps,
            perturbation_times: self.perturbation_times,
            stopped,
        }
    }
}
