//! Decides which results of a game of roles are computed.

use super::letters::InLetters;
use super::request::Request;
use crate::engines::analysis::roles::corners::{Corner, corners, strict_equilibria};
use crate::engines::dynamics::role_search::{MixedPoints, mixed_rest_points};
use crate::engines::dynamics::search::NumericalPoint;
use crate::error::Result;
use crate::game::RoleGame;
use crate::math::rational::floats;
use crate::models::analysis::input::Part;
use crate::models::common::planner::Planner;

/// By default, the table of corners is made if it has at most this many gains,
const MOST_GAINS: usize = 250_000;
/// and rest points are sought if a game has at most this many outcomes.
const MOST_OUTCOMES_FOR_REST_POINTS: usize = 200;
/// Up to this many outcomes, the corners are worth drawing in a sweep's diagram.
const MOST_OUTCOMES_DRAWN: usize = 16;

/// A result is `None` if it was not asked for, was skipped, or was not reached.
pub struct Roles {
    pub game: RoleGame,
    /// The outcomes that are strict equilibria.
    pub ess: Option<Vec<usize>>,
    pub corners: Option<Vec<Corner>>,
    pub mixed: Option<MixedPoints>,
    pub letters: Option<InLetters>,
}

impl Roles {
    pub fn new(game: RoleGame) -> Self {
        Self { game, ess: None, corners: None, mixed: None, letters: None }
    }

    pub(in crate::models::analysis) fn solve(
        &mut self,
        planner: &mut Planner<Part>,
        request: Request,
    ) -> Result<()> {
        let (game, count) = (&self.game, self.game.outcomes.count());
        let is_drawn = request.is_drawn && count <= MOST_OUTCOMES_DRAWN;
        self.ess = planner.run(Part::Ess, true, |control| strict_equilibria(game, control))?;
        if is_drawn || planner.is_named(Part::PureStates) || request.wanted.has("pure_states") {
            let is_quick = count * (game.outcomes.strategies() - game.roles.len()) <= MOST_GAINS;
            self.corners = planner.run(Part::PureStates, is_quick, |control| corners(game, control))?;
        }
        if is_drawn || planner.is_named(Part::RestPoints) || request.wanted.has("rest_points") {
            let (is_quick, is_patient) =
                (count <= MOST_OUTCOMES_FOR_REST_POINTS, planner.is_named(Part::RestPoints));
            self.mixed = planner
                .run(Part::RestPoints, is_quick, |control| mixed_rest_points(game, is_patient, control))?;
        }
        let is_named = planner.is_named(Part::Formulas);
        if is_named || self.corners.is_some() && request.wanted.has_any_inside(InLetters::REPORT_KEYS) {
            self.letters = Some(InLetters::derive(game, self.mixed.as_ref(), is_named, request)?);
        }
        Ok(())
    }

    /// All that is quick, for an export.
    pub fn of(game: RoleGame, request: Request) -> Result<Self> {
        let mut found = Self::new(game);
        found.solve(&mut Planner::new(None, request.control, false), request)?;
        Ok(found)
    }

    /// The corners and the other rest points, if both are known.
    pub fn numerical_points(&self) -> Option<Vec<NumericalPoint>> {
        let in_floats = |(outcome, corner): (usize, &Corner)| {
            NumericalPoint::new(floats(&self.game.outcomes.state(outcome)), Some(corner.stability))
        };
        let mixed = self.mixed.as_ref()?.points.iter().map(|found| found.point.clone());
        Some(self.corners.as_ref()?.iter().enumerate().map(in_floats).chain(mixed).collect())
    }
}
