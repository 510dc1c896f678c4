//! Rest points in floats, where no exact method lists them: in group games, and under rules with noise.

use std::cmp::Ordering;

use super::rule::Rule;
use super::system::System;
use crate::control::Control;
use crate::engines::analysis::group::edge_points;
use crate::engines::analysis::rest_points::subset;
use crate::engines::analysis::stability::Stability;
use crate::error::{Error, Result};
use crate::game::{Game, GroupGame};
use crate::math::Q;
use crate::math::rational::{floats, unit};
use crate::sorting::Sorting;

pub const MAX_GROUP_STRATEGIES: usize = 10;
/// With more strategies, the pairs of pure ones are too many to assess at each point of a sweep.
const MOST_PAIRED: usize = 8;
/// Starts of Newton's method in each face. A matrix game needs fewer, since its faces have one solution each.
const STARTS: usize = 40;
const STARTS_IN_A_MATRIX_GAME: usize = 3;
/// So many rest points of one face, each with a zero eigenvalue, are taken for a continuum.
pub(super) const POINTS_OF_A_CONTINUUM: usize = 8;

#[derive(Clone)]
pub struct NumericalPoint {
    pub x: Vec<f64>,
    /// `None` if it was not assessed.
    pub stability: Option<Stability>,
    /// `None` if it is not known.
    pub is_isolated: Option<bool>,
}

impl NumericalPoint {
    pub fn new(x: Vec<f64>, stability: Option<Stability>) -> Self {
        Self { x, stability, is_isolated: None }
    }

    fn assessed(system: &System, x: Vec<f64>) -> Self {
        let stability = system.stability(&x);
        Self::new(x, stability)
    }
}

/// The rest points of a rule that has its own, found from the `hints` and from the replicator's rest points.
/// With little noise they lie next to those, where a random start seldom falls.
pub fn under_own_rule(
    game: &Game,
    system: &System,
    mut hints: Vec<Vec<f64>>,
    control: &Control,
) -> Result<Vec<NumericalPoint>> {
    let (replicator, n) = (System::new(game, Rule::Replicator).flow, system.flow.len());
    let everyone: Vec<usize> = (0..n).collect();
    let starts = if matches!(game, Game::Group(_)) { STARTS } else { STARTS_IN_A_MATRIX_GAME };
    for mask in 1..1usize << n {
        let used = subset(mask, &everyone);
        if replicator.populations.iter().all(|block| used.iter().any(|i| block.contains(i))) {
            hints.extend(replicator.rest_points_from(replicator.random_states(&used, starts), control)?);
        }
    }
    hints.extend(system.flow.random_states(&everyone, STARTS));
    let found = system.flow.rest_points_from(hints, control)?;
    Ok(found.into_iter().map(|x| NumericalPoint::assessed(system, x)).collect())
}

/// Those of the replicator's rest `points` that a rule without its own has too: under Smith, BNN and best response, only the
/// Nash equilibria. Their stability under another rule is not assessed.
pub fn shared_with(system: &System, points: Vec<NumericalPoint>) -> Vec<NumericalPoint> {
    if matches!(system.rule, Rule::Replicator) {
        return points;
    }
    let kept = points.into_iter().filter(|point| system.flow.rests_at(&point.x));
    kept.map(|point| NumericalPoint::new(point.x, None)).collect()
}

/// The replicator's rest points for two roles of two strategies each: the corners, and perhaps one inside.
pub fn in_the_square(game: &Game, system: &System, control: &Control) -> Result<Vec<NumericalPoint>> {
    let corners = (0..4).map(|k| floats(&[unit(2, k / 2), unit(2, k % 2)].concat::<Q>()));
    let inside = System::new(game, Rule::Replicator).flow.rest_points_from(vec![vec![0.5; 4]], control)?;
    Ok(corners.chain(inside).map(|x| NumericalPoint::assessed(system, x)).collect())
}

/// Rest points of a symmetric game that is played between two populations: those at which both are at
/// one of the `alike` points, and each pair of different pure strategies. There may be others.
pub fn of_two_populations(system: &System, alike: Vec<NumericalPoint>) -> Vec<NumericalPoint> {
    let n = system.flow.len() / 2;
    let pairs = (0..n).flat_map(|i| (0..n).map(move |j| (i, j))).filter(|(i, j)| i != j && n <= MOST_PAIRED);
    let unlike = pairs.map(|(i, j)| floats(&[unit(n, i), unit(n, j)].concat::<Q>()));
    let states = alike.into_iter().map(|point| point.x.repeat(2)).chain(unlike);
    states.map(|x| NumericalPoint::assessed(system, x)).collect()
}

/// The rest points of a group game under the replicator equation.
pub struct GroupRestPoints {
    pub points: Vec<NumericalPoint>,
    /// Whether it is proved that there are no others.
    pub are_complete: bool,
}

/// `game` holds the `group`.
pub fn of_group(game: &Game, group: &GroupGame, control: &Control) -> Result<GroupRestPoints> {
    let n = group.strategies.len();
    if n > MAX_GROUP_STRATEGIES {
        let what = format!("searching for the rest points of {n} strategies");
        return Err(Error::limit(what, MAX_GROUP_STRATEGIES));
    }
    let mut found = on_edges(group, control)?;
    if n > 2 {
        let (system, everyone) = (System::new(game, Rule::Replicator), Vec::from_iter(0..n));
        for mask in (0..1usize << n).filter(|mask| mask.count_ones() > 2) {
            found.points.extend(inside_face(&system, &subset(mask, &everyone), control)?);
        }
        // What is unstable along an edge is unstable; the rest depends on the other directions.
        for point in found.points.iter_mut().filter(|point| point.stability != Some(Stability::Unstable)) {
            point.stability = system.stability(&point.x);
        }
    }
    found.points.order_by(|a, b| a.x.partial_cmp(&b.x).unwrap_or(Ordering::Equal));
    Ok(found)
}

/// The vertices, and the exact roots between each two, with their stability along the edges.
fn on_edges(group: &GroupGame, control: &Control) -> Result<GroupRestPoints> {
    let n = group.strategies.len();
    let point = |x, stability| NumericalPoint {
        x,
        stability: Some(stability),
        is_isolated: (n <= 2).then_some(true),
    };
    let mut points: Vec<NumericalPoint> =
        (0..n).map(|i| point(floats(&unit(n, i)), Stability::Stable)).collect();
    let mut are_complete = n <= 2;
    for (first, second) in (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j))) {
        let edge = edge_points(group, first, second, control)?;
        are_complete &= edge.are_separated;
        let [(_, at_second), ref between @ .., (_, at_first)] = edge.points[..] else { continue };
        for (vertex, stability) in [(second, at_second), (first, at_first)] {
            if points[vertex].stability != Some(Stability::Unstable) {
                points[vertex].stability = Some(stability);
            }
            if edge.is_all_at_rest {
                points[vertex].is_isolated = Some(false);
            }
        }
        for &(share, stability) in between {
            let mut x = vec![0.0; n];
            (x[first], x[second]) = (share, 1.0 - share);
            points.push(point(x, stability));
        }
    }
    Ok(GroupRestPoints { points, are_complete })
}

/// The rest points that use just these strategies. A continuum is given by one point: its centre if possible.
pub(super) fn inside_face(system: &System, used: &[usize], control: &Control) -> Result<Vec<NumericalPoint>> {
    let flow = &system.flow;
    let found = flow.rest_points_from(flow.random_states(used, STARTS), control)?;
    let (degenerate, regular): (Vec<_>, Vec<_>) = found.into_iter().partition(|x| flow.is_degenerate_at(x));
    let mut points: Vec<NumericalPoint> =
        degenerate.into_iter().map(|x| NumericalPoint::new(x, None)).collect();
    if points.len() >= POINTS_OF_A_CONTINUUM {
        points.truncate(1);
        points[0].is_isolated = Some(false);
        let mut centre: Vec<f64> = (0..flow.len()).map(|i| f64::from(used.contains(&i))).collect();
        flow.normalise(&mut centre);
        if flow.rests_at(&centre) {
            points[0].x = centre;
        }
    }
    points.extend(regular.into_iter().map(|x| NumericalPoint::new(x, None)));
    Ok(points)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::rational::ratio;
    use crate::testing::{game, matrix};

    #[test]
    fn a_cold_logit_rule_rests_beside_each_nash_equilibrium() {
        let game = game(matrix(&[[1, 0, 0], [0, 1, 0], [0, 0, 1]]));
        for coldness in [10, 50, 500] {
            let system = System::new(&game, Rule::Logit { temperature: ratio(1, coldness) });
            assert_eq!(under_own_rule(&game, &system, Vec::new(), &Control::default()).unwrap().len(), 7);
        }
    }
}
