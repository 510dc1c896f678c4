//! Payoffs that are linear in the frequencies: the path is straight between switches, and is followed in closed form.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::crowding::Crowding;
use super::glide::glide;
use super::targets::{Among, Target, Targets};
use crate::engines::dynamics::flow::Flow;
use crate::engines::dynamics::gains::GAIN_ROUNDING;
use crate::engines::dynamics::run::{Remark, Run, Segment};
use crate::engines::dynamics::system::System;
use crate::error::{Error, Result};
use crate::math::float::{distance, exponentials};

/// So many switches count as one step towards the limit, since each costs far less.
const SWITCHES_IN_A_STEP: u64 = 4;
const MOST_KEPT_TARGETS: usize = 10_000;

/// Marks the strategies that are best at `x`, to within rounding.
fn mark_best(flow: &Flow, x: &[f64], is_best: &mut [bool]) {
    for block in &flow.populations {
        let better =
            |best: usize, i: usize| if flow.payoffs.difference(i, best, x).0 > 0.0 { i } else { best };
        let best = block.clone().fold(block.start, better);
        for i in block.clone() {
            let (gap, size) = flow.payoffs.difference(i, best, x);
            is_best[i] |= gap >= -GAIN_ROUNDING * size;
        }
    }
}

/// When the first strategy draws level on the way from `x` to the `target`, and which. A gap g that would end as
/// the lead h closes when g exp(-t) + h (1 - exp(-t)) = 0.
fn next_switch(flow: &Flow, x: &[f64], target: &Target) -> Option<(f64, usize)> {
    let arrival = |k: usize| {
        let gap = flow.payoffs.difference(k, target.references[k], x).0;
        (libm::log1p((-gap / target.leads[k]).max(0.0)), k)
    };
    (0..x.len()).filter(|&k| target.leads[k] > 0.0).map(arrival).min_by(|a, b| a.0.total_cmp(&b.0))
}

pub fn advance(run: &mut Run, system: &System, segment: Segment) -> Result<()> {
    let (flow, n) = (&system.flow, run.logs.len());
    let game = Among { a: &system.exact, populations: &flow.populations, scale: &system.scale };
    let mut known: FxHashMap<Vec<usize>, Targets> = FxHashMap::default();
    let shortest = run.accuracy.sqrt();
    let (mut crowding, mut switches) = (Crowding::new(shortest), 0u64);
    // The strategies that are best now, and those that have been in this batch of switches.
    let (mut is_best, mut was_best) = (vec![false; n], vec![false; n]);
    let mut is_averaged = false;
    while run.clock < segment.end {
        let x = exponentials(&run.logs);
        mark_best(flow, &x, &mut is_best);
        if known.len() == MOST_KEPT_TARGETS {
            known.clear();
        }
        let rest = Target { mix: x.clone(), references: Vec::new(), leads: vec![0.0; n] };
        let target = if !is_averaged && (0..n).all(|i| is_best[i] || run.logs[i].is_infinite()) {
            &rest
        } else {
            let targets = match known.entry((0..n).filter(|&i| is_best[i]).collect()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let targets = game.targets(entry.key(), run.control)?;
                    entry.insert(targets)
                }
            };
            if targets.is_fork {
                run.remark(Remark::Fork { time: run.time() });
            }
            let nearest =
                targets.all.iter().min_by(|a, b| distance(&a.mix, &x).total_cmp(&distance(&b.mix, &x)));
            nearest.ok_or_else(|| Error::unfinished("no best reply was found among tied ones"))?
        };
        let (mut time, newcomer) = next_switch(flow, &x, target).unwrap_or((f64::INFINITY, 0));
        crowding.wait(time);
        switches += 1;
        let has_moved = time > 0.0;
        while time > 0.0 {
            let remaining = segment.end - run.clock;
            let length = time.min(remaining).min(segment.longest_step(run.clock));
            let to = if length == remaining { segment.end } else { run.clock + length };
            let cost = u64::from(length < time || switches.is_multiple_of(SWITCHES_IN_A_STEP));
            let has_turned = glide(run, &target.mix, (length, to), |_| Vec::new(), cost)?;
            if to >= segment.end || run.may_stop(segment, has_turned) {
                return Ok(());
            }
            time -= length;
        }
        // While no time passes the set only grows, so that the choice cannot go round in a circle.
        for i in 0..n {
            is_best[i] = i == newcomer || is_best[i] && (!has_moved || target.leads[i] == 0.0);
            was_best[i] |= is_best[i];
        }
        if let Some(is_crowded) = crowding.switch() {
            if is_crowded {
                run.remark(Remark::Averaged { time: run.time(), error: shortest });
                (is_best, is_averaged) = (was_best, true);
            }
            was_best = vec![false; n];
        }
        run.control.check()?;
        run.check_step_limit()?;
    }
    Ok(())
}
