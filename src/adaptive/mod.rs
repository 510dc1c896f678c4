//! Adaptive dynamics of a continuous trait (Geritz, Kisdi, Meszena and Metz 1998). G(x, y) is what a
//! mutant x earns among residents y, and selection follows the gradient D(y) = dG/dx at x = y.

mod domain;
mod exact;
mod jet;
mod numerical;
pub mod simulation;

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::control::Control;
use crate::error::Result;
use crate::expr::Expr;
use crate::math::float::evenly;
use crate::math::{Q, Real};

const SAMPLES: usize = 2001;

pub struct Trait {
    pub payoff: Expr,
    pub parameters: FxHashMap<String, Q>,
    pub range: [Q; 2],
}

/// What is known of the shape of G at a singular point.
struct Shape {
    value: f64,
    /// The signs of G_xx and G_xy; `None` at a kink.
    curvatures: Option<[Ordering; 2]>,
    /// Whether G(x, value) is the same for all x.
    is_flat: bool,
}

/// The zeros of the gradient, and its signs before, between and after them.
struct Survey {
    shapes: Vec<Shape>,
    signs: Vec<Ordering>,
}

pub struct SingularPoint {
    pub value: f64,
    /// `None` where second derivatives do not decide.
    pub is_ess: Option<bool>,
    pub condition: Option<u8>,
    pub is_convergence_stable: bool,
    /// For a local ESS: whether no sampled trait in the range invades it.
    pub is_global_ess: Option<bool>,
}

impl SingularPoint {
    pub fn class(&self) -> &'static str {
        match (self.is_ess, self.is_convergence_stable) {
            (None, _) => "undecided",
            (Some(true), true) => "css",
            (Some(true), false) => "garden-of-eden",
            (Some(false), true) => "branching",
            (Some(false), false) => "repellor",
        }
    }
}

pub struct Landscape {
    pub points: Vec<SingularPoint>,
    pub attracting_ends: Vec<Q>,
    /// Whether the points were isolated exactly, and not on a grid.
    pub is_exact: bool,
    /// Whether the gradient is zero over a stretch of the range.
    pub has_neutral_stretch: bool,
}

impl Trait {
    pub fn ends(&self) -> (f64, f64) {
        (self.range[0].float(), self.range[1].float())
    }

    fn samples(&self) -> impl Iterator<Item = f64> {
        evenly(self.ends().0, self.ends().1, SAMPLES)
    }

    /// A difference of payoffs below this is rounding.
    pub fn resolution(&self) -> f64 {
        let coarse = || evenly(self.ends().0, self.ends().1, 9);
        1e-12 * coarse().flat_map(|x| coarse().map(move |y| self.at(x, y).abs())).fold(0.0, f64::max)
    }

    pub fn analyse(&self, control: &Control) -> Result<Landscape> {
        let exact = self.exact_survey(control)?;
        let is_exact = exact.is_some();
        let Survey { shapes, signs } = exact.map_or_else(|| self.numerical_survey(), Ok)?;
        let resolution = self.resolution();
        let classify = |(shape, sides): (&Shape, &[Ordering])| {
            let (is_ess, condition) = match shape.curvatures {
                Some([Ordering::Less, _]) => (Some(true), Some(1)),
                Some([Ordering::Greater, _]) => (Some(false), None),
                // Where G is flat in x, G(y, x) - G(x, x) has the second derivative -2 G_xy.
                Some([_, cross]) if shape.is_flat && cross.is_ne() => {
                    (Some(cross.is_lt()), cross.is_lt().then_some(2))
                }
                _ => (None, None),
            };
            let y = shape.value;
            let invades = |x: f64| if condition == Some(1) { self.at(x, y) - self.at(y, y) } else { self.at(x, x) - self.at(y, x) } > resolution;
            let is_global_ess = condition.map(|_| !self.samples().any(invades));
            SingularPoint {
                value: y,
                is_ess,
                condition,
                is_convergence_stable: sides == [Ordering::Greater, Ordering::Less],
                is_global_ess,
            }
        };
        let outward = [signs.first() == Some(&Ordering::Less), signs.last() == Some(&Ordering::Greater)];
        Ok(Landscape {
            points: shapes.iter().zip(signs.windows(2)).map(classify).collect(),
            attracting_ends: self
                .range
                .iter()
                .zip(outward)
                .filter(|(_, attracts)| *attracts)
                .map(|(end, _)| end.clone())
                .collect(),
            is_exact,
            has_neutral_stretch: signs.contains(&Ordering::Equal),
        })
    }
}
