//! What can be said of the end of a run: which rest point it is, and whether it will last.

use super::outcome::Outcome;
use super::rule::Rule;
use super::run::{Dynamics, End};
use super::spectrum::Instability;
use crate::control::Control;
use crate::engines::analysis::classify::{ClassifiedPoint, classify};
use crate::engines::analysis::rest_points::{RestPoint, embed, on_support};
use crate::engines::analysis::stability::Stability;
use crate::error::Result;
use crate::game::Game;
use crate::math::float::{distance, exponentials};
use crate::math::rational::floats;
use crate::math::{Matrix, Q, Real};
use crate::named::Named;

/// How near a rest point the frequencies of a settled population must be, for it to stand on that point.
pub const NEAR: f64 = 1e-3;
/// A strategy with a lower frequency is not in the support of the rest point.
const LEAST_IN_SUPPORT: f64 = 1e-6;
/// An exact rest point is sought only on supports up to this size.
pub const LARGEST_SUPPORT: usize = 30;

/// Where a run ended, in exact terms.
#[derive(Clone, PartialEq)]
pub enum Place {
    RestPoint(Vec<Q>),
    Continuum,
    SupportTooLarge,
    /// It has not settled, or there are no exact rest points for this game and rule.
    Unnamed,
}

/// What the exact analysis says of a rest point, under the continuous replicator equation.
#[derive(Clone, Copy)]
pub struct Standing {
    pub is_ess: bool,
    pub is_nash: bool,
    pub stability: Stability,
    pub reason: &'static str,
}

pub struct Ending {
    pub end: End,
    pub place: Place,
    /// That of an exact rest point, once it is assessed.
    pub standing: Option<Standing>,
    /// What is unstable about any other point where the run has settled.
    pub instability: Option<Instability>,
    /// Where it ends when perturbed by little more than rounding, if that is elsewhere.
    pub perturbed_end: Option<Vec<f64>>,
}

impl Ending {
    /// If the only rest point of a run that seems settled is far away, the run is merely slow.
    pub fn new(game: &Game, rule: &Rule, mut end: End) -> Self {
        let mut place = Place::Unnamed;
        if let Game::Matrix(game) = game
            && end.outcome == Outcome::Settled
            && rule.is_imitative()
        {
            place = locate(&game.payoffs, &exponentials(&end.logs));
            if place == Place::Unnamed {
                end.outcome = Outcome::Moving;
            }
        }
        Self { end, place, standing: None, instability: None, perturbed_end: None }
    }

    pub fn rest_point(&self) -> Option<&Vec<Q>> {
        if let Place::RestPoint(x) = &self.place { Some(x) } else { None }
    }

    /// Finds out whether a settled end is stable. The `known` points need not be classified again.
    pub fn assess(
        &mut self,
        game: &Game,
        dynamics: &dyn Dynamics,
        known: &[ClassifiedPoint],
        control: &Control,
    ) -> Result<()> {
        if let (Game::Matrix(game), Place::RestPoint(x)) = (game, &self.place) {
            self.standing = Some(match known.iter().find(|other| other.point.x == *x) {
                Some(found) => found.into(),
                None => {
                    let point = RestPoint { x: x.clone(), component: 0, is_isolated: true };
                    (&classify(&game.payoffs, point, control)?).into()
                }
            });
        } else if self.end.outcome == Outcome::Settled {
            self.instability = dynamics.instability(&self.end);
        }
        Ok(())
    }

    /// Why the run stands on an unstable rest point, if it does.
    pub fn why_unstable(&self, rule: &Rule) -> Option<&'static str> {
        let Some(standing) = self.standing else { return self.instability.map(Instability::reason) };
        // Of the continuous analysis, only an invader's advantage carries over to discrete generations.
        let is_unstable =
            if rule.is_discrete() { !standing.is_nash } else { standing.stability == Stability::Unstable };
        is_unstable.then_some(standing.reason)
    }
}

impl From<&ClassifiedPoint> for Standing {
    fn from(ClassifiedPoint { verdict, linearisation, .. }: &ClassifiedPoint) -> Self {
        Self {
            is_ess: verdict.is_ess(),
            is_nash: verdict.is_nash,
            stability: linearisation.stability,
            reason: linearisation.reason.name(),
        }
    }
}

fn locate(a: &Matrix<Q>, x: &[f64]) -> Place {
    let used: Vec<usize> = (0..x.len()).filter(|&i| x[i] > LEAST_IN_SUPPORT).collect();
    if used.len() > LARGEST_SUPPORT {
        return Place::SupportTooLarge;
    }
    let Some(solutions) = on_support(a, &used) else { return Place::Unnamed };
    if !solutions.directions.is_empty() {
        return Place::Continuum;
    }
    let point = embed(x.len(), &used, solutions.point);
    let is_here = distance(&floats(&point), x) < NEAR && !point.iter().any(Q::is_below_zero);
    if is_here { Place::RestPoint(point) } else { Place::Unnamed }
}
