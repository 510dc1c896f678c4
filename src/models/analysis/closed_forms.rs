//! Closed forms of the rest points, and the conditions for each ESS of two strategies.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::input::Input;
use crate::control::Control;
use crate::engines::analysis::classify::ClassifiedPoint;
use crate::engines::analysis::formulas::{ess_conditions, rest_point};
use crate::error::Result;
use crate::game::MatrixGame;
use crate::math::formula::Formula;
use crate::math::rational::support;
use crate::math::{Matrix, Q};
use crate::models::common::Context;
use crate::models::common::planner::QUICK_WORK;
use crate::scenario::parameters::Scope;
use crate::scenario::symbolic::{self, TOO_LARGE};

const LONGEST_FORMULA: usize = 10_000;

/// The points of a sweep derive the closed forms only if `[expect]` names one of these.
pub const REPORT_KEYS: [&str; 4] = ["formulas", "ess_conditions", "formulas_note", "formulas_hold_if"];

/// A candidate for an ESS, and the alternatives under which it is one.
pub struct WrittenEss {
    pub used: Vec<usize>,
    pub x: Vec<String>,
    pub when: Vec<Vec<String>>,
}

/// As much as was reached.
#[derive(Default)]
pub struct ClosedForms {
    /// For each rest point in turn, a formula for each frequency.
    points: Vec<Option<Vec<String>>>,
    /// Comparisons outside which the formulas may be false.
    pub provisos: Vec<String>,
    pub conditions: Option<Vec<WrittenEss>>,
    /// Why not all could be derived.
    pub note: Option<String>,
}

impl ClosedForms {
    pub fn derive(
        input: &Input,
        game: &MatrixGame,
        points: &[ClassifiedPoint],
        context: &Context,
    ) -> Result<Self> {
        let mut forms = Self { points: vec![None; points.len()], ..Self::default() };
        let allowance = if input.compute.is_some() { i64::MAX } else { QUICK_WORK };
        let work = |control: &Control| {
            let play = input.definition.repeated.as_deref();
            let payoffs = symbolic::payoffs(context.root, context.inputs, game, play, control)?;
            forms.provisos = payoffs.provisos;
            forms.add_points(&payoffs.matrix, points, context.root.scope, control)?;
            forms.add_conditions(&payoffs.matrix, context.root.scope, control)
        };
        match context.control.within(allowance, work) {
            Ok(Some(())) => {}
            Ok(None) => {
                let advice = "to wait for them, add \"formulas\" to `compute` under [analysis]";
                forms.note = Some(format!("they take long to work out ({advice})"));
            }
            Err(error) if error.is_bad_input() => forms.note = Some(error.message().to_owned()),
            Err(error) => return Err(error),
        }
        Ok(forms)
    }

    pub fn of_point(&self, index: usize) -> Option<&[String]> {
        self.points[index].as_deref()
    }

    pub fn of_points(&self) -> impl DoubleEndedIterator<Item = &Vec<String>> {
        self.points.iter().flatten()
    }

    fn add_points(
        &mut self,
        a: &Matrix<Formula>,
        points: &[ClassifiedPoint],
        scope: &Scope,
        control: &Control,
    ) -> Result<()> {
        let task = control.task("formulas", points.len() as u64);
        // The simplest come first, in case the work runs out.
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_cached_key(|&k| support(&points[k].point.x).len());
        for k in order {
            let point = &points[k].point;
            if point.is_isolated {
                let formulas = rest_point(a, &support(&point.x), control)?;
                // The formula of a general case may not reach these very values.
                let gives =
                    |(formula, share): (&Formula, &Q)| formula.at(&scope.values).as_ref() == Some(share);
                let is_true = formulas.iter().zip(&point.x).all(gives);
                self.points[k] = written(&formulas, scope).filter(|_| is_true);
                if self.points[k].is_none() {
                    self.note = Some(format!(
                        "a formula grew past the limit of {LONGEST_FORMULA} characters, or is undefined at these values"
                    ));
                }
            }
            // A formula is also lost when the work is stopped, which is then the cause to report.
            control.spend(0)?;
            task.advance(1)?;
        }
        Ok(())
    }

    fn add_conditions(&mut self, a: &Matrix<Formula>, scope: &Scope, control: &Control) -> Result<()> {
        if a.rows() != 2 {
            return Ok(());
        }
        self.conditions = self.of_two_strategies(a, scope, control)?;
        control.spend(0)?;
        if self.conditions.is_none() {
            self.note = Some(TOO_LARGE.to_owned());
        }
        Ok(())
    }

    /// `None` if a formula is too large.
    fn of_two_strategies(
        &self,
        a: &Matrix<Formula>,
        scope: &Scope,
        control: &Control,
    ) -> Result<Option<Vec<WrittenEss>>> {
        let comparisons = |all: &Vec<(Formula, Ordering)>| {
            let own = all
                .iter()
                .map(|(formula, order)| formula.compared(*order, &scope.parameters.names, &scope.values));
            let texts: IndexSet<String> =
                own.chain(self.provisos.iter().cloned().map(Some)).collect::<Option<_>>()?;
            Some(texts.into_iter().collect())
        };
        let mut found = Vec::new();
        for (used, conditions) in
            ess_conditions(a).into_iter().filter(|(_, conditions)| !conditions.is_empty())
        {
            let x = written(&rest_point(a, &used, control)?, scope);
            let Some((x, when)) = x.zip(conditions.iter().map(comparisons).collect()) else {
                return Ok(None);
            };
            found.push(WrittenEss { used, x, when });
        }
        Ok(Some(found))
    }
}

fn written(formulas: &[Formula], scope: &Scope) -> Option<Vec<String>> {
    formulas
        .iter()
        .map(|formula| {
            formula
                .written(&scope.parameters.names, &scope.values)
                .filter(|text| text.len() <= LONGEST_FORMULA)
        })
        .collect()
}
