//! Singular points of any G, from the signs of its gradient. Every float carries bounds on its error.

use std::cmp::Ordering;

use super::jet::{Jet, Ties};
use super::signs::{Enclosure, Run, Signs, signs};
use super::{Landscape, SingularPoint, Trait};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::float::evenly;
use crate::math::interval::Interval;

/// A stretch without a sign counts as one point if it is at most this share of the range. Rounding
/// blurs a triple root to about a tenth of that.
const POINT_LIKE: f64 = 1e-4;
const PROBES: usize = 101;

impl Trait {
    pub(super) fn is_point_like(&self, run: &Run) -> bool {
        run.to - run.from <= POINT_LIKE * (self.ends().1 - self.ends().0)
    }

    /// Traits inside the range that keep off its simple fractions, where kinks tend to be.
    fn probes(&self) -> impl Iterator<Item = Interval> {
        let (low, high) = self.ends();
        let margin = (high - low) / PROBES as f64;
        evenly(low + margin / std::f64::consts::PI, high - margin / std::f64::consts::E, PROBES)
            .map(Interval::point)
    }

    fn check_slope(&self, control: &Control) -> Result<()> {
        for y in self.probes() {
            control.check()?;
            let mut sides = self.on_diagonal(y, Ties::Sides);
            let is_smooth = !sides.jets.is_empty()
                && sides.jets.iter().all(|jet| jet.x.is_defined())
                && sides.may_agree(|jet| jet.x);
            sides.jets.extend(self.on_diagonal(y, Ties::Exact).jets);
            if !(is_smooth && sides.may_agree(|jet| jet.value) || sides.has_border && !sides.jets.is_empty())
            {
                return Err(Error::input(
                    "the payoff has no slope where x = y, so it has no selection gradient",
                )
                .help("replace abs(x - y), or a comparison of x with y, by a smooth function"));
            }
        }
        Ok(())
    }

    fn gradient(&self, y: Interval) -> Enclosure {
        let branches = self.on_diagonal(y, Ties::Sides);
        Enclosure {
            value: branches.bounds(|jet| jet.x),
            slope: branches.smooth_bounds(|jet| jet.xx.plus(jet.xy)),
            has_border: branches.has_border,
        }
    }

    pub(super) fn numerical_landscape(&self, control: &Control) -> Result<Landscape> {
        self.check_slope(control)?;
        let Signs { runs, is_sampled } = signs(|y| self.gradient(y), self.ends(), control)?;
        let mut points = Vec::new();
        for window in runs.windows(3) {
            let (gap, [Some(before), None, Some(after)]) = (&window[1], [0, 1, 2].map(|k| window[k].sign))
            else {
                continue;
            };
            let touches_zero = || {
                self.is_point_like(gap)
                    && self
                        .on_diagonal(gap.interval(), Ties::Sides)
                        .jets
                        .iter()
                        .any(|jet| jet.x.touches_zero())
            };
            if before.is_ne() && after.is_ne() && (before != after || touches_zero()) {
                points.push(self.classified(gap, [before, after], control)?);
            }
        }
        let stretches: Vec<&Run> =
            runs.iter().filter(|run| run.sign.is_some() || !self.is_point_like(run)).collect();
        let unresolved: Vec<&Run> = stretches.iter().copied().filter(|run| run.sign.is_none()).collect();
        let has_neutral_stretch = match runs.iter().any(|run| run.sign == Some(Ordering::Equal)) {
            true => Some(true),
            false => unresolved.iter().all(|run| self.continues_smoothly(run)).then_some(false),
        };
        Ok(Landscape {
            points,
            attracting_ends: self.attracting_ends([stretches.first(), stretches.last()].map(|run| run?.sign)),
            is_exact: false,
            is_sampled,
            has_neutral_stretch,
            unresolved: unresolved.iter().map(|run| [run.from, run.to]).collect(),
            jumps: self.jumps(control)?,
        })
    }

    /// Whether the gradient has one smooth formula on this run and beside it, where it is not zero.
    /// Such a formula cannot be zero over a stretch.
    fn continues_smoothly(&self, run: &Run) -> bool {
        let (low, high) = self.ends();
        let margin = POINT_LIKE * (high - low);
        let around = (run.from - margin).max(low)..(run.to + margin).min(high);
        let cuts: Vec<f64> = evenly(around.start, around.end, PROBES).collect();
        let is_smooth = |cell: &[f64]| {
            let gradient = self.gradient(Interval::new(cell[0], cell[1]));
            gradient.value.is_some() && gradient.slope.is_some()
        };
        (run.from > low || run.to < high) && cuts.windows(2).all(is_smooth)
    }

    fn classified(&self, gap: &Run, sides: [Ordering; 2], control: &Control) -> Result<SingularPoint> {
        let y = gap.interval();
        let mut here = self.on_diagonal(y, Ties::Sides);
        let is_known = !here.jets.is_empty();
        here.jets.extend(self.on_diagonal(y, Ties::Exact).jets);
        // At a kink the second derivative decides only if all branches meet there, are level, and bend the same way.
        let is_level =
            is_known && here.may_agree(|jet| jet.value) && here.jets.iter().all(|jet| jet.x.touches_zero());
        let sign =
            |part: fn(&Jet) -> _| here.bounds(part).filter(|_| is_level)?.sign().filter(|sign| sign.is_ne());
        let (curvature, mut tie_break) = (sign(|jet| jet.xx), None);
        if here.jets.iter().all(|jet| jet.xx.touches_zero())
            && sign(|jet| jet.xy).is_some()
            && self.is_flat(y, control)?
        {
            tie_break = sign(|jet| jet.xy);
        }
        let value = if y.allows(Ordering::Equal) { 0.0 } else { y.middle() };
        let mut point = SingularPoint::new(value, sides, curvature, tie_break);
        if let Some(condition) = point.condition {
            point.is_global_ess = self.is_global_ess(y, condition, control)?;
        }
        Ok(point)
    }

    /// Whether all mutants earn the same among residents `y`, as far as rounding lets one tell.
    fn is_flat(&self, y: Interval, control: &Control) -> Result<bool> {
        let is_level = |x: Interval| {
            let jets = self.over(x, y).jets;
            !jets.is_empty() && jets.iter().all(|jet| jet.x.touches_zero())
        };
        Ok(self.probes().all(is_level)
            && signs(self.lead_when_rare(y), self.ends(), control)?
                .runs
                .iter()
                .all(|run| run.sign.is_none_or(Ordering::is_eq)))
    }
}
