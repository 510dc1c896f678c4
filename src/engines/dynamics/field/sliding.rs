//! Motion along a jump that pushes back from both sides, as a mixture of the motions on its sides (Filippov 1988).
//!
//! The weight of a side rises from 0 to 1 over a narrow ramp, so the state finds the mixture that keeps it there.

use std::cmp::Ordering;

use super::system::{FieldSystem, Values};
use crate::expr::{Decision, Register};

/// At most so many jumps are mixed at one state, since each doubles the work.
const MOST_MIXED: usize = 5;

/// The weighted mean of some lists. It is exact where they agree.
pub fn mixture(parts: impl IntoIterator<Item = (f64, Vec<f64>)>) -> Option<Vec<f64>> {
    let merge = |(before, mut mean): (f64, Vec<f64>), (weight, part): (f64, Vec<f64>)| {
        for (mean, value) in mean.iter_mut().zip(part).filter(|(mean, value)| **mean != *value) {
            *mean += weight / (before + weight) * (value - *mean);
        }
        (before + weight, mean)
    };
    parts.into_iter().reduce(merge).map(|(_, mean)| mean)
}

impl FieldSystem {
    /// The results on each side of the jumps whose ramps hold these `values`, with their weights. A side on
    /// which an expression has no value is left out, and away from all ramps there are none.
    pub(super) fn sides(&self, values: &Values) -> Vec<(f64, Values)> {
        let mut near: Vec<([Register; 2], f64)> = Vec::new();
        for jump in self.boundaries.iter().filter(|boundary| boundary.is_jump) {
            let Some(right) = jump.right else { continue };
            let lead = jump.lead(&values.registers) / self.ramps[jump.register];
            let is_new =
                near.iter().all(|(pair, _)| ![[jump.left, right], [right, jump.left]].contains(pair));
            if lead.abs() < 1.0 && is_new && near.len() < MOST_MIXED {
                near.push(([jump.left, right], 0.5 + lead * (0.75 - 0.25 * lead * lead)));
            }
        }
        let side = |mask: usize| {
            let decide = |(k, &(operands, above)): (usize, &([Register; 2], f64))| match mask >> k & 1 {
                1 => (above, Decision { operands, order: Ordering::Greater }),
                _ => (1.0 - above, Decision { operands, order: Ordering::Less }),
            };
            let (weights, decisions): (Vec<f64>, Vec<_>) = near.iter().enumerate().map(decide).unzip();
            let (weight, mut side) =
                (weights.iter().product(), Values { registers: values.registers.clone() });
            self.game.program.evaluate(&mut side.registers, &decisions);
            (weight > 0.0 && self.is_defined(&side)).then_some((weight, side))
        };
        (0..if near.is_empty() { 0 } else { 1 << near.len() }).filter_map(side).collect()
    }
}
