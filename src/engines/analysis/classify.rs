//! Every rest point of the replicator equation, with its verdict and its stability.

use rayon::prelude::*;

use super::rest_points::{RestPoint, all_rest_points};
use super::stability::{Linearisation, linearise};
use super::verdict::{Verdict, judge};
use crate::control::Control;
use crate::error::Result;
use crate::math::{Matrix, Q};

pub struct ClassifiedPoint {
    pub point: RestPoint,
    pub verdict: Verdict,
    pub linearisation: Linearisation,
}

pub struct Classified {
    pub points: Vec<ClassifiedPoint>,
    /// Sets of rest points, each by its vertices among `points`.
    pub continua: Vec<Vec<usize>>,
}

pub fn classify(a: &Matrix<Q>, point: RestPoint, control: &Control) -> Result<ClassifiedPoint> {
    control.check()?;
    let verdict = judge(a, &point.x, control)?;
    let linearisation = linearise(a, &point.x, &verdict, control)?;
    Ok(ClassifiedPoint { point, verdict, linearisation })
}

pub fn classify_all(a: &Matrix<Q>, control: &Control) -> Result<Classified> {
    let set = all_rest_points(a, control)?;
    let points = set.points.into_par_iter().with_min_len(16).map(|point| classify(a, point, control));
    Ok(Classified { points: points.collect::<Result<_>>()?, continua: set.continua })
}
