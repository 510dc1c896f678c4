//! A numerical search for the rest points of any flow. It may miss some.

use rand::RngExt;

use super::flow::Flow;
use super::outcome::Tolerance;
use crate::control::Control;
use crate::error::Result;
use crate::math::float::distance;
use crate::math::random::Seed;

/// Two points are the same if no frequency differs by more than this.
const SAME_POINT: f64 = 1e-6;
const MOST_POINTS: usize = 24;
/// The share at which Newton's method starts a strategy that the rule brings in.
const NEWCOMER: f64 = 1e-9;

impl Flow {
    /// Whether the state `x`, which is right to within rounding, is a rest point.
    pub fn rests_at(&self, x: &[f64]) -> bool {
        let present: Vec<bool> = x.iter().map(|&share| share > 0.0).collect();
        self.is_at_rest(x, &present, Tolerance::COMPUTED)
    }

    /// `x` with a little of each absent strategy that logit or mutation would bring in.
    fn with_newcomers(&self, mut x: Vec<f64>) -> Vec<f64> {
        if self.is_logarithmic() {
            return x;
        }
        let first_newcomer = |x: &[f64]| {
            self.gains_at(x).iter().zip(x).position(|(gain, &share)| share == 0.0 && gain.has_inflow)
        };
        while let Some(newcomer) = first_newcomer(&x) {
            x[newcomer] = NEWCOMER;
        }
        self.normalise(&mut x);
        x
    }

    /// The rest point that Newton's method reaches from `start`.
    fn rest_point_from(&self, start: Vec<f64>, control: &Control) -> Option<Vec<f64>> {
        let may_move = vec![true; start.len()];
        let (x, gains) =
            self.newton_solve(self.with_newcomers(start), &may_move, |_| control.check().is_ok())?;
        let would_enter = |i: usize| x[i] == 0.0 && gains[i].has_inflow && gains[i].value > 0.0;
        (!(0..x.len()).any(would_enter)).then_some(x)
    }

    /// `tries` states that use just the strategies `used`, the same on every call.
    pub fn random_states(&self, used: &[usize], tries: usize) -> Vec<Vec<f64>> {
        let mut generator = Seed(0).generator();
        let state = |attempt: usize| {
            let mut x = vec![0.0; self.len()];
            // Weights (-ln U)^p: uniform on the face for p = 1, and nearer its edges for 2 and 3.
            for &i in used {
                x[i] = libm::pow(-libm::log(generator.sample(rand::distr::Open01)), (attempt % 3 + 1) as f64);
            }
            self.normalise(&mut x);
            x
        };
        (0..tries).map(state).collect()
    }

    /// The distinct rest points reached from the `starts`. Under the replicator equation, each uses the same strategies as its start.
    pub fn rest_points_from(&self, starts: Vec<Vec<f64>>, control: &Control) -> Result<Vec<Vec<f64>>> {
        let mut found: Vec<Vec<f64>> = Vec::new();
        for start in starts {
            let reached = self.rest_point_from(start.clone(), control);
            control.check()?;
            let Some(x) = reached else { continue };
            let has_left_its_face = self.is_logarithmic()
                && start.iter().zip(&x).any(|(&was, &is)| was > 0.0 && is <= SAME_POINT);
            if !has_left_its_face && found.iter().all(|known| distance(known, &x) > SAME_POINT) {
                found.push(x);
            }
            if found.len() == MOST_POINTS {
                break;
            }
        }
        Ok(found)
    }
}
