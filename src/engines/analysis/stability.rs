//! The stability of a rest point under the continuous replicator equation, proved or undecided
//! (Hofbauer and Sigmund 1998, chapter 7).

use super::cone::{Form, Lowest};
use super::rest_points::{equalities, subset};
use super::verdict::Verdict;
use crate::control::Control;
use crate::error::Result;
use crate::math::eigen::{self, Eigenvalue};
use crate::math::linear::solve_unique;
use crate::math::rational::{dot, support};
use crate::math::{Matrix, Q, Real};
use crate::named::named_enum;

/// Mixes are tried among this many tied strategies, since each one more doubles the work.
const MOST_TIED: usize = 12;

named_enum! {
    pub enum Stability {
        Stable = "stable",
        Unstable = "unstable",
        Neutral = "neutral",
        Undecided = "undecided",
    }
}

named_enum! {
    /// What decided the stability.
    pub enum Reason {
        Ess = "an ESS attracts",
        Invaded = "an absent strategy earns more",
        PositiveEigenvalue = "an eigenvalue has a positive real part",
        NegativeEigenvalues = "all eigenvalues have negative real parts",
        TiedGrows = "zero eigenvalue: a tied strategy grows at second order",
        TiedGrowTogether = "zero eigenvalue: tied strategies grow together at second order",
        TiedDieOut = "zero eigenvalue: tied strategies die out at second order",
        NeutrallyStable = "it is a neutrally stable strategy",
        AttractingLine = "it lies on an attracting line of rest points",
        ClosedOrbits = "closed orbits surround it",
        Undecided = "neither first nor second order decides",
    }
}

pub struct Linearisation {
    pub eigenvalues: Vec<Eigenvalue>,
    pub stability: Stability,
    pub reason: Reason,
}

/// The Jacobian within the face of `x`, in the shares of all its strategies but the first.
fn face_jacobian(a: &Matrix<Q>, x: &[Q], used: &[usize]) -> Matrix<Q> {
    let against: Vec<Q> =
        used.iter().map(|&j| used.iter().fold(Q::ZERO, |sum, &i| sum + &x[i] * &a[(i, j)])).collect();
    Matrix::from_fn(used.len() - 1, used.len() - 1, |i, j| {
        let (row, column) = (used[i + 1], used[j + 1]);
        &x[row] * (&a[(row, column)] - &a[(row, used[0])] - &against[j + 1] + &against[0])
    })
}

/// C in u_i' = u_i (Cu)_i, the leading terms for the shares u of the `tied` outsiders once the
/// residents have rebalanced; `None` if the residents have no single way to do so.
fn second_order(a: &Matrix<Q>, used: &[usize], tied: &[usize]) -> Option<Matrix<Q>> {
    let (matrix, _) = equalities(a, used, used);
    let gain = |i: usize, j: usize| &a[(i, j)] - &a[(used[0], j)];
    let mut shifts = Vec::new();
    for &j in tied {
        let right: Vec<Q> =
            used.iter().map(|&i| if i == used[0] { Q::NEG_ONE } else { -gain(i, j) }).collect();
        shifts.push(solve_unique(&matrix, &right)?);
    }
    Some(Matrix::from_fn(tied.len(), tied.len(), |i, j| {
        let gains: Vec<Q> = used.iter().map(|&k| gain(tied[i], k)).collect();
        gain(tied[i], tied[j]) + dot(&gains, &shifts[j])
    }))
}

/// Whether some mix u of the tied strategies keeps its proportions under u_i' = u_i (Cu)_i, and grows.
/// That is so if (Cu)_i = 1 for all that u uses, and then also for a u where those equations have one solution.
fn has_growing_ray(c: &Matrix<Q>, control: &Control) -> Result<bool> {
    let tried: Vec<usize> = (0..c.rows().min(MOST_TIED)).collect();
    for mask in (1..1usize << tried.len()).filter(|mask| mask.count_ones() > 1) {
        let used = subset(mask, &tried);
        control.spend(200 * used.len().pow(3))?;
        if solve_unique(&c.select(&used, &used), &vec![Q::ONE; used.len()])
            .is_some_and(|u| u.iter().all(Q::is_above_zero))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Classifies the rest point `x`, whose verdict is given.
pub fn linearise(a: &Matrix<Q>, x: &[Q], verdict: &Verdict, control: &Control) -> Result<Linearisation> {
    use Stability::{Neutral, Stable, Undecided, Unstable};
    let used = support(x);
    let (mut eigenvalues, face) = eigen::of_exact(&face_jacobian(a, x, &used), control)?;
    let outsiders = || (0..x.len()).filter(|&i| x[i].is_zero());
    let growth = |i: usize| &verdict.payoffs[i] - &verdict.mean_payoff;
    eigenvalues.extend(outsiders().map(|i| Eigenvalue { re: growth(i).float(), im: 0.0 }));
    eigen::sort(&mut eigenvalues);
    let found = |stability, reason| Ok(Linearisation { eigenvalues, stability, reason });

    if verdict.is_ess() {
        return found(Stable, Reason::Ess);
    }
    if !verdict.is_nash {
        return found(Unstable, Reason::Invaded);
    }
    if face.has_positive_real_part {
        return found(Unstable, Reason::PositiveEigenvalue);
    }
    let tied: Vec<usize> = outsiders().filter(|&i| growth(i).is_zero()).collect();
    let is_face_attracting = face.zeros + face.imaginary == 0;
    if tied.is_empty() && is_face_attracting {
        return found(Stable, Reason::NegativeEigenvalues);
    }
    if let Some(c) = second_order(a, &used, &tied).filter(|_| !tied.is_empty()) {
        if (0..tied.len()).any(|i| c[(i, i)].is_above_zero()) {
            return found(Unstable, Reason::TiedGrows);
        }
        if !verdict.is_neutrally_stable && has_growing_ray(&c, control)? {
            return found(Unstable, Reason::TiedGrowTogether);
        }
        let decay =
            Form::standard(Matrix::from_fn(tied.len(), tied.len(), |i, j| -(&c[(i, j)] + &c[(j, i)])));
        if is_face_attracting && matches!(decay.lowest(0, control)?, Lowest::Positive) {
            return found(Stable, Reason::TiedDieOut);
        }
    }
    if verdict.is_neutrally_stable {
        return found(Neutral, Reason::NeutrallyStable);
    }
    if face.imaginary == 0 && face.zeros + tied.len() == 1 {
        return found(Neutral, Reason::AttractingLine);
    }
    // Three strategies have no limit cycles, so a linear centre is a true one (Zeeman 1980; Hofbauer 1981).
    if used.len() == 3 && face.imaginary == 2 && tied.is_empty() {
        return found(Neutral, Reason::ClosedOrbits);
    }
    found(Undecided, Reason::Undecided)
}
