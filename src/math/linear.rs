//! Exact linear systems, by Gauss-Jordan elimination.

use super::rational::unit;
use super::{Matrix, Q};

/// Every solution is `point` plus a combination of `directions`.
pub struct Solutions {
    pub point: Vec<Q>,
    pub directions: Vec<Vec<Q>>,
}

/// Solves `a x = b`; `None` if the equations contradict each other.
pub fn solve(a: &Matrix<Q>, b: &[Q]) -> Option<Solutions> {
    let n = a.columns();
    let mut rows: Vec<Vec<Q>> =
        a.each_row().zip(b).map(|(row, b)| row.iter().chain([b]).cloned().collect()).collect();
    let mut pivots: Vec<usize> = Vec::new();
    for column in 0..n {
        let rank = pivots.len();
        let Some(found) = (rank..rows.len()).find(|&i| !rows[i][column].is_zero()) else { continue };
        rows.swap(rank, found);
        let pivot_row: Vec<Q> = rows[rank].iter().map(|entry| entry / &rows[rank][column]).collect();
        for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
            let factor = row[column].clone();
            for j in (column..=n).filter(|&j| !pivot_row[j].is_zero()) {
                row[j] -= &factor * &pivot_row[j];
            }
        }
        rows[rank] = pivot_row;
        pivots.push(column);
    }
    if rows[pivots.len()..].iter().any(|row| !row[n].is_zero()) {
        return None;
    }
    let mut point = vec![Q::ZERO; n];
    for (row, &column) in rows.iter().zip(&pivots) {
        point[column] = row[n].clone();
    }
    let direction = |free: usize| {
        let mut direction = unit(n, free);
        for (row, &column) in rows.iter().zip(&pivots) {
            direction[column] = -&row[free];
        }
        direction
    };
    let directions = (0..n).filter(|j| !pivots.contains(j)).map(direction).collect();
    Some(Solutions { point, directions })
}

/// The solution of `a x = b`, if there is exactly one.
pub fn solve_unique(a: &Matrix<Q>, b: &[Q]) -> Option<Vec<Q>> {
    solve(a, b).filter(|solutions| solutions.directions.is_empty()).map(|solutions| solutions.point)
}
