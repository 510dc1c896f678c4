//! A quick test of whether a vertex of one player's polytope can be part of an equilibrium. That needs a mix of the
//! replies to it against which all its strategies are best. Nearly all vertices fail, and dominance or floats prove it.

use dashu_int::IBig;
use fearless_simd::{Level, Simd, dispatch};

use super::vertices::{Filter, Labels, bits_needed, scaled_floats};
use crate::math::Matrix;
use crate::math::float_tableau::{FloatTableau, Scratch};
use crate::math::integer::{Integer, Overflow};
use crate::math::wide::Wide;

/// Whether the square system A[used, replies] y = 1 surely has no solution y >= 0.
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

#[derive(Default)]
struct Memory {
    origin: FloatTableau,
    solved: FloatTableau,
    scratch: Scratch,
}

impl Memory {
    /// Whether the y that makes the first `replies.len()` of the `rows` equal to 1 surely has an entry below 0,
    /// or makes a further row more than 1.
    #[inline(always)]
    fn is_infeasible<S: Simd>(
        &mut self,
        simd: S,
        a: &Matrix<f64>,
        rows: &[usize],
        replies: &[usize],
    ) -> bool {
        let (Self { origin, solved, scratch }, k) = (self, replies.len());
        origin.reset(rows.len(), k, |i, j| a[(rows[i], replies[j])], 0.0);
        solved.copy(origin);
        for column in 0..k {
            let size =
                |row: usize| if solved.basic[row] < k { -1.0 } else { solved.entry(row, column).abs() };
            let row = (1..k).fold(0, |best, row| if size(row) > size(best) { row } else { best });
            solved.pivot(simd, row, column);
        }
        let lowest = (0..rows.len()).fold(0.0, |lowest: f64, row| lowest.min(solved.level(row)));
        lowest < 0.0 && lowest < -solved.error_bound(simd, origin, scratch)
    }
}

/// The payoffs of the player whose vertices are tested, in the forms that the tests need.
pub struct Partners<'a> {
    exact: &'a Matrix<IBig>,
    wide: Option<Matrix<Wide<512, 8>>>,
    rough: Matrix<f64>,
    /// For each two rows, a bit for each column in which the first earns less; `None` if the columns do not fit.
    losses: Option<Matrix<u64>>,
}

impl<'a> Partners<'a> {
    pub fn new(a: &'a Matrix<IBig>) -> Self {
        let loss = |i: usize, other: usize| {
            (0..a.columns()).fold(0, |bits, j| bits | u64::from(a[(i, j)] < a[(other, j)]) << j)
        };
        let losses = (a.columns() <= u64::BITS as usize).then(|| Matrix::from_fn(a.rows(), a.rows(), loss));
        let fits = bits_needed(a) <= Wide::<512, 8>::CAPACITY;
        Self {
            exact: a,
            wide: fits.then(|| a.try_map(Wide::from_big).ok()).flatten(),
            rough: scaled_floats(a),
            losses,
        }
    }

    /// Whether some row earns more than one of the `used` against each of the `replies`.
    fn is_dominated(&self, used: &[usize], replies: &[usize]) -> bool {
        let Some(losses) = &self.losses else { return false };
        let replies = replies.iter().fold(0, |bits, j| bits | 1 << j);
        used.iter().any(|&i| losses.row(i).iter().any(|loss| loss & replies == replies))
    }

    /// It lets through every vertex that has a partner, and few others.
    pub fn filter(&self) -> Filter<'_> {
        let (mut memory, mut rows) = (Memory::default(), Vec::new());
        Box::new(move |Labels { used, tight: replies }| {
            if used.is_empty() || self.is_dominated(used, replies) {
                return false;
            }
            if used.len() != replies.len() {
                return true;
            }
            let mut is_infeasible = |rows: &[usize]| dispatch!(Level::new(), simd => memory.is_infeasible(simd, &self.rough, rows, replies));
            if is_infeasible(used) {
                return false;
            }
            rows.clone_from(used);
            rows.extend((0..self.rough.rows()).filter(|row| !used.contains(row)));
            let exactly = || match &self.wide {
                Some(wide) => is_hopeless(wide, used, replies),
                None => is_hopeless(self.exact, used, replies),
            };
            !is_infeasible(&rows) && !exactly().unwrap_or(false)
        })
    }
}
