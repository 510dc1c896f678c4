//! Shorter ways to say the same within a region. A step is taken only if it is proved to change nothing.

use std::cmp::Reverse;

use super::constraint::Constraint;
use super::decide::Verdict;
use super::region::{Need, Region};
use super::signs::Signs;
use crate::error::Result;
use crate::math::multivariate::Multivariate;
use crate::sorting::{Sorting, distinct};

/// The most questions that merging one set of alternatives may ask.
const MOST_MERGING_STEPS: usize = 400;

/// A conjunction that is not known to be impossible, without the factors and constraints that it does not need.
pub fn conjunction(region: &mut Region, mut system: Vec<Constraint>) -> Result<Vec<Constraint>> {
    let vague = system.iter().filter(|c| c.single().is_none() || c.signs == Signs::NOT_ZERO);
    let factors = distinct(vague.flat_map(|c| &c.factors).map(|(f, _)| f.clone()));
    let mut factors: Vec<Multivariate> = factors.into_iter().collect();
    factors.order_by_key(Multivariate::cost);
    for factor in factors {
        for sign in [Signs::POSITIVE, Signs::NEGATIVE] {
            if region.rules_out(&system, Constraint::on(&factor, sign.complement()))? {
                let reduced = |constraint: Constraint| {
                    constraint
                        .without(&factor, sign)
                        .parts()
                        .unwrap_or_else(|| vec![Constraint::constant(false)])
                };
                system =
                    system.into_iter().flat_map(reduced).chain([Constraint::on(&factor, sign)]).collect();
                break;
            }
        }
    }
    // Of two constraints that imply each other, the simpler is kept.
    let mut order: Vec<usize> = (0..system.len()).rev().collect();
    order.order_by_key(|&k| Reverse(system[k].cost()));
    let mut kept: Vec<Option<Constraint>> = system.into_iter().map(Some).collect();
    for k in order {
        let Some(constraint) = kept[k].take() else { continue };
        let others: Vec<Constraint> = kept.iter().flatten().cloned().collect();
        if !others.contains(&constraint) && !region.rules_out(&others, constraint.negated())? {
            kept[k] = Some(constraint);
        }
    }
    Ok(kept.into_iter().flatten().collect())
}

/// Fewer and shorter alternatives with the same union.
pub fn merged(region: &mut Region, mut all: Vec<Vec<Constraint>>) -> Result<Vec<Vec<Constraint>>> {
    let mut merger = Merger { region, steps: MOST_MERGING_STEPS };
    all.order_by_key(|system| system.iter().map(Constraint::cost).sum::<usize>());
    merger.drop_covered(&mut all)?;
    while all.len() > 1 && merger.widen_one(&mut all)? {
        merger.drop_covered(&mut all)?;
    }
    Ok(all)
}

struct Merger<'a> {
    region: &'a mut Region,
    steps: usize,
}

impl Merger<'_> {
    /// Whether every solution of the system is proved to meet one of the `alternatives`.
    fn is_covered(&mut self, system: &[Constraint], alternatives: &[Vec<Constraint>]) -> Result<bool> {
        let Some(steps) = self.steps.checked_sub(1) else { return Ok(false) };
        self.steps = steps;
        let chosen = match self.region.decide(system, Need::Brevity)? {
            Verdict::Impossible => return Ok(true),
            Verdict::Possible(Some(point)) => {
                alternatives.iter().position(|other| other.iter().all(|c| c.holds_at(&point)))
            }
            _ => (!alternatives.is_empty()).then_some(0),
        };
        let Some(chosen) = chosen else { return Ok(false) };
        let mut rest = alternatives.to_vec();
        for constraint in rest.remove(chosen).iter().filter(|constraint| !system.contains(constraint)) {
            if !self.is_covered(&[system, &[constraint.negated()]].concat(), &rest)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn drop_covered(&mut self, all: &mut Vec<Vec<Constraint>>) -> Result<()> {
        for k in (0..all.len()).rev() {
            let system = all.remove(k);
            if all.is_empty() || !self.is_covered(&system, all)? {
                all.insert(k, system);
            }
        }
        Ok(())
    }

    /// Drops one constraint, or lets it include zero, where the other alternatives cover what that adds.
    fn widen_one(&mut self, all: &mut [Vec<Constraint>]) -> Result<bool> {
        let places: Vec<(usize, usize)> =
            (0..all.len()).flat_map(|k| (0..all[k].len()).map(move |j| (k, j))).collect();
        for (k, j) in places {
            let (mut others, mut rest) = (all.to_vec(), all[k].clone());
            others.remove(k);
            let constraint = rest.remove(j);
            let with = |signs: Signs| [&rest[..j], &[constraint.with_signs(signs)], &rest[j..]].concat();
            if self.is_covered(&with(constraint.signs.complement()), &others)? {
                all[k] = rest;
                return Ok(true);
            }
            if constraint.signs.is_strict() && self.is_covered(&with(Signs::ZERO), &others)? {
                // That is no shorter, unless it takes in a whole alternative.
                let wider = [with(constraint.signs.or(Signs::ZERO))];
                for other in &others {
                    if self.is_covered(other, &wider)? {
                        all[k] = wider[0].clone();
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }
}
