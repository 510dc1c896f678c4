//! Traits at which a mutant's payoff jumps. The gradient is blind to them, yet a cliff can hold a population.

use super::Trait;
use super::jet::Ties;
use super::signs::{Enclosure, Run, signs};
use crate::control::Control;
use crate::error::Result;
use crate::math::interval::Interval;

/// How far on each side of a border the mutants are compared, as a share of the range.
const REACH: f64 = 1e-7;

impl Trait {
    /// Whether G is discontinuous in the mutant's trait at this border between its branches.
    fn jumps_at(&self, border: &Run) -> bool {
        let reach = REACH * (self.ends().1 - self.ends().0);
        // A resident just beside the border leaves out the jumps that treat all mutants alike.
        let resident = Interval::point(border.to + reach / 100.0);
        let mutants = Interval::new(border.from - reach, border.to + reach);
        !self.over(mutants, resident).may_agree(|jet| jet.value)
    }

    /// The residents inside the range among whom the smallest mutation can change the payoff by a whole step.
    pub(super) fn jumps(&self, control: &Control) -> Result<Vec<f64>> {
        // This has a sign wherever G keeps to one branch, so the gaps between its runs are the borders.
        let on_one_branch = |y: Interval| {
            let has_border = self.on_diagonal(y, Ties::Sides).has_border;
            Enclosure { value: (!has_border).then(|| Interval::point(1.0)), slope: None, has_border }
        };
        let runs = signs(on_one_branch, self.ends(), control)?.runs;
        let inner = runs.get(1..runs.len() - 1).unwrap_or_default();
        let borders = inner.iter().filter(|run| run.sign.is_none() && self.is_point_like(run));
        Ok(borders
            .filter(|border| self.jumps_at(border))
            .map(|border| border.from.midpoint(border.to))
            .collect())
    }
}
