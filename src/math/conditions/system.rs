//! What can be seen at a glance in a system of constraints.

use std::cmp::Ordering::Equal;
use std::collections::{BTreeMap, BTreeSet};

use super::constraint::Constraint;
use super::signs::Signs;
use crate::math::integer::Integer;
use crate::math::multivariate::Multivariate;
use crate::sorting::{Sorting, distinct};

/// The signs that a polynomial can have, going by the `known` signs of its variables alone.
fn signs_by_terms(polynomial: &Multivariate, known: &BTreeMap<Multivariate, Signs>) -> Signs {
    let of_variable =
        |variable| known.get(&Multivariate::power_of(variable, 1)).copied().unwrap_or(Signs::ANY);
    let mut sum = Signs::ZERO;
    for (monomial, c) in &polynomial.0 {
        let letters = monomial.powers().map(|(variable, power)| of_variable(variable).raised(power));
        sum = sum.plus(letters.fold(Signs::only(c.order()), Signs::times));
        if sum == Signs::ANY {
            break;
        }
    }
    sum
}

/// An equivalent system in a standard order, in which no product has a factor of one known sign.
/// `None` if it plainly has no solution.
pub fn tidied(mut pending: Vec<Constraint>) -> Option<Vec<Constraint>> {
    let (mut known, mut products) = (BTreeMap::<Multivariate, Signs>::new(), Vec::new());
    while !pending.is_empty() {
        for constraint in std::mem::take(&mut pending) {
            for part in constraint.parts()? {
                match part.single() {
                    Some(factor) => {
                        let signs = known.entry(factor.clone()).or_insert(Signs::ANY);
                        *signs = Some(signs.and(part.signs)).filter(|&both| both != Signs::NONE)?;
                    }
                    None => products.push(part),
                }
            }
        }
        for product in std::mem::take(&mut products) {
            let signs_of =
                |factor| signs_by_terms(factor, &known).and(*known.get(factor).unwrap_or(&Signs::ANY));
            let mut factors = product.factors.iter().map(|(factor, _)| (factor, signs_of(factor)));
            match factors.find(|(_, signs)| signs.each().count() <= 1) {
                Some((_, Signs::NONE)) => return None,
                Some((_, Signs::ZERO)) => pending.push(Constraint::constant(product.signs.allows(Equal))),
                Some((factor, signs)) => pending.push(product.clone().without(factor, signs)),
                None => products.push(product),
            }
        }
    }
    let mut system = Vec::new();
    for (factor, &signs) in &known {
        let is_variable = factor.0.len() == 1 && factor.degree() == 1;
        let possible = if is_variable { Signs::ANY } else { signs_by_terms(factor, &known) };
        match possible.and(signs) {
            Signs::NONE => return None,
            both if both == possible => {}
            _ => system.push(Constraint::on(factor, signs)),
        }
    }
    products.order();
    products.dedup();
    system.extend(products);
    Some(system)
}

pub fn variables_of(system: &[Constraint]) -> Vec<usize> {
    distinct(system.iter().flat_map(Constraint::variables))
}

/// The polynomial and the signs of each constraint that is on a single one.
pub fn singles(system: &[Constraint]) -> impl Iterator<Item = (&Multivariate, Signs)> {
    system.iter().filter_map(|constraint| Some((constraint.single()?, constraint.signs)))
}

/// A variable in which one of the equations is linear, with the two coefficients, of which the slope is simplest.
pub fn solvable(equations: &[&Multivariate]) -> Option<(usize, [Multivariate; 2])> {
    let choices = equations.iter().flat_map(|equation| {
        let linear = equation.variables().into_iter().filter(|&variable| equation.degree_in(variable) == 1);
        linear.filter_map(|variable| Some((variable, equation.in_powers_of(variable).try_into().ok()?)))
    });
    choices.min_by_key(|(_, [rest, slope]): &(usize, [Multivariate; 2])| (slope.degree(), rest.cost()))
}

/// Groups of constraints that share no variable, the smallest first.
pub fn independent(system: Vec<Constraint>) -> Vec<Vec<Constraint>> {
    let mut groups: Vec<(BTreeSet<usize>, Vec<Constraint>)> = Vec::new();
    for constraint in system {
        let (own, mut joined) = (constraint.variables(), (constraint.variables(), vec![constraint]));
        for (variables, members) in groups.extract_if(.., |group| !group.0.is_disjoint(&own)) {
            joined.0.extend(variables);
            joined.1.extend(members);
        }
        groups.push(joined);
    }
    groups.order_by_key(|group| group.0.len());
    groups.iter_mut().for_each(|group| group.1.order());
    groups.into_iter().map(|group| group.1).collect()
}
