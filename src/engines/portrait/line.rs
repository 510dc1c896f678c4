//! Two strategies: what each earns and how fast the first spreads, as functions of its frequency.

use std::sync::Arc;

use super::phase::Phase;
use crate::control::Control;
use crate::engines::dynamics::field::FieldSystem;
use crate::error::Result;
use crate::game::Game;
use crate::math::Real;
use crate::math::float::{evenly, log_factorial};
use crate::math::point::Point;

const POINTS: usize = 801;
/// The distance between arrows, and the shortest stretch that gets one.
const BETWEEN_ARROWS: f64 = 0.2;
const SHORTEST_WITH_ARROW: f64 = 0.03;

pub struct PhaseLine {
    pub curves: PayoffCurves,
    /// Evenly spaced frequencies, with the two payoffs.
    pub payoffs: Vec<(f64, [f64; 2])>,
    /// The same frequencies, with their change in a unit of the user's time or in a generation.
    pub changes: Vec<Point>,
}

impl PhaseLine {
    pub fn new(curves: PayoffCurves, flow: &dyn Phase, control: &Control) -> Result<Self> {
        let mut line = Self { curves, payoffs: Vec::new(), changes: Vec::new() };
        let baseline = flow.rule().baseline().filter(|_| flow.rule().is_discrete()).map(Real::float);
        let time_scale = flow.time_scale().unwrap_or(1.0);
        for share in evenly(0.0, 1.0, POINTS) {
            control.check()?;
            let (x, [first, second]) = ([share, 1.0 - share], line.curves.at(share));
            let change = match baseline {
                // x' - x = x (1 - x)(f_1 - f_2)/(b + m), which means nothing where a fitness is negative.
                Some(baseline) if baseline + first.min(second) < 0.0 => f64::NAN,
                Some(baseline) => x[0] * x[1] * (first - second) / (baseline + x[0] * first + x[1] * second),
                None => flow.velocity(&x)[0] * time_scale,
            };
            line.payoffs.push((share, [first, second]));
            line.changes.push((share, change));
        }
        Ok(line)
    }

    /// Frequencies spread over each stretch of one sign, with that sign.
    pub fn arrows(&self) -> impl Iterator<Item = (f64, f64)> {
        let sign = |point: &Point| point.1.partial_cmp(&0.0);
        let stretches = self.changes.chunk_by(move |a, b| sign(a) == sign(b));
        stretches.filter(|stretch| stretch[0].1.abs() > 0.0).flat_map(|stretch| {
            let (from, length) = (stretch[0].0, stretch[stretch.len() - 1].0 - stretch[0].0);
            let count =
                if length < SHORTEST_WITH_ARROW { 0 } else { (length / BETWEEN_ARROWS).ceil() as usize };
            (0..count).map(move |k| (from + length * (k as f64 + 0.5) / count as f64, stretch[0].1.signum()))
        })
    }
}

pub fn mean_payoff(share: f64, [first, second]: [f64; 2]) -> f64 {
    share * first + (1.0 - share) * second
}

pub enum PayoffCurves {
    /// The Bernstein form: each row has the payoffs among k co-players of the first strategy and m of the second.
    Polynomials(Vec<Row>),
    Field(Arc<FieldSystem>),
}

pub struct Row {
    counts: [f64; 2],
    log_binomial: f64,
    payoffs: [f64; 2],
}

impl PayoffCurves {
    /// The game has a table of payoffs, and one population with two strategies.
    pub fn new(game: &Game) -> Self {
        let row = |counts: [f64; 2], payoffs: [f64; 2]| {
            let [k, m] = counts;
            Row { counts, log_binomial: log_factorial(k + m) - log_factorial(k) - log_factorial(m), payoffs }
        };
        let rows = match game {
            Game::Matrix(game) => [[1.0, 0.0], [0.0, 1.0]]
                .into_iter()
                .enumerate()
                .map(|(j, counts)| row(counts, [0, 1].map(|i| game.payoffs[(i, j)].float())))
                .collect(),
            Game::Group(game) => (game.others.each_row().zip(game.payoffs.each_row()))
                .map(|(others, payoffs)| {
                    row([0, 1].map(|i| others[i].into()), [0, 1].map(|i| payoffs[i].float()))
                })
                .collect(),
            _ => Vec::new(),
        };
        Self::Polynomials(rows)
    }

    pub fn at(&self, share: f64) -> [f64; 2] {
        let rows = match self {
            Self::Polynomials(rows) => rows,
            Self::Field(system) => {
                let payoffs = system.payoffs(&[share, 1.0 - share]);
                return [payoffs[0], payoffs[1]];
            }
        };
        let logs = [libm::log(share), libm::log1p(-share)];
        let mut sums = [0.0; 2];
        for Row { counts, log_binomial, payoffs } in rows {
            let log_power: f64 = (0..2).filter(|&i| counts[i] > 0.0).map(|i| counts[i] * logs[i]).sum();
            let chance = libm::exp(log_binomial + log_power);
            sums = [0, 1].map(|i| sums[i] + chance * payoffs[i]);
        }
        sums
    }

    pub fn mean_at(&self, share: f64) -> f64 {
        mean_payoff(share, self.at(share))
    }
}
