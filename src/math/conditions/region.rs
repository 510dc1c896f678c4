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
/// What any question may take when the effort is used up, and what a linear one may take.
const LEAST_WORK: i64 = 100_000;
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

/// What an answer is for. The value is the inverse of the share of the remaining effort that it may take.
#[derive(Clone, Copy)]
pub enum Need {
    Possibility = 6,
    Brevity = 40,
}

pub struct Region {
    assumed: Vec<Constraint>,
    /// Each meets the assumptions. The latest to be of use comes first.
    witnesses: VecDeque<Point>,
    decider: Decider,
    factored: BTreeMap<Multivariate, Factors>,
    seen: BTreeSet<Multivariate>,
    effort: i64,
    control: Control,
}

impl Region {
    pub fn new(assumed: &[Condition], values: &[Q], effort: i64, control: &Control) -> Result<Self> {
        let mut region = Self {
            assumed: Vec::new(),
            witnesses: VecDeque::new(),
            decider: Decider::default(),
            factored: BTreeMap::new(),
            seen: BTreeSet::new(),
            effort,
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
                self.assumed.push(constraint);
            }
        }
        Ok(())
    }

    /// Runs `work` with so many units. It fails only if the run is interrupted or past its own allowance.
    fn metered<T>(&mut self, units: i64, work: impl FnOnce(&mut Self, &Meter) -> T) -> Result<T> {
        let meter = Meter::limited(&self.control, units);
        let result = work(self, &meter);
        self.effort -= units - meter.left();
        self.control.spend(0).map(|()| result)
    }

    fn share(&self, need: Need) -> i64 {
        (self.effort / need as i64).max(LEAST_WORK)
    }

    /// A polynomial that takes too long to factor is kept whole.
    fn factors(&mut self, polynomial: &Multivariate) -> Result<Factors> {
        let normal = polynomial.normal();
        if let Some(factors) = self.factored.get(&normal) {
            return Ok(factors.clone());
        }
        let found = self.metered(self.share(Need::Possibility), |this, meter| {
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
                let whole = [&self.assumed, system].concat();
                let is_linear = whole.iter().all(Constraint::is_linear);
                let units = if is_linear { LINEAR_WORK } else { self.share(need) };
                self.metered(units, |this, meter| this.decider.decide_within(whole, meter))?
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
