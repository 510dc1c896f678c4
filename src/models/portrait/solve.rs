//! The rest points and the flow that a portrait shows.

use crate::control::Control;
use crate::engines::dynamics::System;
use crate::engines::dynamics::search::{self, NumericalPoint};
use crate::error::Result;
use crate::game::Game;
use crate::math::float::evenly;
use crate::models::analysis;
use crate::models::common::Context;

const ARROW_ROWS: usize = 16;
const GRADIENT_POINTS: usize = 801;
/// A speed above this, relative to the largest payoff, is not rounding.
const SURELY_MOVING: f64 = 1e-12;

/// The state spaces that fit on a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Two strategies.
    Line,
    /// Three strategies.
    Simplex,
    /// Two roles with two strategies each.
    Square,
}

impl Space {
    pub fn of(game: &Game) -> Option<Self> {
        match (game.strategies().len(), game.columns().map(|columns| columns.len())) {
            (2, None) => Some(Self::Line),
            (3, None) => Some(Self::Simplex),
            (2, Some(2)) => Some(Self::Square),
            _ => None,
        }
    }
}

pub struct Portrait {
    pub space: Space,
    pub rest_points: Vec<NumericalPoint>,
    /// The vertices of each continuum of rest points.
    pub continua: Vec<Vec<Vec<f64>>>,
    /// States with their velocities. On a line, these are in the user's units of time.
    pub velocities: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Portrait {
    /// `ends` are where runs ended, which helps to find the rest points.
    pub fn new(
        space: Space,
        game: &Game,
        system: &System,
        ends: Vec<Vec<f64>>,
        context: &Context,
    ) -> Result<Self> {
        let (analysis, control) = (context.earlier::<analysis::Output>(), context.control);
        let rest_points = if system.rule.has_own_rest_points() {
            search::under_own_rule(game, system, ends, control)?
        } else if space == Space::Square {
            search::shared_with(system, search::in_the_square(game, system, control)?)
        } else {
            search::shared_with(
                system,
                analysis.and_then(analysis::Output::numerical_points).unwrap_or_default(),
            )
        };
        let continua = match analysis {
            Some(analysis) if system.rule.is_imitative() => analysis.continua().collect(),
            _ => Vec::new(),
        };
        let velocities = match (space, game) {
            // Its picture is that of the two payoffs.
            (Space::Line, Game::Matrix(_)) => Vec::new(),
            (Space::Line, _) => gradient(system),
            (Space::Simplex, _) => where_moving(system, simplex_grid(), control)?,
            (Space::Square, _) => where_moving(system, square_grid(), control)?,
        };
        Ok(Self { space, rest_points, continua, velocities })
    }
}

fn gradient(system: &System) -> Vec<(Vec<f64>, Vec<f64>)> {
    let at = |share: f64| {
        let x = vec![share, 1.0 - share];
        let velocity = system.flow.velocity(&x).iter().map(|rate| rate * system.time_scale).collect();
        (x, velocity)
    };
    evenly(0.0, 1.0, GRADIENT_POINTS).map(at).collect()
}

fn square_grid() -> Vec<Vec<f64>> {
    let shares = || (0..ARROW_ROWS).map(|k| (k as f64 + 0.5) / ARROW_ROWS as f64);
    shares().flat_map(|p| shares().map(move |q| vec![p, 1.0 - p, q, 1.0 - q])).collect()
}

fn simplex_grid() -> Vec<Vec<f64>> {
    let grid = (0..ARROW_ROWS).flat_map(|i| (0..ARROW_ROWS - i).map(move |j| [i, j, ARROW_ROWS - 1 - i - j]));
    grid.map(|counts| counts.map(|count| (count as f64 + 0.5) / (ARROW_ROWS as f64 + 0.5)).into()).collect()
}

fn where_moving(
    system: &System,
    states: Vec<Vec<f64>>,
    control: &Control,
) -> Result<Vec<(Vec<f64>, Vec<f64>)>> {
    let (task, mut found) = (control.task("arrows of the flow", states.len() as u64), Vec::new());
    for x in states {
        task.advance(1)?;
        let velocity = system.flow.velocity(&x);
        let speed: f64 = velocity.iter().map(|rate| rate.abs()).sum();
        if speed > SURELY_MOVING || speed > 0.0 && !system.flow.rests_at(&x) {
            found.push((x, velocity));
        }
    }
    Ok(found)
}
