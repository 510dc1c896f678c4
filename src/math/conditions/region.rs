//! Questions about the values that some assumptions allow, asked within a limit on the work.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::constraint::{Constraint, Point};
use super::decide::{Decider, Verdict};
use super::signs::Signs;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::Q;
use crate::math::factor::Factors;
use crate::math::formula::{Formula, TOO_LARGE};
use crate::math::multivariate::{Meter, Multivariate};

/// The solutions that are remembered, because one of them often answers the next question.
const MOST_WITNESSES: usize = 12;
/// The work that a linear question may take, whatever is left of the effort.
const LINEAR_WORK: i64 = 100_000_000;

/// The statement that a formula is defined, and has one of some signs.
#[derive(Clone)]
pub struct Condition {
    pub formula: Formula,
    pub signs: Signs,
}

impl Condition {
    pub fn new(formula: Formula, signs: Signs) -> Self {
        Self { formula, signs }
    }
}

/// What an answer is for. Each need has half of the effort, so that shortening cannot starve the proofs.
#[derive(Clone, Copy)]
pub enum Need {
    Possibility,
    Brevity,
}

impl Need {
    /// The work that one question may take: a share of what is `left`, and a little in any case.
    fn share(self, left: i64) -> i64 {
        match self {
            Self::Possibility => (left / 6).max(1_500_000),
            Self::Brevity => (left / 25).max(100_000),
        }
    }
}

pub struct Region {
    assumed: BTreeSet<Constraint>,
    /// Each meets the assumptions. The latest to be of use comes first.
    witnesses: VecDeque<Point>,
    decider: Decider,
    factored: BTreeMap<Multivariate, Factors>,
    seen: BTreeSet<Multivariate>,
    /// What is left for each need.
    effort: [i64; 2],
    control: Control,
}

impl Region {
    pub fn new(assumed: &[Condition], values: &[Q], effort: i64, control: &Control) -> Result<Self> {
        let mut region = Self {
            assumed: BTreeSet::new(),
            witnesses: VecDeque::new(),
            decider: Decider::default(),
            factored: BTreeMap::new(),
            seen: BTreeSet::new(),
            effort: [effort / 2; 2],
            control: control.clone(),
        };
        region.witnesses.push_back(values.iter().cloned().enumerate().collect());
        region.assume(assumed)?;
        Ok(region)
    }

    pub fn assume(&mut self, conditions: &[Condition]) -> Result<()> {
        for constraint in self.constraints(conditions)? {
            if !self.assumed.contains(&constraint) {
                self.witnesses.retain(|point| constraint.holds_at(point));
                self.assumed.insert(constraint);
            }
        }
        Ok(())
    }

    /// Runs `work` with its share, or with the `least` units if that is more. It fails only if the run is
    /// interrupted or past its own allowance.
    fn metered<T>(&mut self, need: Need, least: i64, work: impl FnOnce(&mut Self, &Meter) -> T) -> Result<T> {
        let units = need.share(self.effort[need as usize]).max(least);
        let meter = Meter::limited(&self.control, units);
        let result = work(self, &meter);
        self.effort[need as usize] -= units - meter.left();
        self.control.spend(0).map(|()| result)
    }

    /// A polynomial that takes too long to factor is kept whole.
    fn factors(&mut self, polynomial: &Multivariate) -> Result<Factors> {
        let normal = polynomial.normal();
        if let Some(factors) = self.factored.get(&normal) {
            return Ok(factors.clone());
        }
        let found = self.metered(Need::Possibility, 0, |this, meter| {
            let mut factors = Factors::default();
            factors.include(&normal, 1, meter)?;
            Some(factors.refined(this.seen.iter(), meter).unwrap_or(factors))
        })?;
        let factors = found.unwrap_or_else(|| Factors(vec![(normal.clone(), 1)]));
        self.seen.extend(factors.0.iter().map(|(factor, _)| factor.clone()));
        self.factored.insert(normal, factors.clone());
        Ok(factors)
    }

    /// The same conjunction without division, since a quotient has the sign of a product.
    pub fn constraints(&mut self, conditions: &[Condition]) -> Result<Vec<Constraint>> {
        let mut all = Vec::new();
        for Condition { formula, signs } in conditions {
            // Work that was stopped leaves lost formulas behind, which must not be taken for the cause.
            self.control.spend(0)?;
            let (top, bottom) = formula.parts().ok_or_else(|| Error::input(TOO_LARGE))?;
            let below = self.factors(bottom)?.0;
            let quotient = if top.is_zero() {
                Constraint::constant(signs.allows(Ordering::Equal))
            } else {
                let mut factors = self.factors(top)?.0;
                factors.extend(
                    below.iter().filter(|(_, power)| power % 2 == 1 && *signs != Signs::ZERO).cloned(),
                );
                let lead = Signs::only(top.leading_sign()).times(Signs::only(bottom.leading_sign()));
                Constraint { factors, signs: signs.times(lead) }
            };
            for constraint in [quotient, Constraint { factors: below, signs: Signs::NOT_ZERO }] {
                all.extend(constraint.parts().unwrap_or_else(|| vec![Constraint::constant(false)]));
            }
        }
        Ok(all)
    }

    /// Whether the system can hold together with the assumptions.
    pub fn decide(&mut self, system: &[Constraint], need: Need) -> Result<Verdict> {
        if system.iter().any(|constraint| constraint.signs == Signs::NONE) {
            return Ok(Verdict::Impossible);
        }
        let mut work = 0;
        let holds = |point: &Point| {
            system.iter().rev().inspect(|c| work += c.cost()).all(|constraint| constraint.holds_at(point))
        };
        let place = self.witnesses.iter().position(holds);
        self.control.spend(work)?;
        let verdict = match place.and_then(|place| self.witnesses.remove(place)) {
            Some(point) => Verdict::Possible(Some(point)),
            None => {
                let whole: Vec<Constraint> = self.assumed.iter().chain(system).cloned().collect();
                let is_linear = whole.iter().all(Constraint::is_linear);
                let least = if is_linear { LINEAR_WORK } else { 0 };
                self.metered(need, least, |this, meter| this.decider.decide_within(whole, meter))?
            }
        };
        if let Verdict::Possible(Some(point)) = &verdict {
            debug_assert!(place.is_some() || self.assumed.iter().chain(system).all(|c| c.holds_at(point)));
            self.witnesses.push_front(point.clone());
            self.witnesses.truncate(MOST_WITNESSES);
        }
        Ok(verdict)
    }

    /// Whether `extra` is proved unable to hold together with the system.
    pub fn rules_out(&mut self, system: &[Constraint], extra: Constraint) -> Result<bool> {
        Ok(matches!(self.decide(&[system, &[extra]].concat(), Need::Brevity)?, Verdict::Impossible))
    }
}
