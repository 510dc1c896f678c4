//! Conditions on the signs of rational functions: whether they can hold, and the shortest way found to say them.
//!
//! Nothing here is guessed. A condition is dropped or called impossible only with a proof, and an alternative
//! for which no solution was found says so.

mod cells;
mod constraint;
mod decide;
mod linear;
mod region;
mod search;
mod shorten;
mod signs;
mod system;
#[cfg(test)]
mod tests;
mod writing;

use constraint::Constraint;
use decide::Verdict;
pub use region::Condition;
use region::{Need, Region};
pub use signs::Signs;

use super::Q;
use crate::control::Control;
use crate::error::Result;
use crate::sorting::Sorting;

/// Comparisons that must all hold.
#[derive(Clone)]
pub struct Conjunction {
    constraints: Vec<Constraint>,
    /// False if they were neither refuted nor shown to have a solution.
    pub is_proved_possible: bool,
}

impl Conjunction {
    /// Whether the assumptions imply it.
    pub fn is_always(&self) -> bool {
        self.constraints.is_empty()
    }

    #[cfg(test)]
    pub fn holds_at(&self, values: &[Q]) -> bool {
        let point = values.iter().cloned().enumerate().collect();
        self.constraints.iter().all(|constraint| constraint.holds_at(&point))
    }

    /// The comparisons in the variables' `names`, with their signs chosen to read well at `values`.
    pub fn written(&self, names: &[String], values: &[Q]) -> Vec<String> {
        let mut constraints: Vec<&Constraint> = self.constraints.iter().collect();
        constraints.order_by_key(|one| (one.variables().len(), one.variables(), one.cost()));
        constraints.into_iter().map(|constraint| writing::written(constraint, names, values)).collect()
    }
}

/// Simplifies conditions under some assumptions. It remembers its work, so one should serve all related questions.
pub struct Simplifier(Region);

impl Simplifier {
    /// `values` are the first to be tried as a solution. `effort` is about the most work that hard questions take
    /// together, after which they are left open. All work is charged to `control` too.
    pub fn new(assumed: &[Condition], values: &[Q], effort: i64, control: &Control) -> Result<Self> {
        Region::new(assumed, values, effort, control).map(Self)
    }

    /// Adds to the assumptions.
    pub fn assume(&mut self, conditions: &[Condition]) -> Result<()> {
        self.0.assume(conditions)
    }

    /// Whether all can hold at once; `None` if that was not decided.
    pub fn is_possible(&mut self, conditions: &[Condition]) -> Result<Option<bool>> {
        let system = self.0.constraints(conditions)?;
        self.can_hold(&system)
    }

    fn can_hold(&mut self, system: &[Constraint]) -> Result<Option<bool>> {
        Ok(match self.0.decide(system, Need::Possibility)? {
            Verdict::Possible(_) => Some(true),
            Verdict::Impossible => Some(false),
            Verdict::Unknown => None,
        })
    }

    /// Whether the assumptions are proved to imply a condition, wherever its formula is defined.
    pub fn implies(&mut self, condition: &Condition) -> Result<bool> {
        let opposite = Condition::new(condition.formula.clone(), condition.signs.complement());
        Ok(self.is_possible(&[opposite])? == Some(false))
    }

    /// Whether the two are proved never to hold together.
    pub fn are_exclusive(&mut self, a: &Conjunction, b: &Conjunction) -> Result<bool> {
        let both = [&a.constraints[..], &b.constraints].concat();
        Ok(matches!(self.0.decide(&both, Need::Brevity)?, Verdict::Impossible))
    }

    /// Values of the first `count` variables that meet the assumptions and `all`, if rational ones are found.
    #[cfg(test)]
    pub fn witness(&mut self, all: &Conjunction, count: usize) -> Option<Vec<Q>> {
        let Ok(Verdict::Possible(Some(point))) = self.0.decide(&all.constraints, Need::Possibility) else {
            return None;
        };
        Some((0..count).map(|variable| point.get(&variable).cloned().unwrap_or_default()).collect())
    }

    /// The conjunction of the conditions; `None` if it is impossible.
    pub fn all_of(&mut self, conditions: &[Condition]) -> Result<Option<Conjunction>> {
        let system = self.0.constraints(conditions)?;
        let first = self.can_hold(&system)?;
        if first == Some(false) {
            return Ok(None);
        }
        let constraints = shorten::conjunction(&mut self.0, system)?;
        // The shorter form may be easier to decide.
        let is_possible = if first.is_some() { first } else { self.can_hold(&constraints)? };
        Ok((is_possible != Some(false))
            .then(|| Conjunction { constraints, is_proved_possible: is_possible.is_some() }))
    }

    /// Alternatives of which one holds just when all conditions of one of those given do. None is known to be impossible.
    pub fn any_of(&mut self, alternatives: &[Vec<Condition>]) -> Result<Vec<Conjunction>> {
        let mut found = Vec::new();
        for conditions in alternatives {
            found.extend(self.all_of(conditions)?);
        }
        if found.len() <= 1 {
            return Ok(found);
        }
        let mut merged = Vec::new();
        for constraints in
            shorten::merged(&mut self.0, found.iter().map(|all| all.constraints.clone()).collect())?
        {
            let is_known = found.iter().any(|all| all.is_proved_possible && all.constraints == constraints);
            let is_possible = if is_known { Some(true) } else { self.can_hold(&constraints)? };
            if is_possible != Some(false) {
                merged.push(Conjunction { constraints, is_proved_possible: is_possible.is_some() });
            }
        }
        Ok(merged)
    }
}
