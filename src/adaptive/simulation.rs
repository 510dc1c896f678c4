//! A finite population with a continuous trait. A random individual and a random rival meet the same
//! partners; the individual copies the rival if that earns more, and a copy may mutate by a Gaussian step.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Trait;
use crate::control::Control;
use crate::error::Result;
use crate::math::random::Seed;

const PARTNERS: usize = 6;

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
