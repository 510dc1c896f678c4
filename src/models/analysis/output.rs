//! What the analysis found. A result is `None` if it was not asked for, was skipped, or was not reached.

use std::sync::Arc;

use super::closed_forms::ClosedForms;
use super::distribution::Distribution;
use super::framing::Framing;
use super::input::Part;
use super::roles::Roles;
use crate::engines::analysis::classify::{Classified, ClassifiedPoint};
use crate::engines::analysis::dominance::{Dominated, Elimination};
use crate::engines::analysis::nash::Equilibrium;
use crate::engines::analysis::stability::Stability;
use crate::engines::analysis::verdict::Verdict;
use crate::engines::analysis::zero_sum::ZeroSum;
use crate::engines::dynamics::field::search::FieldRestPoints;
use crate::engines::dynamics::search::{GroupRestPoints, NumericalPoint};
use crate::game::TwoRoleGame;
use crate::math::Q;
use crate::math::rational::floats;
use crate::models::common::planner::Plan;

/// The most verdicts that the summary explains one by one.
pub const MOST_EXPLAINED: usize = 8;

#[derive(Default)]
pub struct Output {
    /// In a symmetric game, or one of named roles.
    pub(super) ess: Option<Vec<Vec<Q>>>,
    /// Each pure invader, with the resident among which it spreads.
    pub(super) invasions: Option<Vec<(usize, usize)>>,
    /// The pure strategies and the first ESS, with their verdicts; for the text only.
    pub(super) explained: Option<Vec<(Vec<Q>, Verdict)>>,
    /// Each ESS of the game without its mixed types that is not one with them; for the text only.
    pub(super) hidden_by_mixed_types: Vec<Vec<Q>>,
    pub(super) framing: Framing,
    /// For the chart only.
    pub(super) distribution: Option<Distribution>,
    /// The verdicts on the strategies in `test`.
    pub(super) tests: Option<Vec<Verdict>>,
    pub(super) rest_points: Option<Classified>,
    pub(super) closed_forms: Option<ClosedForms>,
    pub(super) two_roles: Option<TwoRoles>,
    pub(super) roles: Option<Roles>,
    pub(super) field: Option<FieldRestPoints>,
    pub(super) group: Option<GroupRestPoints>,
    pub(super) decided_by_last_digits: Vec<Fragile>,
    pub(super) plan: Option<Plan<Part>>,
    /// That of the results of roles, where a game of rows and columns gets them unasked.
    pub(super) extras: Option<Plan<Part>>,
}

/// The results for two players, each in a role.
pub struct TwoRoles {
    pub game: Arc<TwoRoleGame>,
    pub is_symmetric: bool,
    pub nash: Option<Vec<Equilibrium>>,
    /// Each is a row and a column.
    pub pareto: Option<Vec<(usize, usize)>>,
    pub dominance: Option<Dominance>,
    pub zero_sum: Option<ZeroSum>,
}

pub struct Dominance {
    /// Of the rows, and of the columns.
    pub dominated: [Vec<Dominated>; 2],
    pub elimination: Elimination,
}

/// A result that the last digits of long payoffs can decide.
#[derive(Clone, Copy)]
pub enum Fragile {
    Ess,
    Nash,
    NotZeroSum,
}

impl Output {
    pub fn ess(&self) -> &[Vec<Q>] {
        self.ess.as_deref().unwrap_or_default()
    }

    /// `None` if they were not sought.
    pub fn known_ess(&self) -> Option<&[Vec<Q>]> {
        self.ess.as_deref()
    }

    /// Those of the replicator equation, in a symmetric two-player game.
    pub fn rest_points(&self) -> &[ClassifiedPoint] {
        self.rest_points.as_ref().map_or(&[], |found| &found.points)
    }

    /// The vertices of each continuum of rest points.
    pub fn continua(&self) -> impl Iterator<Item = Vec<Vec<f64>>> {
        let continua = self.rest_points.iter().flat_map(|found| &found.continua);
        continua.map(|vertices| vertices.iter().map(|&k| floats(&self.rest_points()[k].point.x)).collect())
    }

    /// The closed form of each frequency at the rest point `x`.
    pub fn formulas_at(&self, x: &[Q]) -> Option<&[String]> {
        self.closed_forms.as_ref()?.of_point(self.rest_points().iter().position(|found| found.point.x == x)?)
    }

    pub fn field_rest_points(&self) -> Option<&FieldRestPoints> {
        self.field.as_ref()
    }

    /// The rest points of the replicator equation in floats. Those of rows and columns are not among them.
    pub fn numerical_points(&self) -> Option<Vec<NumericalPoint>> {
        let in_floats = |found: &ClassifiedPoint| {
            NumericalPoint::new(floats(&found.point.x), Some(found.linearisation.stability))
        };
        let of_roles = || self.roles.as_ref().filter(|_| self.ess.is_some())?.numerical_points();
        let of_field =
            |found: &FieldRestPoints| found.points.iter().map(|found| found.point.clone()).collect();
        (self.rest_points.as_ref().map(|found| found.points.iter().map(in_floats).collect()))
            .or_else(|| self.group.as_ref().map(|found| found.points.clone()))
            .or_else(|| self.field.as_ref().map(of_field))
            .or_else(of_roles)
    }

    /// The states for a bifurcation diagram: the rest points, or else the ESS.
    pub fn diagram_points(&self) -> Option<Vec<NumericalPoint>> {
        let stable = |x: &Vec<Q>| NumericalPoint::new(floats(x), Some(Stability::Stable));
        self.numerical_points().or_else(|| Some(self.ess.as_ref()?.iter().map(stable).collect()))
    }
}
