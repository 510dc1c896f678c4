//! The rest points at which one or two roles mix their strategies, exactly. Each must make the other indifferent.

use crate::control::Control;
use crate::engines::analysis::rest_points::vertices;
use crate::engines::analysis::stability::Stability;
use crate::error::Result;
use crate::game::{Outcomes, RoleGame};
use crate::math::rational::{dot, normalised, sum};
use crate::math::{Matrix, Q, Real, eigen};

/// For each role, the strategies in use, by their places in its own list.
pub type Face = Vec<Vec<usize>>;

pub struct ExactPoint {
    /// A continuum is given by the mean of its vertices.
    pub x: Vec<Q>,
    pub is_continuum: bool,
    pub stability: Stability,
}

pub fn mixing_roles(face: &Face) -> Vec<usize> {
    (0..face.len()).filter(|&role| face[role].len() > 1).collect()
}

/// What the strategies of `role` in the face earn against those of `other`, while the rest play their first.
pub fn against<S: Clone>(
    outcomes: &Outcomes,
    payoffs: &Matrix<S>,
    face: &Face,
    [role, other]: [usize; 2],
) -> Matrix<S> {
    let first = outcomes.roles().fold(0, |outcome, each| outcomes.switched(outcome, each, face[each][0]));
    Matrix::from_fn(face[role].len(), face[other].len(), |i, j| {
        payoffs
            [(outcomes.switched(outcomes.switched(first, role, face[role][i]), other, face[other][j]), role)]
            .clone()
    })
}

/// The two roles whose mixes decide a face on which one or two mix.
pub fn deciding_roles(face: &Face) -> [usize; 2] {
    let mixing = mixing_roles(face);
    [mixing[0], mixing.get(1).copied().unwrap_or(usize::from(mixing[0] == 0))]
}

/// In the shares of all strategies but the first of each role. A role's own mix does not affect its payoffs.
fn jacobian(games: &[Matrix<Q>; 2], mixes: &[Vec<Q>; 2]) -> Matrix<Q> {
    let (first, size) = (mixes[0].len() - 1, mixes[0].len() + mixes[1].len() - 2);
    let side = |k: usize| if k < first { (0, k + 1) } else { (1, k - first + 1) };
    Matrix::from_fn(size, size, |row, column| match (side(row), side(column)) {
        ((role, _), (other, _)) if role == other => Q::ZERO,
        ((role, i), (_, j)) => {
            let changes: Vec<Q> = games[role].each_row().map(|row| &row[j] - &row[0]).collect();
            &mixes[role][i] * (&changes[i] - dot(&mixes[role], &changes))
        }
    })
}

/// The rest point that uses just the strategies of a `face` on which one or two roles mix, if there is one.
pub fn on_face(game: &RoleGame, face: &Face, control: &Control) -> Result<Option<ExactPoint>> {
    let (outcomes, [first, second]) = (&game.outcomes, deciding_roles(face));
    let games = [[first, second], [second, first]].map(|pair| against(outcomes, &game.payoffs, face, pair));
    let (mut mixes, mut is_continuum) = ([Vec::new(), Vec::new()], false);
    for (a, mix) in games.iter().zip(mixes.iter_mut().rev()) {
        let corners = vertices(a, &Vec::from_iter(0..a.rows()), &Vec::from_iter(0..a.columns()), control)?;
        if corners.is_empty() {
            return Ok(None);
        }
        is_continuum |= corners.len() > 1;
        *mix = normalised(&Vec::from_iter((0..a.columns()).map(|j| sum(corners.iter().map(|y| &y[j])))));
    }
    let mut x = vec![Q::ZERO; outcomes.strategies()];
    for (role, block) in outcomes.populations.iter().enumerate() {
        let mix = [first, second].iter().position(|&mixing| mixing == role).map(|side| &mixes[side]);
        for (k, choice) in face[role].iter().enumerate() {
            x[block.start + choice] = mix.map_or(Q::ONE, |mix| mix[k].clone());
        }
    }
    let earned = outcomes.expected(&game.payoffs, &x);
    let lead = |i: usize| {
        let (role, _) = outcomes.owner(i);
        &earned[i] - &earned[outcomes.populations[role].start + face[role][0]]
    };
    let leads: Vec<Q> = (0..x.len()).filter(|&i| x[i].is_zero()).map(lead).collect();
    let stability = if leads.iter().any(Q::is_above_zero) {
        Stability::Unstable
    } else {
        let (_, places) = eigen::of_exact(&jacobian(&games, &mixes), control)?;
        // Two strategies each, or a constant sum, conserve a distance from the point, so that orbits stay near it.
        let is_centre = places.imaginary == 2 && mixes.iter().all(|mix| mix.len() == 2);
        let has_constant_sum = || game.as_two_roles().is_some_and(|pair| pair.constant_sum().is_some());
        if places.has_positive_real_part {
            Stability::Unstable
        } else if (is_centre || mixes[1].len() == 1) && leads.iter().all(Q::is_below_zero)
            || has_constant_sum()
        {
            Stability::Neutral
        } else {
            Stability::Undecided
        }
    };
    Ok(Some(ExactPoint { x, is_continuum, stability }))
}
