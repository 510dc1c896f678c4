//! Whether a local ESS resists every mutant in the range, in floats with error bounds.

use std::cmp::Ordering;

use super::jet::Ties;
use super::signs::{Enclosure, Run, signs};
use super::{Condition, Trait};
use crate::control::Control;
use crate::error::Result;
use crate::math::interval::Interval;

/// Mutants within this share of the range from a local ESS are left to its second derivatives.
const LOCAL: f64 = 0.01;

fn difference(a: Option<Interval>, b: Option<Interval>) -> Option<Interval> {
    a?.minus(b?)
}

impl Trait {
    /// G(x, y) - G(y, y) as a function of x.
    pub(super) fn lead_when_rare(&self, y: Interval) -> impl Fn(Interval) -> Enclosure {
        let resident = self.on_diagonal(y, Ties::Exact).bounds(|jet| jet.value);
        move |x| {
            let mutant = self.over(x, y);
            Enclosure {
                value: difference(mutant.bounds(|jet| jet.value), resident),
                slope: mutant.smooth_bounds(|jet| jet.x),
                has_border: mutant.has_border,
            }
        }
    }

    /// G(x, x) - G(y, x) as a function of x.
    fn lead_when_common(&self, y: Interval) -> impl Fn(Interval) -> Enclosure {
        move |x| {
            let (mutant, resident) = (self.on_diagonal(x, Ties::Exact), self.over(y, x));
            Enclosure {
                value: difference(mutant.bounds(|jet| jet.value), resident.bounds(|jet| jet.value)),
                slope: difference(
                    mutant.smooth_bounds(|jet| jet.x.plus(jet.y)),
                    resident.smooth_bounds(|jet| jet.y),
                ),
                has_border: mutant.has_border || resident.has_border,
            }
        }
    }

    /// For a local ESS that lies in `y`. `None` if rounding hides the answer.
    pub(super) fn is_global_ess(
        &self,
        y: Interval,
        condition: Condition,
        control: &Control,
    ) -> Result<Option<bool>> {
        let (when_rare, when_common) = (self.lead_when_rare(y), self.lead_when_common(y));
        // Under condition 2 every mutant ties when it is rare.
        let lead: &dyn Fn(Interval) -> Enclosure =
            if condition == Condition::First { &when_rare } else { &when_common };
        let (low, high) = self.ends();
        let invades =
            |x: f64| lead(Interval::point(x)).value.and_then(Interval::sign) == Some(Ordering::Greater);
        if invades(low) || invades(high) {
            return Ok(Some(false));
        }
        let mut verdict = Some(true);
        for run in signs(lead, (low, high), control)?.runs {
            let is_resisted = match run.sign {
                Some(Ordering::Less) => Some(true),
                Some(Ordering::Greater) => Some(false),
                _ if run.interval().overlap(y).is_some() => {
                    let bends_down = || {
                        self.over(run.interval(), y)
                            .smooth_bounds(|jet| jet.xx)?
                            .sign()
                            .filter(|sign| sign.is_lt())
                    };
                    (run.to - run.from <= LOCAL * (high - low) || bends_down().is_some()).then_some(true)
                }
                // There are no bounds beside an infinite slope, but the values around it are known.
                None if self.is_point_like(&run) && lead(run.interval()).value.is_none() => Some(true),
                None if self.may_spike(&run, y) => None,
                tie => {
                    let second = if condition == Condition::First {
                        signs(&when_common, (run.from, run.to), control)?.runs
                    } else {
                        vec![run]
                    };
                    match second.iter().all(|part| part.sign == Some(Ordering::Less)) {
                        true => Some(true),
                        // A lead that stays too small to see over a stretch may be a tail that fades away, and no tie.
                        false => (tie.is_some() || self.is_point_like(&run)).then_some(false),
                    }
                }
            };
            if is_resisted == Some(false) {
                return Ok(is_resisted);
            }
            verdict = verdict.and(is_resisted);
        }
        Ok(verdict)
    }

    /// Whether a branch that earns more than the resident may apply at a single point of this run.
    fn may_spike(&self, run: &Run, y: Interval) -> bool {
        let resident = self.on_diagonal(y, Ties::Exact).bounds(|jet| jet.value);
        let leads = self
            .over(run.interval(), y)
            .jets
            .into_iter()
            .filter_map(|jet| difference(jet.value.bounds, resident));
        leads.into_iter().any(|lead| lead.sign() == Some(Ordering::Greater))
    }
}
