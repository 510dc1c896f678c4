//! A finite population with a continuous trait. A random individual and a random rival meet the same
//! partners; the individual copies the rival if that earns more, and a copy may mutate by a Gaussian step.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Trait;
use crate::control::Control;
use crate::error::Result;
use crate::math::random::Seed;

const PARTNERS: usize = 6;
/// A gap wider than the range divided by this parts two clusters.
const CLUSTER_GAP_DIVISOR: f64 = 10.0;
/// A cluster holds at least one in this many individuals.
const SMALLEST_CLUSTER_DIVISOR: usize = 20;

#[derive(Clone, Copy)]
pub struct Plan {
    pub size: usize,
    pub generations: u64,
    pub initial: f64,
    pub mutation: f64,
    pub step: f64,
}

/// Shows the traits after each generation to `watch`, and gives the last.
pub fn simulate(
    model: &Trait,
    plan: &Plan,
    seed: Seed,
    control: &Control,
    mut watch: impl FnMut(u64, &[f64]) -> Result<()>,
) -> Result<Vec<f64>> {
    let ((low, high), mut generator) = (model.ends(), seed.generator());
    let mut traits = vec![plan.initial; plan.size];
    let task = control.task("generations", plan.generations);
    watch(0, &traits)?;
    for generation in 1..=plan.generations {
        for _ in 0..plan.size {
            let (focal, rival) = (generator.random_range(0..plan.size), generator.random_range(0..plan.size));
            let (own, other) = (traits[focal], traits[rival]);
            let lead = |_| {
                let partner = traits[generator.random_range(0..plan.size)];
                model.at(other, partner) - model.at(own, partner)
            };
            if own == other || (0..PARTNERS).map(lead).sum::<f64>() >= 0.0 {
                let step = if generator.random_bool(plan.mutation) {
                    plan.step * generator.sample::<f64, _>(StandardNormal)
                } else {
                    0.0
                };
                traits[focal] = (other + step).clamp(low, high);
            }
        }
        watch(generation, &traits)?;
        task.advance(1)?;
    }
    Ok(traits)
}

pub struct Moments {
    pub mean: f64,
    pub standard_deviation: f64,
}

impl Moments {
    pub fn of(traits: &[f64]) -> Self {
        let size = traits.len() as f64;
        let mean = traits.iter().sum::<f64>() / size;
        let variance = traits.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / size;
        Self { mean, standard_deviation: variance.sqrt() }
    }
}

#[derive(Debug, PartialEq)]
pub struct Cluster {
    pub mean: f64,
    /// Its part of the population.
    pub share: f64,
}

/// Single-linkage clusters of traits in rising order, without the smallest.
pub fn clusters(sorted: &[f64], (low, high): (f64, f64)) -> Vec<Cluster> {
    sorted
        .chunk_by(|a, b| b - a <= (high - low) / CLUSTER_GAP_DIVISOR)
        .filter(|group| SMALLEST_CLUSTER_DIVISOR * group.len() >= sorted.len())
        .map(|group| Cluster {
            mean: Moments::of(group).mean,
            share: group.len() as f64 / sorted.len() as f64,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_individual_is_no_cluster() {
        let traits = [&[0.25; 8][..], &[0.5], &[0.75; 23]].concat();
        let expected = [Cluster { mean: 0.25, share: 0.25 }, Cluster { mean: 0.75, share: 23.0 / 32.0 }];
        assert_eq!(clusters(&traits, (0.0, 1.0)), expected);
    }
}
