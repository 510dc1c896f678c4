//! What a portrait is to show: the space that fits a game, its rest points, and the runs.

use crate::control::Control;
use crate::engines::dynamics::field::{self, FieldSystem};
use crate::engines::dynamics::search::{self, NumericalPoint};
use crate::engines::dynamics::{Curve, Engine, Rule, System};
use crate::engines::portrait::Plane;
use crate::engines::portrait::phase::{FieldPhase, Phase, Window};
use crate::error::Result;
use crate::game::Game;
use crate::game::field::Domain;
use crate::math::float::exponentials;
use crate::models::analysis;

/// A variable's axis reaches this far beyond what it shows, relative to that.
const MARGIN: f64 = 0.2;
/// A rest point widens the axis of a variable by at most this many times the range of the runs.
const FARTHEST: f64 = 5.0;

/// The state spaces that fit on a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Two strategies.
    Line,
    /// Three strategies, two roles with two each, or a field of two dimensions with variables.
    Plane(Plane),
    /// Four strategies.
    Tetrahedron,
    /// Three roles with two strategies each.
    Cube,
}

impl Space {
    pub fn of(game: &Game) -> Option<Self> {
        let (stocks, is_fixed) = match game {
            Game::Field(field) => (field.stocks.len(), !field.depends_on_time()),
            _ => (0, true),
        };
        match (&game.populations().iter().map(|block| block.len()).collect::<Vec<_>>()[..], stocks) {
            ([2], 0) if is_fixed => Some(Self::Line),
            ([3], _) => Some(Self::Plane(Plane::SIMPLEX)),
            ([4], _) => Some(Self::Tetrahedron),
            ([2, 2], _) | ([2], 1) | ([1], 2) => Some(Self::Plane(Plane::Square)),
            ([2, 2, 2], _) => Some(Self::Cube),
            _ => None,
        }
    }
}

pub struct Scene {
    /// Whether the place in the picture decides where a state moves.
    has_flow: bool,
    pub rest_points: Vec<NumericalPoint>,
    /// The states of each of the user's runs.
    pub runs: Vec<Vec<Vec<f64>>>,
    pub window: Option<Window>,
}

impl Scene {
    /// `engine` is the one that the scene was made with.
    pub fn flow<'a>(&self, engine: &'a Engine) -> Option<Box<dyn Phase + 'a>> {
        match engine {
            _ if !self.has_flow => None,
            Engine::Table(system) => Some(Box::new(System::clone(system))),
            Engine::Field(system) => Some(Box::new(FieldPhase { system, window: self.window })),
        }
    }

    pub fn new(
        game: &Game,
        engine: &Engine,
        curves: &[Curve],
        analysis: Option<&analysis::Output>,
        control: &Control,
    ) -> Result<Self> {
        match engine {
            Engine::Table(system) => Self::of_table(game, system, curves, analysis, control),
            Engine::Field(system) => Self::of_field(system, curves, analysis, control),
        }
    }

    fn of_table(
        game: &Game,
        system: &System,
        curves: &[Curve],
        analysis: Option<&analysis::Output>,
        control: &Control,
    ) -> Result<Self> {
        let states = |curve: &Curve| curve.points.iter().map(|(_, logs)| exponentials(logs)).collect();
        let runs: Vec<Vec<Vec<f64>>> = curves.iter().map(states).collect();
        let rest_points = if system.rule.has_own_rest_points() {
            let ends = runs.iter().filter_map(|run| run.last().cloned()).collect();
            search::under_own_rule(game, system, ends, control)?
        } else if game.columns().is_some() {
            search::shared_with(system, search::in_the_square(game, system, control)?)
        } else {
            search::shared_with(
                system,
                analysis.and_then(analysis::Output::numerical_points).unwrap_or_default(),
            )
        };
        Ok(Self { has_flow: true, rest_points, runs, window: None })
    }

    fn of_field(
        system: &FieldSystem,
        curves: &[Curve],
        analysis: Option<&analysis::Output>,
        control: &Control,
    ) -> Result<Self> {
        let (game, n) = (&system.game, system.strategies());
        let has_window = !game.stocks.is_empty() && n + game.stocks.len() == 3;
        let has_flow = !game.depends_on_time() && (has_window || game.stocks.is_empty());
        let state = |(_, shown): &(f64, Vec<f64>)| {
            let stocks = game.stocks.iter().filter(|_| has_window).map(|stock| shown[n + stock.variable]);
            exponentials(&shown[..n]).into_iter().chain(stocks).collect::<Vec<f64>>()
        };
        let mut runs: Vec<Vec<Vec<f64>>> =
            curves.iter().map(|curve| curve.points.iter().map(state).collect()).collect();
        let mut rest_points =
            if has_flow { field_rest_points(system, analysis, control)? } else { Vec::new() };
        let window = has_window.then(|| window(system, &runs, &rest_points));
        if let Some(window) = window {
            for state in runs.iter_mut().flatten().chain(rest_points.iter_mut().map(|point| &mut point.x)) {
                *state = window.view(state);
            }
            rest_points.retain(|point| point.x.iter().all(|part| (0.0..=1.0).contains(part)));
        }
        Ok(Self { has_flow, rest_points, runs, window })
    }
}

/// Those of the system's rule. Each `x` has the frequencies, and then the stocks.
pub fn field_rest_points(
    system: &FieldSystem,
    analysis: Option<&analysis::Output>,
    control: &Control,
) -> Result<Vec<NumericalPoint>> {
    let own =
        system.rule.has_own_rest_points().then(|| field::search::rest_points(system, control)).transpose()?;
    let found =
        own.as_ref().or_else(|| analysis?.field_rest_points()).into_iter().flat_map(|found| &found.points);
    let points = found.map(|found| NumericalPoint { x: found.state(), ..found.point.clone() });
    if own.is_some() || matches!(system.rule, Rule::Replicator) {
        return Ok(points.collect());
    }
    Ok(points
        .filter(|point| system.rests_at(&point.x))
        .map(|point| NumericalPoint::new(point.x, None))
        .collect())
}

fn window(system: &FieldSystem, runs: &[Vec<Vec<f64>>], rest_points: &[NumericalPoint]) -> Window {
    let (stocks, n) = (&system.game.stocks, system.strategies());
    let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    let range = |k: usize| {
        let Some(stock) = k.checked_sub(n).map(|place| &stocks[place]) else { return (0.0, 1.0) };
        let seen = runs.iter().flatten().map(|state| state[k]).fold((stock.initial, stock.initial), widen);
        if stock.domain == Domain::Share && seen.0 >= 0.0 && seen.1 <= 1.0 {
            return (0.0, 1.0);
        }
        let reach = FARTHEST * (seen.1 - seen.0).max(stock.initial.abs());
        let is_near = |value: &f64| runs.is_empty() || (seen.0 - reach..=seen.1 + reach).contains(value);
        let (low, high) = rest_points.iter().map(|point| point.x[k]).filter(is_near).fold(seen, widen);
        let margin =
            [high - low, high.abs(), 1.0].into_iter().find(|&size| size > 0.0).unwrap_or(1.0) * MARGIN;
        (
            if low >= 0.0 && (stock.domain != Domain::Any || low < margin) { 0.0 } else { low - margin },
            high + margin,
        )
    };
    let axes = [if n == 2 { 0 } else { 1 }, 2].map(|k| (k, range(k)));
    Window { axes, is_whole_space: stocks.iter().all(|stock| stock.domain == Domain::Share) }
}
