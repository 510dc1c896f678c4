//! The conditions for each ESS, simplified under what is known of the parameters, and written out.

use std::cell::RefCell;
use std::cmp::Ordering;

use indexmap::IndexSet;

use super::assumptions::Assumptions;
use super::input::Input;
use crate::engines::analysis::ess_conditions::{Candidate, ess_conditions};
use crate::engines::analysis::formulas::{rest_point, two_strategy_conditions};
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::math::Matrix;
use crate::math::conditions::{Condition, Conjunction, Signs, Simplifier};
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;
use crate::models::common::Context;
use crate::scenario::field::Field;
use crate::scenario::game::repeated::read_rules;
use crate::scenario::parameters::Scope;
use crate::scenario::symbolic::{Letters, TOO_LARGE};
use crate::sorting::Sorting;

pub const LONGEST_FORMULA: usize = 10_000;

/// Comparisons that must all hold.
#[derive(Clone)]
pub struct Alternative {
    pub comparisons: Vec<String>,
    pub is_proved_possible: bool,
}

/// A candidate for an ESS, and the alternatives under which it is one.
pub struct WrittenEss {
    pub used: Vec<usize>,
    pub x: Vec<String>,
    /// For the text: as short as they could be made, and without the provisos.
    pub shortest: Vec<Alternative>,
    /// For the report.
    pub when: Vec<Alternative>,
}

/// As much as was reached.
#[derive(Default)]
pub struct WrittenConditions {
    pub candidates: Vec<WrittenEss>,
    /// No candidate that uses up to so many strategies is missing.
    pub most_used: usize,
    pub omits_boundaries: bool,
    /// Whether it is proved that no values give two ESSs; for the text only.
    pub is_ess_unique: bool,
    /// Whether the payoffs depend on the parameters at all.
    pub has_letters: bool,
    /// What chances, rounds and weights demand beyond the assumptions. The conditions take it for granted.
    pub ranges: Vec<String>,
}

impl WrittenConditions {
    /// Takes those of the payoffs' provisos out that the assumptions imply.
    pub fn derive(
        &mut self,
        a: &Matrix<Formula>,
        provisos: &mut Vec<String>,
        (letters, assumptions): (&Letters, &Assumptions),
        input: &Input,
        context: &Context,
    ) -> Result<()> {
        let scope = context.root.scope;
        self.has_letters = a.entries().iter().any(|payoff| payoff.as_constant().is_none());
        self.omits_boundaries = a.rows() > 2;
        let mut simplifier =
            assumptions.simplifier(input.compute.is_some(), context.root, context.control)?;
        let ranges = ranges(input, context.root, letters)?;
        self.ranges = simplifier
            .all_of(&ranges)?
            .map(|all| all.written(&scope.parameters.names, &scope.values))
            .unwrap_or_default();
        simplifier.assume(&ranges)?;
        let (mut needed, mut granted) = (Vec::new(), Vec::new());
        for proviso in provisos.iter() {
            let condition = letters.condition(&Expr::parse(proviso)?)?;
            if assumptions.conditions.is_empty() || !simplifier.implies(&condition)? {
                needed.push(proviso.clone());
                granted.push(condition);
            }
        }
        *provisos = needed;
        granted
            .extend(a.entries().iter().map(|payoff| Condition::new(payoff.denominator(), Signs::NOT_ZERO)));
        simplifier.assume(&granted)?;

        // An expectation names each comparison, so those of two strategies keep their form until `assume` is used.
        let is_kept = a.rows() == 2 && assumptions.written.is_empty();
        let write = |Candidate { used, when }: &Candidate, simplifier: &mut Simplifier| {
            let shortest: Vec<Alternative> = when.iter().map(|all| alternative(all, scope)).collect();
            let mut when =
                if is_kept { by_definition(a, used, simplifier, scope)? } else { shortest.clone() };
            for Alternative { comparisons, .. } in &mut when {
                let all: IndexSet<String> = comparisons.drain(..).chain(provisos.iter().cloned()).collect();
                comparisons.extend(all);
            }
            let x = written(&rest_point(a, used, context.control)?, scope).ok_or_else(too_large)?;
            Ok(WrittenEss { used: used.clone(), x, shortest, when })
        };
        let found = ess_conditions(a, &mut simplifier, context.control, |candidates, simplifier| {
            self.candidates
                .extend(candidates.iter().map(|one| write(one, simplifier)).collect::<Result<Vec<_>>>()?);
            self.most_used += 1;
            Ok(())
        })?;
        if a.rows() == 2 {
            // The mix stands between the two pure strategies.
            self.candidates.order_by(|a, b| a.used.cmp(&b.used));
        }
        self.omits_boundaries = found.omits_boundaries;
        self.is_ess_unique = context.has_text()
            && !found.omits_boundaries
            && are_exclusive(&found.candidates, &mut simplifier)?;
        Ok(())
    }
}

fn too_large() -> Error {
    Error::input(TOO_LARGE)
}

pub fn written(formulas: &[Formula], scope: &Scope) -> Option<Vec<String>> {
    let write = |formula: &Formula| formula.written(&scope.parameters.names, &scope.values);
    formulas.iter().map(|formula| write(formula).filter(|text| text.len() <= LONGEST_FORMULA)).collect()
}

fn alternative(all: &Conjunction, scope: &Scope) -> Alternative {
    let comparisons = all.written(&scope.parameters.names, &scope.values);
    Alternative { comparisons, is_proved_possible: all.is_proved_possible }
}

/// For two strategies, the comparisons of payoffs that define an ESS, less the alternatives that are impossible.
fn by_definition(
    a: &Matrix<Formula>,
    used: &[usize],
    simplifier: &mut Simplifier,
    scope: &Scope,
) -> Result<Vec<Alternative>> {
    let mut when = Vec::new();
    for all in two_strategy_conditions(a, used) {
        let condition =
            |(formula, sign): &(Formula, Ordering)| Condition::new(formula.clone(), Signs::only(*sign));
        let is_possible = simplifier.is_possible(&all.iter().map(condition).collect::<Vec<_>>())?;
        if is_possible != Some(false) {
            let texts = all
                .iter()
                .map(|(formula, sign)| formula.compared(*sign, &scope.parameters.names, &scope.values));
            let comparisons = texts.collect::<Option<_>>().ok_or_else(too_large)?;
            when.push(Alternative { comparisons, is_proved_possible: is_possible.is_some() });
        }
    }
    Ok(when)
}

fn are_exclusive(candidates: &[Candidate], simplifier: &mut Simplifier) -> Result<bool> {
    for (k, a) in candidates.iter().enumerate() {
        // Nested supports exclude each other anyway.
        for b in candidates[..k].iter().filter(|b| !b.is_within(&a.used)) {
            for (first, second) in
                a.when.iter().flat_map(|first| b.when.iter().map(move |second| (first, second)))
            {
                if !simplifier.are_exclusive(first, second)? {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

/// What the scenario itself demands of its chances, its rounds and its weights, where they have letters.
fn ranges(input: &Input, root: Field, letters: &Letters) -> Result<Vec<Condition>> {
    let found = RefCell::new(Vec::new());
    let require = |formula: Formula, signs: Signs| {
        if formula.as_constant().is_none() {
            found.borrow_mut().push(Condition::new(formula, signs));
        }
    };
    if root.scope.values.is_empty() {
        return Ok(Vec::new());
    }
    if let Some((table, play)) = root.get("repeated").zip(input.definition.repeated.as_deref()) {
        let chance = |field: Field| {
            let chance = letters.of(field.node)?;
            require(Formula::one().minus(&chance), Signs::NOT_NEGATIVE);
            require(chance, Signs::NOT_NEGATIVE);
            field.chance()
        };
        read_rules(table, &play.stage.payoffs, play.cooperative_move, &chance, Field::number)?;
        if let Some(chance) = table.get("continuation") {
            require(Formula::one().minus(&letters.of(chance.node)?), Signs::POSITIVE);
        }
        if let Some(rounds) = table.get("rounds") {
            require(letters.of(rounds.node)?.minus(&Formula::one()), Signs::NOT_NEGATIVE);
        }
    }
    for (_, weights) in
        root.get("game").and_then(|game| game.get("mixed")).into_iter().flat_map(Field::entries)
    {
        let weights = weights.each(|weight| letters.of(weight.node))?;
        require(Formula::sum(&weights), Signs::POSITIVE);
        weights.into_iter().for_each(|weight| require(weight, Signs::NOT_NEGATIVE));
    }
    Ok(found.into_inner())
}
