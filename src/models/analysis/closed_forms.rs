//! Closed forms of the rest points, and the conditions for each ESS.

use super::assumptions::Assumptions;
use super::input::Input;
use super::written_conditions::{LONGEST_FORMULA, WrittenConditions, written};
use crate::control::Control;
use crate::engines::analysis::classify::ClassifiedPoint;
use crate::engines::analysis::ess_conditions::MOST_STRATEGIES;
use crate::engines::analysis::formulas::rest_point;
use crate::error::Result;
use crate::game::MatrixGame;
use crate::math::formula::Formula;
use crate::math::rational::support;
use crate::math::{Matrix, Q};
use crate::models::common::Context;
use crate::models::common::planner::QUICK_WORK;
use crate::scenario::parameters::Scope;
use crate::scenario::symbolic::{self, Letters};
use crate::sorting::Sorting;

/// The points of a sweep derive the closed forms only if `[expect]` names one of these.
pub const REPORT_KEYS: [&str; 8] = [
    "formulas",
    "ess_conditions",
    "ess_conditions_omit_boundaries",
    "partial_ess_conditions",
    "assume",
    "assume_unused",
    "formulas_note",
    "formulas_hold_if",
];

/// As much as was reached.
#[derive(Default)]
pub struct ClosedForms {
    /// For each rest point in turn, a formula for each frequency.
    points: Vec<Option<Vec<String>>>,
    /// Comparisons outside which the formulas may be false.
    pub provisos: Vec<String>,
    pub assumptions: Assumptions,
    pub conditions: WrittenConditions,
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
            let (letters, context) = (Letters::new(context.root, control), &Context { control, ..*context });
            forms.assumptions = Assumptions::read(&letters, context.root, control)?;
            let play = input.definition.repeated.as_deref();
            let payoffs = symbolic::payoffs(context.root, context.inputs, game, play, control)?;
            forms.provisos = payoffs.provisos;
            forms.add_points(&payoffs.matrix, points, context.root.scope, control)?;
            if payoffs.matrix.rows() <= MOST_STRATEGIES {
                let known = (&letters, &forms.assumptions);
                let found =
                    forms.conditions.derive(&payoffs.matrix, &mut forms.provisos, known, input, context);
                // A formula is also lost when the work is stopped, which is then the cause to report.
                control.spend(0).and(found)?;
            }
            Ok(())
        };
        forms.note = symbolic::attempt(allowance, context.control, work)?;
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
        order.order_by_key(|&k| support(&points[k].point.x).len());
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
}
