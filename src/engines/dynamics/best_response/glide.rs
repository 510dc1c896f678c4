//! A straight stretch of the path: x(t) = b + (x(0) - b) exp(-t), for the target b.

use crate::engines::dynamics::run::Run;
use crate::error::Result;
use crate::math::float::{exponentials, normalise_logs};

/// Moves the run towards the `target` for a `time`, at the end of which its clock shows `to`. The coordinates of
/// any variables are given for each time since the start. Tells whether a half-cycle has ended.
pub fn glide(
    run: &mut Run,
    target: &[f64],
    (time, to): (f64, f64),
    coordinates_after: impl Fn(f64) -> Vec<f64>,
    cost: u64,
) -> Result<bool> {
    let (logs, populations) = (run.logs.clone(), run.dynamics.populations());
    let x = exponentials(&logs);
    let logs_after = |elapsed: f64| {
        let (left, gone) = (libm::exp(-elapsed), -libm::expm1(-elapsed));
        let log = |i: usize| match target[i] * gone {
            0.0 => logs[i] - elapsed,
            arrived => libm::log(arrived + x[i] * left),
        };
        let mut logs: Vec<f64> = (0..x.len()).map(log).collect();
        for block in populations {
            normalise_logs(&mut logs[block.clone()]);
        }
        logs
    };
    run.show_step(to, |elapsed| [logs_after(elapsed), coordinates_after(elapsed)])?;
    for i in 0..x.len() {
        run.integral[i] += target[i] * time - (x[i] - target[i]) * libm::expm1(-time);
    }
    Ok(run.move_to(to, [logs_after(time), coordinates_after(time)], cost))
}
