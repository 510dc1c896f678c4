//! Implicit Radau IIA steps, for where the explicit method would crawl. Each call of the solver keeps one
//! set of coordinates and tolerances, and is interrupted when they no longer fit the state.

use ivp::dense::StepInterpolant;
use ivp::matrix::MatrixStorage;
use ivp::methods::RADAU;
use ivp::solout::{ControlFlag, SolOut};

use super::oscillation::turning_value;
use super::run::{Run, Segment};
use super::stiff_system::StiffSystem;
use super::system::System;
use crate::error::Result;
use crate::math::float::{exponentials, largest};

/// The accepted steps in one call of the solver, and the attempts allowed for each.
const STEPS_PER_CALL: u32 = 200;
const ATTEMPTS_PER_STEP: usize = 10;
/// An implicit step counts as this many explicit ones toward the limit.
const STEP_COST: u64 = 10;
/// The tolerances of a call hold for steps up to this many times its first.
const MOST_GROWTH: f64 = 30.0;
/// The call ends once a step is within this factor of that length.
const GROWTH_MARGIN: f64 = 3.0;
/// Looser implicit steps stray from the slow path, and then cost more, not less.
const LOOSEST_ACCURACY: f64 = 1e-10;
/// A reference strategy is replaced once its share is below this, relative to the commonest.
const OVERTAKEN: f64 = 0.1;
/// A tolerance is at least this many times the rounding error of its coordinate.
const TOLERANCE_OVER_ROUNDING: f64 = 10.0;
/// Newton's iteration need not get below this many roundings, and should get below this part of the tolerance.
const NEWTON_ROUNDINGS: f64 = 100.0;
const LOOSEST_NEWTON_TOLERANCE: f64 = 0.03;
/// A switch is located to within 2 to minus this power of its step.
const BISECTIONS: usize = 30;

/// What comes after a call of the solver.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    /// The segment is over.
    Nothing,
    /// The system no longer fitted the state, but the flow is as stiff as it was.
    Implicit,
    /// Explicit steps go on from here, and find out whether it is still stiff.
    Explicit,
}

/// Sees each accepted step of the solver, whose time starts at 0 when the run's clock shows `began`.
struct Monitor<'r, 'a, 'o> {
    run: &'r mut Run<'a, 'o>,
    game: &'r System,
    system: &'r StiffSystem<'r>,
    began: f64,
    segment: Segment,
    /// The call ends after a step longer than this.
    longest_step: f64,
    last_step: f64,
    steps: u32,
    next: Result<Next>,
}

/// Adds the integral of x over a step, by three-point Gauss-Legendre quadrature: the nodes lie at
/// sqrt(3/5) half-steps from the middle, and the weights are (5, 8, 5)/18.
fn add_integral(integral: &mut [f64], from: f64, to: f64, logs_at: &mut dyn FnMut(f64) -> Vec<f64>) {
    let length = to - from;
    let offset = length * 0.15f64.sqrt();
    for (node, weight) in [(-offset, 5.0), (0.0, 8.0), (offset, 5.0)] {
        for (sum, x) in integral.iter_mut().zip(exponentials(&logs_at((from + to) / 2.0 + node))) {
            *sum += length * weight / 18.0 * x;
        }
    }
}

/// Records a step that ends at `clock`, given the log-frequencies at four evenly spaced times, and tells
/// whether a half-cycle has ended. The flow's own slopes would magnify the error in its fast directions,
/// so those at the ends are taken from the cubic through the four points.
fn track_oscillations(run: &mut Run, clock: f64, [a, b, c, d]: &[Vec<f64>; 4]) -> bool {
    let mut has_turned = false;
    for i in 0..d.len() {
        let early = -5.5 * a[i] + 9.0 * b[i] - 4.5 * c[i] + d[i];
        let late = -a[i] + 4.5 * b[i] - 9.0 * c[i] + 5.5 * d[i];
        has_turned |=
            run.oscillations.record(i, clock, turning_value([a[i], d[i], early, late]), d[i], d[i] > a[i]);
    }
    has_turned
}

impl Monitor<'_, '_, '_> {
    /// Moves the run over a step, and tells whether a half-cycle has ended.
    fn record(&mut self, from: f64, to: f64, logs_at: &mut dyn FnMut(f64) -> Vec<f64>) -> Result<bool> {
        let (run, began, length) = (&mut *self.run, self.began, to - from);
        add_integral(&mut run.integral, from, to, logs_at);
        let reached = if to >= self.segment.end - began { self.segment.end } else { began + to };
        if let Some(observer) = &mut run.observer {
            let time_scale = self.game.time_scale;
            observer(run.clock / time_scale, reached / time_scale, &mut |times| {
                times.iter().map(|time| logs_at(time * time_scale - began)).collect()
            })?;
        }
        let samples = [from, from + length / 3.0, to - length / 3.0, to].map(logs_at);
        let has_turned = track_oscillations(run, reached, &samples);
        [.., run.logs] = samples;
        run.move_clock(reached, STEP_COST);
        self.steps += 1;
        Ok(has_turned)
    }

    /// What comes next, if the call is to end after the step of this `length` that was just recorded.
    fn ending(&self, length: f64, has_turned: bool) -> Result<Option<Next>> {
        let (run, flow) = (&*self.run, self.system.flow);
        let x = exponentials(&run.logs);
        self.game.check_fitness(&x, &run.logs, run.clock)?;
        run.control.check()?;
        if run.clock >= self.segment.end
            || run.has_finished(self.segment, has_turned, || self.game.has_settled(&x, &run.logs))
        {
            return Ok(Some(Next::Nothing));
        }
        if self.steps >= STEPS_PER_CALL || flow.steady_growth_rates(&run.logs).is_some() {
            return Ok(Some(Next::Explicit));
        }
        let commonest = flow.references(&x);
        let is_overtaken = (0..x.len()).any(|i| x[self.system.references[i]] < OVERTAKEN * x[commonest[i]]);
        Ok((length > self.longest_step || is_overtaken).then_some(Next::Implicit))
    }
}

impl SolOut for Monitor<'_, '_, '_> {
    fn solout(
        &mut self,
        from: f64,
        to: &mut f64,
        z: &mut [f64],
        within: Option<&StepInterpolant<'_>>,
    ) -> ControlFlag {
        let Some(within) = within.filter(|_| *to > from) else { return ControlFlag::Continue };
        let (system, to) = (self.system, *to);
        let z_at = |time: f64| {
            let mut z = z.to_vec();
            if time < to {
                within.interpolate(time.max(from), &mut z);
            }
            z
        };
        let switch = first_time(from, to, |time| system.has_switched(&z_at(time)));
        self.last_step = to - from;
        let end = switch.unwrap_or(to);
        let recorded = self.record(from, end, &mut |time| system.logs(&z_at(time)));
        self.next = match recorded.and_then(|has_turned| self.ending(end - from, has_turned)) {
            Ok(None) if switch.is_none() => return ControlFlag::Continue,
            Ok(next) => Ok(next.unwrap_or(Next::Implicit)),
            Err(error) => Err(error),
        };
        ControlFlag::Interrupt
    }
}

/// By bisection, when something that `has_happened` by the time `to` did so.
fn first_time(mut from: f64, mut to: f64, has_happened: impl Fn(f64) -> bool) -> Option<f64> {
    if !has_happened(to) {
        return None;
    }
    for _ in 0..BISECTIONS {
        let middle = (from + to) / 2.0;
        if has_happened(middle) {
            to = middle;
        } else {
            from = middle;
        }
    }
    Some(to)
}

struct Tolerances {
    /// One for each coordinate. Given a single number, the solver would loosen it once for each.
    relative: Vec<f64>,
    absolute: Vec<f64>,
    /// For Newton's iteration within a step, relative to the other two.
    newton: f64,
}

impl Tolerances {
    /// For steps up to `longest_step` from the point `z`, whose log-frequencies are `logs`.
    fn new(system: &StiffSystem, z: &[f64], logs: &[f64], longest_step: f64, accuracy: f64) -> Self {
        // The solver's estimate is of a lower order than its steps, so it works to 0.1 accuracy^(2/3)
        // (Hairer and Wanner 1996, section IV.8). Rounding must stay well below that.
        let loosening = 0.1 / libm::cbrt(accuracy);
        let rounding = system.rounding_errors(logs, longest_step, accuracy);
        let mut absolute = system.absolute_tolerances(accuracy);
        for (tolerance, error) in absolute.iter_mut().zip(&rounding) {
            *tolerance = tolerance.max(TOLERANCE_OVER_ROUNDING * error / loosening);
        }
        let relative_rounding = (0..z.len()).map(|k| rounding[k] / (loosening * (absolute[k] + z[k])));
        let working = loosening * accuracy;
        let newton = working.sqrt().max(NEWTON_ROUNDINGS * f64::EPSILON / working);
        Self {
            relative: vec![accuracy; z.len()],
            absolute: absolute.iter().map(|tolerance| tolerance * accuracy).collect(),
            newton: newton.min(LOOSEST_NEWTON_TOLERANCE).max(largest(relative_rounding)),
        }
    }
}

/// Takes some implicit steps. `step` is the length to try first, and becomes the last one taken.
/// If the solver gives up, the explicit method carries on from there.
pub fn implicit_steps(run: &mut Run, game: &System, segment: Segment, step: &mut f64) -> Result<Next> {
    let (began, accuracy) = (run.clock, run.accuracy.min(LOOSEST_ACCURACY));
    let (system, z) = StiffSystem::new(&game.flow, &run.logs, accuracy);
    let (first_step, span) = (step.min(segment.end - began), segment.end - began);
    if z.is_empty() {
        return Ok(Next::Explicit);
    }
    let Tolerances { relative, absolute, newton } =
        Tolerances::new(&system, &z, &run.logs, MOST_GROWTH * first_step, accuracy);
    let solver = RADAU::builder()
        // The default mass matrix is all zeros, which would drop the derivative from the equation.
        .mass_storage(MatrixStorage::Identity)
        .newton_tol(newton)
        .max_steps(ATTEMPTS_PER_STEP * STEPS_PER_CALL as usize)
        .max_step(segment.longest_step(began).min(span))
        .first_step(first_step)
        .build();
    let mut monitor = Monitor {
        run,
        game,
        system: &system,
        began,
        segment,
        longest_step: MOST_GROWTH * first_step / GROWTH_MARGIN,
        last_step: 0.0,
        steps: 0,
        next: Ok(Next::Explicit),
    };
    let solved = solver.solve(&system, 0.0, &z, span, relative.into(), absolute.into(), Some(&mut monitor));
    let attempts = solved.map_or(0, |result| result.steps.total as u64);
    monitor.run.steps += attempts.saturating_sub(monitor.steps.into()) * STEP_COST;
    *step = monitor.last_step;
    monitor.next
}
