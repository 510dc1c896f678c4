//! What the analysis found, for the later parts of a run to draw on.

use crate::analysis::rest_points::RestPoint;
use crate::analysis::stability::{Linearisation, Stability, linearise};
use crate::analysis::verdict::{Verdict, judge};
use crate::control::Control;
use crate::error::Result;
use crate::game::MatrixGame;
use crate::math::Q;

pub struct ClassifiedPoint {
    pub point: RestPoint,
    pub verdict: Verdict,
    pub linearisation: Linearisation,
    pub formulas: Option<Vec<String>>,
}

#[derive(Default)]
pub struct Known {
    pub ess: Vec<Vec<Q>>,
    pub rest_points: Vec<ClassifiedPoint>,
    /// Sets of rest points, each by its vertices among `rest_points`.
    pub continua: Vec<Vec<usize>>,
    pub group_points: Vec<Mark>,
}

/// A rest point of the dynamic that is drawn; its stability, if that was assessed.
#[derive(Clone)]
pub struct Mark {
    pub x: Vec<f64>,
    pub stability: Option<Stability>,
}

pub fn classify(game: &MatrixGame, point: RestPoint, control: &Control) -> Result<ClassifiedPoint> {
    control.check()?;
    let verdict = judge(&game.payoffs, &point.x, control)?;
    let linearisation = linearise(&game.payoffs, &point.x, &verdict, control)?;
    Ok(ClassifiedPoint { point, verdict, linearisation, formulas: None })
}
