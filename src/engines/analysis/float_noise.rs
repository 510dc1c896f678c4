//! Payoffs that were computed in floats elsewhere, and whose last digits therefore mean nothing.

use dashu_int::UBig;

use super::ess::all_ess;
use super::nash::{Equilibrium, extreme_equilibria};
use crate::control::Control;
use crate::error::Result;
use crate::game::TwoRoleGame;
use crate::math::rational::{from_float, scale_of, support};
use crate::math::{Matrix, Q, Real};
use crate::sorting::distinct;

/// A float that is printed in full has about this many significant digits.
const FULL_DIGITS: std::ops::RangeInclusive<usize> = 15..=20;
/// The error that a few operations on floats leave, relative to the numbers involved.
const NOISE: f64 = 1e-14;

/// Whether `value` is a decimal fraction with as many digits as a float has.
fn looks_computed(value: &Q) -> bool {
    if value.is_int() || !(40..2000).contains(&value.bits()) {
        return false;
    }
    let mut rest = value.denominator().clone();
    let [twos, fives] = [2u8, 5].map(|prime| rest.remove(&UBig::from(prime)).unwrap_or(0));
    rest.is_one() && {
        let digits = value.magnitude() * Q::from(10).pow(twos.max(fives) as _);
        FULL_DIGITS.contains(&digits.to_string().len())
    }
}

/// The payoffs with their last digits changed, by the `sign`. Equal payoffs stay equal, and opposite ones opposite.
fn shaken(a: &Matrix<Q>, sign: f64) -> Matrix<Q> {
    let largest = scale_of(a.entries()).float();
    a.map(|payoff| {
        if !looks_computed(payoff) {
            return payoff.clone();
        }
        let size = payoff.float().abs();
        // What is left of a cancellation is noise as a whole.
        let unit = Q::from(10).pow(if size < NOISE * largest { -2 } else { -17 });
        // From 500 to 1,000 units, up or down.
        let scatter = libm::sin((size.to_bits() % 1009) as f64);
        payoff + payoff * Q::from((sign * 500.0 * (scatter.signum() + scatter)) as i64) * unit
    })
}

fn differs<T: PartialEq>(found: T, solve_shaken: impl Fn(f64) -> Result<T>) -> Result<bool> {
    Ok(solve_shaken(1.0)? != found || solve_shaken(-1.0)? != found)
}

/// Whether noise in the payoffs decides which sets of strategies form an ESS.
pub fn decides_ess(a: &Matrix<Q>, ess: &[Vec<Q>], control: &Control) -> Result<bool> {
    let supports = |ess: &[Vec<Q>]| distinct(ess.iter().map(|x| support(x)));
    if !a.entries().iter().any(looks_computed) {
        return Ok(false);
    }
    differs(supports(ess), |sign| Ok(supports(&all_ess(&shaken(a, sign), control)?)))
}

/// The same for the Nash equilibria of two roles.
pub fn decides_nash(game: &TwoRoleGame, nash: &[Equilibrium], control: &Control) -> Result<bool> {
    let supports = |nash: &[Equilibrium]| {
        distinct(nash.iter().map(|found| (support(&found.row), support(&found.column))))
    };
    if !game.payoffs.entries().iter().chain(game.column_payoffs.entries()).any(looks_computed) {
        return Ok(false);
    }
    differs(supports(nash), |sign| {
        let (payoffs, column_payoffs) = (shaken(&game.payoffs, sign), shaken(&game.column_payoffs, sign));
        Ok(supports(&extreme_equilibria(&TwoRoleGame { payoffs, column_payoffs, ..game.clone() }, control)?))
    })
}

/// Whether the two players' payoffs have a constant sum but for noise, so that the game is not taken for zero-sum.
pub fn hides_constant_sum(game: &TwoRoleGame) -> bool {
    let (rows, columns) = (game.payoffs.entries(), game.column_payoffs.entries());
    if !rows.iter().chain(columns).any(looks_computed) {
        return false;
    }
    let (first, allowed) = (&rows[0] + &columns[0], scale_of(rows.iter().chain(columns)) * from_float(NOISE));
    rows.iter().zip(columns).all(|(a, b)| (a + b - &first).magnitude() <= allowed)
        && game.constant_sum().is_none()
}
