//! Whether the end of a run can be trusted.
//!
//! On the way into a saddle, and on a chaotic orbit, the smallest error grows until it decides where
//! the population goes. So the run is repeated twice, and perturbed now and then by a little more than
//! the integrator's own error: once each way, since a single twin could fall on the same side by chance.

use super::flow::Flow;
use super::integrate::advance;
use super::run::{End, Introduction, Run, Schedule, Segment};
use super::system::{Rule, System};
use crate::control::Control;
use crate::error::Result;
use crate::math::float::{distance, exponentials, normalise_logs};
use crate::math::{Q, Real};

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
    for (i, log) in run.logs.iter_mut().enumerate() {
        *log += size * libm::sin(((i + 1) * (i + 1)) as f64);
    }
    for block in &run.system.flow.populations {
        normalise_logs(&mut run.logs[block.clone()]);
    }
}

/// Follows the run that reached `end`, perturbed at its start, at its `perturbation_times` and after each introduction.
fn run_twin(twin: &mut Run, first_flow: &Flow, schedule: &Schedule, end: &End, size: f64) -> Result<()> {
    let (system, mut flow) = (twin.system, first_flow);
    let introductions =
        schedule.introductions.iter().map(|newcomers| (newcomers.time * system.time_scale, Some(newcomers)));
    let mut stops: Vec<(f64, Option<&Introduction>)> =
        introductions.chain(end.perturbation_times.iter().map(|&clock| (clock, None))).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    perturb(twin, size);
    for (clock, newcomers) in stops {
        advance(twin, flow, Segment::until(clock))?;
        if let Some(newcomers) = newcomers {
            twin.introduce(newcomers);
            flow = &system.flow;
        }
        perturb(twin, size);
    }
    advance(twin, flow, Segment::until(end.time * system.time_scale))
}

/// Two strategies move along a line, where an error grows only while the population leaves a rest point.
fn is_plainly_robust(system: &System, logs: &[f64], schedule: &Schedule) -> bool {
    let least_gain = perturbation_size(schedule.accuracy) / SAME_END;
    logs.len() == 2
        && matches!(system.rule, Rule::Replicator)
        && system.flow.payoffs.is_of_pairs()
        && schedule.introductions.is_empty()
        && system.flow.gains_at(&exponentials(logs)).iter().any(|gain| gain.relative.abs() > least_gain)
}

pub(super) fn perturbed_end_from_logs(
    system: &System,
    first_flow: &Flow,
    logs: &[f64],
    schedule: &Schedule,
    end: &End,
    control: &Control,
) -> Result<Option<Vec<f64>>> {
    let reached = exponentials(&end.logs);
    for sign in [1.0, -1.0] {
        let mut twin = Run::new(system, logs.to_vec(), schedule.accuracy, None, control);
        twin.task = "checking whether rounding decides the end";
        twin.most_steps = STEP_FACTOR * end.steps + SPARE_STEPS;
        // A twin that runs out of steps or meets a negative fitness is judged by where it got to.
        if run_twin(&mut twin, first_flow, schedule, end, sign * perturbation_size(schedule.accuracy))
            .is_err()
        {
            control.check()?;
        }
        let x = exponentials(&twin.logs);
        if distance(&x, &reached) > SAME_END {
            return Ok(Some(x));
        }
    }
    Ok(None)
}

/// Where the run from `start` ends when it is perturbed, if that is not at `end`.
pub fn perturbed_end(
    system: &System,
    start: &[Q],
    schedule: &Schedule,
    end: &End,
    control: &Control,
) -> Result<Option<Vec<f64>>> {
    let logs: Vec<f64> = start.iter().map(Q::log).collect();
    if end.stopped.is_some() || is_plainly_robust(system, &logs, schedule) {
        return Ok(None);
    }
    perturbed_end_from_logs(
        system,
        system.lumped(start, control)?.as_ref().unwrap_or(&system.flow),
        &logs,
        schedule,
        end,
        control,
    )
}
