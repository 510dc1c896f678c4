//! Implicit Radau IIA steps, for where the explicit method would crawl.

use std::cell::RefCell;

use ivp::dense::StepInterpolant;
use ivp::ivp::FirstOrderSystem;
use ivp::matrix::MatrixStorage;
use ivp::methods::RADAU;
use ivp::solout::{ControlFlag, SolOut};

use super::flow::{Flow, Workspace};
use super::{Run, Stretch};
use crate::error::{Error, Result};
use crate::math::float::{exponentials, log_sum};
use crate::math::lanes::Lanes;

const BOUT: u32 = 200;
/// An implicit step counts as this many explicit ones toward the limit.
const STEP_COST: u64 = 10;

/// The flow on the strategies that are not absent.
struct System<'a> {
    flow: &'a Flow,
    start: Vec<f64>,
    moving: Vec<usize>,
    room: RefCell<Workspace<1>>,
}

impl System<'_> {
    fn state(&self, y: &[f64]) -> Vec<f64> {
        let mut state = self.start.clone();
        self.moving.iter().zip(y).for_each(|(&i, &value)| state[i] = value);
        state
    }
}

impl FirstOrderSystem for System<'_> {
    fn derivative(&self, _: f64, y: &[f64], out: &mut [f64]) {
        let state = self.state(y);
        let lanes: Vec<Lanes<1>> = state.iter().map(|&value| Lanes([value])).collect();
        let mut rate = lanes.clone();
        self.flow.rate(&lanes, &mut rate, &mut self.room.borrow_mut());
        // The total of a population is a neutral direction; pulling it back to 1 lets steps grow.
        for block in &self.flow.populations {
            let part = &state[block.clone()];
            let excess =
                if self.flow.is_logarithmic() { log_sum(part) } else { part.iter().sum::<f64>() - 1.0 };
            for i in block.clone() {
                rate[i].0[0] -= excess * if self.flow.is_logarithmic() { 1.0 } else { state[i] };
            }
        }
        self.moving.iter().zip(out).for_each(|(&i, out)| *out = rate[i].0[0]);
    }
}

struct Watcher<'r, 'a, 'o> {
    run: &'r mut Run<'a, 'o>,
    system: &'r System<'r>,
    began: f64,
    stretch: Stretch,
    has_finished: bool,
    steps: u32,
    failure: Option<Error>,
}

impl SolOut for Watcher<'_, '_, '_> {
    fn solout(
        &mut self,
        from: f64,
        to: &mut f64,
        y: &mut [f64],
        within: Option<&StepInterpolant<'_>>,
    ) -> ControlFlag {
        let (Some(within), true) = (within, *to > from) else { return ControlFlag::Continue };
        let (run, system, began, to) = (&mut *self.run, self.system, self.began, *to);
        let mut buffer = y.to_vec();
        let mut logs_at = |time: f64| {
            within.interpolate(time.clamp(from, to), &mut buffer);
            system.flow.logs_of(system.state(&buffer).into_iter())
        };
        let offset = (to - from) * 0.15f64.sqrt();
        for (node, weight) in [(-offset, 5.0), (0.0, 8.0), (offset, 5.0)] {
            let x = exponentials(&logs_at((from + to) / 2.0 + node));
            run.integral.iter_mut().zip(x).for_each(|(sum, x)| *sum += (to - from) * weight / 18.0 * x);
        }
        let (pace, reached) =
            (run.model.pace, if to >= self.stretch.end - began { self.stretch.end } else { began + to });
        if let Some(observer) = &mut run.observer {
            self.failure =
                observer(run.clock / pace, reached / pace, &mut |time| logs_at(time * pace - began)).err();
        }
        run.logs = system.flow.logs_of(system.state(y).into_iter());
        run.clock = reached;
        run.steps += STEP_COST;
        self.steps += 1;
        self.has_finished =
            run.has_finished(system.flow, self.stretch, false, run.logs.iter().map(|&log| libm::exp(log)));
        let goes_on = !self.has_finished
            && self.steps < BOUT
            && self.failure.is_none()
            && system.flow.frozen_growth(&run.logs).is_none();
        if goes_on { ControlFlag::Continue } else { ControlFlag::Interrupt }
    }
}

/// Takes some implicit steps, and tells whether the stretch is over. If the solver gives up, the explicit method carries on from there.
pub fn bout(run: &mut Run, flow: &Flow, stretch: Stretch) -> Result<bool> {
    let start = flow.state_of(&run.logs);
    let moving: Vec<usize> = (0..start.len()).filter(|&i| start[i].is_finite()).collect();
    let y: Vec<f64> = moving.iter().map(|&i| start[i]).collect();
    let system = System { flow, room: RefCell::new(Workspace::new(start.len())), start, moving };
    let (began, accuracy, end) = (run.clock, run.accuracy, stretch.end);
    let mut watcher =
        Watcher { run, system: &system, began, stretch, has_finished: false, steps: 0, failure: None };
    // The default mass matrix is all zeros, which would drop the derivative from the equation.
    let solver = RADAU::builder()
        .mass_storage(MatrixStorage::Identity)
        .max_steps(10 * BOUT as usize)
        .max_step(stretch.longest_step(began).min(end - began))
        .first_step((end - began).min(1.0))
        .build();
    let solved =
        solver.solve(&system, 0.0, &y, end - began, accuracy.into(), accuracy.into(), Some(&mut watcher));
    watcher.run.steps += solved.map_or(0, |result| result.steps.rejected as u64 * STEP_COST);
    watcher.failure.map_or(Ok(watcher.has_finished), Err)
}
