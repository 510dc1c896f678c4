//! Whether the end of a run can be trusted.
//!
//! On the way into a saddle, and on a chaotic orbit, the smallest error grows until it decides where
//! the population goes. So the run is repeated twice, and perturbed now and then by a little more than
//! the integrator's own error: once each way, since a single twin could fall on the same side by chance.

use super::run::{Dynamics, End, Introduction, Remark, Run, Schedule, Segment};
use crate::control::Control;
use crate::error::Result;
use crate::math::float::{distance, exponentials, normalise_logs};
use crate::math::{Q, Real};
use crate::sorting::Sorting;

/// A twin that ends further off than this, in any frequency, has ended elsewhere.
const SAME_END: f64 = 1e-4;
/// A twin may take this many times the steps of the first run, and [`SPARE_STEPS`] more.
const STEP_FACTOR: u64 = 4;
const SPARE_STEPS: u64 = 20_000;
/// A perturbation is this many times the accuracy, within these bounds, relative to each frequency.
const PERTURBATION_PER_ACCURACY: f64 = 10.0;
const SMALLEST_PERTURBATION: f64 = 1e-13;
const LARGEST_PERTURBATION: f64 = 1e-6;

/// The relative change that a twin makes in each frequency.
pub fn perturbation_size(accuracy: f64) -> f64 {
    (PERTURBATION_PER_ACCURACY * accuracy).clamp(SMALLEST_PERTURBATION, LARGEST_PERTURBATION)
}

fn perturb(run: &mut Run, size: f64) {
    // The sines of squares satisfy no simple relation, so no symmetry of a game survives them.
    let mut changes = (1usize..).map(|k| size * libm::sin((k * k) as f64));
    for (log, change) in run.logs.iter_mut().zip(&mut changes) {
        *log += change;
    }
    for block in run.dynamics.populations() {
        normalise_logs(&mut run.logs[block.clone()]);
    }
    // A variable at exactly 0 may be absent, like a strategy, and is left so.
    let units = run.dynamics.units(&run.coordinates);
    for ((coordinate, unit), change) in run.coordinates.iter_mut().zip(units).zip(changes) {
        *coordinate += change * unit.min(coordinate.abs());
    }
}

/// Follows the run that reached `end`, perturbed at its start, at its `perturbation_times` and after each introduction.
fn run_twin<'a>(
    twin: &mut Run<'a, '_>,
    first: &'a dyn Dynamics,
    schedule: &Schedule,
    end: &End,
    size: f64,
) -> Result<()> {
    let (mut dynamics, time_scale) = (first, first.time_scale());
    let introductions =
        schedule.introductions.iter().map(|newcomers| (newcomers.time * time_scale, Some(newcomers)));
    let mut stops: Vec<(f64, Option<&Introduction>)> =
        introductions.chain(end.perturbation_times.iter().map(|&clock| (clock, None))).collect();
    stops.order_by(|a, b| a.0.total_cmp(&b.0));
    perturb(twin, size);
    for (clock, newcomers) in stops {
        dynamics.advance(twin, Segment::until(clock))?;
        if let Some(newcomers) = newcomers {
            twin.introduce(newcomers);
            dynamics = twin.dynamics;
        }
        perturb(twin, size);
    }
    dynamics.advance(twin, Segment::until(end.time * time_scale))
}

pub(super) fn perturbed_end_from_logs(
    dynamics: &dyn Dynamics,
    first: &dyn Dynamics,
    logs: &[f64],
    schedule: &Schedule,
    end: &End,
    control: &Control,
) -> Result<Option<Vec<f64>>> {
    let (reached, units) = (exponentials(&end.logs), dynamics.units(&end.coordinates));
    let error_of = |remark: &Remark| if let Remark::Averaged { error, .. } = remark { *error } else { 0.0 };
    let same_end = SAME_END + 2.0 * end.remarks.iter().map(error_of).sum::<f64>();
    for sign in [1.0, -1.0] {
        let mut twin = Run::new(dynamics, logs.to_vec(), schedule.accuracy, None, control);
        twin.task = "checking whether rounding decides the end";
        twin.most_steps = STEP_FACTOR * end.steps + SPARE_STEPS;
        // A twin that runs out of steps or meets a negative fitness is judged by where it got to.
        if run_twin(&mut twin, first, schedule, end, sign * perturbation_size(schedule.accuracy)).is_err() {
            control.check()?;
        }
        let x = exponentials(&twin.logs);
        let has_moved = |k: usize| (twin.coordinates[k] - end.coordinates[k]).abs() > same_end * units[k];
        if distance(&x, &reached) > same_end || (0..units.len()).any(has_moved) {
            return Ok(Some(
                [x, dynamics.variables(twin.clock, &twin.logs, &twin.coordinates, &twin.remarks)].concat(),
            ));
        }
    }
    Ok(None)
}

/// Where the run from `start` ends when it is perturbed, if that is not at `end`: the frequencies, and then
/// any variables.
pub fn perturbed_end(
    dynamics: &dyn Dynamics,
    start: &[Q],
    schedule: &Schedule,
    end: &End,
    control: &Control,
) -> Result<Option<Vec<f64>>> {
    let logs: Vec<f64> = start.iter().map(Q::log).collect();
    let least_gain = perturbation_size(schedule.accuracy) / SAME_END;
    if end.stopped.is_some()
        || schedule.introductions.is_empty() && dynamics.is_plainly_robust(&logs, least_gain)
    {
        return Ok(None);
    }
    let lumped = dynamics.lumped(start, control)?;
    perturbed_end_from_logs(dynamics, lumped.as_deref().unwrap_or(dynamics), &logs, schedule, end, control)
}
