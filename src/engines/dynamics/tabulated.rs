//! Which method moves a game with a table of payoffs, under each rule.

use std::ops::Range;

use super::best_response::{curved, straight};
use super::outcome::{Tolerance, presence};
use super::rule::Rule;
use super::run::{Dynamics, End, FinalState, Run, Schedule, Segment};
use super::spectrum::Instability;
use super::system::System;
use super::{batch, continuous, discrete};
use crate::control::Control;
use crate::error::Result;
use crate::math::Q;
use crate::math::float::exponentials;

impl Dynamics for System {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn populations(&self) -> &[Range<usize>] {
        &self.flow.populations
    }

    fn time_scale(&self) -> f64 {
        self.time_scale
    }

    fn span(&self) -> f64 {
        self.flow.payoffs.span()
    }

    fn advance(&self, run: &mut Run, segment: Segment) -> Result<()> {
        match self.rule {
            Rule::Discrete { .. } => discrete::advance(run, self, segment),
            Rule::BestResponse if self.flow.payoffs.is_of_pairs() => straight::advance(run, self, segment),
            Rule::BestResponse => curved::advance(run, self, segment),
            _ => continuous::advance(run, self, segment),
        }
    }

    fn is_at_rest(&self, run: &Run, tolerance: Tolerance) -> bool {
        self.flow.is_at_rest(&exponentials(&run.logs), &presence(&run.logs), tolerance)
    }

    fn instability(&self, end: &End) -> Option<Instability> {
        self.instability_at(&exponentials(&end.logs))
    }

    fn can_fail(&self) -> bool {
        self.can_have_negative_fitness
    }

    fn lumped(&self, start: &[Q], control: &Control) -> Result<Option<Box<dyn Dynamics>>> {
        Ok(self.lump(start, control)?.map(|system| Box::new(system) as _))
    }

    /// Two strategies move along a line, where an error grows only while the population leaves a rest point.
    fn is_plainly_robust(&self, logs: &[f64], least_gain: f64) -> bool {
        logs.len() == 2
            && matches!(self.rule, Rule::Replicator)
            && self.flow.payoffs.is_of_pairs()
            && self.flow.gains_at(&exponentials(logs)).iter().any(|gain| gain.relative.abs() > least_gain)
    }

    fn run_together(
        &self,
        starts: &[Vec<f64>],
        schedule: &Schedule,
        control: &Control,
    ) -> Result<Vec<Option<FinalState>>> {
        batch::run_together(self, starts, schedule, control)
    }
}

impl curved::Rewards for System {
    fn at(&self, _: f64, x: &[f64], _: &[f64]) -> Result<Vec<(f64, f64)>> {
        let chances = self.flow.payoffs.chances(x);
        Ok((0..x.len()).map(|i| self.flow.payoffs.terms(i, &chances)).collect())
    }
}
