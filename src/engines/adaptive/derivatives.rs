//! The derivatives behind the verdicts, for a reader who wants to check them.

use std::cmp::Ordering;

use super::Trait;
use super::jet::{Jet, Ties};
use super::quantity::Quantity;
use crate::control::Control;
use crate::expr::Symbolic;
use crate::math::Q;
use crate::math::formula::Formula;
use crate::math::interval::Interval;
use crate::math::multivariate::Meter;
use crate::sorting::Sorting;

/// How far a singular point may be from its float, relative to the larger end of the range.
const PLACE_ROUNDING: f64 = 1e-12;

/// At a singular point. One that rounding cannot tell from zero is zero.
pub struct Derivatives {
    /// G_xx.
    pub curvature: f64,
    /// G_xy.
    pub cross: f64,
    /// D' = G_xx + G_xy.
    pub gradient_slope: f64,
}

impl Trait {
    /// `None` at a kink, and where a derivative is not finite.
    pub fn derivatives(&self, y: f64) -> Option<Derivatives> {
        let (low, high) = self.ends();
        let margin = PLACE_ROUNDING * low.abs().max(high.abs());
        let branches = self.relative().on_diagonal(Interval::new(y - margin, y + margin), Ties::Sides);
        let value = |part: fn(&Jet) -> Quantity| {
            let bounds = branches.smooth_bounds(part).filter(|_| branches.may_agree(part))?;
            Some(if bounds.allows(Ordering::Equal) { 0.0 } else { bounds.middle() })
                .filter(|value| value.is_finite())
        };
        Some(Derivatives {
            curvature: value(|jet| jet.xx)?,
            cross: value(|jet| jet.xy)?,
            gradient_slope: value(|jet| jet.xx.plus(jet.xy))?,
        })
    }

    /// D(y) in `y` and the parameters' names. `None` if G is no rational function of modest size.
    pub fn gradient_formula(&self, control: &Control) -> Option<String> {
        let mut letters: Vec<&str> = self.payoff.names();
        letters.retain(|name| !["x", "y"].contains(name));
        letters.order();
        letters.dedup();
        letters.extend(["y", "x"]);
        let (meter, y, x) = (Meter::new(control), letters.len() - 2, letters.len() - 1);
        let variable = |name: &str| {
            Ok(Formula::variable(letters.iter().position(|letter| *letter == name).unwrap_or(x), &meter))
        };
        let gradient = self.payoff.evaluate(&Symbolic(variable)).ok()?.derivative(x).substituted(x, y);
        let middle = (&self.range[0] + &self.range[1]) / Q::from(2);
        let values: Vec<Q> =
            letters.iter().map(|name| self.look_up(name, middle.clone(), middle.clone(), Q::clone)).collect();
        gradient.written(&letters.iter().map(|&name| name.to_owned()).collect::<Vec<_>>(), &values)
    }
}
