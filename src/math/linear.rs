//! Exact linear systems, by Gauss-Jordan elimination.

use super::Matrix;
use super::scalar::Scalar;

/// Every solution is `point` plus a combination of `directions`.
pub struct Solutions<S = super::Q> {
    pub point: Vec<S>,
    pub directions: Vec<Vec<S>>,
}

/// Solves `a x = b`; `None` if the equations contradict each other.
pub fn solve<S: Scalar>(a: &Matrix<S>, b: &[S]) -> Option<Solutions<S>> {
    let n = a.columns();
    let mut rows: Vec<Vec<S>> =
        a.each_row().zip(b).map(|(row, b)| row.iter().chain([b]).cloned().collect()).collect();
    let mut pivots: Vec<usize> = Vec::new();
    for column in 0..n {
        let rank = pivots.len();
        let Some(found) = (rank..rows.len()).find(|&i| !rows[i][column].vanishes()) else { continue };
        rows.swap(rank, found);
        let pivot_row: Vec<S> = rows[rank].iter().map(|entry| entry.over(&rows[rank][column])).collect();
        for row in rows.iter_mut().filter(|row| !row[column].vanishes()) {
            let factor = row[column].clone();
            for j in (column..=n).filter(|&j| !pivot_row[j].vanishes()) {
                row[j] = row[j].minus(&factor.times(&pivot_row[j]));
            }
        }
        rows[rank] = pivot_row;
        pivots.push(column);
    }
    if rows[pivots.len()..].iter().any(|row| !row[n].vanishes()) {
        return None;
    }
    let mut point = vec![S::zero(); n];
    for (row, &column) in rows.iter().zip(&pivots) {
        point[column] = row[n].clone();
    }
    let direction = |free: usize| {
        let mut direction: Vec<S> = (0..n).map(|j| if j == free { S::one() } else { S::zero() }).collect();
        for (row, &column) in rows.iter().zip(&pivots) {
            direction[column] = S::zero().minus(&row[free]);
        }
        direction
    };
    let directions = (0..n).filter(|j| !pivots.contains(j)).map(direction).collect();
    Some(Solutions { point, directions })
}

/// The solution of `a x = b`, if there is exactly one.
pub fn solve_unique<S: Scalar>(a: &Matrix<S>, b: &[S]) -> Option<Vec<S>> {
    solve(a, b).filter(|solutions| solutions.directions.is_empty()).map(|solutions| solutions.point)
}
