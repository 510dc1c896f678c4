//! The rest points of a group game along an edge of the simplex. The selection gradient there is a
//! polynomial whose Bernstein coefficients are the gains from switching (Pena, Lehmann and Noldeke 2014).

use std::cmp::Ordering;

use dashu_int::IBig;

use super::stability::Stability;
use crate::control::Control;
use crate::error::Result;
use crate::game::GroupGame;
use crate::math::polynomial::Polynomial;
use crate::math::rational::primitive_integers;
use crate::math::{Q, Real};

pub struct EdgePoints {
    /// The shares of the first strategy, from 0 to 1, and their stability within the edge.
    pub points: Vec<(f64, Stability)>,
    pub is_all_at_rest: bool,
    pub are_separated: bool,
}

pub fn edge_points(game: &GroupGame, first: usize, second: usize, control: &Control) -> Result<EdgePoints> {
    let n = game.size - 1;
    let mut gains = vec![Q::ZERO; n + 1];
    for (counts, payoffs) in game.others.each_row().zip(game.payoffs.each_row()) {
        if (counts[first] + counts[second]) as usize == n {
            gains[counts[first] as usize] = &payoffs[first] - &payoffs[second];
        }
    }
    // The coefficient of x^k is C(n, k) times the k-th forward difference.
    let (mut differences, mut binomial, mut coefficients) =
        (primitive_integers(&gains), IBig::ONE, Vec::new());
    for k in 0..=n {
        control.check()?;
        coefficients.push(Q::from(&binomial * &differences[0]));
        differences = differences.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        binomial = binomial * (n - k) / (k + 1);
    }
    let gradient = Polynomial::new(coefficients);
    if gradient.is_zero() {
        return Ok(EdgePoints {
            points: vec![(0.0, Stability::Neutral), (1.0, Stability::Neutral)],
            is_all_at_rest: true,
            are_separated: true,
        });
    }
    let roots = gradient.roots_between(&Q::ZERO, &Q::ONE, control)?;
    let shares = [0.0]
        .into_iter()
        .chain(roots.places.iter().map(|(low, high)| ((low + high) / Q::from(2)).float()))
        .chain([1.0]);
    let signs = [&[Ordering::Greater][..], &roots.signs, &[Ordering::Less]].concat();
    let stability = |(share, sides): (f64, &[Ordering])| match sides {
        [before, after] if !roots.are_separated && before == after && share > 0.0 && share < 1.0 => {
            (share, Stability::Undecided)
        }
        [Ordering::Greater, Ordering::Less] => (share, Stability::Stable),
        _ => (share, Stability::Unstable),
    };
    Ok(EdgePoints {
        points: shares.zip(signs.windows(2)).map(stability).collect(),
        is_all_at_rest: false,
        are_separated: roots.are_separated,
    })
}
