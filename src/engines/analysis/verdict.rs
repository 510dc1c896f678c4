//! Whether one strategy is evolutionarily stable (Maynard Smith and Price 1973).
//!
//! x is an ESS iff it is a best reply to itself and d.Ad < 0 for every d != 0 that sums to 0,
//! uses only best replies to x, and is not negative off the support of x (Bomze 1992).

use super::cone::{Form, Lowest};
use crate::control::Control;
use crate::error::Result;
use crate::math::rational::{dot, support, unit};
use crate::math::{Matrix, Q, Real};

#[derive(Clone, Debug)]
pub struct Verdict {
    /// G(i, x) for every pure strategy i.
    pub payoffs: Vec<Q>,
    pub mean_payoff: Q,
    pub is_nash: bool,
    pub is_neutrally_stable: bool,
    /// G(i, x) = G(x, x) on the support (Bishop and Cannings 1978).
    pub bishop_cannings: bool,
    /// Which of Maynard Smith's conditions makes it an ESS.
    pub condition: Option<u8>,
    /// A strategy that breaks the definition; where one does so strictly, such a one.
    pub invader: Option<Vec<Q>>,
}

impl Verdict {
    pub fn is_ess(&self) -> bool {
        self.condition.is_some()
    }
}

pub fn judge(a: &Matrix<Q>, x: &[Q], control: &Control) -> Result<Verdict> {
    let n = x.len();
    let payoffs = a.times(x);
    let mean_payoff = dot(x, &payoffs);
    let used = support(x);
    let bishop_cannings = used.iter().all(|&i| payoffs[i] == mean_payoff);
    let best = (0..n).rev().max_by_key(|&i| &payoffs[i]).unwrap_or(0);
    let is_nash = payoffs[best] == mean_payoff;
    let (is_neutrally_stable, condition, invader) = if is_nash {
        let tied = (0..n).filter(|&i| x[i].is_zero() && payoffs[i] == mean_payoff);
        let others: Vec<usize> = used[1..].iter().copied().chain(tied).collect();
        match deviation_form(a, used[0], &others).lowest(used.len() - 1, control)? {
            Lowest::Positive => (true, Some(if others.is_empty() { 1 } else { 2 }), None),
            Lowest::Zero(direction) => (true, None, Some(furthest(x, &direction))),
            Lowest::Negative(direction) => (false, None, Some(furthest(x, &direction))),
        }
    } else {
        (false, None, Some(unit(n, best)))
    };
    Ok(Verdict { payoffs, mean_payoff, is_nash, is_neutrally_stable, bishop_cannings, condition, invader })
}

/// -2 d.Ad, for deviations that move weight from `base` to `others`.
fn deviation_form(a: &Matrix<Q>, base: usize, others: &[usize]) -> Form {
    let loss = |i: usize, j: usize| &a[(base, j)] + &a[(i, base)] - &a[(i, j)] - &a[(base, base)];
    let deviation = |&i: &usize| {
        let mut d = unit(a.rows(), i);
        d[base] = Q::NEG_ONE;
        d
    };
    Form {
        values: Matrix::from_fn(others.len(), others.len(), |i, j| {
            loss(others[i], others[j]) + loss(others[j], others[i])
        }),
        vectors: others.iter().map(deviation).collect(),
    }
}

/// Where the ray from `x` leaves the simplex: the plainest strategy in that direction.
fn furthest(x: &[Q], direction: &[Q]) -> Vec<Q> {
    let room = x.iter().zip(direction).filter(|(_, d)| d.is_below_zero()).map(|(share, d)| -share / d);
    let step = room.min().unwrap_or(Q::ONE);
    x.iter().zip(direction).map(|(share, d)| share + &step * d).collect()
}

/// Whether a rare pure `invader` spreads among pure `resident`s, at first order or else at second.
pub fn invades(a: &Matrix<Q>, invader: usize, resident: usize) -> bool {
    (&a[(invader, resident)], &a[(invader, invader)]) > (&a[(resident, resident)], &a[(resident, invader)])
}
