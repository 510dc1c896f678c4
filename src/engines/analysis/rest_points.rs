//! The rest points of the replicator equation: states where all present strategies earn the same.
//!
//! On each support they form a polytope. A single point is listed as it is, and a larger
//! polytope by its vertices.

use std::collections::{BTreeMap, BTreeSet};

use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::linear::{Solutions, solve, solve_unique};
use crate::math::partition::Partition;
use crate::math::rational::{support, unit};
use crate::math::{Matrix, Q, Real};
use crate::sorting::{Sorting, distinct};

pub const MAX_STRATEGIES: usize = 20;

pub struct RestPoint {
    pub x: Vec<Q>,
    /// Rest points that are joined by rest points share this number. The continua come first, from 1.
    pub component: usize,
    pub is_isolated: bool,
}

pub struct RestSet {
    pub points: Vec<RestPoint>,
    /// The polytopes of more than one point, each by its vertices.
    pub continua: Vec<Vec<usize>>,
}

/// The Bishop-Cannings equalities among `equal`, with the weights on `used` summing to 1.
pub fn equalities(a: &Matrix<Q>, equal: &[usize], used: &[usize]) -> (Matrix<Q>, Vec<Q>) {
    let entry =
        |i: usize, j: usize| if i == 0 { Q::ONE } else { &a[(equal[i], used[j])] - &a[(equal[0], used[j])] };
    (Matrix::from_fn(equal.len(), used.len(), entry), unit(equal.len(), 0))
}

/// Spreads weights on a support over all `n` strategies.
pub fn embed(n: usize, used: &[usize], weights: Vec<Q>) -> Vec<Q> {
    let mut x = vec![Q::ZERO; n];
    for (&i, weight) in used.iter().zip(weights) {
        x[i] = weight;
    }
    x
}

/// The solutions of the equalities on one support, of any sign.
pub fn on_support(a: &Matrix<Q>, used: &[usize]) -> Option<Solutions> {
    let (matrix, right) = equalities(a, used, used);
    solve(&matrix, &right)
}

/// The items whose bits are set in `mask`.
pub fn subset(mask: usize, items: &[usize]) -> Vec<usize> {
    (0..items.len()).filter(|k| mask >> k & 1 == 1).map(|k| items[k]).collect()
}

/// All that are not empty, in the order of their masks.
pub fn subsets(items: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let items = items.to_vec();
    (1..1usize << items.len()).map(move |mask| subset(mask, &items))
}

/// The vertices of the mixes of the columns `used` against which the rows `equal` earn the same; none unless
/// some such mix uses all of them.
pub fn vertices(
    a: &Matrix<Q>,
    equal: &[usize],
    used: &[usize],
    control: &Control,
) -> Result<BTreeSet<Vec<Q>>> {
    let (mut found, (matrix, right)) = (BTreeSet::new(), equalities(a, equal, used));
    let Some(solutions) = solve(&matrix, &right) else { return Ok(found) };
    let mut keep = |on: &[usize], weights: Vec<Q>| {
        if weights.iter().all(Q::is_above_zero) {
            found.insert(embed(a.columns(), on, weights));
        }
    };
    if solutions.directions.is_empty() {
        keep(used, solutions.point);
        return Ok(found);
    }
    if used.len() > MAX_STRATEGIES {
        return Err(Error::limit("a continuum of rest points with so many strategies", MAX_STRATEGIES)
            .help("leave `rest_points` out of `compute`"));
    }
    let rank = used.len() - solutions.directions.len();
    for mask in (1..1usize << used.len()).filter(|mask| mask.count_ones() as usize <= rank) {
        control.spend(200 * used.len() * rank * rank)?;
        let part = subset(mask, used);
        let (matrix, right) = equalities(a, equal, &part);
        if let Some(weights) = solve_unique(&matrix, &right) {
            keep(&part, weights);
        }
    }
    if !used.iter().all(|&i| found.iter().any(|x| !x[i].is_zero())) {
        found.clear();
    }
    Ok(found)
}

/// All rest points, in ascending order.
pub fn all_rest_points(a: &Matrix<Q>, control: &Control) -> Result<RestSet> {
    let n = a.rows();
    if n > MAX_STRATEGIES {
        return Err(Error::limit(
            format!("listing the rest points of {n} strategies"),
            format!("{MAX_STRATEGIES} strategies"),
        )
        .help("leave `rest_points` out of `compute`, and judge chosen strategies with `test`"));
    }
    let everything: Vec<usize> = (0..n).collect();
    let task = control.task("rest points", (1 << n) - 1);
    let mut pieces: BTreeMap<Vec<usize>, BTreeSet<Vec<Q>>> = BTreeMap::new();
    for mask in 1..1usize << n {
        task.advance(1)?;
        let used = subset(mask, &everything);
        let piece = vertices(a, &used, &used, control)?;
        if !piece.is_empty() {
            pieces.insert(used, piece);
        }
    }
    let points: Vec<&Vec<Q>> = distinct(pieces.values().flatten());
    let indices = |piece: &BTreeSet<Vec<Q>>| {
        piece.iter().filter_map(|x| points.binary_search(&x).ok()).collect::<Vec<_>>()
    };
    let continua: Vec<Vec<usize>> = pieces.values().filter(|piece| piece.len() > 1).map(indices).collect();
    let mut links = Partition::new(points.len());
    for piece in &continua {
        for &vertex in piece {
            links.join(piece[0], vertex);
            // A vertex of one polytope may lie inside the polytope of its own support.
            for other in pieces.get(&support(points[vertex])).into_iter().flat_map(indices) {
                links.join(vertex, other);
            }
        }
    }
    let components = links.classes();
    let mut sizes = vec![0; points.len()];
    for &component in components.iter() {
        sizes[component] += 1;
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.order_by_key(|&component| sizes[component] <= 1);
    let mut numbers = vec![0; sizes.len()];
    for (number, component) in (1..).zip(order) {
        numbers[component] = number;
    }
    let describe = |(x, &component): (&&Vec<Q>, &usize)| RestPoint {
        x: x.to_vec(),
        component: numbers[component],
        is_isolated: sizes[component] == 1,
    };
    Ok(RestSet { points: points.iter().zip(&components).map(describe).collect(), continua })
}
