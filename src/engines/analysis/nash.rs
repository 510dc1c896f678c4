//! Every extreme Nash equilibrium, degenerate games included (Avis, Rosenberg, Savani and von Stengel 2010).
//!
//! They are the pairs of vertices of P = { x >= 0 : B'x <= 1 } and Q = { y >= 0 : Ay <= 1 } in which
//! each player uses only best replies. The vertices of the smaller polytope are listed, and each
//! picks out a face of the other.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;

use super::partners::Partners;
use super::rest_points::embed;
use super::vertices::{Labels, Vertex, vertices};
use crate::control::Control;
use crate::error::Result;
use crate::game::TwoRoleGame;
use crate::math::linear::solve;
use crate::math::partition::Partition;
use crate::math::rational::{dot, normalised, table_of_integers};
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

fn pairs(
    payoffs: &Matrix<Q>,
    other_payoffs: &Matrix<Q>,
    control: &Control,
) -> Result<BTreeSet<(Vec<Q>, Vec<Q>)>> {
    let (a, b) = (positive_integers(payoffs, control)?, positive_integers(other_payoffs, control)?);
    let (exact, all_rows) = (a.map(|entry| Q::from(entry.clone())), (0..a.rows()).collect::<Vec<_>>());
    let (partners, mut faces) = (Partners::new(&a), BTreeMap::<Vec<usize>, Vec<Vertex>>::new());
    let mut found = BTreeSet::new();
    for Vertex { labels: Labels { used, tight: replies }, point: x } in
        vertices(&b, &|| partners.filter(), control)?
    {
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
            faces.insert(replies.clone(), vertices(&part, &|| Box::new(|_| true), &control.quiet())?);
        }
        for y in faces[&replies].iter().filter(|y| used.iter().all(|i| y.labels.tight.contains(i))) {
            control.spend(2000)?;
            keep(y.point.clone());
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
