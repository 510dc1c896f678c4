//! Deterministic dynamics of infinite populations.

mod batch;
mod coefficients;
mod continuous;
mod discrete;
mod flow;
mod model;
mod outcome;
mod rest;
mod stepper;
mod stiff;
#[cfg(test)]
mod tests;

pub use batch::{Landing, land};
pub use flow::Flow;
pub use model::{Model, Rule};
pub use outcome::Outcome;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::float::{exponentials, log_add, normalise_logs};
use crate::math::{Q, Real};

/// A run with no `time` ends after this many steps or generations, or this long on the flow's clock.
const SETTLING_STEPS: u64 = 100_000;
const LONGEST_SETTLING: f64 = 1e20;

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
    pub mean: Vec<f64>,
    pub outcome: Outcome,
    /// A measure of speed that needs no clock.
    #[cfg_attr(not(test), expect(dead_code))]
    pub steps: u64,
    /// Why the run stopped early, if it did.
    pub stopped: Option<Error>,
}

/// A run under way. Its clock is in the model's units of time.
struct Run<'a, 'o> {
    model: &'a Model,
    accuracy: f64,
    clock: f64,
    logs: Vec<f64>,
    integral: Vec<f64>,
    steps: u64,
    swings: outcome::Swings,
    observer: Option<Observer<'o>>,
    control: &'a Control,
}

/// How far a stretch between introductions goes.
#[derive(Clone, Copy)]
struct Stretch {
    end: f64,
    /// With no `time`, the step at which it ends if it has not settled.
    settles_by: Option<u64>,
}

impl Stretch {
    /// A run that waits to settle must not stride far past the moment that it does.
    fn longest_step(self, clock: f64) -> f64 {
        if self.settles_by.is_some() { clock.max(10.0) / 8.0 } else { f64::INFINITY }
    }
}

impl Run<'_, '_> {
    fn advance(&mut self, flow: &Flow, stretch: Stretch) -> Result<()> {
        match self.model.rule {
            Rule::Discrete { .. } => discrete::advance(self, flow, stretch),
            _ => continuous::advance(self, flow, stretch),
        }
    }

    /// Whether a run with no `time` may stop at the frequencies `x`.
    fn has_finished(
        &self,
        flow: &Flow,
        stretch: Stretch,
        has_turned: bool,
        x: impl Iterator<Item = f64>,
    ) -> bool {
        stretch.settles_by.is_some_and(|last| {
            self.steps >= last
                || has_turned && self.swings.is_plainly_cycling(self.clock)
                || flow.may_stop(&x.collect::<Vec<_>>(), &outcome::presence(&self.logs), self.clock)
        })
    }

    fn introduce(&mut self, newcomers: &Introduction) {
        let kept = (Q::ONE - &newcomers.share).log();
        for block in self.model.flow.populations.iter().filter(|block| block.contains(&newcomers.strategy)) {
            self.logs[block.clone()].iter_mut().for_each(|log| *log += kept);
            self.logs[newcomers.strategy] = log_add(self.logs[newcomers.strategy], newcomers.share.log());
            normalise_logs(&mut self.logs[block.clone()]);
        }
        self.swings = outcome::Swings::new(self.logs.len());
    }

    fn follow(&mut self, opening: &Flow, schedule: &Schedule) -> Result<()> {
        let model = self.model;
        let mut flow = opening;
        for newcomers in &schedule.introductions {
            self.advance(flow, Stretch { end: newcomers.time * model.pace, settles_by: None })?;
            self.introduce(newcomers);
            flow = &model.flow;
        }
        let end = schedule.time.map_or(self.clock + LONGEST_SETTLING, |time| time * model.pace);
        self.advance(
            flow,
            Stretch { end, settles_by: schedule.time.is_none().then_some(self.steps + SETTLING_STEPS) },
        )?;
        match schedule.common_end.filter(|&end| end > self.clock / model.pace) {
            Some(end) => self.advance(flow, Stretch { end: end * model.pace, settles_by: None }),
            None => Ok(()),
        }
    }
}

/// Runs the population from an exact start. With two roles, the columns follow the rows.
pub fn run(
    model: &Model,
    start: &[Q],
    schedule: &Schedule,
    observer: Option<Observer>,
    control: &Control,
) -> Result<End> {
    let lumped = model.lumped(start);
    let logs = start.iter().map(Q::log).collect();
    run_from_logs(model, lumped.as_ref().unwrap_or(&model.flow), logs, schedule, observer, control)
}

fn run_from_logs(
    model: &Model,
    opening: &Flow,
    logs: Vec<f64>,
    schedule: &Schedule,
    observer: Option<Observer>,
    control: &Control,
) -> Result<End> {
    let n = logs.len();
    let (integral, swings) = (vec![0.0; n], outcome::Swings::new(n));
    let mut run = Run {
        model,
        accuracy: schedule.accuracy,
        clock: 0.0,
        logs,
        integral,
        steps: 0,
        swings,
        observer,
        control,
    };
    let stopped = match run.follow(opening, schedule) {
        Err(error) if error.is_bad_input() => return Err(error),
        other => other.err(),
    };
    let x = exponentials(&run.logs);
    let mut mean = if run.clock > 0.0 { run.integral } else { x.clone() };
    model.flow.normalise(&mut mean);
    let outcome =
        if model.flow.is_at_rest(&x, &outcome::presence(&run.logs), outcome::settled_tolerance(run.accuracy))
        {
            Outcome::Settled
        } else if run.swings.is_cycling(run.clock, 2) {
            Outcome::Cycling
        } else {
            Outcome::Moving
        };
    let time = schedule.end().filter(|_| stopped.is_none()).unwrap_or(run.clock / model.pace);
    Ok(End { time, logs: run.logs, mean, outcome, steps: run.steps, stopped })
}
