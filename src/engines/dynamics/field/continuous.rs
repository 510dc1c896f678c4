//! Drives a field through continuous time. Steps end at every jump in time, and pass one boundary of the state at most.

use super::boundaries::between_changes;
use super::equations::Equations;
use super::steps::{Start, Step, spectral_radius};
use super::system::FieldSystem;
use crate::engines::dynamics::oscillation::{SMALLEST_DRIFT, turning_value};
use crate::engines::dynamics::outcome::Tolerance;
use crate::engines::dynamics::rule::Rule;
use crate::engines::dynamics::run::{Remark, Run, Segment};
use crate::engines::dynamics::step_size::StepController;
use crate::error::{Error, Result};
use crate::expr::Boundary;
use crate::math::float::{distance, exponentials};
use crate::math::interval::Interval;

/// The method is chosen anew after this many steps. It is implicit where h |lambda| passes the bound.
const STEPS_BETWEEN_CHOICES: u64 = 24;
const STIFF: f64 = 2.5;
/// An implicit step counts as this many explicit ones toward the limit, and is never asked to be finer than this.
const IMPLICIT_COST: u64 = 4;
const FINEST_IMPLICIT: f64 = 1e-12;
/// A step of this many roundings of the clock is taken whatever its error, to get across a jump.
const ROUNDINGS_IN_SHORTEST_STEP: f64 = 8.0;
/// If such a step moves a coordinate by this part of its unit, the rates are taken to be infinite.
const LONGEST_FORCED_MOVE: f64 = 1e-3;
/// So they are if so many steps move the clock by less than this, and by less than this part of it.
const STEPS_BETWEEN_REVIEWS: u64 = 20_000;
const STALLED_CLOCK: f64 = 1e-6;
/// A step below this part of the clock is too short to belong to a cycle.
const TINY_STEP: f64 = 1e-11;
/// A population that rests on a kink of its rule is held there once it moves less than this between two reviews.
const STILL: f64 = 1e-9;
/// A population slides along a jump if it takes this many steps beside it, and its clock moves less than this.
const STEPS_TO_SLIDE: u32 = 600;
const SLIDING_CLOCK: f64 = 1e-2;
/// The state is not known closer than this many times the accuracy, so it has no side of a boundary that near.
const MARGIN: f64 = 10.0;
const LOOSEST_MARGIN: f64 = 1e-8;
/// A run with no `time` ends once a stock is this many times its scale.
const VAST: f64 = 1e100;
/// After this clock, floats can hardly tell the moments of a quick change apart.
const LATE: f64 = 1e10;

pub fn has_ramps(remarks: &[Remark]) -> bool {
    remarks.iter().any(|remark| matches!(remark, Remark::Sliding { .. }))
}

struct Driver<'a> {
    system: &'a FieldSystem,
    equations: Equations<'a>,
    controller: StepController,
    is_stiff: bool,
    /// The attempts since the method was chosen.
    attempts: u64,
    /// The steps, the clock and the frequencies at the last review.
    reviewed: (u64, f64, Vec<f64>),
    /// The attempts in a row beside a jump, and the clock at the first of them.
    beside_jump: (u32, f64),
}

pub fn advance(run: &mut Run, system: &FieldSystem, segment: Segment) -> Result<()> {
    let mut driver = Driver {
        system,
        equations: Equations::new(system, has_ramps(&run.remarks)),
        controller: StepController::START,
        is_stiff: false,
        attempts: 0,
        reviewed: (run.steps, run.clock, exponentials(&run.logs)),
        beside_jump: (0, run.clock),
    };
    let (task, began, mut shown) = (run.control.task(run.task, 1000), run.clock, 0);
    while run.clock < segment.end {
        let (start, noise) = driver.start(run)?;
        let (to, step) = driver.step(run, &start, &noise, segment)?;
        let has_turned = driver.record(run, &start, to, &step)?;
        driver.review(run, &start, segment)?;
        let is_vast = system
            .inputs(&[], &run.coordinates)
            .zip(&system.scales)
            .any(|(value, scale)| value.abs() > VAST * scale);
        let is_late = run.clock > LATE && run.oscillations.is_cycling(run.clock);
        if (is_vast || is_late) && segment.step_limit.is_some() || run.may_stop(segment, has_turned) {
            break;
        }
        let done = (1000.0 * (run.clock - began) / (segment.end - began)) as u64;
        if done > shown {
            task.advance(done - std::mem::replace(&mut shown, done))?;
        }
    }
    Ok(())
}

impl Driver<'_> {
    /// The start of the next step, and the rounding errors of its rates.
    fn start(&mut self, run: &mut Run) -> Result<(Start, Vec<f64>)> {
        if !self.equations.has_ramps && self.beside_jump.0 > STEPS_TO_SLIDE {
            if run.clock - self.beside_jump.1 < SLIDING_CLOCK {
                run.remark(Remark::Sliding { time: self.beside_jump.1 / self.system.time_scale });
                (self.equations.has_ramps, self.controller) = (true, StepController::START);
            }
            self.beside_jump = (0, run.clock);
        }
        let equations = &mut self.equations;
        equations.reference =
            (0..run.logs.len()).max_by(|&i, &j| run.logs[i].total_cmp(&run.logs[j])).unwrap_or(0);
        let y = equations.state(&run.logs, &run.coordinates);
        let mut start = Start { clock: run.clock, slope: y.clone(), y, jacobian: None };
        if !equations.derivative(start.clock, &start.y, &mut start.slope) {
            return Err(self.system.undefined(&equations.values));
        }
        if self.system.rule.baseline().is_some() {
            self.system.fitnesses(&equations.values)?;
        }
        let (noise, values) = (equations.noise(), &equations.values.registers);
        let is_beside = |jump: &Boundary| jump.lead(values).abs() < self.system.ramps[jump.register];
        if !self.system.boundaries.iter().any(is_beside) {
            self.beside_jump = (0, run.clock);
        }
        if self.attempts >= STEPS_BETWEEN_CHOICES {
            let radius = spectral_radius(&start.find_jacobian(equations), equations.dimension());
            (self.is_stiff, self.attempts) = (radius * self.controller.step() > STIFF, 0);
        }
        start.jacobian = self.is_stiff.then(|| start.find_jacobian(equations));
        Ok((start, noise))
    }

    /// The first attempt that is accurate enough, with the clock at its end.
    fn step(&mut self, run: &mut Run, start: &Start, noise: &[f64], segment: Segment) -> Result<(f64, Step)> {
        let clock = start.clock;
        let mut limit =
            self.system.stop_after(clock).min(segment.end).min(clock + segment.longest_step(clock));
        let shortest = (ROUNDINGS_IN_SHORTEST_STEP * f64::EPSILON * clock).max(f64::MIN_POSITIVE);
        let accuracy = if self.is_stiff { run.accuracy.max(FINEST_IMPLICIT) } else { run.accuracy };
        loop {
            run.control.check()?;
            run.check_step_limit()?;
            run.steps += if self.is_stiff { IMPLICIT_COST } else { 1 };
            (self.attempts, self.beside_jump.0) = (self.attempts + 1, self.beside_jump.0 + 1);
            let wanted = self.controller.propose(limit - clock).max(shortest);
            let to = if wanted >= limit - clock { limit } else { clock + wanted };
            let (h, step) = (to - clock, start.step(&mut self.equations, to));
            let error = step.as_ref().map_or(f64::NAN, |step| {
                step.error(&self.equations.tolerances([&start.y, &step.next], noise, h, accuracy))
            });
            let is_forced = wanted <= shortest;
            // A step that was cut short says nothing of how long the next can be.
            let is_accurate = error <= 1.0 && (to == limit && h < self.controller.step())
                || self.controller.update(h.max(shortest), error, 0.0);
            match step {
                None if is_forced => return Err(self.why_stuck(start)),
                Some(step) if is_forced => {
                    let units = [vec![1.0; run.logs.len()], run.dynamics.units(&run.coordinates)].concat();
                    let is_leap =
                        |k: usize| (step.next[k] - start.y[k]).abs() > LONGEST_FORCED_MOVE * units[k];
                    if !is_accurate && (0..units.len()).any(is_leap) {
                        return Err(self.why_too_fast(start, run));
                    }
                    return Ok((to, step));
                }
                Some(step) if is_accurate => match self.cut(start, h, &step, accuracy) {
                    Some(part) => limit = (clock + (part * h).max(shortest)).min(to.next_down()),
                    None => return Ok((to, step)),
                },
                _ => {}
            }
        }
    }

    fn runaway(&mut self, start: &Start) -> Error {
        self.equations.derivative(start.clock, &start.y, &mut start.slope.clone());
        self.system.runaway(&self.equations.values)
    }

    fn why_too_fast(&mut self, start: &Start, run: &Run) -> Error {
        if start.clock < LATE {
            return self.runaway(start);
        }
        let time = run.time();
        Error::unfinished(format!(
            "at time {time:.3e}, floats can no longer tell the moments of a change apart"
        ))
        .help("shorten `time`: a change that comes this late is too quick to follow")
    }

    /// Why even the shortest step has just failed.
    fn why_stuck(&mut self, start: &Start) -> Error {
        let has_overflowed = self.equations.values.registers.iter().any(|value| value.is_infinite());
        if has_overflowed { self.runaway(start) } else { self.system.undefined(&self.equations.values) }
    }

    /// Now and then, ends a run that gets nowhere, or that has nowhere left to go.
    fn review(&mut self, run: &mut Run, start: &Start, segment: Segment) -> Result<()> {
        if run.steps < self.reviewed.0 + STEPS_BETWEEN_REVIEWS {
            return Ok(());
        }
        let x = exponentials(&run.logs);
        let (_, clock, earlier) = std::mem::replace(&mut self.reviewed, (run.steps, run.clock, x.clone()));
        if run.clock - clock < STALLED_CLOCK * clock.min(1.0) {
            return Err(self.runaway(start));
        }
        let has_kinks =
            matches!(self.system.rule, Rule::Smith | Rule::Bnn) && !self.system.game.depends_on_time();
        if has_kinks
            && segment.step_limit.is_none()
            && distance(&x, &earlier) < STILL
            && run.dynamics.is_at_rest(run, Tolerance::FINISHED)
        {
            let state = [run.logs.clone(), run.coordinates.clone()];
            run.show_step(segment.end, |_| state.clone())?;
            for (sum, share) in run.integral.iter_mut().zip(x) {
                *sum += share * (segment.end - run.clock);
            }
            run.clock = segment.end;
        }
        Ok(())
    }

    /// The part of a step to take instead, if it passes boundaries twice.
    fn cut(&self, start: &Start, h: f64, step: &Step, accuracy: f64) -> Option<f64> {
        let system = self.system;
        system.boundaries.first()?;
        let inputs_at = |s: f64| {
            let on_cubic = |k: usize| {
                let (from, rise) = (start.y[k], step.next[k] - start.y[k]);
                let bend = (1.0 - s) * (h * start.slope[k] - rise) - s * (h * step.slope[k] - rise);
                // The slopes of a stiff flow magnify the error of the state, so a straight line is closer.
                let bend = if self.is_stiff { 0.0 } else { bend };
                if from.is_finite() { from + s * rise + s * (1.0 - s) * bend } else { from }
            };
            let [logs, coordinates] = self.equations.parts(&Vec::from_iter((0..start.y.len()).map(on_cubic)));
            system.inputs(&logs, &coordinates).collect::<Vec<f64>>()
        };
        between_changes(&system.game.program, &system.boundaries, |from, to| {
            let samples = [from, from.midpoint(to), to].map(inputs_at);
            let hull = |k: usize| {
                let (low, high) = samples
                    .iter()
                    .fold((f64::MAX, f64::MIN), |ends, at| (at[k].min(ends.0), at[k].max(ends.1)));
                let margin = |end: f64| MARGIN * accuracy.min(LOOSEST_MARGIN) * end.abs();
                Interval::new(low - margin(low), (high + margin(high)).min(f64::MAX))
            };
            let [first, last] = [from, to].map(|s| (start.clock + s * h) / system.time_scale);
            [Interval::new(first, last)].into_iter().chain((0..samples[0].len()).map(hull)).collect()
        })
    }

    /// Moves the run over a step, and tells whether a half-cycle has ended.
    fn record(&mut self, run: &mut Run, start: &Start, to: f64, step: &Step) -> Result<bool> {
        let (equations, h) = (&mut self.equations, to - start.clock);
        // Inside a step, a shorter step from the same start gives the state, so samples never alter the path.
        run.show_step(to, |elapsed| {
            let partial =
                (elapsed > 0.0).then(|| start.step(equations, (start.clock + elapsed).min(to))).flatten();
            equations.parts(partial.as_ref().map_or(&start.y, |step| &step.next))
        })?;
        let [before, after] = [(&start.y, &start.slope), (&step.next, &step.slope)]
            .map(|(y, slope)| equations.levels(y, slope));
        let mut has_turned = false;
        for (k, (&(from, early), &(end, late))) in before.iter().zip(&after).enumerate() {
            let [early, late] = if self.is_stiff { [end - from; 2] } else { [early * h, late * h] };
            let drifts = k.checked_sub(run.logs.len()).is_some_and(|stock| {
                let [from, end] = [start.y[k], step.next[k]].map(|at| self.system.domains[stock].value(at));
                (end - from).abs() > SMALLEST_DRIFT * self.system.scales[stock]
            });
            let turn = turning_value([from, end, early, late]);
            has_turned |= run.oscillations.record(k, to, turn, end, late > 0.0 || drifts);
        }
        if h < TINY_STEP * to {
            // Such steps go back and forth across a pole, which is not a cycle of the game.
            run.forget_oscillations();
        }
        for (sum, part) in run.integral.iter_mut().zip(&step.next[equations.dimension()..]) {
            *sum += part.max(0.0);
        }
        [run.logs, run.coordinates] = equations.parts(&step.next);
        run.move_clock(to, 0);
        Ok(has_turned)
    }
}
