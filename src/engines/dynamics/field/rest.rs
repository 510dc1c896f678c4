//! Rest points of a field: Newton's method for one, whether a run has reached one, and its stability.
//!
//! A state has the logarithms of the frequencies, and then the coordinates of the stocks. An infinite
//! coordinate lies on the edge of its domain, where its gain is the rate at which a trace of it would grow.

use std::cmp::Ordering;

use nalgebra::{DMatrix, DVector};

use super::system::{FieldSystem, Values};
use crate::engines::dynamics::gains::{GAIN_ROUNDING, Gain, ROUNDING_MARGIN};
use crate::engines::dynamics::law::Law;
use crate::engines::dynamics::newton::MOST_SVD_ITERATIONS;
use crate::engines::dynamics::outcome::Tolerance;
use crate::engines::dynamics::spectrum::{Block, MARGIN};
use crate::expr::Boundary;
use crate::game::field::Domain;
use crate::math::float::{exponentials, normalise_logs};
use crate::math::{Matrix, Real};

const MOST_STEPS: usize = 80;
/// The step of a central difference, in units. With ramps it must be far narrower than those.
const DIFFERENCE_STEP: f64 = 1e-5;
const DIFFERENCE_STEP_ON_RAMPS: f64 = 1e-9;
const SMALLEST_SINGULAR_VALUE: f64 = 1e-8;
/// The most that a coordinate changes in one step, in units.
const LONGEST_STEP: f64 = 2.0;
/// A logarithm this far out stands for the edge, where an expression such as 1/A would have no value.
const FAR_OUT: f64 = 650.0;
/// A state is not near rest if a gain is above this, both against its terms and on the clock.
const PLAINLY_MOVING: f64 = 1e-2;
/// A run rests if it is within this many times the tolerance for gains of a rest point.
const DISTANCE_PER_GAIN: f64 = 10.0;
/// A stock that can pass zero is taken to be there once it is below this part of its scale.
const NEARLY_ZERO: f64 = 1e-16;

/// A field at one moment.
pub struct Balance<'a> {
    pub system: &'a FieldSystem,
    pub clock: f64,
    pub has_ramps: bool,
}

/// The states a `step` above and below `y`, in coordinate `k`.
fn moved(y: &[f64], k: usize, step: f64) -> [Vec<f64>; 2] {
    [step, -step].map(|step| {
        let mut moved = y.to_vec();
        moved[k] += step;
        moved
    })
}

/// The difference of two gains, or 0 if rounding could cause it.
fn change(above: Gain, below: Gain) -> f64 {
    let change = above.value - below.value;
    if change.abs() > 4.0 * f64::EPSILON * above.size.max(below.size) { change } else { 0.0 }
}

impl Balance<'_> {
    fn reference(&self, y: &[f64]) -> usize {
        self.system.populations[0].clone().max_by(|&i, &j| y[i].total_cmp(&y[j])).unwrap_or(0)
    }

    fn domain(&self, k: usize) -> Option<Domain> {
        Some(self.system.domains[k.checked_sub(self.system.strategies())?])
    }

    /// For each coordinate, the change that counts as large. A stock that has shrunk far below its scale is
    /// measured by itself, or by the change that would matter to its own rate.
    pub fn units(&self, y: &[f64]) -> Vec<f64> {
        let unit = |k: usize| {
            if self.domain(k) != Some(Domain::Any) {
                return 1.0;
            }
            let (own, scale) = (y[k].abs(), self.system.scales[k - self.system.strategies()]);
            if !(NEARLY_ZERO * scale..scale).contains(&own) {
                return own.max(scale);
            }
            let [above, below] = moved(y, k, DIFFERENCE_STEP * own).map(|y| Some(self.gains(&y, 0)?[k]));
            let reach = above.zip(below).map_or(0.0, |(above, below)| {
                2.0 * DIFFERENCE_STEP * own * above.size / change(above, below).abs()
            });
            reach.min(scale).max(own)
        };
        (0..y.len()).map(unit).collect()
    }

    fn values(&self, y: &[f64]) -> Option<Values> {
        let (system, n) = (self.system, self.system.strategies());
        let (mut logs, mut values) = (y[..n].to_vec(), system.values());
        normalise_logs(&mut logs);
        system
            .evaluate(&mut values, self.clock, system.inputs(&logs, &y[n..]), self.has_ramps)
            .then_some(values)
    }

    /// `None` where an expression has no value. The gain of a stock is the rate of its coordinate.
    pub fn gains(&self, y: &[f64], reference: usize) -> Option<Vec<Gain>> {
        let (system, n, values) = (self.system, self.system.strategies(), self.values(y)?);
        let (sized, x) = (system.with_sizes(&values), &values.registers[1..=n]);
        let baseline = system.rule.baseline().map_or(0.0, Real::float);
        let flows =
            system.law.mutation_flows(x, || sized[..n].iter().map(|payoff| baseline + payoff.0).collect());
        let gain = |(k, &(value, size)): (usize, &(f64, f64))| match k {
            _ if k >= n => Gain::new(value, size, false),
            _ if k == reference => Gain::default(),
            _ => system.law.gain(
                x,
                [k, reference],
                (value - sized[reference].0, size + sized[reference].1),
                &flows,
            ),
        };
        Some(sized.iter().enumerate().map(gain).collect())
    }

    /// The derivatives of the gains of the `free` coordinates, all in these `units`.
    fn jacobian(&self, y: &[f64], reference: usize, free: &[usize], units: &[f64]) -> Option<DMatrix<f64>> {
        let step = if self.has_ramps { DIFFERENCE_STEP_ON_RAMPS } else { DIFFERENCE_STEP };
        let mut jacobian = DMatrix::zeros(free.len(), free.len());
        for (column, &j) in free.iter().enumerate() {
            let [above, below] = moved(y, j, step * units[j]).map(|y| self.gains(&y, reference));
            let (above, below) = (above?, below?);
            for (row, &i) in free.iter().enumerate() {
                jacobian[(row, column)] = change(above[i], below[i]) / (2.0 * step * units[i]);
            }
        }
        Some(jacobian)
    }

    /// Whether an expression jumps at `y`, or bends there along one of the `free` coordinates.
    fn is_on_boundary(&self, y: &[f64], free: &[usize], units: &[f64]) -> bool {
        let boundaries = &self.system.boundaries;
        if self.has_ramps || boundaries.is_empty() {
            return false;
        }
        let sides = |y: &[f64]| {
            let values = self.values(y)?;
            let side = |boundary: &Boundary| boundary.lead(&values.registers).partial_cmp(&0.0);
            Some(boundaries.iter().map(side).collect::<Vec<_>>())
        };
        let is_tied = |(boundary, side): (&Boundary, &Option<Ordering>)| {
            boundary.is_jump && *side == Some(Ordering::Equal)
        };
        boundaries.iter().zip(sides(y).iter().flatten()).any(is_tied)
            || free.iter().any(|&k| {
                let [above, below] = moved(y, k, DIFFERENCE_STEP * units[k]);
                sides(&above) != sides(&below)
            })
    }

    fn free(&self, y: &[f64], reference: usize, may_move: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..y.len()).filter(|&k| k != reference && y[k].is_finite() && may_move(k)).collect()
    }

    /// Scales each row to a largest entry of 1, and gives those entries.
    fn equilibrate(jacobian: &mut DMatrix<f64>) -> Vec<f64> {
        let norms: Vec<f64> = jacobian.row_iter().map(|row| row.amax()).collect();
        for (row, &norm) in norms.iter().enumerate().filter(|(_, norm)| **norm > 0.0) {
            jacobian.row_mut(row).unscale_mut(norm);
        }
        norms
    }

    /// A state near `y` at which the gains of the coordinates that `may_move` are down to rounding, with the
    /// gains there. The search ends at a state where it no longer `goes_on`.
    pub fn newton(
        &self,
        mut y: Vec<f64>,
        may_move: impl Fn(usize) -> bool,
        goes_on: impl Fn(&[f64]) -> bool,
    ) -> Option<(Vec<f64>, Vec<Gain>)> {
        for _ in 0..MOST_STEPS {
            let reference = self.reference(&y);
            let (gains, free) = (self.gains(&y, reference)?, self.free(&y, reference, &may_move));
            let is_rounding = |k: usize| gains[k].relative.abs() <= GAIN_ROUNDING;
            if free.iter().all(|&k| is_rounding(k)) {
                return Some((y, gains));
            }
            let units = self.units(&y);
            let mut jacobian = self.jacobian(&y, reference, &free, &units)?;
            let norms = Self::equilibrate(&mut jacobian);
            let residual = |(&k, norm): (&usize, &f64)| {
                if is_rounding(k) { 0.0 } else { -gains[k].value / units[k] / norm }
            };
            let right = DVector::from_iterator(free.len(), free.iter().zip(&norms).map(residual));
            if right.amax() <= GAIN_ROUNDING {
                return Some((y, gains));
            }
            jacobian.iter().chain(&right).all(|entry| entry.is_finite()).then_some(())?;
            let svd = jacobian.try_svd(true, true, f64::EPSILON, MOST_SVD_ITERATIONS)?;
            let step =
                svd.solve(&right, SMALLEST_SINGULAR_VALUE).ok().filter(|step| step.amax() > f64::EPSILON)?;
            for (&k, change) in free.iter().zip(&step) {
                y[k] += change * (LONGEST_STEP / step.amax()).min(1.0) * units[k];
            }
            normalise_logs(&mut y[..self.system.strategies()]);
            goes_on(&y).then_some(())?;
        }
        None
    }

    /// -1 or 1 if coordinate `k` is within `margin` of the lower or the upper edge of its domain.
    pub fn edge(&self, y: &[f64], k: usize, margin: f64) -> Option<f64> {
        let is_near = match self.domain(k) {
            None => y[k] < libm::log(margin),
            Some(Domain::Any) => false,
            Some(Domain::Positive) => {
                y[k] < libm::log(margin * self.system.scales[k - self.system.strategies()])
            }
            Some(Domain::Share) => return (-y[k].abs() < libm::log(margin)).then(|| y[k].signum()),
        };
        is_near.then_some(-1.0)
    }

    /// The rest point within `distance` of `y`. What is within `rare` of an edge is put there, and must not spread.
    fn rest_point_within(&self, y: &[f64], rare: f64, distance: f64) -> Option<Vec<f64>> {
        let (system, n) = (self.system, self.system.strategies());
        let least =
            |k: usize| if k < n && system.rule.has_own_rest_points() { libm::exp(-FAR_OUT) } else { rare };
        let edges: Vec<Option<f64>> = (0..y.len()).map(|k| self.edge(y, k, least(k))).collect();
        let at_edge = |k: usize| edges[k].map_or(y[k], |side| side * FAR_OUT.max(y[k].abs()));
        let (start, here) =
            (Vec::from_iter((0..y.len()).map(at_edge)), system.inputs(&y[..n], &y[n..]).collect::<Vec<_>>());
        let is_near = |point: &[f64]| {
            let unit =
                |k: usize| k.checked_sub(n).map_or(1.0, |stock| here[k].abs().max(system.scales[stock]));
            system
                .inputs(&point[..n], &point[n..])
                .enumerate()
                .all(|(k, value)| (value - here[k]).abs() <= distance * unit(k))
        };
        let (point, gains) = self.newton(start, |k| edges[k].is_none(), is_near)?;
        let spreads = |k: usize| {
            (y[k].is_finite() || gains[k].has_inflow)
                && edges[k].is_some_and(|side| -side * gains[k].relative > ROUNDING_MARGIN * GAIN_ROUNDING)
        };
        // The scale of a stock is only its first size, so what is small beside it need not be close or rare.
        let (units, gains_here) = (self.units(&point), self.gains(y, self.reference(y))?);
        let is_far = |k: usize| match (self.domain(k), edges[k]) {
            (Some(Domain::Any | Domain::Positive), None) => (point[k] - y[k]).abs() > distance * units[k],
            (Some(Domain::Positive), Some(_)) if y[k].is_finite() => {
                let allowed = (PLAINLY_MOVING * gains[k].size).max(distance * system.time_scale);
                (gains_here[k].value - gains[k].value).abs() > allowed
            }
            _ => false,
        };
        (!(0..y.len()).any(|k| spreads(k) || is_far(k))).then_some(point)
    }

    /// The rest point at which the state `y` stands, if it does.
    pub fn rest_point(&self, y: &[f64], tolerance: Tolerance) -> Option<Vec<f64>> {
        let (gains, units) = (self.gains(y, self.reference(y))?, self.units(y));
        let is_moving = |k: usize| {
            let speed = gains[k].value.abs() / units[k] / self.system.time_scale;
            self.edge(y, k, tolerance.gain).is_none() && gains[k].relative.abs().min(speed) > PLAINLY_MOVING
        };
        if (0..y.len()).any(is_moving) {
            return None;
        }
        let distance = DISTANCE_PER_GAIN * tolerance.gain;
        // What is rare may be dying out, or may rest at a share that small.
        let has_rare = (0..y.len()).any(|k| y[k].is_finite() && self.edge(y, k, tolerance.gain).is_some());
        self.rest_point_within(y, tolerance.gain, distance)
            .or_else(|| has_rare.then(|| self.rest_point_within(y, libm::exp(-FAR_OUT), distance)).flatten())
    }

    fn is_on_edge(&self, y: &[f64], k: usize) -> bool {
        self.domain(k) != Some(Domain::Any) && y[k].abs() >= FAR_OUT - 1.0
    }

    /// The Jacobian at a rest point, in the user's time: the block of what is inside its domain, and that of the rest.
    /// There is none where an expression bends or jumps.
    pub fn blocks(&self, y: &[f64]) -> Option<[Block; 2]> {
        let reference = self.reference(y);
        let (gains, free) = (self.gains(y, reference)?, self.free(y, reference, |k| !self.is_on_edge(y, k)));
        let units = self.units(y);
        let jacobian =
            self.jacobian(y, reference, &free, &units).filter(|_| !self.is_on_boundary(y, &free, &units))?;
        let face = Block {
            jacobian: Matrix::from_fn(free.len(), free.len(), |i, j| jacobian[(i, j)]),
            sizes: free.iter().map(|&k| gains[k].size / units[k]).collect(),
        };
        let growth = |k: usize| match self.system.law {
            Law::Logit { .. } if self.domain(k).is_none() => (-1.0, 1.0),
            _ => (-y[k].signum() * gains[k].value, gains[k].size),
        };
        let (rates, sizes): (Vec<f64>, _) =
            (0..y.len()).filter(|&k| self.is_on_edge(y, k)).map(growth).unzip();
        let jacobian = Matrix::from_fn(rates.len(), rates.len(), |i, j| if i == j { rates[i] } else { 0.0 });
        Some([face, Block { jacobian, sizes }])
    }

    /// Whether the gains stay zero, to first order, along some direction from the rest point `y`.
    pub fn is_degenerate(&self, y: &[f64]) -> bool {
        let reference = self.reference(y);
        let found = self.jacobian(y, reference, &self.free(y, reference, |_| true), &self.units(y));
        found.filter(|jacobian| !jacobian.is_empty()).is_some_and(|mut jacobian| {
            Self::equilibrate(&mut jacobian);
            let svd = jacobian.try_svd(false, false, f64::EPSILON, MOST_SVD_ITERATIONS);
            svd.is_some_and(|svd| svd.singular_values.min() < MARGIN)
        })
    }

    /// Whether a strategy that is absent at `y` earns more there, by this part of the terms of the payoffs.
    pub fn has_invader(&self, y: &[f64], margin: f64) -> bool {
        let (x, gains) = (exponentials(&y[..self.system.strategies()]), self.gains(y, self.reference(y)));
        x.iter().zip(gains.iter().flatten()).any(|(&share, gain)| share == 0.0 && gain.relative > margin)
    }
}
