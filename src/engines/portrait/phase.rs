//! What a portrait needs to know of a flow, and the flows that have one.

use crate::engines::dynamics::field::FieldSystem;
use crate::engines::dynamics::{Dynamics, Rule, Signs, System, Workspace};
use crate::math::lanes::Lanes;

/// A flow with a larger table of payoffs, or a longer program, takes too long to evaluate at the ten thousand
/// states of a sketch.
const MOST_PAYOFFS: usize = 4000;
const LONGEST_PROGRAM: usize = 2000;

/// Fills in the rates of some coordinates, and the state that they stand for.
pub type Rates<'a> = Box<dyn FnMut(&[f64], &mut [f64], &mut [f64]) + 'a>;

pub trait Phase {
    fn rule(&self) -> &Rule;

    /// Whether the flow is quick enough to evaluate for a whole sketch.
    fn is_quick(&self) -> bool;

    /// On the flow's clock. It is not-a-number where the flow has no value.
    fn velocity(&self, x: &[f64]) -> Vec<f64>;

    /// Units of that clock per unit of the user's time, if a float can hold them.
    fn time_scale(&self) -> Option<f64>;

    fn rests_at(&self, x: &[f64]) -> bool;

    fn eigenvalue_signs(&self, x: &[f64]) -> Option<Signs>;

    /// Whether no orbit leaves an edge of the space.
    fn keeps_to_edges(&self) -> bool {
        self.rule().is_imitative()
    }

    /// Whether the coordinates of [`Self::rates`] are the logarithms of the state.
    fn is_logarithmic(&self) -> bool {
        false
    }

    fn rates(&self) -> Rates<'_> {
        Box::new(|y, rate, x| {
            for (share, value) in x.iter_mut().zip(y) {
                *share = value.clamp(0.0, 1.0);
            }
            rate.copy_from_slice(&self.velocity(x));
        })
    }

    /// Whether the orbits of the flow are those of the rule, and are quick to follow. Discrete generations jump
    /// along the flow's arrows, and best responses turn at corners, which a smooth method does not draw.
    fn has_orbits(&self) -> bool {
        self.is_quick() && !matches!(self.rule(), Rule::Discrete { .. } | Rule::BestResponse)
    }
}

impl Phase for System {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn is_quick(&self) -> bool {
        self.flow.payoffs.table.entries().len() <= MOST_PAYOFFS
    }

    fn velocity(&self, x: &[f64]) -> Vec<f64> {
        self.flow.velocity(x)
    }

    fn time_scale(&self) -> Option<f64> {
        (!self.is_time_scale_clipped).then_some(self.time_scale)
    }

    fn rests_at(&self, x: &[f64]) -> bool {
        self.flow.rests_at(x)
    }

    fn eigenvalue_signs(&self, x: &[f64]) -> Option<Signs> {
        System::eigenvalue_signs(self, x)
    }

    fn is_logarithmic(&self) -> bool {
        self.flow.is_logarithmic()
    }

    fn rates(&self) -> Rates<'_> {
        let mut work = Workspace::<1>::new(&self.flow);
        let (mut state, mut slope) = (work.x.clone(), work.x.clone());
        Box::new(move |y, rate, x| {
            for (lane, &value) in state.iter_mut().zip(y) {
                *lane = Lanes([value]);
            }
            self.flow.rate(&state, &mut slope, &mut work);
            for i in 0..y.len() {
                (rate[i], x[i]) = (slope[i].0[0], work.x[i].0[0]);
            }
        })
    }
}

/// A field whose payoffs do not depend on the time. If it has stocks, its two dimensions are seen through a
/// window, as if they were two roles with two strategies each.
pub struct FieldPhase<'a> {
    pub system: &'a FieldSystem,
    pub window: Option<Window>,
}

/// The two coordinates of a field's state that a square shows, each with its range.
#[derive(Clone, Copy)]
pub struct Window {
    pub axes: [(usize, (f64, f64)); 2],
    /// Whether its four sides are edges of the state space.
    pub is_whole_space: bool,
}

impl Window {
    /// From the frequencies and stocks to the square.
    pub fn view(&self, state: &[f64]) -> Vec<f64> {
        self.axes
            .iter()
            .map(|&(k, (low, high))| (state[k] - low) / (high - low))
            .flat_map(|part| [part, 1.0 - part])
            .collect()
    }

    /// The frequencies and stocks, of which there are three.
    fn state(&self, x: &[f64]) -> Vec<f64> {
        let mut state = vec![1.0, 1.0 - x[0], 0.0];
        for (&(k, (low, high)), part) in self.axes.iter().zip([x[0], x[2]]) {
            state[k] = low + part * (high - low);
        }
        state
    }
}

impl FieldPhase<'_> {
    fn state(&self, x: &[f64]) -> Vec<f64> {
        self.window.map_or_else(|| x.to_vec(), |window| window.state(x))
    }
}

impl Phase for FieldPhase<'_> {
    fn rule(&self) -> &Rule {
        &self.system.rule
    }

    fn is_quick(&self) -> bool {
        self.system.game.program.registers() <= LONGEST_PROGRAM
    }

    fn velocity(&self, x: &[f64]) -> Vec<f64> {
        let velocity = self.system.velocity(&self.state(x));
        let Some(window) = self.window else { return velocity };
        window
            .axes
            .iter()
            .map(|&(k, (low, high))| velocity[k] / (high - low))
            .flat_map(|rate| [rate, -rate])
            .collect()
    }

    fn time_scale(&self) -> Option<f64> {
        Some(self.system.time_scale())
    }

    fn rests_at(&self, x: &[f64]) -> bool {
        self.system.rests_at(&self.state(x))
    }

    fn eigenvalue_signs(&self, x: &[f64]) -> Option<Signs> {
        self.system.eigenvalue_signs(&self.state(x))
    }

    fn keeps_to_edges(&self) -> bool {
        self.system.rule.is_imitative() && self.window.is_none_or(|window| window.is_whole_space)
    }
}
