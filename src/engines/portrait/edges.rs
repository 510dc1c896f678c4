//! The flow along a straight line of states, such as an edge of the simplex.

use super::phase::Phase;
use super::sketch::Arrow;
use crate::control::Control;
use crate::error::Result;

const SAMPLES: usize = 48;
/// Enough to place a change from attracting to repelling within a hundredth of a pixel.
const BISECTIONS: usize = 12;

/// What a line of rest points does to the states next to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pull {
    Attracts,
    Repels,
    /// Neither, to first order; or the rule has no eigenvalues to go by.
    Unknown,
}

/// A part of a line of rest points, by the states at its ends.
#[derive(Debug)]
pub struct Stretch {
    pub ends: [Vec<f64>; 2],
    pub pull: Pull,
}

#[derive(Default)]
pub struct Edges {
    /// One in the middle of each stretch along which the flow runs one way.
    pub arrows: Vec<Arrow>,
    pub at_rest: Vec<Stretch>,
}

fn between([from, to]: &[Vec<f64>; 2], share: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect()
}

fn samples(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |k| (k as f64 + 0.5) / count as f64)
}

impl Edges {
    /// The `lines` must be ones that no orbit leaves.
    pub fn new(flow: &dyn Phase, lines: &[[Vec<f64>; 2]], control: &Control) -> Result<Self> {
        let mut edges = Self::default();
        for ends in lines {
            let count = if flow.is_quick() { SAMPLES } else { SAMPLES / 4 };
            let sample = |share: f64| control.check().map(|()| (share, sense(flow, ends, share)));
            let senses = samples(count).map(sample).collect::<Result<Vec<_>>>()?;
            if senses.iter().all(|sample| sample.1 == 0.0) {
                edges.at_rest.extend(stretches(flow, ends, count, control)?);
            }
            for run in senses.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1.abs() == 1.0) {
                let middle = run[0].0.midpoint(run[run.len() - 1].0);
                let direction = ends[0].iter().zip(&ends[1]).map(|(from, to)| (to - from) * run[0].1);
                edges.arrows.push((between(ends, middle), direction.collect()));
            }
        }
        Ok(edges)
    }
}

/// 1 if the flow runs towards the line's second end, -1 towards its first, and 0 at rest. Where the flow
/// has no value, nor has this.
fn sense(flow: &dyn Phase, ends: &[Vec<f64>; 2], share: f64) -> f64 {
    let x = between(ends, share);
    let velocity = flow.velocity(&x);
    let along: f64 = (0..x.len()).map(|i| velocity[i] * (ends[1][i] - ends[0][i])).sum();
    if along == 0.0 || flow.rests_at(&x) { 0.0 } else { along.signum() }
}

fn stretches(
    flow: &dyn Phase,
    ends: &[Vec<f64>; 2],
    count: usize,
    control: &Control,
) -> Result<Vec<Stretch>> {
    let pull_at = |share: f64| {
        control.check().map(|()| match flow.eigenvalue_signs(&between(ends, share)) {
            Some(signs) if signs.positive > 0 => Pull::Repels,
            // One eigenvalue belongs to the direction along the line.
            Some(signs) if signs.negative > 0 && signs.undecided == 1 => Pull::Attracts,
            _ => Pull::Unknown,
        })
    };
    let (mut found, mut start, mut last) = (Vec::new(), 0.0, 0.5 / count as f64);
    let mut pull = pull_at(last)?;
    for share in samples(count).skip(1) {
        let next = pull_at(share)?;
        if next != pull {
            let (mut low, mut high) = (last, share);
            for _ in 0..BISECTIONS {
                let middle = low.midpoint(high);
                if pull_at(middle)? == pull { low = middle } else { high = middle }
            }
            found.push((start, high, pull));
            (start, pull) = (high, next);
        }
        last = share;
    }
    found.push((start, 1.0, pull));
    // A sample may fall on the very point where the pull changes, which is no stretch of its own.
    found.retain(|(from, to, _)| to - from > 0.1 / count as f64);
    Ok(found
        .into_iter()
        .map(|(from, to, pull)| Stretch { ends: [from, to].map(|share| between(ends, share)), pull })
        .collect())
}
