//! One step of the replicator equation in a game of pairs, by its Taylor series (Jorba and Zou 2005).
//!
//! With g = A x - m, the equations are y' = g and x' = x g. Each term of x then follows from the earlier ones by
//! a product of series, so a whole step needs only one exponential for each strategy.

use super::flow::Flow;
use super::step::{Estimate, Step};
use crate::math::lanes::Lanes;

/// Twice the order that the step-size control expects, so that it is given the root of the error.
const ORDER: usize = 16;
/// The square of the Runge-Kutta method's bound of stability over that of this one.
const STIFFNESS_FACTOR: f64 = 0.7;
/// A step can span half a cycle, which is too much for one cubic.
const PIECES: usize = 4;
/// 1, 1/2, 1/3 and so on.
const INVERSES: [f64; ORDER] = {
    let (mut inverses, mut k) = ([0.0; ORDER], 0);
    while k < ORDER {
        inverses[k] = 1.0 / (k + 1) as f64;
        k += 1;
    }
    inverses
};

/// The terms of one strategy, in powers of the part of the step that has passed. Its length is thus
/// part of them, which keeps them within floats however slow the game is.
#[derive(Clone)]
struct Terms<const L: usize> {
    x: [Lanes<L>; ORDER],
    /// Those of h g.
    g: [Lanes<L>; ORDER],
}

pub struct Series<const L: usize> {
    terms: Vec<Terms<L>>,
    /// One number for each strategy, to be multiplied by the payoffs.
    latest: Vec<Lanes<L>>,
}

/// The sum of term_k s^k / (k + 1), which for s = 1 is the mean over the step.
#[inline(always)]
fn mean<const L: usize>(term: impl Fn(usize) -> Lanes<L>, s: Lanes<L>) -> Lanes<L> {
    let mut sum = Lanes::ZERO;
    for k in (0..ORDER).rev() {
        sum = sum * s + term(k) * INVERSES[k];
    }
    sum
}

/// Subtracts from the `values` of each population their mean at the frequencies `x`.
#[inline(always)]
fn centre<const L: usize>(flow: &Flow, x: &[Lanes<L>], values: &mut [Lanes<L>]) {
    for block in &flow.populations {
        let mut mean = Lanes::ZERO;
        for i in block.clone() {
            mean += x[i] * values[i];
        }
        for value in &mut values[block.clone()] {
            *value = *value - mean;
        }
    }
}

impl<const L: usize> Series<L> {
    pub fn new(flow: &Flow) -> Self {
        let zeros = Terms { x: [Lanes::ZERO; ORDER], g: [Lanes::ZERO; ORDER] };
        Self { terms: vec![zeros; flow.len()], latest: vec![Lanes::ZERO; flow.len()] }
    }

    /// (k + 1) x_(k+1) is the sum of x_j g_(k-j). The term m_k is the one that makes these add up to zero.
    #[inline(always)]
    fn expand(&mut self, step: &mut Step<L>, flow: &Flow, h: Lanes<L>) {
        for (((terms, latest), &x), &slope) in
            self.terms.iter_mut().zip(&mut self.latest).zip(&step.x).zip(&step.slope)
        {
            (terms.x[0], terms.g[0]) = (x, slope * h);
            *latest = x * terms.g[0];
        }
        for k in 1..ORDER {
            flow.payoffs.against(&self.latest, |entry| entry, &mut step.work.f);
            for block in &flow.populations {
                let (terms, latest) = (&mut self.terms[block.clone()], &mut self.latest[block.clone()]);
                let mut mean_payoff = Lanes::ZERO;
                for ((Terms { x, g }, latest), &f) in
                    terms.iter_mut().zip(&mut *latest).zip(&step.work.f[block.clone()])
                {
                    (x[k], g[k]) = (*latest, f * h);
                    let mut product = x[k] * g[0];
                    for j in (1..k).rev() {
                        product += x[j] * g[k - j];
                    }
                    *latest = product;
                    mean_payoff += product + x[0] * g[k];
                }
                for (Terms { x, g }, latest) in terms.iter_mut().zip(latest) {
                    g[k] = g[k] - mean_payoff;
                    *latest = (*latest + x[0] * g[k]) * INVERSES[k];
                }
            }
        }
    }

    /// The error is judged by the last term, and by how far the series' slope at its end is from the true one.
    /// The second also notices a type that was too rare to show in the terms, and has since become common.
    #[inline(always)]
    pub fn attempt(&mut self, step: &mut Step<L>, flow: &Flow, h: Lanes<L>, accuracy: f64) -> Estimate<L> {
        self.expand(step, flow, h);
        for (i, Terms { x, g }) in self.terms.iter().enumerate() {
            let (mut rise, mut share, mut end_slope) = (Lanes::ZERO, Lanes::ZERO, Lanes::ZERO);
            for k in (0..ORDER).rev() {
                rise += g[k] * INVERSES[k];
                share += x[k] * INVERSES[k];
                end_slope += g[k];
            }
            (step.next[i], step.mean[i], self.latest[i]) = (step.y[i] + rise, share, end_slope);
        }
        flow.rate(&step.next, &mut step.next_slope, &mut step.work);
        let mut squares = Lanes::ZERO;
        for (i, terms) in self.terms.iter().enumerate() {
            let (last, defect) = (terms.g[ORDER - 1], step.next_slope[i] * h - self.latest[i]);
            let error = (last.abs() + defect.abs()) * INVERSES[ORDER - 1] / step.log_tolerance(i, accuracy);
            squares += error * error;
            self.latest[i] = last;
        }
        let error = (squares / self.terms.len() as f64).map(|square| square.sqrt().sqrt());
        Estimate { error, stiffness: self.stiffness(step, flow, h) }
    }

    /// The last term, which `latest` holds, points along the fastest motion. This is the Jacobian's effect on it.
    #[inline(always)]
    fn stiffness(&mut self, step: &mut Step<L>, flow: &Flow, h: Lanes<L>) -> Lanes<L> {
        let (mut before, mut after) = (Lanes::ZERO, Lanes::ZERO);
        centre(flow, &step.work.x, &mut self.latest);
        for (i, change) in self.latest.iter_mut().enumerate() {
            before += step.weighted_square(i, *change);
            *change = *change * step.work.x[i] * h;
        }
        flow.payoffs.against(&self.latest, |entry| entry, &mut step.work.f);
        centre(flow, &step.work.x, &mut step.work.f);
        for i in 0..self.latest.len() {
            after += step.weighted_square(i, step.work.f[i]);
        }
        after / before * STIFFNESS_FACTOR
    }
}

impl Series<1> {
    pub fn logs_after(&self, step: &Step<1>, flow: &Flow, h: f64, elapsed: &[f64]) -> Vec<Vec<f64>> {
        let logs = |&time: &f64| {
            let s = Lanes([if time < h { time / h } else { 1.0 }]);
            flow.logs_of(
                self.terms.iter().zip(&step.y).map(|(terms, &y)| (y + s * mean(|k| terms.g[k], s)).0[0]),
            )
        };
        elapsed.iter().map(logs).collect()
    }

    /// Whether the later terms are large enough to change the sign of the first.
    #[inline(always)]
    pub fn may_turn(&self, i: usize) -> bool {
        let g = &self.terms[i].g;
        g[1..].iter().map(|term| term.0[0].abs()).sum::<f64>() >= g[0].0[0].abs()
    }

    /// As [`super::stepper::Stepper::pieces`], for the `whole` step's values and slopes.
    pub fn pieces(&self, i: usize, [from, to, early, late]: [f64; 4], mut visit: impl FnMut(f64, [f64; 4])) {
        let (term, length) =
            (|k: usize| Lanes::<PIECES>::splat(self.terms[i].g[k].0[0]), 1.0 / PIECES as f64);
        let ends = Lanes(std::array::from_fn(|piece| (piece + 1) as f64 * length));
        let mut values = ends * mean(term, ends) + from;
        let mut slopes = (0..ORDER).rev().fold(Lanes::ZERO, |sum, k| sum * ends + term(k));
        (values.0[PIECES - 1], slopes.0[PIECES - 1]) = (to, late);
        let mut before = (from, early);
        for piece in 0..PIECES {
            let (value, slope) = (values.0[piece], slopes.0[piece]);
            visit(1.0 - ends.0[piece], [before.0, value, before.1 * length, slope * length]);
            before = (value, slope);
        }
    }
}
