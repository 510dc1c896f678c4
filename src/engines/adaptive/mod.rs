//! Adaptive dynamics of a continuous trait (Geritz, Kisdi, Meszena and Metz 1998). G(x, y) is what a
//! mutant x earns among residents y, and selection follows the gradient D(y) = dG/dx at x = y.

mod derivatives;
mod domain;
mod exact;
mod formulas;
mod global;
mod invasibility;
mod jet;
mod jumps;
mod numerical;
mod payoff;
mod quantity;
mod signs;
pub mod simulation;

use std::cmp::Ordering;

pub use derivatives::Derivatives;
use rustc_hash::FxHashMap;

use crate::control::Control;
use crate::error::Result;
use crate::expr::Expr;
use crate::math::{Q, Real};
use crate::named::named_enum;

pub struct Trait {
    pub payoff: Expr,
    pub parameters: FxHashMap<String, Q>,
    pub range: [Q; 2],
}

/// Which of Maynard Smith's two conditions makes a resident y an ESS.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    /// G(x, y) < G(y, y): a mutant x does worse while it is rare.
    First,
    /// G(x, y) = G(y, y) and G(x, x) < G(y, x): it ties while it is rare, and does worse against itself.
    Second,
}

impl Condition {
    pub fn number(self) -> u8 {
        match self {
            Self::First => 1,
            Self::Second => 2,
        }
    }
}

named_enum! {
    /// A singular point's kind, by whether it is an ESS and whether it is convergence stable.
    pub enum Class {
        ContinuouslyStable = "css",
        GardenOfEden = "garden-of-eden",
        Branching = "branching",
        Repellor = "repellor",
        Undecided = "undecided",
    }
}

pub struct SingularPoint {
    pub value: f64,
    /// `None` where second derivatives do not decide.
    pub is_ess: Option<bool>,
    pub condition: Option<Condition>,
    pub is_convergence_stable: bool,
    /// For a local ESS: whether no trait in the range invades it, if that can be told.
    pub is_global_ess: Option<bool>,
}

impl SingularPoint {
    /// From the gradient's signs on both `sides`, the sign of G_xx, and that of G_xy if G is flat in x.
    fn new(
        value: f64,
        sides: [Ordering; 2],
        curvature: Option<Ordering>,
        tie_break: Option<Ordering>,
    ) -> Self {
        let (is_ess, condition) = match (curvature, tie_break) {
            (Some(Ordering::Less), _) => (Some(true), Some(Condition::First)),
            // Where G is flat in x, G(y, x) - G(x, x) has the second derivative -2 G_xy.
            (_, Some(Ordering::Less)) => (Some(true), Some(Condition::Second)),
            (Some(Ordering::Greater), _) | (_, Some(Ordering::Greater)) => (Some(false), None),
            _ => (None, None),
        };
        let is_convergence_stable = sides == [Ordering::Greater, Ordering::Less];
        Self { value, is_ess, condition, is_convergence_stable, is_global_ess: None }
    }

    pub fn class(&self) -> Class {
        match (self.is_ess, self.is_convergence_stable) {
            (None, _) => Class::Undecided,
            (Some(true), true) => Class::ContinuouslyStable,
            (Some(true), false) => Class::GardenOfEden,
            (Some(false), true) => Class::Branching,
            (Some(false), false) => Class::Repellor,
        }
    }
}

pub struct Landscape {
    pub points: Vec<SingularPoint>,
    pub attracting_ends: Vec<Q>,
    /// Whether the points were isolated exactly, and not in floats.
    pub is_exact: bool,
    /// Whether part of the range was only sampled, so that points may have been missed.
    pub is_sampled: bool,
    /// Whether the gradient is zero over a stretch of the range, if that can be told.
    pub has_neutral_stretch: Option<bool>,
    /// The stretches where rounding hides the sign of the gradient.
    pub unresolved: Vec<[f64; 2]>,
    /// The traits at which a mutant's payoff jumps.
    pub jumps: Vec<f64>,
}

impl Trait {
    pub fn ends(&self) -> (f64, f64) {
        (self.range[0].float(), self.range[1].float())
    }

    /// From the gradient's signs next to the two ends.
    fn attracting_ends(&self, signs: [Option<Ordering>; 2]) -> Vec<Q> {
        let outward = [Ordering::Less, Ordering::Greater];
        (0..2).filter(|&end| signs[end] == Some(outward[end])).map(|end| self.range[end].clone()).collect()
    }

    pub fn analyse(&self, control: &Control) -> Result<Landscape> {
        match self.exact_landscape(control)? {
            Some(landscape) => Ok(landscape),
            None => self.relative().numerical_landscape(control),
        }
    }
}
