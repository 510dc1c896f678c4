//! Every extreme Nash equilibrium, degenerate games included (Avis, Rosenberg, Savani and von Stengel 2010).
//!
//! They are the pairs of vertices of P = { x >= 0 : B'x <= 1 } and Q = { y >= 0 : Ay <= 1 } in which
//! each player uses only best replies. The vertices of the smaller polytope are listed, and each
//! picks out a face of the other.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;

use super::rest_points::embed;
use super::vertices::{Vertex, bits_needed, visit};
use crate::control::Control;
use crate::error::Result;
use crate::game::TwoRoleGame;
use crate::math::integer::{Integer, Overflow};
use crate::math::linear::solve;
use crate::math::partition::Partition;
use crate::math::rational::{dot, normalised, table_of_integers};
use crate::math::wide::Wide;
use crate::math::{Matrix, Q, Real};

#[derive(Clone, Debug, PartialEq)]
pub struct Equilibrium {
    pub row: Vec<Q>,
    pub column: Vec<Q>,
    /// Equilibria that are joined by equilibria share this number.
    pub component: usize,
}

impl Equilibrium {
    /// What the row and the column earn.
    pub fn payoffs(&self, game: &TwoRoleGame) -> [Q; 2] {
        [&game.payoffs, &game.column_payoffs].map(|a| dot(&self.row, &a.times(&self.column)))
    }
}

/// Small positive integers with the same best replies, for the player who picks the row.
pub fn positive_integers(a: &Matrix<Q>, control: &Control) -> Result<Matrix<IBig>> {
    let lowest: Vec<Q> =
        a.transpose().each_row().map(|column| column.iter().min().cloned().unwrap_or_default()).collect();
    let shifted = Matrix::from_fn(a.rows(), a.columns(), |i, j| &a[(i, j)] - &lowest[j]);
    let integers = table_of_integers(shifted.entries(), control)?;
    Ok(Matrix::new(a.rows(), a.columns(), integers.into_iter().map(|entry| entry + 1u8).collect()))
}

/// Whether the square system A[used, replies] y = 1 surely has no solution y >= 0. Nearly all vertices fail so.
fn is_hopeless<T: Integer>(a: &Matrix<T>, used: &[usize], replies: &[usize]) -> Result<bool, Overflow> {
    let (k, one) = (used.len(), T::from_big(&IBig::ONE)?);
    let mut rows =
        Matrix::from_fn(k, k + 1, |i, j| if j < k { a[(used[i], replies[j])].clone() } else { one.clone() });
    let mut divisor = one.divisor();
    for step in 0..k {
        match rows[(step, step)].order() {
            std::cmp::Ordering::Equal => return Ok(false),
            std::cmp::Ordering::Less => {
                for entry in rows.row_mut(step).iter_mut() {
                    *entry = entry.negated();
                }
            }
            std::cmp::Ordering::Greater => {}
        }
        for i in (0..k).filter(|&i| i != step) {
            for j in step + 1..=k {
                rows[(i, j)] = T::cross(
                    &rows[(i, j)],
                    &rows[(step, step)],
                    &rows[(i, step)],
                    &rows[(step, j)],
                    &divisor,
                )?;
            }
        }
        divisor = rows[(step, step)].divisor();
    }
    Ok((0..k).any(|i| rows[(i, k)].order().is_lt()))
}

/// A vertex of Q: the best replies to it, and itself.
type TightVertex = (Vec<usize>, Vec<Q>);

/// A vertex of P: its support, the best replies to it, and itself.
type Candidate = (Vec<usize>, Vec<usize>, Vec<Q>);

fn candidates<T: Integer>(
    a: &Matrix<IBig>,
    b: &Matrix<IBig>,
    control: &Control,
) -> Result<Result<Vec<Candidate>, Overflow>> {
    let Ok(narrow) = a.try_map(T::from_big) else { return Ok(Err(Overflow)) };
    visit(b, control, |vertex: Vertex<T>| {
        let (used, replies) = vertex.labels();
        let fails = used.is_empty()
            || used.len() == replies.len() && is_hopeless(&narrow, &used, &replies).unwrap_or(false);
        (!fails).then(|| (used, replies, vertex.point()))
    })
}

/// Uses the narrowest integers that serve.
fn all_candidates(a: &Matrix<IBig>, b: &Matrix<IBig>, control: &Control) -> Result<BTreeSet<Candidate>> {
    let bits = bits_needed(a).max(bits_needed(b));
    let mut found = if bits < 90 { candidates::<i64>(a, b, control)? } else { Err(Overflow) };
    if found.is_err() && bits <= Wide::<256, 4>::CAPACITY {
        found = candidates::<Wide<256, 4>>(a, b, control)?;
    } else if found.is_err() && bits <= Wide::<512, 8>::CAPACITY {
        found = candidates::<Wide<512, 8>>(a, b, control)?;
    }
    if found.is_err() {
        found = candidates::<IBig>(a, b, control)?;
    }
    Ok(found?.into_iter().collect())
}

fn pairs(
    payoffs: &Matrix<Q>,
    other_payoffs: &Matrix<Q>,
    control: &Control,
) -> Result<BTreeSet<(Vec<Q>, Vec<Q>)>> {
    let (a, b) = (positive_integers(payoffs, control)?, positive_integers(other_payoffs, control)?);
    let (exact, all_rows) = (a.map(|entry| Q::from(entry.clone())), (0..a.rows()).collect::<Vec<_>>());
    let mut faces: BTreeMap<Vec<usize>, BTreeSet<TightVertex>> = BTreeMap::new();
    let mut found = BTreeSet::new();
    for (used, replies, x) in all_candidates(&a, &b, control)? {
        control.spend(300 * used.len() * replies.len() * replies.len())?;
        let Some(solutions) = solve(&exact.select(&used, &replies), &vec![Q::ONE; used.len()]) else {
            continue;
        };
        let mut keep =
            |y: Vec<Q>| found.insert((normalised(&x), normalised(&embed(a.columns(), &replies, y))));
        if solutions.directions.is_empty() {
            let y = solutions.point;
            if !y.iter().any(Q::is_below_zero)
                && exact.select(&all_rows, &replies).times(&y).iter().all(|payoff| *payoff <= Q::ONE)
            {
                keep(y);
            }
            continue;
        }
        if !faces.contains_key(&replies) {
            let part = a.select(&all_rows, &replies);
            let vertices = visit(&part, &control.quiet(), |vertex: Vertex<IBig>| {
                Some((vertex.labels().1, vertex.point()))
            })??;
            faces.insert(replies.clone(), vertices.into_iter().collect());
        }
        for (_, y) in faces[&replies].iter().filter(|(tight, _)| used.iter().all(|i| tight.contains(i))) {
            control.spend(2000)?;
            keep(y.clone());
        }
    }
    Ok(found)
}

/// The extreme equilibria in ascending order.
pub fn extreme_equilibria(game: &TwoRoleGame, control: &Control) -> Result<Vec<Equilibrium>> {
    let (for_rows, for_columns) = (&game.payoffs, game.column_payoffs.transpose());
    let found = if game.rows.len() <= game.columns.len() {
        pairs(for_rows, &for_columns, control)?
    } else {
        pairs(&for_columns, for_rows, control)?.into_iter().map(|(column, row)| (row, column)).collect()
    };
    let mut links = Partition::new(found.len());
    let mut first_users = [BTreeMap::new(), BTreeMap::new()];
    for (index, (row, column)) in found.iter().enumerate() {
        links.join(index, *first_users[0].entry(row).or_insert(index));
        links.join(index, *first_users[1].entry(column).or_insert(index));
    }
    Ok(found
        .into_iter()
        .zip(links.classes())
        .map(|((row, column), class)| Equilibrium { row, column, component: class + 1 })
        .collect())
}

/// Extreme strategies of the row and of the column, all of whose mixes are in equilibrium with one another.
pub type NashSet = (Vec<Vec<Q>>, Vec<Vec<Q>>);

/// The maximal such sets of one component; `None` if there are more than `most`.
pub fn maximal_sets(component: &[&Equilibrium], most: usize) -> Option<Vec<NashSet>> {
    let mut partners: BTreeMap<&Vec<Q>, BTreeSet<&Vec<Q>>> = BTreeMap::new();
    for found in component.iter() {
        partners.entry(&found.row).or_default().insert(&found.column);
    }
    let mut closed: BTreeSet<BTreeSet<&Vec<Q>>> = BTreeSet::new();
    for columns in partners.values() {
        let shared: Vec<_> =
            closed.iter().map(|other| other & columns).filter(|shared| !shared.is_empty()).collect();
        closed.extend(shared.into_iter().chain([columns.clone()]));
        if closed.len() > most {
            return None;
        }
    }
    let with_rows = |columns: BTreeSet<&Vec<Q>>| {
        let rows = partners.iter().filter(|(_, own)| columns.is_subset(own)).map(|(row, _)| row.to_vec());
        (rows.collect(), columns.into_iter().cloned().collect())
    };
    Some(closed.into_iter().map(with_rows).collect())
}
