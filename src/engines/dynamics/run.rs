//! What a run is asked to do, what moves it, its state on the way, and what it leaves at the end.

use std::mem::discriminant;
use std::ops::Range;

use super::flow::normalise;
use super::oscillation::{Oscillations, SMALLEST_DRIFT};
use super::outcome::{Outcome, SHORTEST_RUN, Tolerance};
use super::rule::Rule;
use super::spectrum::Instability;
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
    /// Its place among the strategies of all populations.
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

/// For each of some times within the step, gives the logarithms of the frequencies, and then the values of any variables.
pub type Interpolant<'a> = &'a mut dyn FnMut(&[f64]) -> Vec<Vec<f64>>;

/// How many times to give it between two looks at Ctrl-C.
pub const TIMES_AT_ONCE: usize = 8;

type StatesAfter<'a> = &'a mut dyn FnMut(&[f64]) -> Vec<[Vec<f64>; 2]>;

/// Sees a run step by step, as the times `from` and `to`.
pub type Observer<'a> = &'a mut dyn FnMut(f64, f64, Interpolant) -> Result<()>;

/// Something about how a run was followed that its reader should know. Each has the user's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark {
    /// Best replies tied, and the rule allowed more than one way on.
    Fork { time: f64 },
    /// Best replies changed too often to follow singly from then on. The frequencies may be off by `error`.
    Averaged { time: f64, error: f64 },
    /// The population stuck to a jump in the payoffs, which became a steep ramp.
    Sliding { time: f64 },
}

/// A game under a rule. It moves a run on a clock of its own, on which rates are of order 1.
pub trait Dynamics: Sync {
    fn rule(&self) -> &Rule;

    fn populations(&self) -> &[Range<usize>];

    /// Units of the clock per unit of the user's time.
    fn time_scale(&self) -> f64;

    /// How much slower than the fastest change another can be.
    fn span(&self) -> f64;

    fn advance(&self, run: &mut Run, segment: Segment) -> Result<()>;

    fn is_at_rest(&self, run: &Run, tolerance: Tolerance) -> bool;

    /// What is unstable about the state at which a run has settled.
    fn instability(&self, end: &End) -> Option<Instability>;

    /// Whether a run can meet a state at which the game makes no sense.
    fn can_fail(&self) -> bool {
        true
    }

    /// The same dynamics in a form that keeps to what is proved about this exact `start`, if there is one.
    fn lumped(&self, _start: &[Q], _control: &Control) -> Result<Option<Box<dyn Dynamics>>> {
        Ok(None)
    }

    /// Whether small errors cannot move the end of the run from these `logs`. That needs a relative gain
    /// above `least_gain` at the start.
    fn is_plainly_robust(&self, _logs: &[f64], _least_gain: f64) -> bool {
        false
    }

    /// The ends of those `starts`, given by their logarithms, that can be run together.
    fn run_together(
        &self,
        starts: &[Vec<f64>],
        _: &Schedule,
        _: &Control,
    ) -> Result<Vec<Option<FinalState>>> {
        Ok(vec![None; starts.len()])
    }

    /// The coordinates in which variables are followed, at the start.
    fn first_coordinates(&self) -> Vec<f64> {
        Vec::new()
    }

    /// The values of all variables, at this `clock` and these coordinates, on a run with these remarks.
    fn variables(&self, _clock: f64, _logs: &[f64], _coordinates: &[f64], _: &[Remark]) -> Vec<f64> {
        Vec::new()
    }

    /// For each of the `coordinates`, the change that counts as large.
    fn units(&self, _coordinates: &[f64]) -> Vec<f64> {
        Vec::new()
    }
}

#[derive(Clone)]
pub struct FinalState {
    pub x: Vec<f64>,
    pub is_settled: bool,
}

pub struct End {
    pub time: f64,
    /// The logarithms of the final frequencies; minus infinity for an absent strategy.
    pub logs: Vec<f64>,
    pub variables: Vec<f64>,
    pub(super) coordinates: Vec<f64>,
    /// The time average of the frequencies.
    pub mean: Vec<f64>,
    pub outcome: Outcome,
    pub remarks: Vec<Remark>,
    /// A measure of speed that needs no clock.
    pub steps: u64,
    /// When a twin of this run is to be perturbed, on the flow's clock.
    pub(super) perturbation_times: Vec<f64>,
    /// Why the run stopped early, if it did.
    pub stopped: Option<Error>,
}

/// A run under way. Its clock is in the flow's units of time.
pub struct Run<'a, 'o> {
    pub dynamics: &'a dyn Dynamics,
    pub accuracy: f64,
    pub clock: f64,
    pub logs: Vec<f64>,
    /// Those of any variables.
    pub coordinates: Vec<f64>,
    pub remarks: Vec<Remark>,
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
        dynamics: &'a dyn Dynamics,
        logs: Vec<f64>,
        accuracy: f64,
        observer: Option<Observer<'o>>,
        control: &'a Control,
    ) -> Self {
        let coordinates = dynamics.first_coordinates();
        Self {
            dynamics,
            accuracy,
            clock: 0.0,
            integral: vec![0.0; logs.len()],
            steps: 0,
            most_steps: MAX_STEPS,
            perturbation_times: Vec::new(),
            oscillations: Oscillations::new(logs.len() + coordinates.len()),
            coordinates,
            remarks: Vec::new(),
            logs,
            observer,
            control,
            task: "running the population",
        }
    }

    /// The user's time.
    pub fn time(&self) -> f64 {
        self.clock / self.dynamics.time_scale()
    }

    /// Keeps the first remark of each kind.
    pub fn remark(&mut self, remark: Remark) {
        if !self.remarks.iter().any(|earlier| discriminant(earlier) == discriminant(&remark)) {
            self.remarks.push(remark);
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
        let reached = self.time();
        Err(Error::unfinished(format!(
            "the integration stopped at time {reached:.6}, after its limit of {} steps",
            self.most_steps
        ))
        .help("shorten `time`: the population moves too fast to follow for that long"))
    }

    /// Whether a run with no `time` may stop. It does so at once if it `is_at_rest` by [`Tolerance::FINISHED`].
    pub fn has_finished(
        &self,
        segment: Segment,
        has_turned: bool,
        is_at_rest: impl FnOnce() -> bool,
    ) -> bool {
        segment.step_limit.is_some_and(|last| {
            self.steps >= last
                || has_turned && self.oscillations.is_plainly_cycling(self.clock)
                || self.clock >= SHORTEST_RUN && is_at_rest()
        })
    }

    /// The same at the state that the run holds.
    pub fn may_stop(&self, segment: Segment, has_turned: bool) -> bool {
        self.has_finished(segment, has_turned, || self.dynamics.is_at_rest(self, Tolerance::FINISHED))
    }

    /// Shows the observer a step that ends at the clock `to`. `state_after` gives the logarithms and the
    /// coordinates at a time since the step began.
    pub fn show_step(&mut self, to: f64, mut state_after: impl FnMut(f64) -> [Vec<f64>; 2]) -> Result<()> {
        self.show_step_at_once(to, &mut |elapsed| elapsed.iter().map(|&time| state_after(time)).collect())
    }

    /// The same where several states are found more quickly together.
    pub fn show_step_at_once(&mut self, to: f64, states_after: StatesAfter) -> Result<()> {
        let Some(observer) = &mut self.observer else { return Ok(()) };
        let (dynamics, from, time_scale) = (self.dynamics, self.clock, self.dynamics.time_scale());
        observer(from / time_scale, to / time_scale, &mut |times| {
            let elapsed: Vec<f64> =
                times.iter().map(|time| (time * time_scale - from).clamp(0.0, to - from)).collect();
            let with_variables = |([mut logs, coordinates], elapsed): ([Vec<f64>; 2], &f64)| {
                logs.extend(dynamics.variables(from + elapsed, &logs, &coordinates, &self.remarks));
                logs
            };
            states_after(&elapsed).into_iter().zip(&elapsed).map(with_variables).collect()
        })
    }

    /// Moves to a state at the clock `to`, on a path that has not turned since the last one. Tells whether a
    /// half-cycle has ended.
    pub fn move_to(&mut self, to: f64, [logs, coordinates]: [Vec<f64>; 2], cost: u64) -> bool {
        let units = self.dynamics.units(&self.dynamics.first_coordinates());
        let scaled = coordinates.iter().zip(&self.coordinates).zip(units);
        let pairs = logs.iter().copied().zip(self.logs.iter().copied());
        let mut has_turned = false;
        for (i, (new, old)) in
            pairs.chain(scaled.map(|((new, old), unit)| (new / unit, old / unit))).enumerate()
        {
            let drifts = i >= logs.len() && old - new > SMALLEST_DRIFT;
            has_turned |= self.oscillations.record(i, to, None, new, new > old || drifts);
        }
        (self.logs, self.coordinates) = (logs, coordinates);
        self.move_clock(to, cost);
        has_turned
    }

    pub fn introduce(&mut self, newcomers: &Introduction) {
        let log_kept = (Q::ONE - &newcomers.share).log();
        for block in self.dynamics.populations().iter().filter(|block| block.contains(&newcomers.strategy)) {
            for log in &mut self.logs[block.clone()] {
                *log += log_kept;
            }
            self.logs[newcomers.strategy] = log_add(self.logs[newcomers.strategy], newcomers.share.log());
            normalise_logs(&mut self.logs[block.clone()]);
        }
        self.forget_oscillations();
    }

    pub fn forget_oscillations(&mut self) {
        self.oscillations = Oscillations::new(self.logs.len() + self.coordinates.len());
    }

    fn outcome(&self) -> Outcome {
        if self.dynamics.is_at_rest(self, Tolerance::settled(self.accuracy)) {
            Outcome::Settled
        } else if self.oscillations.is_cycling(self.clock) {
            Outcome::Cycling
        } else {
            Outcome::Moving
        }
    }

    pub fn into_end(self, time: f64, stopped: Option<Error>) -> End {
        let x = exponentials(&self.logs);
        let outcome = self.outcome();
        let mut mean = if self.clock > 0.0 { self.integral } else { x };
        normalise(self.dynamics.populations(), &mut mean);
        End {
            time,
            variables: self.dynamics.variables(self.clock, &self.logs, &self.coordinates, &self.remarks),
            logs: self.logs,
            coordinates: self.coordinates,
            remarks: self.remarks,
            mean,
            outcome,
            steps: self.steps,
            perturbation_times: self.perturbation_times,
            stopped,
        }
    }
}
